package tree

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// maxMembers is how many of the most frequent keys of its sets and objects a tree may test.
const maxMembers = 2000

// dataset is a sample with its values in bins, both by column, to divide rows, and by row, to fill histograms.
type dataset struct {
	*Sample
	features []feature
	width    int // the bins of all features
	// Row i lists cells[starts[i]:starts[i+1]]: the place in a histogram of each bin of its that is not implicit.
	starts []int
	cells  []uint16
}

// newDataset gives a numeric feature at least so many bins, if it has the values, and more if there are many rows.
func newDataset(ctx context.Context, sample *Sample, bins, threads int) (*dataset, error) {
	d := &dataset{Sample: sample}
	// A histogram has a number for each bin and class. It must stay small, and its places fit in a cell.
	widest := min(math.MaxUint16, max(1<<20/max(1, sample.Labels), 4*len(sample.Inputs)))
	// Finer bins need rows to fill them, and on a wide table they would push the histograms out of the cache.
	bins = max(bins, min(sample.Data.Rows/16, max(64, 8192/max(1, len(sample.Inputs)))))
	for most := min(bins, maxBins); ; most /= 2 {
		if d.findFeatures(ctx, max(2, most), threads); d.width <= widest || most <= 2 {
			break
		}
	}
	d.fillCells(ctx, threads)
	return d, ctx.Err()
}

func (d *dataset) findFeatures(ctx context.Context, most, threads int) {
	byInput, collections := make([][]feature, len(d.Inputs)), 0
	for _, column := range d.Data.Columns {
		collections += oneIf(column.Starts != nil)
	}
	parallel.For(threads, len(byInput), 1, func(_, input, _ int) {
		switch role := d.Inputs[input].Role; {
		case ctx.Err() != nil || role == features.Unused:
		case role == features.Numeric:
			byInput[input] = []feature{d.numeric(input, most)}
		case role == features.Categorical:
			byInput[input] = []feature{d.categorical(input, min(maxBins, 8*most))}
		default:
			// Each member that a tree tests takes a byte for each row.
			byInput[input] = d.members(input, most, max(1, min(4*maxMembers, 1<<29/d.Data.Rows)/collections))
		}
	})
	d.features, d.width = slices.DeleteFunc(slices.Concat(byInput...), func(f feature) bool { return len(f.bins) < 2 }), 0
	for i := range d.features {
		const usual = 0.8
		f := &d.features[i]
		f.linear = sync.OnceValue(f.linearSplit)
		f.offset, d.width = d.width, d.width+len(f.bins)+1
		if f.implicit = slices.IndexFunc(f.bins, func(b bin) bool { return b.share > usual }); f.member != features.Unknown {
			f.implicit = int(f.binOf(0))
		}
	}
}

func (d *dataset) newColumn(binOf func(row int) uint8) func() []uint8 {
	return sync.OnceValue(func() []uint8 {
		column := make([]uint8, simd.Padded(d.Data.Rows))
		for row := range d.Data.Rows {
			column[row] = binOf(row)
		}
		return column
	})
}

func (d *dataset) numeric(input, most int) feature {
	numbers := d.Data.Columns[input].Numbers
	f := feature{input: input, member: features.Unknown, bins: numericBins(numeric.SortedSample(numbers, binningSample), 0, most)}
	f.column = d.newColumn(func(row int) uint8 { return f.binOf(numbers[row]) })
	return f
}

func (d *dataset) categorical(input, most int) feature {
	keys, count := d.Data.Columns[input].Keys, d.Inputs[input].Keys.Len()
	f := feature{input: input, member: features.Unknown}
	f.keys, f.bins = categoricalBins(keys, count, most)
	binOf := append([]uint8{uint8(f.missingBin())}, slices.Repeat([]uint8{uint8(len(f.keys))}, count)...)
	for bin, key := range f.keys {
		binOf[key+1] = uint8(bin)
	}
	f.column = d.newColumn(func(row int) uint8 { return binOf[keys[row]+1] })
	return f
}

