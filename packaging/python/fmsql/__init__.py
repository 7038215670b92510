"""Recommendation, fuzzy rules and classification as SQL functions for SQLite."""

import os
import sqlite3
import sys

__all__ = ["load", "loadable_path"]


def loadable_path() -> str:
    """Return the path of the library, for a driver that loads extensions itself."""
    suffix = {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "fmsql" + suffix)


def load(connection: sqlite3.Connection) -> None:
    """Add fmsql's functions to a connection, and leave the loading of extensions switched off."""
    if not hasattr(connection, "enable_load_extension"):
        if not isinstance(connection, sqlite3.Connection):
            raise TypeError(f"load fmsql: expected a sqlite3.Connection, not {type(connection).__name__}")
        raise sqlite3.NotSupportedError(
            "load fmsql: this Python was built without SQLite extensions; "
            "use the one from your system, conda-forge or Homebrew, "
            "or build it with --enable-loadable-sqlite-extensions"
        )
    connection.enable_load_extension(True)
    try:
        connection.load_extension(loadable_path())
    finally:
        # While it is on, any SQL on this connection could load any library.
        connection.enable_load_extension(False)
