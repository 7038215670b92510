// The part of SQLite's interface that the bridge uses. Linked in, it resolves against the driver's SQLite;
// as a loadable library, it goes through the routines that the host hands over.
#ifndef FMSQL_SQLITE_H
#define FMSQL_SQLITE_H

#ifdef FMSQL_LOADABLE
#include "sqlite3ext.h"
SQLITE_EXTENSION_INIT3
#else

#include <stdint.h>

typedef struct sqlite3 sqlite3;
typedef struct sqlite3_stmt sqlite3_stmt;
typedef struct sqlite3_value sqlite3_value;
typedef struct sqlite3_context sqlite3_context;
typedef struct sqlite3_blob sqlite3_blob;
typedef struct sqlite3_api_routines sqlite3_api_routines;
typedef struct sqlite3_module sqlite3_module;
typedef long long sqlite3_int64;
typedef unsigned long long sqlite3_uint64;
typedef void (*sqlite3_destructor_type)(void *);

enum {
  SQLITE_OK = 0, SQLITE_ERROR = 1, SQLITE_NOMEM = 7, SQLITE_SCHEMA = 17, SQLITE_CONSTRAINT = 19, SQLITE_ROW = 100, SQLITE_DONE = 101,
  SQLITE_INTEGER = 1, SQLITE_FLOAT = 2, SQLITE_TEXT = 3, SQLITE_BLOB = 4,
  SQLITE_UTF8 = 1, SQLITE_DETERMINISTIC = 0x800, SQLITE_DIRECTONLY = 0x80000, SQLITE_INNOCUOUS = 0x200000,
  SQLITE_VTAB_INNOCUOUS = 2, SQLITE_VTAB_DIRECTONLY = 3, SQLITE_INDEX_CONSTRAINT_EQ = 2,
  SQLITE_OPEN_READONLY = 1, SQLITE_OPEN_READWRITE = 2, SQLITE_OPEN_CREATE = 4, SQLITE_OPEN_URI = 0x40,
  SQLITE_OPEN_NOMUTEX = 0x8000, SQLITE_LIMIT_LENGTH = 0, SQLITE_DBCONFIG_FP_DIGITS = 1023,
  SQLITE_STMTSTATUS_VM_STEP = 4,
};
#define SQLITE_STATIC ((sqlite3_destructor_type)0)
#define SQLITE_TRANSIENT ((sqlite3_destructor_type)-1)

typedef struct { const sqlite3_module *pModule; int nRef; char *zErrMsg; } sqlite3_vtab;
typedef struct { sqlite3_vtab *pVtab; } sqlite3_vtab_cursor;
typedef struct {
  int nConstraint;
  struct sqlite3_index_constraint { int iColumn; unsigned char op, usable; int iTermOffset; } *aConstraint;
  int nOrderBy;
  struct { int iColumn; unsigned char desc; } *aOrderBy;
  struct { int argvIndex; unsigned char omit; } *aConstraintUsage;
  int idxNum;
  char *idxStr;
  int needToFreeIdxStr, orderByConsumed;
  double estimatedCost;
  sqlite3_int64 estimatedRows;
  int idxFlags;
  sqlite3_uint64 colUsed;
} sqlite3_index_info;

struct sqlite3_module {
  int iVersion;
  void *xCreate;
  int (*xConnect)(sqlite3 *, void *, int, const char *const *, sqlite3_vtab **, char **);
  int (*xBestIndex)(sqlite3_vtab *, sqlite3_index_info *);
  int (*xDisconnect)(sqlite3_vtab *);
  int (*xDestroy)(sqlite3_vtab *);
  int (*xOpen)(sqlite3_vtab *, sqlite3_vtab_cursor **);
  int (*xClose)(sqlite3_vtab_cursor *);
  int (*xFilter)(sqlite3_vtab_cursor *, int, const char *, int, sqlite3_value **);
  int (*xNext)(sqlite3_vtab_cursor *);
  int (*xEof)(sqlite3_vtab_cursor *);
  int (*xColumn)(sqlite3_vtab_cursor *, sqlite3_context *, int);
  int (*xRowid)(sqlite3_vtab_cursor *, sqlite3_int64 *);
  void *unused[12];
};

typedef struct sqlite3_file sqlite3_file;
typedef struct sqlite3_vfs {
  int iVersion, szOsFile, mxPathname;
  struct sqlite3_vfs *pNext;
  const char *zName;
  void *pAppData;
  int (*xOpen)(struct sqlite3_vfs *, const char *, sqlite3_file *, int, int *);
  void *unused[15];
} sqlite3_vfs;

sqlite3_vfs *sqlite3_vfs_find(const char *);
int sqlite3_vfs_register(sqlite3_vfs *, int);

int sqlite3_libversion_number(void);
const char *sqlite3_libversion(void);
int sqlite3_auto_extension(void (*)(void));
char *sqlite3_mprintf(const char *, ...);
void *sqlite3_malloc(int);
void sqlite3_free(void *);
int sqlite3_stricmp(const char *, const char *);
int sqlite3_complete(const char *);
int sqlite3_keyword_count(void);
int sqlite3_keyword_name(int, const char **, int *);

