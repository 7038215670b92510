package tree

import (
	"math"
	"sort"

	"github.com/fmsql/fmsql/models/internal/numeric"
)

// border is the gradual step from one term of a measure to the next. A value is wholly below it up to start, and
// not at all from end on.
type border struct {
	start, end float64
	from       int32     // the first bin that is not wholly below it
	degrees    []float64 // how far that bin is below it, and each of the next that is at all
	prior      float64   // how far a missing value is below it
}

func (b *border) below(x float64) float64 {
	switch {
	case x <= b.start:
		return 1
	case x >= b.end:
		return 0
	default:
		return (b.end - x) / (b.end - b.start)
	}
}

// precedes reports whether there is room for a term between two borders: one that is nowhere negative, and somewhere
// holds by at least a half.
func (b *border) precedes(other *border) bool {
	return b.start <= other.start && b.end <= other.end && b.start < other.end &&
		max(1-b.below(other.start), other.below(b.end)) >= 0.5
}

// degree is how far a bin of the attribute is below the border.
func (b *border) degree(a *attribute, bin int) float64 {
	switch past := bin - int(b.from); {
	case bin == a.missing():
		return b.prior
	case past < 0:
		return 1
	case past < len(b.degrees):
		return b.degrees[past]
	default:
		return 0
	}
}

// newBorder lies between a bin and the one before it. It reaches as far on both sides as takes in, on the nearer
// side, the share softness of the values.
func newBorder(a *attribute, cut int, softness float64) border {
	middle := a.bins[cut-1].high/2 + a.bins[cut].low/2
	gap := a.bins[cut].low - middle
	reach := max(gap, min(middle-a.quantileFrom(cut-1, -1, softness), a.quantileFrom(cut, 1, softness)-middle))
	b := border{start: numeric.RoundTo(middle-reach, reach/10), end: numeric.RoundTo(middle+reach, reach/10)}
	if softness == 0 || !(b.start < b.end) {
		b.start = numeric.RoundTo(middle, gap/10)
		b.end = b.start
	}
	b.locate(a)
	return b
}

// locate finds the border's bins and prior.
func (b *border) locate(a *attribute) {
	from := sort.Search(len(a.bins), func(i int) bool { return b.below(a.bins[i].mean) < 1 })
	to := sort.Search(len(a.bins), func(i int) bool { return b.below(a.bins[i].mean) == 0 })
	b.from, b.degrees = int32(from), make([]float64, to-from)
	for _, bin := range a.bins[:from] {
		b.prior += bin.share
	}
	for i, bin := range a.bins[from:to] {
		b.degrees[i] = b.below(bin.mean)
		b.prior += b.degrees[i] * bin.share
	}
}

// quantileFrom walks from a bin until it has passed a share of the values.
func (a *attribute) quantileFrom(bin, step int, share float64) float64 {
	for share -= a.bins[bin].share; share > 0 && bin+step >= 0 && bin+step < len(a.bins); share -= a.bins[bin].share {
		bin += step
	}
	return a.bins[bin].mean
}

// widestLocal is the softness past which a measure has room for just one border, across its middle.
const widestLocal = 0.4

// candidateBorders lists the places where a measure may be divided. Wide borders need not lie close together.
func candidateBorders(a *attribute, softness float64) (borders []border) {
	if a.isKey {
		return nil
	}
	if a.isFlag {
		softness = max(softness, negligible)
	}
	if softness > widestLocal {
		return bordersBetween(a, []float64{0.5 - softness, 0.5 + softness}, true)
	}
	passed := 1.0
	for cut := 1; cut < len(a.bins); cut++ {
		if passed += a.bins[cut-1].share; passed >= softness/6 || cut == len(a.bins)-1 {
			borders, passed = append(borders, newBorder(a, cut, softness)), 0
		}
	}
	return borders
}

// evenBorders gives a measure so many terms, each peaking in the middle of an equal share of the values.
func evenBorders(a *attribute, terms int, fuzzy bool) []border {
	peaks := make([]float64, terms)
	for term := range peaks {
		peaks[term] = (float64(term) + 0.5) / float64(terms)
	}
	return bordersBetween(a, peaks, fuzzy)
}

// bordersBetween joins the quantiles of a measure at some shares. Quantiles that are equal make no border.
func bordersBetween(a *attribute, shares []float64, fuzzy bool) (borders []border) {
	resolution := (a.quantileFrom(0, 1, 0.75) - a.quantileFrom(0, 1, 0.25)) / 20
	peak := func(i int) float64 { return numeric.RoundTo(a.quantileFrom(0, 1, shares[i]), resolution) }
	for i := 1; i < len(shares); i++ {
		if b := (border{start: peak(i - 1), end: peak(i)}); b.start < b.end {
			borders = append(borders, b)
		}
	}
	if last := len(a.bins) - 1; len(borders) == 0 && last > 0 {
		near := max(1, min(last, a.binFor(peak(0))+1))
		borders = []border{{start: a.bins[near-1].mean, end: a.bins[near].mean}}
	}
	for i := range borders {
		b := &borders[i]
		if !fuzzy {
			b.start = numeric.RoundTo(b.start/2+b.end/2, math.Abs(b.end-b.start)/100)
			b.end = b.start
		}
		b.locate(a)
	}
	return borders
}
