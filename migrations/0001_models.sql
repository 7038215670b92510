-- A model's bytes, in pieces that never change, under their SHA-256.
CREATE TABLE IF NOT EXISTS main.fmsql_chunks (
  digest   TEXT NOT NULL,
  position INTEGER NOT NULL,
  data     BLOB NOT NULL,
  UNIQUE (digest, position)
);

-- Writing a row here is the one step that makes or replaces a model.
CREATE TABLE IF NOT EXISTS main.fmsql_models (
  name       TEXT NOT NULL COLLATE NOCASE UNIQUE,
  digest     TEXT NOT NULL,
  bytes      INTEGER NOT NULL,
  family     TEXT NOT NULL,
  task       TEXT NOT NULL,
  inputs     TEXT NOT NULL,
  rows       INTEGER NOT NULL,
  trained_at INTEGER NOT NULL,
  options    TEXT NOT NULL,
  summary    TEXT NOT NULL
);
