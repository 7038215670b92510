// Query plans for table-valued functions.
#include "bridge.h"

enum { ABSENT = -1, NOT_YET = -2 };
enum { FIRST_WITH_IN = 3038000, FIRST_WITH_RIGHT_JOIN = 3039000, RIGHT_JOIN_MENDED = 3042000 };
// Two look-ups must seem worse than a scan. Else SQLite answers an OR term by term, and then tests each argument
// with "=" again, which loses every row if one is NULL.
enum { SCAN_COST = 200, LOOKUP_COST = 120 };

// fmsql_progress changes whenever a statement on the connection returns a row or ends, or a row is written.
uint64_t fmsql_progress(sqlite3 *db) {
  uint64_t progress = (uint64_t)sqlite3_total_changes(db) << 32;
  for (sqlite3_stmt *s = NULL; (s = sqlite3_next_stmt(db, s));) {
    progress += (unsigned)sqlite3_stmt_status(s, SQLITE_STMTSTATUS_VM_STEP, 0);
  }
  return progress;
}

sqlite3_stmt *fmsql_next_running(sqlite3 *db, sqlite3_stmt *s) {
  while ((s = sqlite3_next_stmt(db, s)) && !sqlite3_stmt_busy(s)) {}
  return s;
}

// fmsql_may_restart reports whether the running statement, compiled at the given progress, is sure to have returned
// no row yet, and to leave no trace if it fails now.
int fmsql_may_restart(sqlite3 *db, uint64_t progress) {
  int running = 0, writing = 0, stepped = 0;
  for (sqlite3_stmt *s = NULL; (s = fmsql_next_running(db, s));) {
    running++;
    writing |= !sqlite3_stmt_readonly(s);
    stepped |= sqlite3_stmt_status(s, SQLITE_STMTSTATUS_VM_STEP, 0);
  }
  if (writing && (running > 1 || !sqlite3_get_autocommit(db))) return 0;
  uint64_t now = fmsql_progress(db);
  return now == progress || (!stepped && now >> 32 == progress >> 32);
}

// equality finds the first usable constraint "column = ?".
static int equality(sqlite3_index_info *info, int column) {
  int found = ABSENT;
  for (int i = 0; i < info->nConstraint; i++) {
    if (info->aConstraint[i].iColumn != column || info->aConstraint[i].op != SQLITE_INDEX_CONSTRAINT_EQ) continue;
    if (info->aConstraint[i].usable) return i;
    found = NOT_YET;
  }
  return found;
}

void fmsql_forget_literals(fmsql_literals *literals) {
  for (int i = 0; i < FMSQL_MAX_ARGUMENTS; i++) sqlite3_value_free(literals->values[i]);
  *literals = (fmsql_literals){0};
}

// right_join works around the first SQLites with RIGHT JOIN. They plan its right side twice, and show the arguments
// only to the second plan, which runs last. So that plan hands them to the first, if they are literals.
static void right_join(fmsql_table *table, sqlite3_index_info *info, fmsql_plan *plan) {
  fmsql_literals *kept = &table->literals[table->last_literals % FMSQL_KEPT_LITERALS];
  int same_place = kept->number && kept->read == plan->read && kept->progress == plan->progress;
  if (plan->unreachable && !plan->given) {
    if (!same_place || kept->given) {
      kept = &table->literals[++table->last_literals % FMSQL_KEPT_LITERALS];
      fmsql_forget_literals(kept);
      *kept = (fmsql_literals){.read = plan->read, .progress = plan->progress, .number = table->last_literals};
    }
    plan->literals = kept->number;
  } else if (same_place && !plan->unreachable) {
    kept->ambiguous |= kept->given && kept->given != plan->given;
    kept->given = plan->given;
    for (int i = 0; i < FMSQL_MAX_ARGUMENTS; i++) {
      sqlite3_value *literal = NULL;
      if (!(plan->given >> i & 1)) continue;
      sqlite3_vtab_rhs_value(info, equality(info, table->shape->columns + i), &literal);
      if (!kept->values[i]) kept->values[i] = sqlite3_value_dup(literal);
      const char *now = literal ? (const char *)sqlite3_value_text(literal) : NULL;
      const char *before = literal ? (const char *)sqlite3_value_text(kept->values[i]) : NULL;
      kept->ambiguous |= !literal || strcmp(now ? now : "", before ? before : "") != 0;
    }
  }
}

// lookup_constraint finds a constraint that the function can answer by looking a key up.
static int lookup_constraint(const fmsql_table *table, sqlite3_index_info *info) {
  int column = table->shape->lookup, found = column >= 0 ? equality(info, column) : ABSENT;
  if (found < 0 || sqlite3_stricmp(sqlite3_vtab_collation(info, found), "BINARY") != 0) return ABSENT;
  // SQLite checks each row of an IN against one value, without the affinity that the value's own column had.
  int is_text = table->affinities.text >> column & 1;
  return is_text && sqlite3_libversion_number() >= FIRST_WITH_IN && sqlite3_vtab_in(info, found, -1) ? ABSENT : found;
}

int fmsql_best_plan(sqlite3_vtab *base, sqlite3_index_info *info) {
  fmsql_table *table = (fmsql_table *)base;
  const fmsql_shape *shape = table->shape;
  fmsql_plan plan = {.read = info->colUsed, .progress = fmsql_progress(table->db)};
  int passed = 0, complete = 1, version = sqlite3_libversion_number();
  for (int argument = 0; argument < shape->arguments; argument++) {
    int column = shape->columns + argument, constraint = equality(info, column);
    if (constraint == NOT_YET) return SQLITE_CONSTRAINT;
    if (constraint != ABSENT) {
      info->aConstraintUsage[constraint].argvIndex = ++passed;
      info->aConstraintUsage[constraint].omit = 1;
      plan.given |= 1 << argument;
    } else if (info->colUsed >> column & 1) {
      plan.unreachable = 1; // given, but from a table that the join puts after this one
      complete = 0;
    } else if (argument < shape->required) {
      complete = 0;
    }
  }
  if (version >= FIRST_WITH_RIGHT_JOIN && version < RIGHT_JOIN_MENDED) right_join(table, info, &plan);
  info->estimatedRows = SCAN_COST;
  info->estimatedCost = complete ? SCAN_COST : 1e50;
  int lookup = complete ? lookup_constraint(table, info) : ABSENT;
  if (lookup >= 0) {
    info->aConstraintUsage[lookup].argvIndex = ++passed;
    plan.lookup = 1;
    info->estimatedCost = info->estimatedRows = LOOKUP_COST;
  } else if (shape->ranked && info->nOrderBy == 1 && info->aOrderBy[0].iColumn == 0 && !info->aOrderBy[0].desc) {
    info->orderByConsumed = 1;
  }
  if (!(info->idxStr = sqlite3_malloc(sizeof plan))) return SQLITE_NOMEM;
  memcpy(info->idxStr, &plan, sizeof plan);
  info->needToFreeIdxStr = 1;
  return SQLITE_OK;
}
