// Package table loads one table from CSV, TSV, libsvm, Parquet, xlsx or JSON lines, and infers the types of its columns.
package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/formats"
	"github.com/fmsql/fmsql/loaders/internal/ingest"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
)

// Choice answers a question about a file, or leaves it to be inferred.
type Choice = sheet.Choice

// The answers.
const (
	Infer = sheet.Infer
	Yes   = sheet.Yes
	No    = sheet.No
)

// Header says whether a file starts with the names of its columns.
type Header = Choice

// The choices of header.
const (
	GuessHeader = Infer
	WithHeader  = Yes
	NoHeader    = No
)

// Options settle what Load would otherwise infer.
type Options struct {
	loaders.Options
	// Name is the table's. The default comes from the file's name.
	Name string
	// Schema is the attached database that holds the table. The default is where SQL finds it, or else main.
	Schema string
	// ByPosition lets the columns go into an existing table in their order, if the header has other names for them.
	ByPosition bool
	// Columns names the file's columns, in place of any header.
	Columns []string
	// Types gives columns the type "integer", "real", "text" or "date".
	Types map[string]string
	// Separator is " " for any run of spaces and tabs.
	Separator string
	Header    Header
	// Skip is a number of lines to leave out at the top.
	Skip int
	// NoQuotes takes double quotes for text like any other.
	NoQuotes bool
	// Quotes trusts them even where a quoted field runs over lines that look like rows.
	Quotes bool
	// Totals says whether a last row such as "Total,12.5" is left out.
	Totals Choice
	// RowNames means that the header has no name for the first column.
	RowNames bool
	// Ragged fills short rows with NULL.
	Ragged bool
	// Sheet names the sheet of a workbook that has several.
	Sheet string
	// Stdin is read if the path is "-".
	Stdin io.Reader
}

// Load reads a file into a table, which it creates unless there is one to add to. The path may also be a folder, an
// archive or a pattern of files with the same columns.
func Load(ctx context.Context, conn loaders.Conn, path string, options Options) (loaders.Report, error) {
	return LoadAll(ctx, conn, []string{path}, options)
}

// LoadAll is Load for several paths.
func LoadAll(ctx context.Context, conn loaders.Conn, paths []string, options Options) (loaders.Report, error) {
	switch {
	case strings.ContainsAny(options.Separator, "\"\r\n"):
		return loaders.Report{}, errors.New("read --separator: it cannot hold a quote or a line end")
	case options.Skip < 0:
		return loaders.Report{}, errors.New("read --skip: it cannot be negative")
	case len(paths) == 0:
		return loaders.Report{}, errors.New("name a file to load")
	}
	source, name, err := open(ctx, paths, options.Stdin)
	if err != nil {
		return loaders.Report{}, err
	}
	defer source.Close()
	options.Name = cmp.Or(options.Name, nameFor(name))
	for allKeys := false; ; allKeys = true {
		report, err := ingest.Run(ctx, conn, options.Options, func(load *ingest.Load) error {
			return (&loader{Load: load, options: options}).run(ctx, source, allKeys)
		})
		if allKeys || !errors.Is(err, formats.ErrLateKey) {
			return report, err
		}
	}
}

// open also returns the path to name the table after. For orders-01.csv and orders-02.csv, that is orders.
func open(ctx context.Context, paths []string, stdin io.Reader) (source *files.Source, name string, err error) {
	first := paths[0]
	if _, err := os.Stat(first); len(paths) == 1 && (err == nil || !strings.ContainsAny(first, "*?[")) {
		source, err = files.Open(ctx, first, stdin, files.AnyDepth)
		return source, first, err
	}
	label := fmt.Sprintf("%s … %s", first, paths[len(paths)-1])
	if len(paths) == 1 {
		if paths, _ = filepath.Glob(first); paths == nil {
			return nil, "", fmt.Errorf("open %s: no file matches", first)
		}
		label = first
	}
	if source, err = files.OpenAll(paths); err != nil {
		return nil, "", err
	}
	source.Path, name = label, filepath.Base(first)
	if name = name[:strings.IndexAny(name+".", "*?[.0123456789")]; name == "" {
		name = filepath.Dir(first)
	}
	return source, strings.TrimRight(name, "_"), nil
}

// nameFor makes a name that needs no quotes from that of a file: "Orders 2024.csv.gz" gives Orders_2024.
func nameFor(path string) string {
	name := filepath.Base(files.Uncompressed(path))
	name = strings.Join(strings.FieldsFunc(strings.TrimSuffix(name, filepath.Ext(name)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && r != '_'
	}), "_")
	switch {
	case name == "" || strings.HasPrefix(path, "/dev/fd/") || path == "/dev/stdin":
		return "data"
	case name[0] <= '9':
		return "t_" + name
	default:
		return name
	}
}

type loader struct {
	*ingest.Load
	options Options
	sheet   *sheet.Sheet
	// existing is the columns of the table that the rows are added to, or nil.
	existing []column
	// unnamed marks the fields that have no name in the file, which are dropped if they are empty.
	unnamed []bool
	// kept is the places of the fields that go into the table.
	kept []int
}

func (l *loader) run(ctx context.Context, source *files.Source, allKeys bool) error {
	if err := l.findSchema(); err != nil {
		return err
	}
	if err := l.clearTarget(); err != nil {
		return err
	}
	format := sheet.Format{
		Options: l.Options, HasFlags: true, Names: l.options.Columns, Separator: l.options.Separator,
		Header: l.options.Header, Skip: l.options.Skip, Totals: l.options.Totals, Ragged: l.options.Ragged,
		RowNames: l.options.RowNames, Worksheet: l.options.Sheet, AllKeys: allKeys,
	}
	if l.options.NoQuotes {
		format.Quotes = No
	} else if l.options.Quotes {
		format.Quotes = Yes
	}
	for _, column := range l.existing {
		format.Names = append(format.Names, column.name)
	}
	var err error
	if l.sheet, err = sheet.Open(ctx, source, format); err != nil {
		return err
	}
	if l.sheet.Width == 0 {
		return fmt.Errorf("read %s: it is empty", source.Path)
	}
	fields, err := l.fields()
	if err != nil {
		return err
	}
	plan, err := l.Copy(l.sheet, fields, l.prepare)
	if err != nil {
		return err
	}
	l.describe(plan)
	return nil
}
