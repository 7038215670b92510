// Table-valued functions. Go fills a batch of rows at a time, and SQLite steps through it here.
#include "_cgo_export.h"
#include "bridge.h"

static fmsql_table *table_of(fmsql_cursor *cursor) { return (fmsql_table *)cursor->base.pVtab; }
static const fmsql_shape *shape_of(fmsql_cursor *cursor) { return table_of(cursor)->shape; }

static int connect_table(sqlite3 *db, void *data, int argc, const char *const *argv, sqlite3_vtab **out, char **message) {
  if (fmsql_forked) {
    *message = sqlite3_mprintf("%s", fmsql_fork_message);
    return SQLITE_ERROR;
  }
  const fmsql_shape *shape = data;
  fmsql_affinities affinities;
  char *declaration = fmsqlDeclare(shape->function, &affinities);
  int code = sqlite3_declare_vtab(db, declaration);
  free(declaration);
  if (code != SQLITE_OK) return code;
  fmsql_table *table = malloc(sizeof *table);
  if (!table) return SQLITE_NOMEM;
  *table = (fmsql_table){.db = db, .shape = shape, .affinities = affinities};
  if (shape->is_anchor) table->anchor = shape->function;
  *out = &table->base;
  return sqlite3_vtab_config(db, shape->access == FMSQL_DIRECT ? SQLITE_VTAB_DIRECTONLY : SQLITE_VTAB_INNOCUOUS);
}

static int disconnect_table(sqlite3_vtab *base) {
  fmsql_table *table = (fmsql_table *)base;
  if (table->anchor && !fmsql_forked) fmsqlDropKept(table->anchor);
  for (int i = 0; i < FMSQL_KEPT_LITERALS; i++) fmsql_forget_literals(&table->literals[i]);
  free(table);
  return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *connected, sqlite3_vtab_cursor **out) {
  fmsql_cursor *cursor = calloc(1, sizeof *cursor);
  if (!cursor) return SQLITE_NOMEM;
  if (!fmsql_forked) cursor->state = fmsqlOpen(((fmsql_table *)connected)->shape->function);
  *out = &cursor->base;
  return SQLITE_OK;
}

static void forget_arguments(fmsql_cursor *cursor) {
  for (int i = 0; i < FMSQL_MAX_ARGUMENTS; i++) sqlite3_value_free(cursor->arguments[i]);
  memset(cursor->arguments, 0, sizeof cursor->arguments);
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  if (!fmsql_forked) fmsqlClose(cursor->state);
  forget_arguments(cursor);
  fmsql_rows_free(&cursor->batch);
  free(cursor);
  return SQLITE_OK;
}

void fmsql_cursor_fail(fmsql_cursor *cursor, const char *message) {
  sqlite3_free(cursor->base.pVtab->zErrMsg);
  cursor->base.pVtab->zErrMsg = sqlite3_mprintf("%s", message);
}

static int refuse_after_fork(fmsql_cursor *cursor) {
  fmsql_cursor_fail(cursor, fmsql_fork_message);
  return SQLITE_ERROR;
}

static int start_cursor(sqlite3_vtab_cursor *base, int unused, const char *text, int count, sqlite3_value **values) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  if (fmsql_forked) return refuse_after_fork(cursor);
  fmsql_plan plan = *(const fmsql_plan *)text;
  fmsql_literals *literals = &table_of(cursor)->literals[plan.literals % FMSQL_KEPT_LITERALS];
  int handed = plan.literals && literals->number == plan.literals && literals->given && !literals->ambiguous;
  if (handed) plan.given = literals->given, plan.unreachable = 0;
  fmsql_cell cells[FMSQL_MAX_ARGUMENTS + 1] = {0};
  forget_arguments(cursor);
  for (int i = 0; i < FMSQL_MAX_ARGUMENTS; i++) {
    if (!(plan.given >> i & 1)) continue;
    // The copy outlives this call, so Go may read its text for as long as the cursor runs.
    if (!(cursor->arguments[i] = sqlite3_value_dup(handed ? literals->values[i] : *values++))) return SQLITE_NOMEM;
    fmsql_read_cell(cursor->arguments[i], &cells[i]);
  }
  if (plan.lookup) fmsql_read_cell(*values, &cells[FMSQL_MAX_ARGUMENTS]);
  cursor->row = 1;
  cursor->first_rowid = 0;
  return fmsqlStart(cursor, cells, &plan, (fmsql_plan *)text, &table_of(cursor)->affinities);
}

int fmsql_cursor_fill(fmsql_cursor *cursor, const fmsql_cell *cells, size_t count, const char *text, size_t size, int last) {
  cursor->at = cursor->batch.count = 0;
  if (!fmsql_rows_reserve(&cursor->batch, count, size)) return SQLITE_NOMEM;
  if (count) memcpy(cursor->batch.cells, cells, count * sizeof *cells);
  if (size) memcpy(cursor->batch.text, text, size);
  cursor->batch.count = count;
  cursor->last_batch = last;
  return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  cursor->row++;
  cursor->at += shape_of(cursor)->columns;
  if (cursor->at < cursor->batch.count || cursor->last_batch) return SQLITE_OK;
  return fmsql_forked ? refuse_after_fork(cursor) : fmsqlFill(cursor);
}

static int at_end(sqlite3_vtab_cursor *base) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  return cursor->at >= cursor->batch.count;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  int argument = column - shape_of(cursor)->columns;
  if (argument < 0) {
    const fmsql_cell *cell = &cursor->batch.cells[cursor->at + column];
    fmsql_set_result(context, cell, cursor->batch.text + cell->text, SQLITE_TRANSIENT);
  } else if (cursor->arguments[argument]) {
    sqlite3_result_value(context, cursor->arguments[argument]);
  }
  return SQLITE_OK;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

static uint64_t hash_arguments(fmsql_cursor *cursor) {
  uint64_t hash = 1;
  for (int i = 0; i < FMSQL_MAX_ARGUMENTS; i++) {
    fmsql_cell cell = {0};
    if (cursor->arguments[i]) fmsql_read_cell(cursor->arguments[i], &cell);
    hash = mix(mix(hash, cell.kind), cell.bits);
    for (size_t at = 0; at < cell.size; at++) hash = mix(hash, ((const unsigned char *)cell.text)[at]);
  }
  return hash;
}

// SQLite joins the terms of an OR by rowid. So rows of different arguments differ in it, and a row that is looked up
// has the one that it has in a scan.
static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  if (!cursor->first_rowid) cursor->first_rowid = hash_arguments(cursor);
  uint64_t row = shape_of(cursor)->ranked ? cursor->batch.cells[cursor->at].bits : (uint64_t)cursor->row;
  *rowid = (sqlite3_int64)(cursor->first_rowid + row);
  return SQLITE_OK;
}

static void free_shape(void *data) {
  fmsql_shape *shape = data;
  fmsql_release((void *)shape->function);
  free(shape);
}

int fmsql_define_table(sqlite3 *db, const char *name, fmsql_shape shape) {
  static const sqlite3_module module = {
      .xConnect = connect_table, .xBestIndex = fmsql_best_plan, .xDisconnect = disconnect_table,
      .xDestroy = disconnect_table, .xOpen = open_cursor, .xClose = close_cursor, .xFilter = start_cursor,
      .xNext = next_row, .xEof = at_end, .xColumn = read_column, .xRowid = read_rowid,
  };
  fmsql_shape *kept = malloc(sizeof *kept);
  if (!kept) return SQLITE_NOMEM;
  *kept = shape;
  return sqlite3_create_module_v2(db, name, &module, kept, free_shape);
}
