// Package sqlext adds fmsql's functions to SQLite.
//
// [Open] returns a pool in which every connection has them. An app that opens its own connections with
// github.com/mattn/go-sqlite3 calls [Register] first instead. The rest is SQL; [Reference] lists the functions.
package sqlext
