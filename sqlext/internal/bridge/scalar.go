package bridge

// #include "bridge.h"
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/fmsql/fmsql/value"
)

// Many is a MaxArgs that sets no limit.
const Many = 1 << 30

// Scalar is a SQL function that returns one value.
type Scalar struct {
	Name             string
	MinArgs, MaxArgs int
	// Usage shows the arguments, for the error about a wrong count. It may be empty.
	Usage  string
	Access Access
	// Call must not keep args, or their text, after it returns.
	Call func(call *Call, args []value.Value) (value.Value, error)
}

// boundScalar is a function on one connection.
type boundScalar struct {
	Scalar
	conn *Conn
}

func (s Scalar) define(conn *Conn) C.int {
	return C.fmsql_define_scalar(conn.db, cString(s.Name), C.int(s.Access), newHandle(&boundScalar{s, conn}))
}

//export fmsqlCall
func fmsqlCall(frame *C.fmsql_frame) {
	function := (*slot(frame.function)).(*boundScalar)
	result, err := function.run(frame)
	if err != nil {
		var message string
		frame.error, message = failure(function.Name, err)
		result = value.String(message)
	}
	frame.result = cellOf(result, 0)
	switch text := result.Text(); {
	case len(text) > len(frame.short_text):
		frame.result.text = C.uintptr_t(uintptr(unsafe.Pointer(C.CString(text))))
	case len(text) > 0:
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&frame.short_text)), len(text)), text)
	}
}

func (f *boundScalar) run(frame *C.fmsql_frame) (result value.Value, err error) {
	defer f.conn.leave(&err)
	if err := f.conn.enter(); err != nil {
		return result, err
	}
	args := view(frame.arguments, int(frame.count))
	if len(args) < f.MinArgs || len(args) > f.MaxArgs {
		return result, wrongCount(len(args), f.Usage)
	}
	if f.Access == Direct {
		if err := f.conn.refuseSchemaCall(f.Name); err != nil {
			return result, err
		}
	}
	if frame.call == 0 {
		frame.call = newHandle(&Call{Conn: f.conn})
	}
	return f.Call((*slot(frame.call)).(*Call), args)
}

func wrongCount(count int, usage string) error {
	if usage == "" {
		return fmt.Errorf("wrong number of arguments (%d)", count)
	}
	return fmt.Errorf("wrong number of arguments (%d); call it as %s", count, usage)
}
