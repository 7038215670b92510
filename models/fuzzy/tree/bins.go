package tree

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
)

const (
	// maxBins bounds the bins of a feature, so that with the one for missing values they fit a byte.
	maxBins = 255
	// binningSample is how many values decide where bins lie.
	binningSample = 1 << 14
)

// feature is something that a node can test: a numeric or categorical input, or one member of a set or object.
type feature struct {
	input  int
	member int32 // or features.Unknown
	bins   []bin
	// keys are those of a categorical feature's bins. One more bin may hold all its rarer keys.
	keys []int32

	linear func() Split

	offset int // of its bins in a histogram
	// implicit is the bin that rows do not list, or -1. A histogram gets it by subtraction.
	implicit int
	column   func() []uint8 // each row's bin
}

type bin struct {
	low, mean, high float64
	share           float64 // of the values that are not missing
}

func (f *feature) missingBin() int { return len(f.bins) }

// isFlag reports whether the only values are 0 and 1.
func (f *feature) isFlag() bool {
	return len(f.bins) == 2 && f.bins[0].low == 0 && f.bins[0].high == 0 && f.bins[1].low == 1 && f.bins[1].high == 1
}

// binOf finds the bin of a number.
func (f *feature) binOf(x float64) uint8 {
	if math.IsNaN(x) {
		return uint8(f.missingBin())
	}
	low := 0
	for size := len(f.bins); size > 1; size -= size / 2 {
		low += size / 2 & -oneIf(f.bins[low+size/2].low <= x)
	}
	return uint8(low)
}

// oneIf compiles without a branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// quantile is the mean of the bin in which a share of the values has passed.
func (f *feature) quantile(share float64) float64 {
	for _, b := range f.bins {
		if share -= b.share; share <= 0 {
			return b.mean
		}
	}
	return f.bins[len(f.bins)-1].mean
}

// prior is the mean membership of the values, which a missing one is given.
func (f *feature) prior(membership func(float64) float64) (mean float64) {
	for _, b := range f.bins {
		mean += b.share * membership(b.mean)
	}
	return roundPrior(mean)
}

// numericBins puts ascending values, and so many zeros more, in bins that are mostly equal in count, and partly in width, so
// that a long tail gets several. Equal values share a bin.
func numericBins(values []float64, zeros, most int) (bins []bin) {
	const byWidth = 0.25
	total := float64(len(values) + zeros)
	if zeros > 0 {
		at, _ := slices.BinarySearch(values, 0)
		values = slices.Insert(values, at, 0)
	}
	distinct := make([]bin, 0, len(values))
	for _, x := range values {
		if len(distinct) == 0 || distinct[len(distinct)-1].low != x {
			distinct = append(distinct, bin{low: x, mean: x, high: x})
			if x == 0 && zeros > 0 {
				distinct[len(distinct)-1].share = float64(zeros-1) / total
			}
		}
		distinct[len(distinct)-1].share += 1 / total
	}
	if len(distinct) <= most {
		return slices.Clone(distinct)
	}
	span, left, filled := values[len(values)-1]/2-values[0]/2, 1.0, 0.0
	for i, next := range distinct {
		size := (1-byWidth)*next.share + byWidth*(next.low/2-distinct[max(i-1, 0)].low/2)/span
		if room := most - len(bins); i == 0 || (room > 0 && filled+size/2 > (left+filled)/float64(room+1)) {
			bins, filled = append(bins, next), 0
		} else {
			last := &bins[len(bins)-1]
			last.high, last.share = next.high, last.share+next.share
			last.mean += (next.mean - last.mean) * (next.share / last.share)
		}
		left, filled = left-size, filled+size
	}
	return bins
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

// categoricalBins gives the most frequent keys a bin each, and the others one together.
func categoricalBins(occurrences []int32, keys, most int) (ranked []int32, bins []bin) {
	ranked, counts := Frequent(occurrences, keys, most-1)
	slices.Sort(ranked)
	total, others := 0, 1.0
	for _, count := range counts {
		total += count
	}
	for _, key := range ranked {
		bins = append(bins, bin{share: float64(counts[key]) / float64(total)})
		others -= bins[len(bins)-1].share
	}
	if len(ranked) < keys {
		bins = append(bins, bin{share: max(0, others)})
	}
	return ranked, bins
}
