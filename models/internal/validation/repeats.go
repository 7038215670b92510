package validation

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

const (
	// It takes the matches of enoughMatches rows to tell which columns belong to a case.
	enoughMatches = 8
	// A number counts as close to another if at most closeShare of the rows are as near.
	closeShare = 0.1
	// mostCompared bounds the columns in which matches are sought.
	mostCompared = 64
)

// Repeats finds the rows that repeat one case: they have one target, and are equal or very close in enough columns to
// rule out chance, as after a join to a table of details. It returns the first row of each row's case, or nil.
//
// This is record linkage (Fellegi and Sunter 1969). The matches of a few rows show which columns belong to the case,
// and all rows are then linked by those.
func Repeats(data *features.Data, targets []float64, threads int) []int32 {
	columns := numeric.Sample(columnsOf(data), mostCompared)
	const negligible = 0.1
	if float64(data.Rows)*chanceOfEqual(columns) > negligible { // not even all the columns could rule out chance
		return nil
	}
	matches := probeMatches(columns, targets, threads)
	if len(matches) < enoughMatches {
		return nil
	}
	var shared []tolerance
	chance := float64(data.Rows) // how many rows would be linked to one by accident
	for i, c := range columns {
		var distances []float64
		for _, m := range matches {
			distances = append(distances, m.distances[i])
		}
		slices.Sort(distances)
		usual := distances[len(distances)*4/5] // some matches are accidents
		if share := c.shareWithin(usual); usual == 0 {
			shared, chance = append(shared, tolerance{c, 0}), chance*c.chanceOf(share)
		} else if share <= closeShare {
			shared, chance = append(shared, tolerance{c, 3 * usual}), chance*share
		}
	}
	if chance > negligible {
		return nil
	}
	return agreeing(link(shared, data.Rows), targets)
}

// match is what a probed row has in common with its matches.
type match struct {
	score     float32   // of the weakest
	distances []float64 // of the farthest, in each column
}

