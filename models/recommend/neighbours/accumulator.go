package neighbours

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/topk"
)

// accumulator adds up numbers above zero for a few of many keys.
type accumulator struct {
	sums    []float32
	touched []int32
	count   int

	// The memory of drain and of signal.
	entries []topk.Entry
	marks   []uint64
}

var accumulators = sync.Pool{New: func() any { return &accumulator{} }}

// newAccumulator returns one with all sums zero. Call release when done.
func newAccumulator(keys int) *accumulator {
	a := accumulators.Get().(*accumulator)
	if cap(a.sums) < keys {
		a.sums, a.touched, a.marks = make([]float32, keys), make([]int32, keys+1), make([]uint64, keys/64+1)
	}
	a.sums = a.sums[:keys]
	return a
}

// isZero is 1 for a sum of zero and 0 for any other, without a branch.
func isZero(sum float32) int { return int((math.Float32bits(sum) - 1) >> 31) }

func (a *accumulator) add(key int32, x float32) {
	sum := a.sums[key]
	a.touched[a.count], a.sums[key] = key, sum+x
	a.count += isZero(sum)
}

// addLists adds each entry's score to all the keys in its list, keys[starts[item]:starts[item+1]].
func (a *accumulator) addLists(entries []topk.Entry, starts, keys []int32) {
	sums, touched, count, additions := a.sums, a.touched, a.count, 0
	for _, e := range entries {
		additions += int(starts[e.Item+1] - starts[e.Item])
	}
	if additions < 2*len(sums) {
		for _, e := range entries {
			for _, key := range keys[starts[e.Item]:starts[e.Item+1]] {
				sum := sums[key]
				touched[count], sums[key] = key, sum+e.Score
				count += isZero(sum)
			}
		}
		a.count = count
		return
	}
	// With so many additions, it is quicker to find the touched keys afterwards.
	for _, e := range entries {
		addToEach(sums, keys[starts[e.Item]:starts[e.Item+1]], e.Score)
	}
	count = 0
	for key, sum := range sums {
		touched[count] = int32(key)
		count += 1 - isZero(sum)
	}
	a.count = count
}

func addToEach(sums []float32, keys []int32, x float32) {
	for ; len(keys) >= 4; keys = keys[4:] {
		sums[keys[0]] += x
		sums[keys[1]] += x
		sums[keys[2]] += x
		sums[keys[3]] += x
	}
	for _, key := range keys {
		sums[key] += x
	}
}

func (a *accumulator) release() {
	for _, key := range a.touched[:a.count] {
		a.sums[key] = 0
	}
	a.count = 0
	accumulators.Put(a)
}

// drain returns the sums, each multiplied by its key's factor if there are any, and sets them to zero. The result lasts
// until release.
func (a *accumulator) drain(factors []float32) []topk.Entry {
	entries, sums := slices.Grow(a.entries[:0], a.count)[:a.count], a.sums
	for i, key := range a.touched[:len(entries)] {
		score := sums[key]
		if factors != nil {
			score *= factors[key]
		}
		entries[i], sums[key] = topk.Entry{Item: key, Score: score}, 0
	}
	a.entries, a.count = entries, 0
	return entries
}

// signal keeps the best items by how far they lead the first unseen one that is left out, scaled so that the unseen ones among
// them have the length 1. It leaves all sums zero.
func (a *accumulator) signal(seen []models.Rated, factors []float32) part.Values {
	var own []topk.Entry
	for _, rated := range seen {
		if score := a.sums[rated.Item]; score > 0 {
			if factors != nil {
				score *= factors[rated.Item]
			}
			own, a.sums[rated.Item] = append(own, topk.Entry{Item: rated.Item, Score: score}), 0
		}
	}
	unseen, floor := topk.Keep(a.drain(factors), keptItems+1)
	var squares float32
	for _, e := range unseen {
		squares += (e.Score - floor) * (e.Score - floor)
	}
	if !(squares > 0) {
		return nil
	}
	// Marking the items puts them in order without a sort.
	scale, count := float32(1/math.Sqrt(float64(squares))), 0
	for _, entries := range [...][]topk.Entry{unseen, own} {
		for _, e := range entries {
			if e.Score > floor {
				a.sums[e.Item], count = min((e.Score-floor)*scale, 1), count+1
				a.marks[e.Item/64] |= 1 << (e.Item % 64)
			}
		}
	}
	values := &part.Sparse{Items: make([]int32, 0, count), Values: make([]float32, 0, count)}
	for i := 0; len(values.Items) < count; i++ {
		for ; a.marks[i] != 0; a.marks[i] &= a.marks[i] - 1 {
			item := int32(64*i + bits.TrailingZeros64(a.marks[i]))
			values.Items, values.Values, a.sums[item] = append(values.Items, item), append(values.Values, a.sums[item]), 0
		}
	}
	return values
}
