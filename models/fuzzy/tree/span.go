package tree

import (
	"math"
	"slices"
)

// span is what holds in one span of an input.
type span struct {
	start, width float64
	lines        []line   // of the branches
	possible     []uint64 // a bit for each rule that this input does not rule out
}

// line is a degree at the start of a span, and how much it rises across it.
type line struct{ start, rise float64 }

// addSpan works out a span, and keeps it while that takes little memory.
func (p *Predictor) addSpan(in *testedInput, place int) *span {
	const mostBytes = 16 << 20
	s := in.newSpan(place, len(p.conditions))
	if p.kept.Add(int64(16*len(s.lines)+8*len(s.possible))) < mostBytes {
		in.spans[place].Store(s)
	}
	return s
}

func (in *testedInput) newSpan(place, rules int) *span {
	s := &span{width: math.Inf(1), lines: make([]line, len(in.branches))}
	s.possible = slices.Repeat([]uint64{math.MaxUint64}, (rules+63)/64)
	var low, high float64
	if last := len(in.corners) - 1; last >= 0 && place != in.missing {
		// A crisp term jumps just after its corner.
		low, high = math.Nextafter(in.corners[max(place-1, 0)], math.Inf(1)), in.corners[min(place, last)]
		switch {
		case place == 0:
			low = high
		case place > last:
			high = low
		case low < high:
			s.start, s.width = low, high-low
		}
	}
	for i, branch := range in.branches {
		start, end := in.degree(branch, place, low), in.degree(branch, place, high)
		if s.lines[i] = (line{start, end - start}); start <= 0 && end <= 0 {
			for _, rule := range in.rulesOf[i] {
				s.possible[rule/64] &^= 1 << (rule % 64)
			}
		}
	}
	return s
}

// degree adds up a branch's terms. Rounding may take it just beyond 0 or 1.
func (in *testedInput) degree(branch *Node, place int, x float64) (sum float64) {
	for _, term := range branch.Terms {
		switch {
		case place == in.missing:
			sum += in.terms[term].Prior
		case in.spanOf == nil:
			sum += in.terms[term].Membership(x)
		case term == in.keys[place]:
			sum = 1
		}
	}
	if branch.Except {
		return 1 - sum
	}
	return sum
}
