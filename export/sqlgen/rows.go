package sqlgen

import (
	"context"
	"io"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
)

// rowFormat is how an engine reads the rows of a table.
type rowFormat struct {
	open, comma, close, null string
	named                    bool // each cell follows its column's name, as in JSON
	arrays                   bool // a vector's factors are one JSON array
	statements               bool // the rows are those of INSERT statements
	// appendKey writes a cell of a text or mixed column.
	appendKey func(dst []byte, cell value.Value) []byte
}

var (
	inserts    = rowFormat{open: "(", comma: ",", close: ")", null: "NULL", statements: true, appendKey: appendLiteral}
	jsonLines  = rowFormat{open: "{", comma: ",", close: "}\n", null: "null", named: true, appendKey: appendJSONText}
	jsonArrays = rowFormat{open: "{", comma: ",", close: "}\n", null: "null", named: true, arrays: true, appendKey: appendJSONText}
	copyText   = rowFormat{comma: "\t", close: "\n", null: `\N`, appendKey: appendCopyText}
)

func (f *rowFormat) write(ctx context.Context, w io.Writer, t *table) (err error) {
	const bufferSize, rowsInStatement = 1 << 16, 200
	var buffer []byte
	flush := func() {
		if err == nil {
			err = ctx.Err()
		}
		if err == nil {
			_, err = w.Write(buffer)
		}
		buffer = buffer[:0]
	}
	fields, end := f.fields(t)
	count := 0
	t.rows(func(row ...value.Value) {
		switch {
		case err != nil:
			return
		case !f.statements:
		case count%rowsInStatement > 0:
			buffer = append(buffer, ",\n"...)
		case count > 0:
			buffer = append(buffer, ";\n"...)
			fallthrough
		default:
			buffer = append(buffer, "INSERT INTO "+t.name+" VALUES\n"...)
		}
		if buffer, count = append(f.appendRow(buffer, fields, row), end...), count+1; len(buffer) >= bufferSize {
			flush()
		}
	})
	if f.statements && count > 0 {
		buffer = append(buffer, ";\n"...)
	}
	flush()
	return err
}

// field is a column with the text that goes before each of its cells.
type field struct {
	lead          string
	isKey, single bool
}

// fields also returns what ends a row.
func (f *rowFormat) fields(t *table) (fields []field, end string) {
	for i, column := range t.columns {
		lead := f.comma
		if i == 0 {
			lead = f.open
		}
		if inArray := f.arrays && column.kind == factorType; inArray && end == "" {
			lead, end = lead+`"f":[`, "]"
		} else if f.named && !inArray {
			lead += string(jsonvalue.AppendName(nil, column.name)) + ":"
		}
		isKey, single := column.kind == textType || column.kind == mixedType, column.kind == singleType || column.kind == factorType
		fields = append(fields, field{lead, isKey, single})
	}
	return fields, end + f.close
}

func (f *rowFormat) appendRow(dst []byte, fields []field, row []value.Value) []byte {
	for i := range row {
		cell, field := &row[i], &fields[i]
		dst = append(dst, field.lead...)
		switch {
		case cell.Kind == value.Null:
			dst = append(dst, f.null...)
		case field.isKey:
			dst = f.appendKey(dst, *cell)
		case cell.Kind == value.Integer:
			dst = strconv.AppendInt(dst, cell.Int(), 10)
		default:
			dst = appendReal(dst, cell.Float(), field.single)
		}
	}
	return dst
}

type smallWhole struct {
	digits [4]byte
	size   int
}

// smallWholes spells each int8: quantized factors are most of a recommender.
var smallWholes = func() (texts [256]smallWhole) {
	for i := range texts {
		texts[i].size = copy(texts[i].digits[:], strconv.Itoa(int(int8(i))))
	}
	return texts
}()

func appendReal(dst []byte, x float64, single bool) []byte {
	if whole := int8(x); float64(whole) == x {
		text := &smallWholes[uint8(whole)]
		return append(dst, text.digits[:]...)[:len(dst)+text.size]
	}
	if single {
		return strconv.AppendFloat(dst, x, 'g', -1, 32)
	}
	return strconv.AppendFloat(dst, x, 'g', -1, 64)
}

// appendLiteral keeps a key's type, as SQLite does.
func appendLiteral(dst []byte, cell value.Value) []byte {
	if strings.ContainsAny(cell.Text(), "\r\n") { // the sqlite3 shell would drop a carriage return
		return append(dst, sqltext.Literal(string(jsonvalue.Append(nil, cell)))+" ->> '$'"...)
	}
	return sqltext.AppendValue(dst, cell)
}

func appendJSONText(dst []byte, cell value.Value) []byte {
	return jsonvalue.Append(dst, value.String(cell.String()))
}

// copyEscapes are those of the text format of PostgreSQL's COPY.
var copyEscapes = strings.NewReplacer("\\", `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)

func appendCopyText(dst []byte, cell value.Value) []byte {
	return append(dst, copyEscapes.Replace(cell.String())...)
}
