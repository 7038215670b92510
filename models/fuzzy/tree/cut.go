package tree

import "sort"

// cut is how many of some bins go to the left, and what that gains.
type cut struct {
	bins         []uint8
	first, count int // the bins before the first go to the left in any case
	gain         float64
}

// bestFreeCut cuts between two of some ascending bins that no earlier border takes in, if borders must be disjoint.
func (s *search) bestFreeCut(f *feature, bins []uint8) cut {
	first := 0
	if s.disjoint {
		low, high := s.node.interval(f)
		first = sort.Search(len(bins), func(i int) bool { return f.bins[bins[i]].low >= low })
		bins = bins[:max(first, sort.Search(len(bins), func(i int) bool { return f.bins[bins[i]].high > high }))]
	}
	return s.bestCut(f, bins, first)
}

// bestCut divides some bins where that gains most. As in C4.5, rows that lack the feature are left out, and then
// follow both branches.
func (s *search) bestCut(f *feature, bins []uint8, first int) cut {
	if len(bins) < first+2 {
		return cut{}
	} else if len(s.histogram) == 1 {
		return s.bestCutOfOne(f, bins, first)
	}
	best, scores, lefts, lambda := cut{bins: bins, first: first}, s.scores[:len(bins)], s.lefts[:len(bins)], s.lambda
	clear(scores)
	clear(lefts)
	var whole, known float64
	for _, sums := range s.histogram {
		own := sums[f.offset:]
		left, total := pair(0), sums[s.width]-own[f.missingBin()]
		whole, known = whole+s.scoreOf(total), known+total.hessian()
		for i, bin := range bins {
			left += own[bin]
			gl, hl, gr, hr := left.gradient(), left.hessian()+lambda, (total - left).gradient(), (total-left).hessian()+lambda
			scores[i] += (gl*gl*hr + gr*gr*hl) / (hl * hr)
			lefts[i] += left.hessian()
		}
	}
	greatest := whole
	for i, score := range scores[:len(bins)-1] {
		if score > greatest && i >= first && lefts[i] >= s.minHessian && known-lefts[i] >= s.minHessian {
			best.count, greatest = i+1, score
		}
	}
	best.gain = (greatest - whole) * s.gainScale
	return best
}

// bestCutOfOne is bestCut for one output, in one pass that divides only at a new best.
func (s *search) bestCutOfOne(f *feature, bins []uint8, first int) cut {
	own, lambda, least := s.histogram[0][f.offset:], s.lambda, uint32(s.minHessian)+1
	left, right := pair(0), s.histogram[0][s.width]-own[f.missingBin()]
	whole := s.scoreOf(right)
	count, greatest := 0, whole
	for i, bin := range bins[:len(bins)-1] {
		if left, right = left+own[bin], right-own[bin]; uint32(left) < least {
			continue
		} else if uint32(right) < least {
			break
		}
		gl, hl, gr, hr := left.gradient(), left.hessian()+lambda, right.gradient(), right.hessian()+lambda
		if score, both := gl*gl*hr+gr*gr*hl, hl*hr; score > greatest*both && i >= first {
			count, greatest = i+1, score/both
		}
	}
	return cut{bins, first, count, (greatest - whole) * s.gainScale}
}
