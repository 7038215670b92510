//go:build fmsql_loadable

// Command loadable is fmsql as a library that any SQLite can load. "make extension" builds it.
package main

import _ "github.com/fmsql/fmsql/sqlext" // brings the functions and the entry point, sqlite3_fmsql_init

func main() {}
