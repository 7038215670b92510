package bridge

// #include "bridge.h"
import "C"

import (
	"crypto/rand"
	"errors"
	"sync"
)

var registerMemory = sync.OnceValue(func() error {
	if C.fmsql_register_memory() != C.SQLITE_OK {
		return errors.New("this SQLite cannot share a database in memory")
	}
	return nil
})

// SharedMemory returns the URI of a new database in memory, which lasts while any connection has it open.
// The URI ends with a parameter.
func SharedMemory() (string, error) {
	return "file:/" + C.FMSQL_MEMORY + "-" + rand.Text() + "?vfs=" + C.FMSQL_MEMORY, registerMemory()
}
