// Package features turns rows into what models learn from: it gives each column a role, numbers its keys, and
// scales its numeric inputs.
package features

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
)

// Table holds rows as they were read, column by column.
type Table struct {
	Columns []*Column
	Rows    int
}

// Column is one column of a Table.
type Column struct {
	Name   string
	blocks []block
	texts  []value.Value // the distinct texts and blobs
	known  [value.Blob + 1]map[string]uint64
}

// NewTable returns an empty table.
func NewTable(names ...string) *Table {
	t := &Table{}
	for _, name := range names {
		t.Columns = append(t.Columns, &Column{Name: name})
	}
	return t
}

// Append copies a row into the table.
func (t *Table) Append(row ...value.Value) {
	for i, c := range t.Columns {
		c.append(row[i])
	}
	t.Rows++
}

// StartAppending copies rows, whose cells come one row after another, on other threads. Until finish returns, the
// cells must not change and the table must not be used.
func (t *Table) StartAppending(cells []value.Value) (finish func()) {
	const parts = 8
	width := len(t.Columns)
	t.Rows += len(cells) / width
	return parallel.Start(runtime.GOMAXPROCS(0), width, 1+width/parts, func(_, low, high int) {
		for i, c := range t.Columns[low:high] {
			for at := low + i; at < len(cells); at += width {
				c.append(cells[at])
			}
		}
	})
}

func (c *Column) append(cell value.Value) {
	kind, bits := cell.Kind, cell.Bits()
	if kind >= value.Text {
		kind, bits = c.intern(cell)
	}
	if n := len(c.blocks); n == 0 {
		c.blocks = []block{{}}
	} else if last := &c.blocks[n-1]; len(last.kinds) == blockRows {
		next := last.narrow()
		c.blocks = append(c.blocks, next)
	}
	last := &c.blocks[len(c.blocks)-1]
	last.kinds = append(last.kinds, kind)
	last.words = append(last.words, bits)
}

func (c *Column) intern(cell value.Value) (value.Kind, uint64) {
	if cell.IsMissing() {
		return value.Null, 0
	}
	index, found := c.known[cell.Kind][cell.Text()]
	if !found {
		if c.known[cell.Kind] == nil {
			c.known[cell.Kind] = map[string]uint64{}
		}
		cell, index = cell.Clone(), uint64(len(c.texts))
		c.known[cell.Kind][cell.Text()] = index
		c.texts = append(c.texts, cell)
	}
	return cell.Kind, index
}

// Select copies some rows of the table.
func (t *Table) Select(rows []int32) *Table {
	selected := &Table{Rows: len(rows)}
	for _, column := range t.Columns {
		selected.Columns = append(selected.Columns, column.Select(rows))
	}
	return selected
}

// Select copies some rows of the column.
func (c *Column) Select(rows []int32) *Column {
	selected := &Column{Name: c.Name}
	for _, row := range rows {
		selected.append(c.At(row))
	}
	return selected
}

// Names lists the columns.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// Column finds a column by name.
func (t *Table) Column(name string) (*Column, error) {
	i, err := FindColumn(t.Names(), name)
	if err != nil {
		return nil, err
	}
	return t.Columns[i], nil
}

// FindColumn returns the index of a name among a source's columns. As in SQL, letter case does not matter.
func FindColumn(columns []string, name string) (int, error) {
	i := IndexFold(columns, name)
	switch {
	case i < 0:
		return 0, fmt.Errorf("the source has no column %q%s", name, suggest.Hint(name, columns))
	case IndexFold(columns[i+1:], name) >= 0:
		return 0, fmt.Errorf("the source has two columns named %q; rename one with AS", name)
	}
	return i, nil
}

// IndexFold is the index of name in names, whatever its letter case, or -1.
func IndexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func (c *Column) raw(row int32) (value.Kind, uint64) {
	return c.blocks[row>>blockShift].at(row & (blockRows - 1))
}

// At returns a cell. Empty text comes back as NULL.
func (c *Column) At(row int32) value.Value {
	kind, bits := c.raw(row)
	if kind >= value.Text {
		return c.texts[bits]
	}
	return value.FromParts(kind, bits, "")
}

// Tally yields the cells in some rows, in order, each with how many rows it stands for. A text comes only once.
func (c *Column) Tally(rows []int32) iter.Seq2[value.Value, int] {
	return func(yield func(value.Value, int) bool) {
		counts := make([]int32, len(c.texts))
		for _, row := range rows {
			if kind, index := c.raw(row); kind >= value.Text {
				counts[index]++
			}
		}
		for _, row := range rows {
			count := int32(1)
			if kind, index := c.raw(row); kind >= value.Text {
				count, counts[index] = counts[index], 0
			}
			if count > 0 && !yield(c.At(row), int(count)) {
				return
			}
		}
	}
}

// AllRows numbers the rows of the table, for the functions that take a selection.
func (t *Table) AllRows() []int32 { return numeric.Upto(t.Rows) }

// ErrorAt says where in the column something went wrong.
func (c *Column) ErrorAt(row int32, cause error) error {
	return fmt.Errorf("column %q, row %d: %w", c.Name, row+1, cause)
}
