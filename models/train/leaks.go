package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// noteLeaks warns of each categorical or numeric input that all but decides the target. Sorted by such an input, neighbours hardly
// differ in their targets, compared with rows in random order.
func noteLeaks(p *models.Problem) {
	const sampled, fewest, leftOver = 4096, 30, 0.02
	var rows []int32
	for row := range numeric.Spread(p.Data.Rows, sampled) {
		rows = append(rows, int32(row))
	}
	rand.New(rand.NewPCG(p.Seed, 0)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	usual, pairs := meanDifference(p, rows, nil)
	if pairs < fewest || (p.Classes != nil && usual*float64(pairs) < fewest) {
		return
	}
	leaks := make([]bool, len(p.Inputs.Arguments()))
	parallel.For(p.Threads, len(leaks), 1, func(_, input, _ int) {
		column := &p.Data.Columns[input]
		if column.Keys == nil && column.Numbers == nil {
			return
		}
		difference, compared := meanDifference(p, sortedBy(column, rows), column.Keys)
		if p.Classes != nil && column.Numbers != nil { // even a perfect cut parts two neighbours
			difference -= float64(len(p.Target.Shares)-1) / float64(compared)
		}
		leaks[input] = 2*compared > pairs && difference < leftOver*usual
	})
	for input, leak := range leaks {
		if leak {
			p.Notef(`column %q alone all but gives the target away; if it is not known at the time of a prediction, `+
				`list it under "ignore"`, p.Inputs[input].Name)
		}
	}
}

// sortedBy orders up to 65,536 rows by a categorical or numeric input, stably. Each row's place rides in the last bits of its
// value, since plain numbers sort several times faster than by a function.
func sortedBy(column *features.Encoded, rows []int32) []int32 {
	const places = 1<<16 - 1
	order, sorted := make([]uint64, len(rows)), make([]int32, len(rows))
	for i, row := range rows {
		var bits uint64
		if column.Keys != nil {
			bits = uint64(column.Keys[row]) << 32
		} else if bits = math.Float64bits(column.Numbers[row]) ^ 1<<63; bits < 1<<63 {
			bits ^= 1<<63 - 1 // negative numbers descend with their bits
		}
		order[i] = bits&^places | uint64(i)
	}
	slices.Sort(order)
	for i, bits := range order {
		sorted[i] = rows[bits&places]
	}
	return sorted
}

// meanDifference compares each row's target with the next one's, unless they are of one group or have different keys.
func meanDifference(p *models.Problem, rows, keys []int32) (mean float64, pairs int) {
	for i := 1; i < len(rows); i++ {
		a, b := rows[i-1], rows[i]
		if (keys != nil && keys[a] != keys[b]) || (p.Groups != nil && p.Groups[a] == p.Groups[b]) {
			continue
		}
		if pairs++; p.Classes == nil {
			mean += (p.Y[a] - p.Y[b]) * (p.Y[a] - p.Y[b])
		} else if p.Classes[a] != p.Classes[b] {
			mean++
		}
	}
	return mean / float64(pairs), pairs
}
