package formats

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/records"
	"github.com/fmsql/fmsql/value"
)

// Parquet reads each leaf of a file's schema as a column: a struct's field is "struct.field", and a list is a JSON array.
func Parquet(file files.File) (Table, error) {
	first, err := openParquet(file)
	if err != nil {
		return Table{}, err
	}
	defer first.Close()
	var names []string
	for _, leaf := range first.leaves {
		names = append(names, leaf.name)
	}
	return Table{"Parquet", names, func() (records.Rows, error) { return openParquet(file) }}, nil
}

// leaf is one column, which is read by itself: the library's rows cost as much again.
type leaf struct {
	name    string
	convert func(*parquet.Value) value.Value
	// itemLevel is, for a list, the definition level from which a value is an item, and else 0.
	itemLevel int

	chunk  parquet.ColumnChunkValueReader
	buffer [256]parquet.Value
	ready  []parquet.Value
	list   []byte
	fields []string
	at     int // in fields
}

type parquetRows struct {
	file    files.File
	content files.Content
	leaves  []*leaf
	groups  []parquet.RowGroup // not yet begun
	// count is the rows that were read, and groupEnd what it will be at the end of this group.
	count, groupEnd, total int64

	encoder records.Encoder
	row     []string
}

func openParquet(file files.File) (_ *parquetRows, err error) {
	r := &parquetRows{file: file}
	if r.content, err = file.OpenAt(); err != nil {
		return nil, err
	}
	defer func() {
		if r.explain(recover(), &err); err != nil {
			r.Close()
		}
	}()
	stored, err := parquet.OpenFile(r.content, r.content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true),
		parquet.ReadBufferSize(64<<10))
	if err != nil {
		return nil, fmt.Errorf("the Parquet file is truncated or damaged: %w", err)
	}
	r.groups, r.total = stored.RowGroups(), stored.NumRows()
	for _, group := range stored.Metadata().RowGroups {
		if err := files.CheckUnpacked(max(group.TotalByteSize, r.total), r.content.Size()); err != nil {
			return nil, err
		}
	}
	return r, r.addLeaves(stored.Root(), nil, 0)
}

// explain places an error. The library panics on some damaged files.
func (r *parquetRows) explain(cause any, err *error) {
	if cause != nil {
		*err = fmt.Errorf("the Parquet file is damaged: %v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("read %s: %w", r.file.Name, *err)
	}
}

func (r *parquetRows) addLeaves(parent *parquet.Column, path []string, itemLevel int) error {
	for _, column := range parent.Columns() {
		path, itemLevel := slices.Clone(path), itemLevel
		// A list or a map has a level or two of its own, whose names say nothing.
		isWrapper := column.Repeated() && len(parent.Columns()) == 1 && len(path) > 0
		if !isWrapper && (!parent.Repeated() || len(parent.Columns()) > 1) {
			path = append(path, column.Name())
		}
		if column.Repeated() {
			itemLevel = column.MaxDefinitionLevel()
		}
		if column.MaxRepetitionLevel() > 1 {
			return fmt.Errorf("column %s holds lists within lists; flatten it, or save it as JSON text", strings.Join(path, "."))
		} else if column.Leaf() {
			r.leaves = append(r.leaves, &leaf{name: strings.Join(path, "."), convert: converter(column.Type()), itemLevel: itemLevel})
			r.row = append(r.row, "")
		} else if err := r.addLeaves(column, path, itemLevel); err != nil {
			return err
		}
	}
	return nil
}

func (r *parquetRows) Line() int       { return int(r.count) }
func (r *parquetRows) Position() int64 { return r.file.Size * r.count / max(r.total, 1) }

func (r *parquetRows) Close() {
	r.closeGroup()
	r.content.Close()
}

func (r *parquetRows) closeGroup() {
	for _, leaf := range r.leaves {
		if leaf.chunk != nil {
			leaf.chunk.Close()
		}
	}
}

func (r *parquetRows) Next() (_ []string, err error) {
	defer func() { r.explain(recover(), &err) }()
	for r.count >= r.groupEnd {
		if len(r.groups) == 0 && r.count != r.total {
			return nil, fmt.Errorf("the Parquet file is damaged: it holds %d of its %d rows", r.count, r.total)
		} else if len(r.groups) == 0 {
			return nil, nil
		}
		r.closeGroup()
		for i, chunk := range r.groups[0].ColumnChunks() {
			leaf := r.leaves[i]
			leaf.chunk, leaf.ready, leaf.at = parquet.NewColumnChunkValueReader(chunk), nil, len(leaf.fields)
		}
		r.groupEnd, r.groups = r.count+r.groups[0].NumRows(), r.groups[1:]
	}
	for i, leaf := range r.leaves {
		if leaf.at == len(leaf.fields) {
			if err := leaf.encode(&r.encoder); err != nil {
				return nil, fmt.Errorf("the Parquet file is damaged after row %d: %w", r.count, err)
			}
		}
		r.row[i] = leaf.fields[leaf.at]
		leaf.at++
	}
	r.count++
	return r.row, nil
}

// encode makes the fields of the next rows: one list, or all the single values that are ready.
func (l *leaf) encode(encoder *records.Encoder) error {
	if len(l.ready) == 0 {
		if err := l.fill(); err != nil {
			return err
		}
	}
	if l.fields, l.at = l.fields[:0], 0; l.itemLevel > 0 {
		list, err := l.takeList()
		l.fields = append(l.fields, encoder.Encode(list))
		return err
	}
	for len(l.ready) > 0 {
		l.fields = append(l.fields, encoder.Encode(l.take()))
	}
	return nil
}

func (l *leaf) fill() error {
	n, err := l.chunk.ReadValues(l.buffer[:])
	l.ready = l.buffer[:n]
	return err
}

func (l *leaf) take() value.Value {
	next := &l.ready[0]
	if l.ready = l.ready[1:]; next.IsNull() {
		return value.Value{}
	}
	return l.convert(next)
}

// takeList returns the next list as a JSON array, which lasts until the next call.
func (l *leaf) takeList() (value.Value, error) {
	if level := l.ready[0].DefinitionLevel(); level < l.itemLevel {
		if l.take(); level == l.itemLevel-1 {
			return value.String("[]"), nil
		}
		return value.Value{}, nil
	}
	for l.list = l.list[:0]; len(l.list) == 0 || len(l.ready) > 0 && l.ready[0].RepetitionLevel() > 0; {
		if l.list = jsonvalue.Append(append(l.list, ','), l.take()); len(l.ready) == 0 {
			if err := l.fill(); err != nil && !errors.Is(err, io.EOF) {
				return value.Value{}, err
			}
		}
	}
	l.list = append(l.list, ']')
	l.list[0] = '['
	return value.String(value.Share(l.list)), nil
}
