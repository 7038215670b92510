// Package contexts says how much more, or less, often each item is chosen in a context.
package contexts

import (
	"math"
	"slices"
	"sort"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/value"
)

// Table has the lifts of each level: a key of a context input, or a band of a numeric one.
type Table struct {
	inputs []column
	// Level l has the lifts[starts[l]:starts[l+1]] of those items, ascending. A lift is the logarithm of how often
	// the item was chosen there, over how often one would expect; it is 0 for the other items.
	starts []int32
	items  []int32
	lifts  []float32
}

type column struct {
	role features.Role
	// edges cut a numeric input into bands: each is the highest number of one.
	edges []float64
	first int32 // level
}

// level is one that a context has. The levels of a set share a weight of 1.
type level struct {
	number int32
	weight float32
}

// layOut numbers the levels, and returns how many there are.
func (t *Table) layOut(schema features.Schema) (levels int) {
	for i, in := range schema {
		t.inputs[i].role, t.inputs[i].first = in.Role, int32(levels)
		if levels += in.Keys.Len(); in.Role == features.Numeric {
			levels += len(t.inputs[i].edges) + 1
		}
	}
	return levels
}

func (t *Table) appendLevels(dst []level, cells []features.Cell) []level {
	for i := range cells {
		dst = t.inputs[i].appendLevels(dst, &cells[i])
	}
	return dst
}

func (in *column) appendLevels(dst []level, cell *features.Cell) []level {
	switch {
	case in.role == features.Categorical && cell.Key != features.Unknown:
		return append(dst, level{in.first + cell.Key, 1})
	case in.role == features.Numeric && !math.IsNaN(cell.Number):
		band, _ := slices.BinarySearch(in.edges, cell.Number)
		return append(dst, level{in.first + int32(band), 1})
	case in.role == features.Set || in.role == features.Bag:
		for _, term := range cell.Terms {
			dst = append(dst, level{in.first + term, 1 / float32(len(cell.Terms))})
		}
	}
	return dst
}

func (t *Table) of(number int32) (items []int32, lifts []float32) {
	return t.items[t.starts[number]:t.starts[number+1]], t.lifts[t.starts[number]:t.starts[number+1]]
}

func (t *Table) lift(number, item int32) float32 {
	items, lifts := t.of(number)
	if i, found := slices.BinarySearch(items, item); found {
		return lifts[i]
	}
	return 0
}

// Lifts are the part.Values of one context. Setting them again reuses their memory.
type Lifts struct {
	table  *Table
	levels []level
}

// Set takes a cell for each context input, and reports whether any is known.
func (l *Lifts) Set(t *Table, cells []features.Cell) bool {
	l.table, l.levels = t, t.appendLevels(l.levels[:0], cells)
	return len(l.levels) > 0
}

// At implements part.Values.
func (l *Lifts) At(item int32) (sum float32) {
	for _, level := range l.levels {
		sum += float32(level.weight * l.table.lift(level.number, item))
	}
	return sum
}

// AddTo implements part.Values.
func (l *Lifts) AddTo(scores []float32, w part.Weights) {
	sums := make(part.Column, len(scores))
	for _, level := range l.levels {
		items, lifts := l.table.of(level.number)
		for i, item := range items {
			sums[item] += float32(level.weight * lifts[i])
		}
	}
	sums.AddTo(scores, w)
}

// ByInput takes an item's lift apart.
func (l *Lifts) ByInput(item int32) []float64 {
	lifts := make([]float64, len(l.table.inputs))
	for _, level := range l.levels {
		lifts[l.table.inputOf(level.number)] += float64(level.weight * l.table.lift(level.number, item))
	}
	return lifts
}

func (t *Table) inputOf(level int32) int {
	return sort.Search(len(t.inputs), func(i int) bool { return t.inputs[i].first > level }) - 1
}

// Level is a key of a context input, or a band of its numbers above Low and up to High, with its items' lifts.
type Level struct {
	Input, Key int
	Low, High  float64
	Items      []int32
	Lifts      []float32
}

// Levels lists them all, for an export.
func (t *Table) Levels() []Level {
	const farthest = math.MaxFloat64 / 2
	levels := make([]Level, len(t.starts)-1)
	for number := range int32(len(levels)) {
		input, level := t.inputOf(number), &levels[number]
		in := &t.inputs[input]
		*level = Level{Input: input, Key: int(number - in.first), Low: -farthest, High: farthest}
		if band := level.Key; in.role == features.Numeric {
			edges := slices.Concat([]float64{-farthest}, in.edges, []float64{farthest})
			level.Key, level.Low, level.High = 0, edges[band], edges[band+1]
		}
		level.Items, level.Lifts = t.of(number)
	}
	return levels
}

// Code stores the table, or reads it and checks it against the context's inputs and so many items.
func (t *Table) Code(c *codec.Coder, schema features.Schema, items int) {
	codec.List(c, "inputs", &t.inputs, func(in *column) { codec.Numbers(c, "edges", &in.edges) })
	if !c.Require(len(t.inputs) == len(schema), "its context does not match its inputs") {
		return
	}
	levels := len(t.starts) - 1
	if c.Reading() {
		levels = t.layOut(schema)
	}
	codec.Numbers(c, "starts", &t.starts)
	codec.Numbers(c, "items", &t.items)
	part.CodeNumbers(c, "lifts", &t.lifts, len(t.items))
	c.Require(codec.Partitions(t.starts, levels, len(t.items)) && codec.Within(t.items, 0, items),
		"its context does not match its items")
}

// Forget implements models.Forgetter, for an item or a key of the context.
func (t *Table) Forget(input int, key int32) {
	if input >= models.FirstContextInput {
		level := t.inputs[input-models.FirstContextInput].first + key
		clear(t.lifts[t.starts[level]:t.starts[level+1]])
	}
	if input != models.ItemInput {
		return
	}
	var kept, at int32
	for level := 1; level < len(t.starts); level++ {
		for ; at < t.starts[level]; at++ {
			if item := t.items[at]; item != key {
				t.items[kept], t.lifts[kept] = item-int32(value.Bool(item > key).Int()), t.lifts[at]
				kept++
			}
		}
		t.starts[level] = kept
	}
	t.items, t.lifts = t.items[:kept], t.lifts[:kept]
}
