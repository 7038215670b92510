/** Adds fmsql's functions to a connection, such as a better-sqlite3 Database. */
export function load(connection: { loadExtension(path: string): unknown }): void;

/** The path of the library, for a driver that loads extensions itself. */
export function loadablePath(): string;
