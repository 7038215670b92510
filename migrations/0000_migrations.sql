CREATE TABLE IF NOT EXISTS main.fmsql_migrations (version INTEGER PRIMARY KEY);
