package train

import (
	"math/rand/v2"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// noteLeaks warns of each categorical or numeric input that all but decides the target. Sorted by such an input,
// neighbours hardly differ in their targets, compared with rows in random order.
func noteLeaks(p *models.Problem) {
	const sampled, fewest, leftOver = 4096, 30, 0.02
	rows := numeric.SampleRows(p.Data.Rows, sampled)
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

// sortedBy orders some rows by a categorical or numeric input, stably.
func sortedBy(column *features.Encoded, rows []int32) []int32 {
	numbers := features.Gather(column.Numbers, rows, 0)
	for _, key := range features.Gather(column.Keys, rows, 0) {
		numbers = append(numbers, float64(key))
	}
	return features.Gather(rows, numeric.Order(numbers), 0)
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
