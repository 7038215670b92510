// Table-valued functions. Go fills a batch of rows at a time, and SQLite steps through it here.
#include <string.h>

#include "_cgo_export.h"
#include "bridge.h"

typedef struct {
  sqlite3_vtab base;
  const fmsql_shape *shape;
} table;

// A plan's number has a bit for each argument that it passes, FMSQL_LOOKUP, and then a bit for each column read.
enum { UNREACHABLE = FMSQL_LOOKUP << 1, FIRST_COLUMN_BIT = FMSQL_MAX_ARGUMENTS + 2, COLUMN_BITS = 0xffff };

static const fmsql_shape *shape_of(fmsql_cursor *cursor) { return ((table *)cursor->base.pVtab)->shape; }

static int connect_table(sqlite3 *db, void *data, int argc, const char *const *argv, sqlite3_vtab **out, char **message) {
  const fmsql_shape *shape = data;
  int code = sqlite3_declare_vtab(db, shape->declaration);
  if (code != SQLITE_OK) return code;
  table *connected = calloc(1, sizeof *connected);
  if (!connected) return SQLITE_NOMEM;
  connected->shape = shape;
  *out = &connected->base;
  return sqlite3_vtab_config(db, shape->access == FMSQL_DIRECT ? SQLITE_VTAB_DIRECTONLY : SQLITE_VTAB_INNOCUOUS);
}

static int disconnect_table(sqlite3_vtab *connected) {
  free(connected);
  return SQLITE_OK;
}

enum { ABSENT = -1, NOT_YET = -2 };

// equality finds the first usable constraint "column = ?".
static int equality(sqlite3_index_info *plan, int column) {
  int found = ABSENT;
  for (int i = 0; i < plan->nConstraint; i++) {
    if (plan->aConstraint[i].iColumn != column || plan->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    if (plan->aConstraint[i].usable) return i;
    found = NOT_YET;
  }
  return found;
}

static int best_plan(sqlite3_vtab *connected, sqlite3_index_info *plan) {
  const fmsql_shape *shape = ((table *)connected)->shape;
  int passed = 0, complete = 1;
  plan->idxNum = (int)(plan->colUsed & COLUMN_BITS) << FIRST_COLUMN_BIT;
  for (int argument = 0; argument < shape->arguments; argument++) {
    int column = shape->columns + argument, constraint = equality(plan, column);
    if (constraint == NOT_YET) return SQLITE_CONSTRAINT;
    if (constraint != ABSENT) {
      plan->aConstraintUsage[constraint].argvIndex = ++passed;
      plan->aConstraintUsage[constraint].omit = 1;
      plan->idxNum |= 1 << argument;
    } else if (plan->colUsed >> column & 1) {
      plan->idxNum |= UNREACHABLE; // given, but from a table that the join puts after this one
      complete = 0;
    } else if (argument < shape->required) {
      complete = 0;
    }
  }
  plan->estimatedRows = 200;
  plan->estimatedCost = complete ? 200 : 1e50;
  int lookup = complete && shape->lookup >= 0 ? equality(plan, shape->lookup) : ABSENT;
  if (lookup >= 0 && sqlite3_stricmp(sqlite3_vtab_collation(plan, lookup), "BINARY") == 0) {
    plan->aConstraintUsage[lookup].argvIndex = ++passed;
    plan->idxNum |= FMSQL_LOOKUP;
    plan->estimatedRows = 1;
    plan->estimatedCost = 100;
  } else if (shape->ranked && plan->nOrderBy == 1 && plan->aOrderBy[0].iColumn == 0 && !plan->aOrderBy[0].desc) {
    plan->orderByConsumed = 1;
  }
  return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *connected, sqlite3_vtab_cursor **out) {
  fmsql_cursor *cursor = calloc(1, sizeof *cursor);
  if (!cursor) return SQLITE_NOMEM;
  if (!fmsql_forked) cursor->state = fmsqlOpen(((table *)connected)->shape->function);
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

static int start_cursor(sqlite3_vtab_cursor *base, int plan, const char *unused, int count, sqlite3_value **values) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  if (fmsql_forked) return refuse_after_fork(cursor);
  fmsql_cell cells[FMSQL_MAX_ARGUMENTS + 1] = {0};
  forget_arguments(cursor);
  for (int i = 0; i < FMSQL_MAX_ARGUMENTS; i++) {
    if (!(plan >> i & 1)) continue;
    // The copy outlives this call, so Go may read its text for as long as the cursor runs.
    if (!(cursor->arguments[i] = sqlite3_value_dup(*values++))) return SQLITE_NOMEM;
    fmsql_read_cell(cursor->arguments[i], &cells[i]);
  }
  if (plan & FMSQL_LOOKUP) fmsql_read_cell(*values, &cells[FMSQL_MAX_ARGUMENTS]);
  cursor->row = 1;
  return fmsqlStart(cursor, cells, plan & (UNREACHABLE - 1), plan >> FIRST_COLUMN_BIT, plan & UNREACHABLE);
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

// A row that is looked up keeps the rowid that it has in a scan, since SQLite joins the terms of an OR by rowid.
static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  fmsql_cursor *cursor = (fmsql_cursor *)base;
  *rowid = shape_of(cursor)->ranked ? (sqlite3_int64)cursor->batch.cells[cursor->at].bits : cursor->row;
  return SQLITE_OK;
}

static void free_shape(void *data) {
  fmsql_shape *shape = data;
  fmsql_release((void *)shape->function);
  free(shape->declaration);
  free(shape);
}

int fmsql_define_table(sqlite3 *db, const char *name, fmsql_shape shape) {
  static const sqlite3_module module = {
      .xConnect = connect_table, .xBestIndex = best_plan, .xDisconnect = disconnect_table,
      .xDestroy = disconnect_table, .xOpen = open_cursor, .xClose = close_cursor, .xFilter = start_cursor,
      .xNext = next_row, .xEof = at_end, .xColumn = read_column, .xRowid = read_rowid,
  };
  fmsql_shape *kept = malloc(sizeof *kept);
  if (!kept) return SQLITE_NOMEM;
  *kept = shape;
  return sqlite3_create_module_v2(db, name, &module, kept, free_shape);
}
