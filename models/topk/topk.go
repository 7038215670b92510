// Package topk picks the best-scoring items, exactly.
package topk

import (
	"math"
	"slices"
	"sort"

	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// Entry is an item with its score.
type Entry struct {
	Item  int32
	Score float32
}

// A list is kept in order while the scores are read if it is short, or else a small share of them and not long.
const shortList, longList, smallShare = 32, 256, 32

// Select returns the n best items that are not in skip: best first, ties to the lower item, NaN last.
// scores is indexed by item. The result overwrites dst, if that has room.
func Select(dst []Entry, scores []float32, n int, skip Set) []Entry {
	n = min(n, len(scores))
	if n <= 0 {
		return dst[:0]
	}
	if n > max(shortList, min(len(scores)/smallShare, longList)) {
		if dst = reaching(dst, scores, likelyThreshold(scores, n), skip); len(dst) < n {
			dst = reaching(dst, scores, math.MaxUint32, skip)
		}
		radixSort(dst)
		return dst[:min(n, len(dst))]
	}
	// floor is the score that a later item must beat. While there is room it is NaN, which rules nothing out.
	dst, floor := slices.Grow(dst[:0], n+1), float32(math.NaN())
	for item := 0; ; item++ {
		if item += simd.LeadingAtMost(scores[item:], floor); item == len(scores) {
			return dst
		}
		if skip.Has(int32(item)) {
			continue
		}
		key := descending(scores[item])
		at := sort.Search(len(dst), func(i int) bool { return descending(dst[i].Score) > key })
		if dst = slices.Insert(dst, at, Entry{int32(item), scores[item]}); len(dst) >= n {
			dst, floor = dst[:n], dst[n-1].Score
		}
	}
}

// Sorted returns a copy of some entries, best first, with ties to the earlier one.
func Sorted(entries []Entry) []Entry {
	sorted := slices.Clone(entries)
	radixSort(sorted)
	return sorted
}

// likelyThreshold is a score, as descending maps it, that a few more than n items are likely to reach.
func likelyThreshold(scores []float32, n int) uint32 {
	const sampled, deviations = 256, 3
	var sample [sampled]Entry
	taken := 0
	for item := range numeric.Spread(len(scores), sampled) {
		sample[taken].Score, taken = scores[item], taken+1
	}
	expected := float64(n) * float64(taken) / float64(len(scores))
	place := int(expected + deviations*math.Sqrt(expected) + 1)
	if place >= taken {
		return math.MaxUint32
	}
	radixSort(sample[:taken])
	return descending(sample[place].Score)
}

// reaching returns the items that reach a threshold and are not in skip. It overwrites dst, if that has room.
func reaching(dst []Entry, scores []float32, threshold uint32, skip Set) []Entry {
	dst, kept := slices.Grow(dst[:0], len(scores))[:len(scores)], 0
	for item, score := range scores {
		// Writing always, and moving on only sometimes, has no branch to guess wrong.
		if dst[kept] = (Entry{int32(item), score}); descending(score) <= threshold {
			kept++
		}
	}
	return slices.DeleteFunc(dst[:kept], func(e Entry) bool { return skip.Has(e.Item) })
}

// radixSort orders entries by falling score, and keeps the order of ties.
func radixSort(entries []Entry) {
	const passes = 4 // Even, so that the result ends up in entries.
	var starts [passes][256]int32
	for _, entry := range entries {
		key := descending(entry.Score)
		for pass := range passes {
			starts[pass][uint8(key>>(8*pass))]++
		}
	}
	from, to := entries, make([]Entry, len(entries))
	for pass := range passes {
		next, total := &starts[pass], int32(0)
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, entry := range from {
			digit := uint8(descending(entry.Score) >> (8 * pass))
			to[next[digit]] = entry
			next[digit]++
		}
		from, to = to, from
	}
}

// descending maps a score to a number that rises as the score falls.
func descending(score float32) uint32 {
	if math.IsNaN(float64(score)) {
		return math.MaxUint32
	}
	bits := math.Float32bits(score + 0) // Adding zero turns -0 into 0.
	return bits ^ ^uint32(int32(bits)>>31)>>1
}
