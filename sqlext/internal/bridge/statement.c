// Statements, bound and stepped in batches so that Go crosses once for many rows.
#include "bridge.h"

enum { BATCH_TEXT = 1 << 20 };

int fmsql_prepare(sqlite3 *db, const char *sql, int size, sqlite3_stmt **statement, int *used) {
  const char *tail = sql;
  int code = sqlite3_prepare_v2(db, sql, size, statement, &tail);
  *used = (int)(tail - sql);
  return code;
}

static int bind_cell(sqlite3_stmt *statement, int place, const fmsql_cell *cell, const char *text,
                     sqlite3_destructor_type lifetime) {
  double real;
  switch (cell->kind) {
  case FMSQL_INTEGER:
    return sqlite3_bind_int64(statement, place, (sqlite3_int64)cell->bits);
  case FMSQL_REAL:
    memcpy(&real, &cell->bits, sizeof real);
    return sqlite3_bind_double(statement, place, real);
  case FMSQL_TEXT:
    return sqlite3_bind_text64(statement, place, cell->size ? text + cell->text : "", cell->size, lifetime, SQLITE_UTF8);
  case FMSQL_BLOB:
    return sqlite3_bind_blob64(statement, place, cell->size ? text + cell->text : "", cell->size, lifetime);
  default:
    return sqlite3_bind_null(statement, place);
  }
}

static int bind_row(sqlite3_stmt *statement, const fmsql_cell *cells, int count, const char *text,
                    sqlite3_destructor_type lifetime) {
  int code = SQLITE_OK;
  for (int i = 0; i < count && code == SQLITE_OK; i++) code = bind_cell(statement, i + 1, &cells[i], text, lifetime);
  return code;
}

int fmsql_bind(sqlite3_stmt *statement, const fmsql_cell *cells, int count, const char *text) {
  sqlite3_reset(statement);
  return bind_row(statement, cells, count, text, SQLITE_TRANSIENT);
}

// fmsql_run_batch runs a statement once for each stride of cells.
int fmsql_run_batch(sqlite3_stmt *statement, const fmsql_cell *cells, size_t count, int stride, const char *text) {
  int code = SQLITE_OK;
  for (size_t first = 0; first < count && code == SQLITE_OK; first += stride) {
    if ((code = bind_row(statement, cells + first, stride, text, SQLITE_STATIC)) != SQLITE_OK) break;
    while (sqlite3_step(statement) == SQLITE_ROW) {}
    code = sqlite3_reset(statement);
  }
  sqlite3_clear_bindings(statement);
  return code;
}

static int copy_row(sqlite3_stmt *statement, fmsql_rows *batch, int columns) {
  fmsql_cell *row = batch->cells + batch->count;
  for (int i = 0; i < columns; i++) {
    fmsql_read_cell(sqlite3_column_value(statement, i), &row[i]);
    if (row[i].kind < FMSQL_TEXT) continue;
    if (!fmsql_rows_reserve(batch, 0, batch->text_size + row[i].size)) return 0;
    if (row[i].size) memcpy(batch->text + batch->text_size, (const char *)row[i].text, row[i].size);
    row[i].text = batch->text_size;
    batch->text_size += row[i].size;
  }
  batch->count += columns;
  return 1;
}

// fmsql_step_batch copies at most so many rows. It returns SQLITE_ROW if more may follow.
int fmsql_step_batch(sqlite3_stmt *statement, fmsql_rows *batch, int most, int *rows) {
  int code = SQLITE_ROW, columns = 0;
  batch->count = batch->text_size = 0;
  for (*rows = 0; *rows < most && batch->text_size < BATCH_TEXT; ++*rows) {
    if ((code = sqlite3_step(statement)) != SQLITE_ROW) break;
    if (*rows == 0) columns = sqlite3_column_count(statement);
    if ((*rows == 0 && !fmsql_rows_reserve(batch, (size_t)most * columns, 0)) || !copy_row(statement, batch, columns)) {
      code = SQLITE_NOMEM;
      break;
    }
  }
  if (code == SQLITE_DONE) sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 1); // adds nothing to fmsql_progress
  for (size_t i = 0; i < batch->count; i++) {
    if (batch->cells[i].kind >= FMSQL_TEXT) batch->cells[i].text += (uintptr_t)batch->text;
  }
  return code;
}
