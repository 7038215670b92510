package bridge

// #include "bridge.h"
import "C"

import (
	"unsafe"

	"github.com/fmsql/fmsql/value"
)

// This fails to compile unless a C cell has the size of a Value.
var _ [unsafe.Sizeof(value.Value{})]byte = [C.sizeof_fmsql_cell]byte{}

// view reads C's cells in place.
func view(cells *C.fmsql_cell, count int) []value.Value {
	return unsafe.Slice((*value.Value)(unsafe.Pointer(cells)), count)
}

// cellOf describes a value without its text, since C may hold no Go pointer.
func cellOf(v value.Value, text C.uintptr_t) C.fmsql_cell {
	return C.fmsql_cell{kind: C.uint8_t(v.Kind), bits: C.uint64_t(v.Bits()), text: text, size: C.size_t(len(v.Text()))}
}

// packed holds values in the form that C takes: cells, and their text in one piece.
type packed struct {
	cells []C.fmsql_cell
	text  []byte
}

func (p *packed) reset() { p.cells, p.text = p.cells[:0], p.text[:0] }

func (p *packed) add(values []value.Value) {
	for _, v := range values {
		p.cells = append(p.cells, cellOf(v, C.uintptr_t(len(p.text))))
		if v.Kind >= value.Text {
			p.text = append(p.text, v.Text()...)
		}
	}
}

func (p *packed) cCells() *C.fmsql_cell { return unsafe.SliceData(p.cells) }

func (p *packed) cText() *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(p.text))) }

// cString returns a terminated copy of s, in Go's memory, for the length of one call.
func cString(s string) *C.char {
	return (*C.char)(unsafe.Pointer(unsafe.SliceData(append([]byte(s), 0))))
}
