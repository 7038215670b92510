// What Go and C share. Go calls only fmsql_ functions, because a loadable library reaches SQLite through macros.
#ifndef FMSQL_BRIDGE_H
#define FMSQL_BRIDGE_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "sqlite.h"

enum { FMSQL_NULL, FMSQL_INTEGER, FMSQL_REAL, FMSQL_TEXT, FMSQL_BLOB };
enum { FMSQL_PURE, FMSQL_READS, FMSQL_DIRECT };
enum { FMSQL_SHORT_TEXT = 1024, FMSQL_MAX_ARGUMENTS = 8 };

// A cell has the layout of Go's value.Value. In a packed cell, text is an offset into the bytes that come with it.
typedef struct {
  uint8_t kind;
  uint64_t bits;
  uintptr_t text;
  size_t size;
} fmsql_cell;

// A buffer of cells and their text.
typedef struct {
  fmsql_cell *cells;
  char *text;
  size_t count, capacity, text_size, text_capacity;
} fmsql_rows;

// One call of a scalar function. Go leaves text that fits in short_text, and other text in memory from malloc.
typedef struct {
  uintptr_t function, call; // handles; Go makes the second at a statement's first call
  fmsql_cell *arguments;
  int count, error;
  int repeated; // this place in the statement has made the call before, with constant arguments
  fmsql_cell result;
  char short_text[FMSQL_SHORT_TEXT];
} fmsql_frame;

// The shape of a table-valued function. Its arguments are hidden columns, after the others.
typedef struct {
  uintptr_t function;
  int columns, arguments, required, access, ranked, lookup;
  int is_anchor; // see kept.go
} fmsql_shape;

// The key columns that have each affinity, a bit for each column.
typedef struct {
  uint64_t numeric, text;
} fmsql_affinities;

// Literal arguments, kept for the plan that SQLite did not show them to. See right_join in plan.c.
typedef struct {
  uint64_t read, progress;
  int number, given, ambiguous;
  sqlite3_value *values[FMSQL_MAX_ARGUMENTS];
} fmsql_literals;

enum { FMSQL_KEPT_LITERALS = 32 };

typedef struct {
  sqlite3_vtab base;
  sqlite3 *db;
  const fmsql_shape *shape;
  uintptr_t anchor; // the function, if it is that one. SQLite may free a shape before it disconnects its table.
  fmsql_affinities affinities;
  fmsql_literals literals[FMSQL_KEPT_LITERALS];
  int last_literals;
} fmsql_table;

// How one statement runs a table-valued function. It travels as SQLite's idxStr, an empty one.
typedef struct {
  char terminator;
  int given; // a bit for each argument
  int lookup, unreachable, literals;
  uint64_t read;     // a bit for each column
  uint64_t progress; // fmsql_progress, when the statement was compiled
  fmsql_affinities harmless; // the statement is known not to depend on its lacking these
} fmsql_plan;

typedef struct {
  sqlite3_vtab_cursor base;
  uintptr_t state;
  fmsql_rows batch;
  size_t at; // the current row's first cell
  int last_batch;
  sqlite3_int64 row;
  uint64_t first_rowid; // or 0 until one is asked for
  sqlite3_value *arguments[FMSQL_MAX_ARGUMENTS];
} fmsql_cursor;

// This runs for every argument of every row, so it is inlined.
static inline void fmsql_read_cell(sqlite3_value *value, fmsql_cell *cell) {
  *cell = (fmsql_cell){0};
  switch (sqlite3_value_type(value)) {
  case SQLITE_INTEGER:
    cell->kind = FMSQL_INTEGER;
    cell->bits = (uint64_t)sqlite3_value_int64(value);
    return;
  case SQLITE_FLOAT: {
    double real = sqlite3_value_double(value);
    cell->kind = FMSQL_REAL;
    memcpy(&cell->bits, &real, sizeof real);
    return;
  }
  case SQLITE_TEXT:
    cell->kind = FMSQL_TEXT;
    cell->text = (uintptr_t)sqlite3_value_text(value);
    break;
  case SQLITE_BLOB:
    cell->kind = FMSQL_BLOB;
    cell->text = (uintptr_t)sqlite3_value_blob(value);
    break;
  }
  if (cell->text) cell->size = (size_t)sqlite3_value_bytes(value);
}

