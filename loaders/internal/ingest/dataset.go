package ingest

import (
	"context"
	"fmt"
	"strings"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/records"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
)

// DataSet describes a published set of files, which go into fixed tables.
type DataSet struct {
	Name string
	// Files lists, for each file, the stems that its name may have.
	Files [][]string
	// Dialect is the one in which a file is published.
	Dialect func(files.File) records.Dialect
}

// DataSetLoad is one load of a data set.
type DataSetLoad struct {
	*Load
	Source *files.Source
	// Found holds the files that the source has, by the first of their stems.
	Found   map[string]*files.File
	dialect func(files.File) records.Dialect
}

// Run finds the files at a path, and calls work in a transaction.
func (d DataSet) Run(
	ctx context.Context, conn loaders.Conn, path string, options loaders.Options, work func(*DataSetLoad) error,
) (loaders.Report, error) {
	source, err := files.Open(ctx, path, nil, 1)
	if err != nil {
		return loaders.Report{}, err
	}
	defer source.Close()
	found := map[string]*files.File{}
	for _, stems := range d.Files {
		if file, err := source.Find(stems...); err != nil {
			return loaders.Report{}, err
		} else if file != nil {
			found[stems[0]] = file
		}
	}
	return Run(ctx, conn, options, func(load *Load) error {
		load.Report.Format = d.Name + " from " + path
		return work(&DataSetLoad{load, source, found, d.Dialect})
	})
}

// Open finds the fields in a file, as sheet.OpenKnown does.
func (l *DataSetLoad) Open(file files.File, fields []sheet.Field) (*sheet.Sheet, []sheet.Field, error) {
	return sheet.OpenKnown(file, sheet.Format{Options: l.Options, Native: l.dialect(file)}, fields)
}

// CopyFile inserts the fields of a file into a table.
func (l *DataSetLoad) CopyFile(table Table, file files.File, fields []sheet.Field, transform Transform) error {
	s, fields, err := l.Open(file, fields)
	if err != nil {
		return err
	}
	return l.CopySheet(table, s, fields, transform)
}

// CopySheet is CopyFile for a file that is open. A row that a keyed table holds already is merged with it.
func (l *DataSetLoad) CopySheet(table Table, s *sheet.Sheet, fields []sheet.Field, transform Transform) error {
	_, err := l.Copy(s, fields, func(*sheet.Plan) (Target, error) { return table.Target(transform), nil })
	return err
}

// AddKeys gives a table a row for each value of its key that only the other tables have.
func (l *DataSetLoad) AddKeys(table Table, others ...Table) error {
	var selects []string
	for _, other := range others {
		selects = append(selects, fmt.Sprintf("SELECT * FROM (SELECT DISTINCT %s FROM main.%s)", table.Key[0], other.Name))
	}
	return l.Insert(table, fmt.Sprintf("INSERT INTO main.%s (%s) %s EXCEPT SELECT %[2]s FROM main.%[1]s",
		table.Name, table.Key[0], strings.Join(selects, " UNION ")))
}
