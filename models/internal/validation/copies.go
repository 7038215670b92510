package validation

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Copies returns, for each row, the first row with the same inputs and target, or nil if there are no copies.
//
// Equal rows are separate cases, and no copies, where equal inputs often differ in their target, or where the inputs
// have so few combinations that rows must meet.
func Copies(data *features.Data, targets []float64) []int32 {
	const beyondChance = 4
	hashes, columns := make([]uint64, data.Rows), columnsOf(data)
	for _, c := range columns {
		c.mixInto(hashes)
	}
	fewestPairs := max(beyondChance*float64(data.Rows)*float64(data.Rows)/2*chanceOfEqual(columns), 1)
	if collisions(hashes) < fewestPairs {
		return nil
	}
	seen, firsts, pairs := make(map[uint64]int32, data.Rows), numeric.Upto(data.Rows), 0.0
	sizes := make([]int32, data.Rows)
	for row, hash := range hashes {
		if first, found := seen[hash]; !found {
			seen[hash] = int32(row)
		} else if data.Compare(first, int32(row), 0) == 0 {
			sizes[first]++
			firsts[row], pairs = first, pairs+float64(sizes[first])
		}
	}
	if pairs < fewestPairs {
		return nil
	}
	return agreeing(firsts, targets)
}

// chanceOfEqual is that of two rows being equal, if the columns were independent.
func chanceOfEqual(columns []column) float64 {
	chance := 1.0
	for _, c := range columns {
		chance *= c.chanceOf(c.shareWithin(0))
	}
	return chance
}

// collisions is at least the number of pairs of equal hashes, and far cheaper to count.
func collisions(hashes []uint64) (pairs float64) {
	counts := make([]int32, 2<<bits.Len(uint(len(hashes))))
	for _, hash := range hashes {
		count := &counts[hash&uint64(len(counts)-1)]
		pairs += float64(*count)
		*count++
	}
	return pairs
}

// agreeing takes the first row of each row's set, and breaks up the sets whose targets differ. It returns nil if many
// do, or if the sets are too few to validate on.
func agreeing(firsts []int32, targets []float64) []int32 {
	const fewestSets, mostDiffering = 30, 0.1
	repeated, differs := make([]bool, len(firsts)), make([]bool, len(firsts))
	for row, first := range firsts {
		repeated[first] = int(first) != row
		differs[first] = differs[first] || targets[row] != targets[first]
	}
	var sets, repeating, differing float64
	for row, first := range firsts {
		if int(first) == row {
			sets++
		}
		if repeated[row] {
			repeating++
		}
		if differs[row] {
			differing++
		}
		if differs[first] {
			firsts[row] = int32(row)
		}
	}
	// Where one class has most rows, even rows that are alike by accident seldom differ.
	if sets < fewestSets || differing >= mostDiffering*repeating*min(1, 2*chanceOfDiffering(targets)) {
		return nil
	}
	return firsts
}

// chanceOfDiffering is that of two rows' targets.
func chanceOfDiffering(targets []float64) float64 {
	counts, equal := map[float64]float64{}, 0.0
	for _, target := range targets {
		equal += 2*counts[target] + 1
		counts[target]++
	}
	return 1 - equal/float64(len(targets))/float64(len(targets))
}

// column is an input, as far as telling rows apart goes. It has either codes or numbers.
type column struct {
	codes   []int32 // keys, or the hashes of sets
	numbers []float64
	isKey   bool
}

func columnsOf(data *features.Data) (columns []column) {
	for i := range data.Columns {
		switch e := &data.Columns[i]; {
		case e.Starts != nil:
			codes := make([]int32, data.Rows)
			for row := range codes {
				members := e.Row(row)
				terms, weights := members.Indices, members.Values
				hash := uint64(0)
				for k, term := range terms {
					hash += mix(uint64(term), uint64(math.Float32bits(weights[k]))<<32)
				}
				codes[row] = int32(hash)
			}
			columns = append(columns, column{codes: codes})
		case e.Keys != nil || e.Numbers != nil:
			columns = append(columns, column{e.Keys, e.Numbers, e.Keys != nil})
		}
	}
	return columns
}

func mix(hash, bits uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hash = (hash + bits + 1) * odd
	return hash ^ hash>>32
}

func (c *column) mixInto(hashes []uint64) {
	for row, code := range c.codes {
		hashes[row] = mix(hashes[row], uint64(code))
	}
	for row, number := range c.numbers {
		hashes[row] = mix(hashes[row], math.Float64bits(number))
	}
}

// distance is 0 for equal cells, and infinite for cells that differ and are not both numbers.
func (c *column) distance(a, b int32) float64 {
	if c.codes != nil {
		if c.codes[a] == c.codes[b] {
			return 0
		}
	} else if x, y := c.numbers[a], c.numbers[b]; !math.IsNaN(x - y) {
		return math.Abs(x - y)
	} else if math.IsNaN(x) && math.IsNaN(y) {
		return 0
	}
	return math.Inf(1)
}

// shareWithin is the share of the pairs of rows that are at most so far apart. It is exact for keys.
func (c *column) shareWithin(distance float64) (share float64) {
	const sampled = 1024
	n := len(c.codes) + len(c.numbers)
	if c.isKey && !math.IsInf(distance, 1) {
		counts := make([]int, slices.Max(c.codes)+2)
		for _, key := range c.codes {
			share += float64(2 * counts[key+1])
			counts[key+1]++
		}
		return share / float64(n) / float64(n)
	}
	for i := range uint64(sampled) {
		a, b := int32(mix(mix(i, 1), 0)%uint64(n)), int32(mix(mix(i, 2), 1)%uint64(n))
		if c.distance(a, b) <= distance {
			share += 1.0 / sampled
		}
	}
	return share
}

// chanceOf is that of two equal cells being an accident, given the share of cells that are equal. A numeric input or a set
// that is seldom equal could take many more values than it has, so there the share overstates it.
func (c *column) chanceOf(share float64) float64 {
	const seldom = 0.02
	if c.isKey || share > seldom {
		return share
	}
	return share * share
}
