// Package topk picks the best-scoring items, exactly.
package topk

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// Entry is an item with its score.
type Entry struct {
	Item  int32
	Score float32
}

// sortingShare is the share of the items past which sorting all of them beats keeping a heap.
const sortingShare = 1.0 / 32

// Select returns the n best items that are not in skip: best first, ties to the lower item, NaN last.
// scores is indexed by item. The result overwrites dst, if that has room.
func Select(dst []Entry, scores []float32, n int, skip Set) []Entry {
	n = min(n, len(scores))
	if n <= 0 {
		return dst[:0]
	}
	if n > shortList && float64(n) > sortingShare*float64(len(scores)) {
		dst = sortAll(dst, scores, skip)
		return dst[:min(n, len(dst))]
	}
	best := newLeaders(dst, n)
	for item := 0; ; item++ {
		if item += simd.LeadingAtMost(scores[item:], best.floor()); item == len(scores) {
			break
		}
		if !skip.Has(int32(item)) {
			best.offer(Entry{int32(item), scores[item]})
		}
	}
	return best.sorted()
}

func sortAll(dst []Entry, scores []float32, skip Set) []Entry {
	dst = slices.Grow(dst[:0], len(scores))
	for item, score := range scores {
		if !skip.Has(int32(item)) {
			dst = append(dst, Entry{int32(item), score})
		}
	}
	radixSort(dst)
	return dst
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

// place is smaller for the entry that comes first.
func (e Entry) place() uint64 { return uint64(descending(e.Score))<<32 | uint64(e.Item) }
