// Package value holds one cell of a table, as SQLite types it.
package value

import (
	"math"
	"strconv"
	"strings"
	"unsafe"
)

// Kind is a storage class.
type Kind uint8

// The storage classes. The SQLite bridge shares these numbers with C.
const (
	Null Kind = iota
	Integer
	Real
	Text
	Blob
)

// Value is one cell. The zero Value is NULL.
//
// Text that arrives as an argument or a row points into the caller's memory, and lasts until the call returns or
// the next row is read. Clone what you keep.
type Value struct {
	Kind Kind
	bits uint64
	data string
}

// Int returns an integer cell.
func Int(i int64) Value { return Value{Kind: Integer, bits: uint64(i)} }

// Float returns a real cell, or NULL for NaN, as SQLite does.
func Float(f float64) Value {
	if math.IsNaN(f) {
		return Value{}
	}
	return Value{Kind: Real, bits: math.Float64bits(f)}
}

// String returns a text cell.
func String(s string) Value { return Value{Kind: Text, data: s} }

// Bytes returns a blob cell that holds the bytes of s.
func Bytes(s string) Value { return Value{Kind: Blob, data: s} }

// Share returns bytes as a string without copying them. They must not change afterwards.
func Share(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Bool returns 1 or 0.
func Bool(b bool) Value {
	if b {
		return Int(1)
	}
	return Int(0)
}

// FromParts reassembles the cell that Kind, Bits and Text describe.
func FromParts(kind Kind, bits uint64, text string) Value {
	return Value{Kind: kind, bits: bits, data: text}
}

// Int is the number in an Integer cell.
func (v Value) Int() int64 { return int64(v.bits) }

// Float is the number in an Integer or Real cell.
func (v Value) Float() float64 {
	if v.Kind == Integer {
		return float64(int64(v.bits))
	}
	return math.Float64frombits(v.bits)
}

// Bits is the binary form of an Integer or Real cell.
func (v Value) Bits() uint64 { return v.bits }

// Text is the content of a Text or Blob cell.
func (v Value) Text() string { return v.data }

// IsNumber reports whether the cell is an Integer or a Real.
func (v Value) IsNumber() bool { return v.Kind == Integer || v.Kind == Real }

// IsMissing reports whether the cell is NULL or empty text.
func (v Value) IsMissing() bool { return v.Kind == Null || (v.Kind == Text && v.data == "") }

// Clone returns a cell that owns its text.
func (v Value) Clone() Value {
	v.data = strings.Clone(v.data)
	return v
}

// String spells the cell for a person, without quotes.
func (v Value) String() string {
	switch v.Kind {
	case Null:
		return "NULL"
	case Integer:
		return strconv.FormatInt(v.Int(), 10)
	case Real:
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	default:
		return v.data
	}
}

// Quoted spells the cell for an error message: text is quoted and cut short.
func (v Value) Quoted() string {
	const longest = 60
	switch {
	case v.Kind == Blob:
		return "a blob of " + strconv.Itoa(len(v.data)) + " bytes"
	case v.Kind != Text:
		return v.String()
	case len(v.data) > longest:
		return strconv.Quote(strings.ToValidUTF8(v.data[:longest], "") + "…")
	default:
		return strconv.Quote(v.data)
	}
}

// Number returns the cell as an Integer or a Real, if it is one or is text that spells a decimal number.
func (v Value) Number() (Value, bool) {
	if v.Kind != Text {
		return v, v.IsNumber()
	}
	return parseNumber(strings.TrimSpace(v.data))
}

func parseNumber(s string) (Value, bool) {
	// Checking the shape first keeps out "NaN", "0x1F" and "1_000", and spares strconv's error allocations.
	whole, ok := decimalShape(s)
	if !ok {
		return Value{}, false
	}
	if whole {
		if i, err := strconv.ParseInt(s, 10, 64); err == nil {
			return Int(i), true
		}
	}
	f, err := strconv.ParseFloat(s, 64)
	return Float(f), err == nil
}

func decimalShape(s string) (whole, ok bool) {
	whole = true
	for i := range len(s) {
		switch c := s[i]; {
		case c >= '0' && c <= '9':
			ok = true
		case c == '.' || (ok && c|0x20 == 'e'):
			whole = false
		case (c == '-' || c == '+') && (i == 0 || s[i-1]|0x20 == 'e'):
		default:
			return false, false
		}
	}
	return whole, ok
}

// CloneAll appends clones of the cells to dst.
func CloneAll(dst, cells []Value) []Value {
	for _, cell := range cells {
		dst = append(dst, cell.Clone())
	}
	return dst
}
