package formats

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/loaders/internal/files"
)

// Worksheet is a sheet of an xlsx workbook, as CSV. People lay a sheet out as they do a CSV file, with titles and
// totals, so it is read as one from there on.
type Worksheet struct {
	Name string
	CSV  files.File
	// Width is the most cells in a row.
	Width int
}

type workbook struct {
	Properties struct {
		Is1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []sheetEntry `xml:"sheets>sheet"`

	archive *zip.Reader
	// parts holds the path of each part by its id, and by its type, such as "styles".
	parts   map[string]string
	formats []numberFormat
	texts   sharedTexts
	decimal byte // the mark to write numbers with
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	ID    string `xml:"id,attr"`
}

// OpenWorksheet converts the named sheet, or else the only one that is visible and holds anything.
func OpenWorksheet(
	ctx context.Context, source *files.Source, file files.File, name string, decimal byte,
) (sheet Worksheet, err error) {
	if file, err = source.Unpack(ctx, file); err != nil {
		return sheet, err
	}
	content, err := file.OpenAt()
	if err != nil {
		return sheet, err
	}
	defer content.Close()
	book := &workbook{parts: map[string]string{}, decimal: decimal}
	if book.archive, err = files.OpenZip(content.SectionReader); err != nil {
		return sheet, err
	}
	if err := book.readParts(ctx, source); err != nil {
		return sheet, fmt.Errorf("the workbook is damaged: %w", err)
	}
	entry, err := book.choose(name)
	if err != nil {
		return sheet, err
	}
	width, lines := 0, 1
	file, err = source.Temporary(ctx, file.Name, func(to *bufio.Writer) error {
		return book.eachRow(entry, func(row int, line []byte, cells int) error {
			for width = max(width, cells); lines < row; lines++ {
				_ = to.WriteByte('\n') // The error comes again below.
			}
			_, err := to.Write(line)
			return err
		})
	})
	if err != nil {
		return sheet, err
	}
	return Worksheet{entry.Name, file, width}, nil
}

func (b *workbook) readParts(ctx context.Context, source *files.Source) error {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	var styles styleSheet
	err := cmp.Or(b.read("xl/workbook.xml", func(part io.Reader) error { return xml.NewDecoder(part).Decode(b) }),
		b.read("xl/_rels/workbook.xml.rels", func(part io.Reader) error { return xml.NewDecoder(part).Decode(&links) }))
	for _, link := range links.Relationship {
		target, isAbsolute := strings.CutPrefix(link.Target, "/")
		if !isAbsolute {
			target = path.Join("xl", target)
		}
		b.parts[link.ID], b.parts[path.Base(link.Type)] = target, target
	}
	if name := b.parts["styles"]; err == nil && b.find(name) != nil {
		err = b.read(name, func(part io.Reader) error { return xml.NewDecoder(part).Decode(&styles) })
		b.formats = styles.formats()
	}
	if name := b.parts["sharedStrings"]; err == nil && b.find(name) != nil {
		err = b.read(name, func(part io.Reader) error { return b.texts.read(ctx, source, newXMLTags(part)) })
	}
	return err
}

func (b *workbook) find(name string) *zip.File {
	if i := slices.IndexFunc(b.archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return b.archive.File[i]
	}
	return nil
}

func (b *workbook) read(name string, use func(io.Reader) error) error {
	member := b.find(name)
	if member == nil {
		return fmt.Errorf("it has no part %q", name)
	}
	part, err := member.Open()
	if err != nil {
		return err
	}
	defer part.Close()
	return use(part)
}

var errHasRows = errors.New("the sheet has rows")

func (b *workbook) choose(name string) (sheetEntry, error) {
	var names []string
	var filled sheetEntry
	for _, sheet := range b.Sheets {
		switch {
		case strings.EqualFold(sheet.Name, name):
			return sheet, nil
		case name != "" || cmp.Or(sheet.State, "visible") == "visible" &&
			b.eachRow(sheet, func(int, []byte, int) error { return errHasRows }) != nil:
			names, filled = append(names, sheet.Name), sheet
		}
	}
	switch {
	case name != "":
		return filled, fmt.Errorf("it has no sheet %q%s", name, suggest.Hint(name, names))
	case len(names) == 0:
		return filled, errors.New("it is empty")
	case len(names) > 1:
		return filled, fmt.Errorf("it has the sheets %q; choose one with --sheet", names)
	}
	return filled, nil
}
