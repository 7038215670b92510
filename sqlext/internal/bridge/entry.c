// Where SQLite first reaches us: one entry point, whether linked in or loaded.
#include "_cgo_export.h"
#include "bridge.h"

#ifdef FMSQL_LOADABLE
SQLITE_EXTENSION_INIT1
#endif

// The store needs RETURNING.
enum { OLDEST_SQLITE = 3035000 };

int fmsql_forked;
const char fmsql_fork_message[] =
    "fmsql cannot run in a process that was forked after loading it; load it only after the fork, "
    "or start workers afresh (in Python, with the \"spawn\" method)";

// Go's threads do not survive a fork, so a call into Go would hang in the child.
#ifndef _WIN32
#include <pthread.h>
static void note_fork(void) { fmsql_forked = 1; }
__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }
#endif

#ifdef _WIN32
__declspec(dllexport)
#endif
int sqlite3_fmsql_init(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
#ifdef FMSQL_LOADABLE
  SQLITE_EXTENSION_INIT2(api);
#endif
  if (fmsql_forked) {
    *message = sqlite3_mprintf("%s", fmsql_fork_message);
    return SQLITE_ERROR;
  }
  if (sqlite3_libversion_number() < OLDEST_SQLITE) {
    *message = sqlite3_mprintf("fmsql needs SQLite 3.35 or later, and this is %s", sqlite3_libversion());
    return SQLITE_ERROR;
  }
  int code = fmsqlConnect(db);
  if (code != SQLITE_OK) *message = sqlite3_mprintf("add fmsql's functions: %s", sqlite3_errmsg(db));
  return code;
}

int fmsql_install(void) { return sqlite3_auto_extension((void (*)(void))sqlite3_fmsql_init); }

void fmsql_release(void *handle) {
  if (!fmsql_forked) fmsqlRelease((uintptr_t)handle);
}
