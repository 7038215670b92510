package bridge

// #include "bridge.h"
import "C"

import "sync"

const handlesPerPage = 1 << 12

// handles numbers the Go values that C holds. Unlike runtime/cgo's, a look-up takes no lock and no hash, which
// matters once a row. A page never moves, and is made before any of its handles is handed out.
var handles struct {
	pages [handlesPerPage]*[handlesPerPage]any
	mutex sync.Mutex
	last  C.uintptr_t // handles count from 1, so that 0 is none
	free  []C.uintptr_t
}

func newHandle(held any) (handle C.uintptr_t) {
	handles.mutex.Lock()
	defer handles.mutex.Unlock()
	if n := len(handles.free); n > 0 {
		handle, handles.free = handles.free[n-1], handles.free[:n-1]
	} else {
		handles.last++
		handle = handles.last
	}
	if page := &handles.pages[handle/handlesPerPage]; *page == nil {
		*page = new([handlesPerPage]any)
	}
	*slot(handle) = held
	return handle
}

func slot(handle C.uintptr_t) *any {
	return &handles.pages[handle/handlesPerPage][handle%handlesPerPage]
}

//export fmsqlRelease
func fmsqlRelease(handle C.uintptr_t) {
	handles.mutex.Lock()
	defer handles.mutex.Unlock()
	*slot(handle) = nil
	handles.free = append(handles.free, handle)
}
