package sheet

import (
	"bufio"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/formats"
)

var (
	jsonObject = regexp.MustCompile(`^\x{feff}?\s*\{\s*("|\}\s*\n)`)
	jsonArray  = regexp.MustCompile(`^\x{feff}?\s*\[\s*\{\s*"`)
)

// openFile tells a file's format by its first bytes, and finds its table.
func openFile(ctx context.Context, source *files.Source, file files.File, format Format) (_ *Sheet, err error) {
	var table formats.Table
	switch start := file.Start(); {
	case strings.HasPrefix(start, files.ZipMagic):
		return openWorkbook(ctx, source, file, format)
	case format.Worksheet != "":
		return nil, fmt.Errorf("read %s: --sheet is for an xlsx workbook, and this is none", file.Name)
	case strings.HasPrefix(start, "PAR1\x15"):
		if file, err = source.Unpack(ctx, file); err != nil {
			return nil, fmt.Errorf("read %s: %w", file.Name, err)
		}
		table, err = formats.Parquet(file)
	case strings.HasPrefix(start, "\xd0\xcf\x11\xe0"):
		return nil, fmt.Errorf("read %s: it is an xls workbook, or has a password; save it as plain xlsx first", file.Name)
	case format.Separator == "" && jsonArray.MatchString(start):
		return nil, fmt.Errorf("read %s: this is a JSON array, not JSON lines; SQL can read it, with "+
			"json_each(readfile(…))", file.Name)
	case format.Separator == "" && (jsonObject.MatchString(start) || file.Ending() == ".jsonl" || file.Ending() == ".ndjson"):
		table, err = formats.JSONLines(ctx, file, format.Encoding, format.AllKeys)
	default:
		return openText(file, format, 0)
	}
	if err == nil && (format.Skip > 0 || format.Header == No) {
		err = fmt.Errorf("read %s: %s has no lines to skip, and names its own columns", file.Name, table.Format)
	}
	format.Decimal = "point"
	width := len(table.Names)
	return &Sheet{File: file, Format: format, Names: table.Names, Width: width, Line: 1, table: &table, minFields: width}, err
}

func openWorkbook(ctx context.Context, source *files.Source, file files.File, format Format) (*Sheet, error) {
	if mark, _ := cells.DecimalMark(format.Decimal); mark == ',' {
		return nil, fmt.Errorf("read %s: --decimal comma would misread a workbook's true numbers; save the sheet as CSV, "+
			"or convert its texts to numbers", file.Name)
	}
	var name string
	var width int
	unpacked, err := source.Unpack(ctx, file)
	if err == nil {
		unpacked, err = source.Temporary(ctx, file.Name, func(to *bufio.Writer) (err error) {
			name, width, err = formats.Worksheet(ctx, unpacked, format.Worksheet, to)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", file.Name, err)
	}
	format.Separator, format.Quotes, format.Decimal, format.Encoding = ",", Yes, "point", ""
	s, err := openText(unpacked, format, width)
	if err == nil {
		s.worksheet = name
	}
	return s, err
}
