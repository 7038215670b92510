package records

import (
	"encoding/binary"

	"github.com/fmsql/fmsql/value"
)

// Rows is one pass over a table.
type Rows interface {
	// Next returns a row with one field for each column, or nil at the end. The slice lasts until the next call.
	Next() ([]string, error)
	// Line is where that row begins, or its number in a file without lines.
	Line() int
	// Position counts the bytes of the stored file that have been read.
	Position() int64
	Close()
}

// A field whose type the file states is typedMark, a value.Kind, and the text or the 8 bytes of a number.
// So the rows of every format are strings, and the commonest format pays nothing for the others.
const typedMark = Null + "\x00"

// Encoder makes typed fields, many to an allocation.
type Encoder struct{ block []byte }

// Encode returns the field for a value.
func (e *Encoder) Encode(v value.Value) string {
	if !v.IsNumber() {
		return e.encodeText(v.Kind, v.Text())
	}
	return e.keep(binary.LittleEndian.AppendUint64(e.start(v.Kind, 8), v.Bits()))
}

func (e *Encoder) encodeText(kind value.Kind, text string) string {
	if kind == value.Text {
		text = trim(text)
	}
	if text == "" && kind != value.Blob {
		return ""
	}
	return e.keep(append(e.start(kind, len(text)), text...))
}

// start returns the head of a field, with room for so many bytes.
func (e *Encoder) start(kind value.Kind, size int) []byte {
	if size += len(typedMark) + 1; cap(e.block) < size {
		e.block = make([]byte, 0, max(size, blockSize))
	}
	return append(e.block, typedMark[0], typedMark[1], byte(kind))
}

func (e *Encoder) keep(field []byte) string {
	e.block = field[len(field):]
	return value.Share(field)
}

// Decode returns the value of a typed field, or false for any other.
func Decode(field string) (value.Value, bool) {
	if len(field) <= len(typedMark) || field[:len(typedMark)] != typedMark {
		return value.Value{}, false
	}
	kind, content := value.Kind(field[len(typedMark)]), field[len(typedMark)+1:]
	if (kind == value.Integer || kind == value.Real) && len(content) == 8 {
		return value.FromParts(kind, binary.LittleEndian.Uint64([]byte(content)), ""), true
	}
	return value.FromParts(kind, 0, content), kind == value.Text || kind == value.Blob
}

// Text spells any field as a text file would have it.
func Text(field string) string {
	if v, ok := Decode(field); ok {
		return v.String()
	}
	return field
}
