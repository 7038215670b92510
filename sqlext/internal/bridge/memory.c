// Databases in memory that connections share. SQLite's "memdb" does that, but a connection passes its VFS on to
// ATTACH and VACUUM INTO, whose files would then never reach the disk. This VFS gives memdb only the names meant for it.
#include "bridge.h"

static sqlite3_vfs *disk, *memory, either;

static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *opened) {
  const char *marker = name ? strstr(name, FMSQL_MEMORY) : NULL;
  // memdb shares a name that starts with a separator, and one stands before the marker.
  if (marker && marker > name) return memory->xOpen(memory, marker - 1, file, flags, opened);
  return disk->xOpen(disk, name, file, flags, opened);
}

int fmsql_register_memory(void) {
  if (!(disk = sqlite3_vfs_find(NULL)) || !(memory = sqlite3_vfs_find("memdb"))) return SQLITE_ERROR;
  either = *disk;
  either.zName = FMSQL_MEMORY;
  either.xOpen = open_file;
  if (memory->szOsFile > either.szOsFile) either.szOsFile = memory->szOsFile;
  return sqlite3_vfs_register(&either, 0);
}
