// Package shareddata finds the public data sets that tests and benchmarks read in place.
package shareddata

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Dir is the folder of data sets: $FMSQL_DATA, or ../shared/data beside the checkout.
func Dir() string {
	if dir := os.Getenv("FMSQL_DATA"); dir != "" {
		return dir
	}
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", "..", "shared", "data")
}

// Path locates a data set. If it is absent, the test is skipped, or fails in CI.
func Path(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Dir(), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Unavailable(t, err.Error())
	}
	return path
}

// Unavailable skips a test that lacks a data set or a program, or fails it in CI, where nothing may be missing.
func Unavailable(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}
