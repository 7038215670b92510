package render

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/value"
)

const (
	sheetRows, cellCharacters = 1 << 20, 1<<15 - 1

	schemas       = "http://schemas.openxmlformats.org/"
	mainNamespace = ` xmlns="` + schemas + `spreadsheetml/2006/main"`
	relationships = schemas + "officeDocument/2006/relationships"
)

// Workbook writes an xlsx file with a sheet for each result. Text in it stays text, and is never a formula.
type Workbook struct {
	archive *zip.Writer
	sheets  int
	open    *worksheet // or nil
}

// NewWorkbook starts a workbook, which is whole once it is closed.
func NewWorkbook(w io.Writer) *Workbook {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 3) })
	return &Workbook{archive: archive}
}

// Sheet returns a printer for one more result.
func (b *Workbook) Sheet(columns []string) (Printer, error) {
	if b.open != nil { // Its query has failed.
		_ = b.open.Close()
	}
	b.sheets++
	part, err := b.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", b.sheets))
	if err != nil {
		return nil, err
	}
	b.open = &worksheet{book: b, w: bufio.NewWriterSize(part, 1<<16), columns: columns}
	fmt.Fprint(b.open.w, xml.Header, "<worksheet", mainNamespace, "><sheetData>")
	return b.open, b.open.Row(mapped(columns, value.String))
}

// Close writes the parts that list the sheets, of which there must be one.
func (b *Workbook) Close() (err error) {
	if b.sheets == 0 {
		_, err = b.Sheet(nil)
	}
	if b.open != nil {
		err = b.open.Close()
	}
	forSheets := func(format string) (text string) {
		for i := range b.sheets {
			text += fmt.Sprintf(format, i+1)
		}
		return text
	}
	const (
		links       = `<Relationships xmlns="` + schemas + `package/2006/relationships">`
		link        = `<Relationship Type="` + relationships
		contentType = ` ContentType="application/vnd.openxmlformats-`
	)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels"` + contentType + `package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml"` + contentType + `officedocument.spreadsheetml.sheet.main+xml"/>` +
			forSheets(`<Override PartName="/xl/worksheets/sheet%d.xml"`+contentType+`officedocument.spreadsheetml.worksheet+xml"/>`) +
			`</Types>`},
		{"_rels/.rels", links + link + `/officeDocument" Id="rId1" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook` + mainNamespace + ` xmlns:r="` + relationships + `"><sheets>` +
			forSheets(`<sheet name="Sheet%d" sheetId="%[1]d" r:id="rId%[1]d"/>`) + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels",
			links + forSheets(link+`/worksheet" Id="rId%d" Target="worksheets/sheet%[1]d.xml"/>`) + `</Relationships>`},
	} {
		w, failure := b.archive.Create(part[0])
		if failure == nil {
			_, failure = io.WriteString(w, xml.Header+part[1])
		}
		err = cmp.Or(err, failure)
	}
	return cmp.Or(err, b.archive.Close())
}

type worksheet struct {
	book    *Workbook
	w       *bufio.Writer
	columns []string
	rows    int
}

func (s *worksheet) Row(row []value.Value) error {
	if s.rows == sheetRows {
		return fmt.Errorf("a sheet holds at most %d rows; write CSV instead", sheetRows)
	}
	number := strconv.Itoa(s.rows + 1)
	line := append(append(append(s.w.AvailableBuffer(), `<row r="`...), number...), `">`...)
	for i, cell := range row {
		if cell.Kind == value.Null {
			continue
		}
		line = append(appendColumnName(append(line, `<c r="`...), i), number...)
		const exact = 1e15 // A spreadsheet keeps 15 digits.
		switch text := cell.Text(); {
		case cell.Kind == value.Integer && math.Abs(cell.Float()) < exact, cell.Kind == value.Real && !math.IsInf(cell.Float(), 0):
			line = append(jsonvalue.Append(append(line, `"><v>`...), cell), "</v></c>"...)
		case !utf8.ValidString(text):
			return fmt.Errorf("row %d, column %s: a cell cannot hold bytes; select hex() of them", s.rows, s.columns[i])
		case len(text) > cellCharacters && len(utf16.Encode([]rune(text))) > cellCharacters:
			return fmt.Errorf("row %d, column %s: a cell holds at most %d characters", s.rows, s.columns[i], cellCharacters)
		default:
			line = append(line, `" t="inlineStr"><is><t xml:space="preserve">`...)
			line = append(appendCellText(line, cell.String()), "</t></is></c>"...)
		}
	}
	s.rows++
	_, err := s.w.Write(append(line, "</row>"...))
	return err
}

func (s *worksheet) Close() error {
	s.book.open = nil
	fmt.Fprint(s.w, "</sheetData></worksheet>")
	return s.w.Flush()
}

// appendColumnName appends A for 0, and AA for 26.
func appendColumnName(dst []byte, column int) []byte {
	if column >= 26 {
		dst = appendColumnName(dst, column/26-1)
	}
	return append(dst, byte('A'+column%26))
}

// appendCellText writes a character that XML cannot hold like _x0001_, and so too the start of what looks like one.
func appendCellText(dst []byte, text string) []byte {
	for i, c := range text {
		switch {
		case c == '<' || c == '>' || c == '&' || c == '\r':
			dst = fmt.Appendf(dst, "&#%d;", c)
		case c < ' ' && c != '\n' && c != '\t', c == 0xfffe, c == 0xffff,
			strings.HasPrefix(text[i:], "_x") && len(text) > i+6 && text[i+6] == '_':
			dst = fmt.Appendf(dst, "_x%04X_", c)
		default:
			dst = utf8.AppendRune(dst, c)
		}
	}
	return dst
}