func (d *dataset) members(input, mostBins, mostMembers int) (members []feature) {
	column := &d.Data.Columns[input]
	ranked, _ := Frequent(column.Indices, d.Inputs[input].Keys.Len(), min(maxMembers, mostMembers))
	slices.Sort(ranked)
	wanted := make([]bool, d.Inputs[input].Keys.Len())
	for _, member := range ranked {
		wanted[member] = true
	}
	starts, allRows, allWeights := linalg.Transpose(column.Starts, column.Indices, column.Values, len(wanted), wanted)
	for _, member := range ranked {
		rows, weights := allRows[starts[member]:starts[member+1]], allWeights[starts[member]:starts[member+1]]
		var values []float64
		for i := range numeric.Spread(len(rows), binningSample) {
			values = append(values, float64(weights[i]))
		}
		slices.Sort(values)
		zeros := ((d.Data.Rows-len(rows))*len(values) + len(rows) - 1) / len(rows)
		f := feature{input: input, member: member, bins: numericBins(values, zeros, mostBins)}
		f.column = sync.OnceValue(func() []uint8 {
			bins := slices.Repeat([]uint8{f.binOf(0)}, simd.Padded(d.Data.Rows))
			for i, row := range rows {
				bins[row] = f.binOf(float64(weights[i]))
			}
			return bins
		})
		members = append(members, f)
	}
	return members
}

func memberValue(terms []int32, weights []float32, member int32) float64 {
	if i, found := slices.BinarySearch(terms, member); found {
		return float64(weights[i])
	}
	return 0
}

func (d *dataset) fillCells(ctx context.Context, threads int) {
	const grain = 4096
	columns := make([][]uint8, len(d.features)) // of all but members
	parallel.For(threads, len(columns), 1, func(_, i, _ int) {
		if d.features[i].member == features.Unknown && ctx.Err() == nil {
			columns[i] = d.features[i].column()
		}
	})
	var dense []int
	ofMember := map[int][]*feature{} // for each set or object, the feature of each key, or nil
	for i := range d.features {
		if f := &d.features[i]; f.member == features.Unknown {
			dense = append(dense, i)
		} else {
			ofMember[f.input] = append(append(ofMember[f.input], make([]*feature, int(f.member)-len(ofMember[f.input]))...), f)
		}
	}
	collections := slices.Sorted(maps.Keys(ofMember))
	// Each part is written where it would start if no bin were implicit, and then moved up.
	room := func(row int) int {
		cells := row * len(dense)
		for _, input := range collections {
			cells += int(d.Data.Columns[input].Starts[row])
		}
		return cells
	}
	parts, all := make([][]uint16, (d.Data.Rows+grain-1)/grain), make([]uint16, room(d.Data.Rows))
	d.starts = make([]int, d.Data.Rows+1)
	parallel.For(threads, d.Data.Rows, grain, func(_, low, high int) {
		cells := all[room(low):room(low)]
		for row := low; row < high && (row > low || ctx.Err() == nil); row++ {
			before := len(cells)
			for _, i := range dense {
				cells = d.features[i].appendCell(cells, columns[i][row])
			}
			for _, input := range collections {
				cells = d.appendMembers(cells, input, row, ofMember[input])
			}
			d.starts[row+1] = len(cells) - before
		}
		parts[low/grain] = cells
	})
	for row := range d.Data.Rows {
		d.starts[row+1] += d.starts[row]
	}
	d.cells = all[:0]
	for _, part := range parts {
		d.cells = append(d.cells, part...)
	}
}

func (d *dataset) appendMembers(cells []uint16, input, row int, members []*feature) []uint16 {
	entries := d.Data.Columns[input].Row(row)
	for i, key := range entries.Indices {
		if int(key) < len(members) && members[key] != nil {
			cells = members[key].appendCell(cells, members[key].binOf(float64(entries.Values[i])))
		}
	}
	return cells
}

func (f *feature) appendCell(cells []uint16, bin uint8) []uint16 {
	if int(bin) == f.implicit {
		return cells
	}
	return append(cells, uint16(f.offset+int(bin)))
}