// cells.c
void fmsql_set_result(sqlite3_context *, const fmsql_cell *, const char *text, sqlite3_destructor_type);
int fmsql_rows_reserve(fmsql_rows *, size_t cells, size_t text);
void fmsql_rows_free(fmsql_rows *);

// entry.c
extern int fmsql_forked;
extern const char fmsql_fork_message[];
int fmsql_install(void);
void fmsql_release(void *handle);

// memory.c
#define FMSQL_MEMORY "fmsql-shared-memory"
int fmsql_register_memory(void);

// plan.c
int fmsql_best_plan(sqlite3_vtab *, sqlite3_index_info *);
void fmsql_forget_literals(fmsql_literals *);
uint64_t fmsql_progress(sqlite3 *);
sqlite3_stmt *fmsql_next_running(sqlite3 *, sqlite3_stmt *after);
int fmsql_may_restart(sqlite3 *, uint64_t progress);

// scalar.c, table.c
int fmsql_define_scalar(sqlite3 *, const char *name, int access, uintptr_t function);
int fmsql_define_table(sqlite3 *, const char *name, fmsql_shape);
int fmsql_cursor_fill(fmsql_cursor *, const fmsql_cell *, size_t count, const char *text, size_t size, int last);
void fmsql_cursor_fail(fmsql_cursor *, const char *message);

// statement.c
int fmsql_prepare(sqlite3 *, const char *sql, int size, sqlite3_stmt **, int *used);
int fmsql_bind(sqlite3_stmt *, const fmsql_cell *, int count, const char *text);
int fmsql_run_batch(sqlite3_stmt *, const fmsql_cell *, size_t count, int stride, const char *text);
int fmsql_step_batch(sqlite3_stmt *, fmsql_rows *, int most, int *rows);

// connection.c
int fmsql_open(const char *path, int read_only, sqlite3 **);
int fmsql_error_offset(sqlite3 *);
int fmsql_read_blob(sqlite3 *, const char *schema, const char *table, const char *column, sqlite3_int64 row,
                    void *dst, size_t room, size_t *size);
const char *fmsql_keyword(int, int *size);

// SQLite's own functions, which Go cannot call where they are macros.
static inline int fmsql_total_changes(sqlite3 *db) { return sqlite3_total_changes(db); }
static inline int fmsql_close(sqlite3 *db) { return sqlite3_close_v2(db); }
static inline void fmsql_interrupt(sqlite3 *db) { sqlite3_interrupt(db); }
static inline const char *fmsql_message(sqlite3 *db) { return sqlite3_errmsg(db); }
static inline int fmsql_length_limit(sqlite3 *db) { return sqlite3_limit(db, SQLITE_LIMIT_LENGTH, -1); }
static inline int fmsql_autocommit(sqlite3 *db) { return sqlite3_get_autocommit(db); }
static inline int fmsql_read_only(sqlite3 *db, const char *schema) { return sqlite3_db_readonly(db, schema); }
static inline const char *fmsql_filename(sqlite3 *db, const char *schema) { return sqlite3_db_filename(db, schema); }
static inline sqlite3_int64 fmsql_last_rowid(sqlite3 *db) { return sqlite3_last_insert_rowid(db); }
static inline void fmsql_set_last_rowid(sqlite3 *db, sqlite3_int64 rowid) { sqlite3_set_last_insert_rowid(db, rowid); }
static inline const char *fmsql_schema_name(sqlite3 *db, int number) { return sqlite3_db_name(db, number); }
static inline int fmsql_version(void) { return sqlite3_libversion_number(); }
static inline int fmsql_complete(const char *sql) { return sqlite3_complete(sql); }
static inline const char *fmsql_sql(sqlite3_stmt *statement) { return sqlite3_sql(statement); }
static inline void fmsql_unbind(sqlite3_stmt *statement) { sqlite3_reset(statement), sqlite3_clear_bindings(statement); }
static inline int fmsql_finalize(sqlite3_stmt *statement) { return sqlite3_finalize(statement); }
static inline int fmsql_column_count(sqlite3_stmt *statement) { return sqlite3_column_count(statement); }
static inline const char *fmsql_column_name(sqlite3_stmt *statement, int i) { return sqlite3_column_name(statement, i); }
static inline int fmsql_parameter_count(sqlite3_stmt *statement) { return sqlite3_bind_parameter_count(statement); }
static inline const char *fmsql_parameter_name(sqlite3_stmt *statement, int i) { return sqlite3_bind_parameter_name(statement, i + 1); }

#endif
