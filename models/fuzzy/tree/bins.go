package tree

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

const (
	// mostKeys is how many of a key input's most frequent values a rule may name.
	mostKeys = 255
	// mostMembers is how many of the most frequent keys of a set or object a tree may test.
	mostMembers = 2000
	// mostBins is how many bins a measure's values are sorted into.
	mostBins = 255
	// mostSorted is how many values decide where bins lie.
	mostSorted = 1 << 15
)

// attribute is something that a node can test: a measure, a key, or one member of a set or object.
// Its values are sorted into bins, the last of which holds the missing ones.
type attribute struct {
	input  int
	member int32 // or features.Unknown
	bins   []bin
	// keys are those of a key input's bins. One more bin holds all its other keys.
	keys   []int32
	isKey  bool
	isFlag bool // a member that is either there or not

	first  int // of its bins among those of all attributes
	common int // the bin that rows do not list
}

type bin struct {
	low, mean, high float64
	share           float64 // of the values that are not missing
}

func (a *attribute) missing() int { return len(a.bins) }

// binned is a sample with its values in bins. Row i lists cells[starts[i]:starts[i+1]], in ascending order: for each
// attribute, first plus its bin, unless that is the common one. So sparse rows stay short.
type binned struct {
	*Sample
	attributes []attribute
	starts     []int
	cells      []int32
	width      int // the bins of all attributes
}

func (b *binned) binOf(row int32, a *attribute) int {
	cells := b.cells[b.starts[row]:b.starts[row+1]]
	if len(cells) == 0 {
		return a.common
	}
	last := int32(a.first + a.missing())
	if cell := cells[atMost(cells, last)]; cell <= last && int(cell) >= a.first {
		return int(cell) - a.first
	}
	return a.common
}

// atMost finds the last of some ascending values that is not above x, or else the first.
func atMost[T cmp.Ordered](values []T, x T) (place int) {
	for size := len(values); size > 1; size -= size / 2 {
		if values[place+size/2] <= x {
			place += size / 2
		}
	}
	return place
}

func newBinned(ctx context.Context, sample *Sample, threads int) (*binned, error) {
	b := &binned{Sample: sample}
	// Histograms have a number for each bin and class, and must stay small.
	most := max(2, min(max(32, sample.Data.Rows/16), mostBins, 1<<20/(len(sample.Inputs)*max(2, sample.Labels)+1)))
	ofInput := make([][]attribute, len(sample.Inputs))
	parallel.For(threads, len(ofInput), 1, func(_, input, _ int) {
		if ctx.Err() == nil {
			isConstant := func(a attribute) bool { return len(a.bins) < 2 }
			ofInput[input] = slices.DeleteFunc(b.attributesOf(input, most), isConstant)
		}
	})
	b.attributes = slices.Concat(ofInput...)
	for i := range b.attributes {
		a := &b.attributes[i]
		a.first, b.width = b.width, b.width+len(a.bins)+1
	}
	b.fill(ctx, threads)
	return b, ctx.Err()
}

func (b *binned) attributesOf(input, most int) []attribute {
	in, column := &b.Inputs[input], &b.Data.Columns[input]
	switch in.Role {
	case features.Measure:
		var values []float64
		for row := range numeric.Spread(len(column.Numbers), mostSorted) {
			if x := column.Numbers[row]; !math.IsNaN(x) {
				values = append(values, x)
			}
		}
		return []attribute{measure(input, features.Unknown, values, 0, most)}
	case features.Key:
		return []attribute{key(input, column.Keys, in.Keys.Len())}
	case features.Set, features.Bag:
		return b.members(input, most)
	default:
		return nil
	}
}

// measure puts values, and so many zeros more, in bins of about equal size. Equal values share a bin.
func measure(input int, member int32, values []float64, zeros, most int) attribute {
	if zeros > 0 {
		values = append(values, 0)
	}
	slices.Sort(values)
	total := float64(len(values) + max(0, zeros-1))
	var runs []bin
	for _, x := range values {
		if len(runs) == 0 || runs[len(runs)-1].low != x {
			runs = append(runs, bin{low: x, mean: x, high: x})
			if x == 0 {
				runs[len(runs)-1].share = float64(max(0, zeros-1)) / total
			}
		}
		runs[len(runs)-1].share += 1 / total
	}
	a, left := attribute{input: input, member: member}, 1.0
	for i, run := range runs {
		last := len(a.bins) - 1
		isFull := func(open bin) bool { return open.share+run.share/2 > (left+open.share)/float64(most-last) }
		if last < 0 || (last+1 < most && (len(runs)-i < most-last || isFull(a.bins[last]))) {
			a.bins = append(a.bins, run)
		} else {
			open := &a.bins[last]
			open.high, open.share = run.high, open.share+run.share
			open.mean += (run.mean - open.mean) * (run.share / open.share)
		}
		left -= run.share
		if a.bins[len(a.bins)-1].share > a.bins[a.common].share {
			a.common = len(a.bins) - 1
		}
	}
	if zeros > 0 || member != features.Unknown {
		a.common = a.binFor(0)
	}
	return a
}

// binFor finds the bin of a measure's value.
func (a *attribute) binFor(x float64) int {
	if math.IsNaN(x) {
		return a.missing()
	}
	low := 0
	for size := len(a.bins); size > 1; size -= size / 2 {
		if a.bins[low+size/2].low <= x {
			low += size / 2
		}
	}
	return low
}

// Frequent lists the keys that occur, the most frequent first, up to so many.
func Frequent(occurrences []int32, keys, most int) (ranked []int32, counts []int) {
	counts = make([]int, keys)
	for _, key := range occurrences {
		if key != features.Unknown {
			if counts[key]++; counts[key] == 1 {
				ranked = append(ranked, key)
			}
		}
	}
	slices.SortStableFunc(ranked, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })
	return ranked[:min(len(ranked), most)], counts
}

func key(input int, column []int32, keys int) attribute {
	ranked, counts := Frequent(column, keys, mostKeys)
	a, total, others := attribute{input: input, member: features.Unknown, isKey: true, keys: ranked}, 0, 1.0
	for _, count := range counts {
		total += count
	}
	for _, key := range ranked {
		a.bins = append(a.bins, bin{share: float64(counts[key]) / float64(total)})
		others -= a.bins[len(a.bins)-1].share
	}
	if len(ranked) < keys {
		a.bins = append(a.bins, bin{share: max(0, others)})
	}
	return a
}

func (b *binned) members(input, most int) []attribute {
	column, keys := &b.Data.Columns[input], b.Inputs[input].Keys.Len()
	ranked, _ := Frequent(column.Terms, keys, mostMembers)
	slices.Sort(ranked)
	values, rows := make([][]float64, len(ranked)), 0
	for row := range numeric.Spread(b.Data.Rows, 4*mostSorted) {
		terms, weights := column.Collection(row)
		for i, term := range terms {
			if place, found := slices.BinarySearch(ranked, term); found {
				values[place] = append(values[place], float64(weights[i]))
			}
		}
		rows++
	}
	most = max(2, min(most, 1<<20/(len(ranked)*max(2, b.Labels)+1)))
	attributes := make([]attribute, len(ranked))
	for i, member := range ranked {
		a := measure(input, member, values[i], rows-len(values[i]), most)
		a.isFlag = len(a.bins) == 2 && a.bins[0].low == 0 && a.bins[0].high == 0 &&
			a.bins[1].low == 1 && a.bins[1].high == 1
		attributes[i] = a
	}
	return attributes
}
