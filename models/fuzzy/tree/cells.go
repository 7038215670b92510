package tree

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
)

// inputCoder finds the cells of one input.
type inputCoder struct {
	column *features.Encoded
	first  *attribute
	// ofKey holds, for a key input, each key's bin; for a set or object, each key's attribute, or -1.
	ofKey []int32
}

func (b *binned) coders() (coders []inputCoder) {
	for i := range b.attributes {
		a := &b.attributes[i]
		if i == 0 || b.attributes[i-1].input != a.input {
			otherwise := int32(-1)
			if a.isKey {
				otherwise = int32(len(a.keys))
			}
			ofKey := slices.Repeat([]int32{otherwise}, b.Inputs[a.input].Keys.Len())
			coders = append(coders, inputCoder{&b.Data.Columns[a.input], a, ofKey})
		}
		ofKey := coders[len(coders)-1].ofKey
		for bin, key := range a.keys {
			ofKey[key] = int32(bin)
		}
		if a.member != features.Unknown {
			ofKey[a.member] = int32(i)
		}
	}
	return coders
}

// fill lists the cells of every row.
func (b *binned) fill(ctx context.Context, threads int) {
	const grain = 4096
	coders, rows := b.coders(), b.Data.Rows
	parts := make([][]int32, (rows+grain-1)/grain)
	b.starts = make([]int, rows+1)
	parallel.For(threads, rows, grain, func(_, low, high int) {
		cells := make([]int32, 0, (high-low)*len(coders))
		for row := low; row < high && (row > low || ctx.Err() == nil); row++ {
			before := len(cells)
			for i := range coders {
				cells = b.appendCells(cells, &coders[i], row)
			}
			b.starts[row+1] = len(cells) - before
		}
		parts[low/grain] = cells
	})
	for row := range rows {
		b.starts[row+1] += b.starts[row]
	}
	b.cells = slices.Concat(parts...)
}

func (b *binned) appendCells(cells []int32, coder *inputCoder, row int) []int32 {
	switch a, column := coder.first, coder.column; {
	case a.isKey && column.Keys[row] == features.Unknown:
		return a.appendCell(cells, a.missing())
	case a.isKey:
		return a.appendCell(cells, int(coder.ofKey[column.Keys[row]]))
	case a.member == features.Unknown:
		return a.appendCell(cells, a.binFor(column.Numbers[row]))
	default:
		terms, weights := column.Collection(row)
		for i, term := range terms {
			if place := coder.ofKey[term]; place >= 0 {
				cells = b.attributes[place].appendCell(cells, b.attributes[place].binFor(float64(weights[i])))
			}
		}
		return cells
	}
}

func (a *attribute) appendCell(cells []int32, bin int) []int32 {
	if bin == a.common {
		return cells
	}
	return append(cells, int32(a.first+bin))
}
