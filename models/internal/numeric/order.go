package numeric

import (
	"math"
	"slices"
)

// Order lists the indices of some numbers by ascending number, stably, with NaN last. It is a radix sort, which is several
// times as fast as one by comparison.
func Order(numbers []float64) []int32 {
	const bits, passes = 8, 8
	var counts [passes][1 << bits]int32
	keys := make([]uint64, len(numbers))
	for i, x := range numbers {
		key := math.Float64bits(x + 0) // which makes −0 equal to 0
		if key ^= uint64(int64(key)>>63) | 1<<63; math.IsNaN(x) {
			key = math.MaxUint64
		}
		keys[i] = key
		for pass := range passes {
			counts[pass][uint8(key>>(bits*pass))]++
		}
	}
	order, nextOrder, nextKeys := Upto(len(keys)), make([]int32, len(keys)), make([]uint64, len(keys))
	for pass := range passes {
		next, start := &counts[pass], int32(0)
		if slices.Contains(next[:], int32(len(keys))) {
			continue
		}
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for i, key := range keys {
			at := &next[uint8(key>>(bits*pass))]
			nextKeys[*at], nextOrder[*at] = key, order[i]
			*at++
		}
		keys, nextKeys, order, nextOrder = nextKeys, keys, nextOrder, order
	}
	return order
}

// SortedSample is a Sample without NaN, ascending.
func SortedSample(numbers []float64, most int) []float64 {
	sample := slices.DeleteFunc(Sample(numbers, most), math.IsNaN)
	sorted := make([]float64, len(sample))
	for i, at := range Order(sample) {
		sorted[i] = sample[at]
	}
	return sorted
}