int sqlite3_open_v2(const char *, sqlite3 **, int, const char *);
int sqlite3_close_v2(sqlite3 *);
int sqlite3_db_config(sqlite3 *, int, ...);
int sqlite3_busy_timeout(sqlite3 *, int);
void sqlite3_interrupt(sqlite3 *);
int sqlite3_limit(sqlite3 *, int, int);
int sqlite3_get_autocommit(sqlite3 *);
int sqlite3_total_changes(sqlite3 *);
const char *sqlite3_db_name(sqlite3 *, int);
int sqlite3_db_readonly(sqlite3 *, const char *);
const char *sqlite3_db_filename(sqlite3 *, const char *);
sqlite3_int64 sqlite3_last_insert_rowid(sqlite3 *);
void sqlite3_set_last_insert_rowid(sqlite3 *, sqlite3_int64);
const char *sqlite3_errmsg(sqlite3 *);
int sqlite3_error_offset(sqlite3 *);

int sqlite3_prepare_v2(sqlite3 *, const char *, int, sqlite3_stmt **, const char **);
int sqlite3_step(sqlite3_stmt *);
int sqlite3_reset(sqlite3_stmt *);
int sqlite3_finalize(sqlite3_stmt *);
sqlite3_stmt *sqlite3_next_stmt(sqlite3 *, sqlite3_stmt *);
const char *sqlite3_sql(sqlite3_stmt *);
int sqlite3_stmt_busy(sqlite3_stmt *);
int sqlite3_stmt_readonly(sqlite3_stmt *);
int sqlite3_stmt_status(sqlite3_stmt *, int, int);
int sqlite3_column_count(sqlite3_stmt *);
const char *sqlite3_column_name(sqlite3_stmt *, int);
sqlite3_value *sqlite3_column_value(sqlite3_stmt *, int);
int sqlite3_bind_parameter_count(sqlite3_stmt *);
const char *sqlite3_bind_parameter_name(sqlite3_stmt *, int);
int sqlite3_bind_null(sqlite3_stmt *, int);
int sqlite3_bind_int64(sqlite3_stmt *, int, sqlite3_int64);
int sqlite3_bind_double(sqlite3_stmt *, int, double);
int sqlite3_bind_text64(sqlite3_stmt *, int, const char *, sqlite3_uint64, sqlite3_destructor_type, unsigned char);
int sqlite3_bind_blob64(sqlite3_stmt *, int, const void *, sqlite3_uint64, sqlite3_destructor_type);
int sqlite3_clear_bindings(sqlite3_stmt *);

int sqlite3_blob_open(sqlite3 *, const char *, const char *, const char *, sqlite3_int64, int, sqlite3_blob **);
int sqlite3_blob_bytes(sqlite3_blob *);
int sqlite3_blob_read(sqlite3_blob *, void *, int, int);
int sqlite3_blob_close(sqlite3_blob *);

int sqlite3_value_type(sqlite3_value *);
sqlite3_int64 sqlite3_value_int64(sqlite3_value *);
double sqlite3_value_double(sqlite3_value *);
const unsigned char *sqlite3_value_text(sqlite3_value *);
const void *sqlite3_value_blob(sqlite3_value *);
int sqlite3_value_bytes(sqlite3_value *);
sqlite3_value *sqlite3_value_dup(const sqlite3_value *);
void sqlite3_value_free(sqlite3_value *);

int sqlite3_create_function_v2(sqlite3 *, const char *, int, int, void *,
                               void (*)(sqlite3_context *, int, sqlite3_value **), void *, void *, void (*)(void *));
void *sqlite3_user_data(sqlite3_context *);
void *sqlite3_get_auxdata(sqlite3_context *, int);
void sqlite3_set_auxdata(sqlite3_context *, int, void *, void (*)(void *));
void sqlite3_result_null(sqlite3_context *);
void sqlite3_result_int64(sqlite3_context *, sqlite3_int64);
void sqlite3_result_double(sqlite3_context *, double);
void sqlite3_result_text64(sqlite3_context *, const char *, sqlite3_uint64, sqlite3_destructor_type, unsigned char);
void sqlite3_result_blob64(sqlite3_context *, const void *, sqlite3_uint64, sqlite3_destructor_type);
void sqlite3_result_value(sqlite3_context *, sqlite3_value *);
void sqlite3_result_error(sqlite3_context *, const char *, int);
void sqlite3_result_error_code(sqlite3_context *, int);
void sqlite3_result_error_nomem(sqlite3_context *);

int sqlite3_create_module_v2(sqlite3 *, const char *, const sqlite3_module *, void *, void (*)(void *));
int sqlite3_declare_vtab(sqlite3 *, const char *);
int sqlite3_vtab_config(sqlite3 *, int, ...);
const char *sqlite3_vtab_collation(sqlite3_index_info *, int);
int sqlite3_vtab_in(sqlite3_index_info *, int, int);
int sqlite3_vtab_rhs_value(sqlite3_index_info *, int, sqlite3_value **);

#endif
#endif
