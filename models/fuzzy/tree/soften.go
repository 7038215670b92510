package tree

import (
	"math"
	"sort"

	"github.com/fmsql/fmsql/models/internal/numeric"
)

// soften gives a numeric split the widest border that fits nearly as well as the best. So it stays crisp at a real
// step, becomes a slope along a trend, and otherwise averages over the places where the step might be.
func (s *search) soften(c *candidate, crisp cut) {
	f, bins, passed, sum := c.feature, crisp.bins, s.lefts[:len(crisp.bins)], 0.0
	known := s.hessian - s.hessianOf(f, f.missingBin())
	for i, bin := range bins {
		sum += s.hessianOf(f, int(bin))
		passed[i], c.goesLeft[bin] = sum, uint8(oneIf(i < crisp.count))
	}
	before, narrowest := passed[crisp.count-1], [2]int{crisp.count - 1, crisp.count}
	tried, chosen := narrowest, narrowest
	span := func(ends [2]int) (float64, float64) { return f.bins[bins[ends[0]]].mean, f.bins[bins[ends[1]]].mean }
	for reach := s.softness / 16; reach > 0 && reach <= s.softness; reach *= 2 {
		ends := [2]int{
			min(narrowest[0], max(crisp.first, sort.SearchFloat64s(passed, before-reach*known))),
			min(len(passed)-1, sort.SearchFloat64s(passed, before+reach*known)),
		}
		if ends == tried {
			continue
		}
		gain := s.softGain(f, between(span(ends)))
		if tried = ends; gain > c.gain-s.tolerance(c.gain) {
			chosen, c.gain = ends, max(c.gain, gain)
		}
	}
	if chosen != narrowest || f.isFlag() {
		low, high := s.node.interval(f)
		exact := between(span(chosen))
		for c.Split = exact.rounded(); s.disjoint && (c.Threshold-c.Width < low || c.Threshold+c.Width > high); {
			exact.Width *= 0.99
			c.Split = exact.rounded()
		}
	} else {
		c.Threshold = roundest(f.bins[bins[chosen[0]]].high, f.bins[bins[chosen[1]]].low)
	}
	c.Missing = roundPrior(before / known)
}

// tolerance is the gain that a wider border may lose. It shrinks to 0 as a split explains everything.
func (s *search) tolerance(gain float64) float64 {
	const byChance = 12 // about what the best of many cuts gains on noise
	return (s.slack*(gain+byChance) + s.noise*math.Sqrt(gain+byChance)) * max(0, 1-gain/s.cases)
}

// linearSplit has a border that spans nearly all of a feature, so that a tree follows it in a straight line.
func (f *feature) linearSplit() Split {
	const tail = 0.02
	split := between(f.quantile(tail), f.quantile(1-tail))
	if split.Width == 0 {
		split = between(f.bins[0].mean, f.bins[len(f.bins)-1].mean)
	}
	split = split.rounded()
	split.Missing = f.prior(split.Degree)
	return split
}

// between is the split whose border runs from start to end.
func between(start, end float64) Split {
	return Split{Threshold: start/2 + end/2, Width: end/2 - start/2}
}

// rounded narrows a border to numbers that people can read.
func (s Split) rounded() Split {
	unit := math.Pow10(int(math.Floor(math.Log10(s.Width / 8))))
	start, end := math.Ceil((s.Threshold-s.Width)/unit-negligible), math.Floor((s.Threshold+s.Width)/unit+negligible)
	if !(start < end) || math.IsInf(end-start, 0) {
		return s
	}
	return Split{Threshold: numeric.RoundTo((start+end)/2*unit, unit/5), Width: numeric.RoundTo((end-start)/2*unit, unit/5)}
}

// softGain is the gain of the least-squares fit of two values, one for each side, to the node's gradients.
func (s *search) softGain(f *feature, split Split) (gain float64) {
	start, end, slope := split.Threshold-split.Width, split.Threshold+split.Width, 0.5/split.Width
	for _, sums := range s.histogram {
		own, left, bin := sums[f.offset:], pair(0), 0
		for ; bin < len(f.bins) && f.bins[bin].mean <= start; bin++ {
			left += own[bin]
		}
		total, gm, hm, hmm := sums[s.width]-own[f.missingBin()], left.gradient(), left.hessian(), left.hessian()
		for ; bin < len(f.bins) && f.bins[bin].mean < end; bin++ {
			degree := (end - f.bins[bin].mean) * slope
			part := own[bin].hessian() * degree
			gm, hm, hmm = gm+own[bin].gradient()*degree, hm+part, hmm+part*degree
		}
		ll, lr, rr := hmm+s.lambda, hm-hmm, total.hessian()-2*hm+hmm+s.lambda
		gr := total.gradient() - gm
		gain += (rr*gm*gm-2*lr*gm*gr+ll*gr*gr)/(ll*rr-lr*lr) - s.scoreOf(total)
	}
	return gain * s.gainScale
}

// roundest is a number with few digits that is above low and at most high.
func roundest(low, high float64) float64 {
	for resolution := math.Pow(10, math.Ceil(math.Log10(high-low))); resolution > (high-low)/100; resolution /= 10 {
		if x := numeric.RoundTo(low/2+high/2+(high-low)/8, resolution); low < x && x <= high {
			return x
		}
	}
	return high
}
