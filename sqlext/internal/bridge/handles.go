package bridge

// #include "bridge.h"
import "C"

import (
	"sync"
	"sync/atomic"
)

// handles numbers the Go values that C holds. Unlike runtime/cgo's, a look-up is one load, which matters once a row.
var handles struct {
	slots atomic.Pointer[[]*any]
	mutex sync.Mutex
	free  []C.uintptr_t
}

func newHandle(held any) C.uintptr_t {
	handles.mutex.Lock()
	defer handles.mutex.Unlock()
	if len(handles.free) == 0 {
		var slots []*any
		if old := handles.slots.Load(); old != nil {
			slots = *old
		}
		slots = append(slots, new(any))
		handles.slots.Store(&slots)
		handles.free = append(handles.free, C.uintptr_t(len(slots)))
	}
	handle := handles.free[len(handles.free)-1]
	handles.free = handles.free[:len(handles.free)-1]
	*slot(handle) = held
	return handle
}

// slot is where a handle's value is. Handles count from 1, so that 0 is none.
func slot(handle C.uintptr_t) *any { return (*handles.slots.Load())[handle-1] }

//export fmsqlRelease
func fmsqlRelease(handle C.uintptr_t) {
	handles.mutex.Lock()
	defer handles.mutex.Unlock()
	*slot(handle) = nil
	handles.free = append(handles.free, handle)
}