// probeMatches seeks the matches of some rows: of fewer in a large table, where each search takes long. Some matches
// are accidents, so it returns the stronger half, or enough.
func probeMatches(columns []column, targets []float64, threads int) (matches []match) {
	const batches, smallestBatch, largestBatch, cellsInBatch = 4, 8, 56, 10_000_000
	size := min(max(cellsInBatch/len(targets)/max(len(columns), 1), smallestBatch), largestBatch)
	probes := numeric.SampleRows(len(targets), batches*size)
	// Each batch must bring a match on average, so a table without any costs only the first.
	for batch := 0; batch < batches && len(matches) >= batch; batch++ {
		found := make([]match, len(probes)/batches)
		parallel.For(threads, len(found), 1, func(_, i, _ int) {
			probe := probes[batches*i+batch]
			rows, score := matchesOf(columns, targets, probe)
			found[i] = match{score, make([]float64, len(columns))}
			for _, row := range rows {
				for j := range columns {
					found[i].distances[j] = max(found[i].distances[j], columns[j].distance(probe, row))
				}
			}
		})
		matches = append(matches, slices.DeleteFunc(found, func(m match) bool { return m.score == 0 })...)
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return matches[:min(len(matches), max(len(matches)/2, enoughMatches))]
}

// matchesOf returns the rows with a probe's target that are far more like it than any others are, and their least score.
func matchesOf(columns []column, targets []float64, probe int32) (rows []int32, least float32) {
	const fewestRivals = 256
	step, alone := len(targets)/fewestRivals+1, true
	for row, target := range targets {
		if same := target == targets[probe]; int32(row) != probe && (same || row%step == 0) {
			rows, alone = append(rows, int32(row)), alone && !same
		}
	}
	if alone {
		return nil, 0
	}
	scores := make([]float32, len(rows))
	for i := range columns {
		c := &columns[i]
		weights := c.matchWeights(probe, len(targets))
		c.addWeights(scores, rows, probe, &weights)
	}
	// The matches end at the first wide gap among the scores, going down, unless chance could give such scores.
	const gapShare, gap = 0.2, 5
	least = slices.Max(scores)
	for previous := float32(0); least != previous; {
		if previous = least; float64(least) <= math.Log(float64(len(targets))) {
			return nil, 0
		}
		floor := least - min(gapShare*least, gap)
		for _, score := range scores {
			if score > floor {
				least = min(least, score)
			}
		}
	}
	matches := rows[:0]
	for k, row := range rows {
		if scores[k] >= least && targets[row] == targets[probe] {
			matches = append(matches, row)
		} else if scores[k] >= least {
			return nil, 0
		}
	}
	return matches, least
}

// addWeights adds to each row's score the weight of its distance from the probe. It is the search's inner loop.
func (c *column) addWeights(scores []float32, rows []int32, probe int32, weights *[256]float32) {
	switch {
	case c.codes != nil:
		code := c.codes[probe]
		for k, row := range rows {
			difference := uint32(c.codes[row] ^ code)
			scores[k] += weights[uint8(int32(difference|-difference)>>31)] // 0 or the greatest, with no branch
		}
	case math.IsNaN(c.numbers[probe]):
		for k, row := range rows {
			scores[k] += weights[magnitude(c.distance(probe, row))]
		}
	default:
		number := c.numbers[probe]
		for k, row := range rows {
			scores[k] += weights[magnitude(c.numbers[row]-number)]
		}
	}
}

// magnitude is the binary exponent of a distance: 0 for none, and the greatest for an infinite one or NaN.
func magnitude(distance float64) uint8 { return uint8(math.Float32bits(float32(distance)) >> 23) }

// matchWeights has, for each magnitude of distance that is close, minus the logarithm of the share of rows so near.
func (c *column) matchWeights(probe int32, rows int) (weights [256]float32) {
	const sampled = 512
	var counts [256]int
	total, step := 1, rows/sampled|1
	for row := 0; row < rows; row += step {
		counts[magnitude(c.distance(probe, int32(row)))]++
		total++
	}
	near, weight := 1+counts[0], float32(0)
	weights[0] = float32(-math.Log(c.chanceOf(float64(near) / float64(total))))
	for m := 1; m < len(weights)-1; m++ {
		if near += counts[m]; float64(near) > closeShare*float64(total) {
			break
		}
		if counts[m] > 0 || m == 1 {
			weight = float32(math.Log(float64(total) / float64(near)))
		}
		weights[m] = weight
	}
	return weights
}

// tolerance is a column, with how far apart the rows of one case may be in it.
type tolerance struct {
	column
	most float64
}

// link returns, for each row, the first row that is within every tolerance of it. A grid over a few columns spares
// comparing all pairs.
func link(tolerances []tolerance, rows int) []int32 {
	const gridColumns = 4
	hashes, loose := make([]uint64, rows), []tolerance(nil)
	for _, t := range tolerances {
		if t.most == 0 {
			t.mixInto(hashes)
		} else {
			loose = append(loose, t)
		}
	}
	grid := loose[:min(len(loose), gridColumns)]
	// cell is that of a row which is moved by some tolerances: down in each column, or up where corner has its bit.
	cell := func(row int32, moved float64, corner int) uint64 {
		hash := hashes[row]
		for i, t := range grid {
			side := float64(corner>>i&1*2 - 1)
			hash = mix(hash, math.Float64bits(math.Floor((t.numbers[row]/t.most+moved*side)/2)))
		}
		return hash
	}
	firsts, firstsIn := numeric.Upto(rows), map[uint64][]int32{}
	for row := range int32(rows) {
		for corner := 0; corner < 1<<len(grid) && firsts[row] == row; corner++ {
			for _, first := range firstsIn[cell(row, 1, corner)] {
				if !slices.ContainsFunc(loose, func(t tolerance) bool { return t.distance(first, row) > t.most }) {
					firsts[row] = first
					break
				}
			}
		}
		if firsts[row] == row {
			own := cell(row, 0, 0)
			firstsIn[own] = append(firstsIn[own], row)
		}
	}
	return firsts
}
