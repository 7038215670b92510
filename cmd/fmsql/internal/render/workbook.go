package render

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/fmsql/fmsql/value"
)

// Workbook is an xlsx file with a sheet for each result. Text in it stays text, and is never a formula.
type Workbook struct {
	file   *excelize.File
	sheets int
}

// NewWorkbook starts a workbook, which must be closed.
func NewWorkbook() *Workbook { return &Workbook{file: excelize.NewFile()} }

// Save writes the workbook.
func (b *Workbook) Save(w io.Writer) error { return b.file.Write(w) }

// Close removes its temporary files.
func (b *Workbook) Close() { b.file.Close() }

// Sheet returns a printer for one more result.
func (b *Workbook) Sheet(columns []string) (Printer, error) {
	b.sheets++
	name := fmt.Sprint("Sheet", b.sheets)
	if _, err := b.file.NewSheet(name); err != nil {
		return nil, err
	}
	writer, err := b.file.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	s := &worksheet{writer: writer, columns: columns}
	return s, s.Row(mapped(columns, value.String))
}

type worksheet struct {
	writer  *excelize.StreamWriter
	columns []string
	rows    int
}

func (s *worksheet) Row(row []value.Value) error {
	if s.rows++; s.rows > excelize.TotalRows {
		return fmt.Errorf("a sheet holds at most %d rows; write CSV instead", excelize.TotalRows)
	}
	const exact = 1e15 // A spreadsheet keeps 15 digits.
	cells := make([]any, len(row))
	for i, cell := range row {
		switch text := cell.Text(); {
		case cell.Kind == value.Null:
		case cell.Kind == value.Integer && math.Abs(cell.Float()) < exact:
			cells[i] = cell.Int()
		case cell.Kind == value.Real && !math.IsInf(cell.Float(), 0):
			cells[i] = cell.Float()
		case cell.IsNumber():
			cells[i] = cell.String()
		case !utf8.ValidString(text) || strings.ContainsFunc(text, isNoXML):
			return fmt.Errorf("row %d, column %s: a cell cannot hold bytes or control characters; select hex() of them",
				s.rows-1, s.columns[i])
		case len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars:
			return fmt.Errorf("row %d, column %s: a cell holds at most %d characters",
				s.rows-1, s.columns[i], excelize.TotalCellChars)
		default:
			cells[i] = text
		}
	}
	return s.writer.SetRow(fmt.Sprint("A", s.rows), cells)
}

// isNoXML reports whether XML lacks a character, which the library would replace.
func isNoXML(r rune) bool {
	return r < ' ' && !strings.ContainsRune("\t\n\r", r) || r == 0xfffe || r == 0xffff
}

func (s *worksheet) Close() error { return s.writer.Flush() }
