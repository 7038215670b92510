package formats

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/fmsql/fmsql/value"
)

// The size of a sheet.
const sheetRows, sheetColumns = 1 << 20, 1 << 14

// eachRow passes on each row that holds anything: its number, its cells as a line of CSV, and their count.
func (b *workbook) eachRow(sheet sheetEntry, visit func(row int, line []byte, cells int) error) error {
	return b.read(b.parts[sheet.ID], func(part io.Reader) (err error) {
		r, isOpen := rowReader{book: b, tags: newXMLTags(part)}, false
		for err == nil && r.tags.next() {
			switch r.tags.name {
			case "worksheet", "/worksheet":
				isOpen = r.tags.name == "worksheet"
			case "row":
				err = r.startRow()
			case "c":
				r.startCell()
			case "v", "is":
				err = r.addCell()
			case "/row":
				if r.cells > 0 {
					if err := visit(r.row, r.line, r.cells); err != nil {
						return err
					}
				}
			}
		}
		if err = cmp.Or(r.tags.scanner.Err(), err); err != nil || isOpen {
			return fmt.Errorf("the workbook is damaged at row %d: %w", r.row, cmp.Or(err, io.ErrUnexpectedEOF))
		}
		return nil
	})
}

// rowReader turns the cells of a row into CSV.
type rowReader struct {
	book *workbook
	tags *xmlTags
	// row and column count from 1.
	row, column int
	kind        []byte // the cell's attribute t
	style       int

	line  []byte
	cells int // in line
	text  []byte
}

func (r *rowReader) startRow() error {
	row := r.row + 1
	for name, content := r.tags.attribute(); name != ""; name, content = r.tags.attribute() {
		if name == "r" {
			row, _ = strconv.Atoi(content)
			break
		}
	}
	if row <= r.row || row > sheetRows {
		return errors.New("the next row is out of order")
	}
	r.row, r.column, r.line, r.cells = row, 0, r.line[:0], 0
	return nil
}

func (r *rowReader) startCell() {
	r.column, r.kind, r.style = r.column+1, r.kind[:0], 0
	for name, content := r.tags.attribute(); name != ""; name, content = r.tags.attribute() {
		switch name {
		case "r": // such as AB12
			r.column = 0
			for i := 0; i < len(content) && content[i] >= 'A' && r.column <= sheetColumns; i++ {
				r.column = 26*r.column + int(content[i]&0x1f)
			}
		case "s":
			r.style, _ = strconv.Atoi(content)
		case "t":
			r.kind = append(r.kind, content...)
		}
	}
}

func (r *rowReader) addCell() (err error) {
	if r.tags.name == "is" {
		r.text = appendRichText(r.text[:0], r.tags, "/is")
	} else {
		r.text = r.tags.appendText(r.text[:0])
	}
	switch {
	case len(r.text) == 0:
		return nil
	case r.column <= r.cells || r.column > sheetColumns:
		return errors.New("a cell is out of order")
	}
	for r.cells = max(r.cells, 1); r.cells < r.column; r.cells++ {
		r.line = append(r.line, ',')
	}
	switch string(r.kind) {
	case "", "n":
		var format numberFormat
		if r.style >= 0 && r.style < len(r.book.formats) {
			format = r.book.formats[r.style]
		}
		start := len(r.line)
		r.line = format.append(r.line, r.text, r.book.Properties.Is1904)
		if number := r.line[start:]; r.book.decimal == ',' && !bytes.Contains(number, []byte(":")) {
			r.line = appendField(r.line[:start], bytes.Replace(number, []byte("."), []byte(","), 1))
		}
	case "b":
		r.line = strconv.AppendBool(r.line, r.text[0] == '1' || r.text[0] == 't')
	case "s":
		r.line, err = r.book.texts.append(r.line, value.Share(r.text))
	default:
		r.line = appendField(r.line, r.text)
	}
	return err
}

// appendRichText joins the runs of a text up to its end tag, without the readings that Japanese text has beside them.
func appendRichText(dst []byte, tags *xmlTags, end string) []byte {
	if tags.isEmpty() {
		return dst
	}
	for isReading := false; tags.next() && tags.name != end; {
		switch tags.name {
		case "rPh", "/rPh":
			isReading = tags.name == "rPh"
		case "t":
			if !isReading {
				dst = tags.appendText(dst)
			}
		}
	}
	return dst
}

// appendField appends a cell's text as a field of CSV. A character that XML cannot hold is written like _x000D_.
func appendField(dst, text []byte) []byte {
	if !bytes.ContainsAny(text, "\",\r\n_") {
		return append(dst, text...)
	}
	dst = append(dst, '"')
	for len(text) > 0 {
		next, size := text[:1], 1
		if len(text) >= len("_x000D_") && text[0] == '_' && text[1] == 'x' && text[6] == '_' {
			if code, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
				next, size = []byte(string(rune(code))), len("_x000D_")
			}
		}
		if dst, text = append(dst, next...), text[size:]; next[0] == '"' {
			dst = append(dst, '"')
		}
	}
	return append(dst, '"')
}
