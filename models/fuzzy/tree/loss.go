package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
	"gonum.org/v1/gonum/floats"
)

// objective is squared error on a standardized number, or log loss. It reads a score for each output and row: the
// number, the log-odds of the second of two classes, or the logit of each of more.
type objective struct {
	outputs       int
	classifies    bool
	targets       [][]float32 // for each output and row: the number, or 1 if it is the row's class
	weights       []float32   // with a mean of 1, or nil
	centre, scale float64
	// floor is added to probabilities in the loss, so that no one row decides it.
	floor float64
}

func newObjective(sample *Sample) *objective {
	o := &objective{outputs: numeric.Heads(sample.Labels), classifies: sample.Classes != nil, scale: 1}
	o.targets, o.weights = matrix[float32](o.outputs, sample.Data.Rows), models.WithMeanOne(sample.Weights)
	if !o.classifies {
		o.centre, o.scale = numeric.Standard(sample.Numbers)
	}
	for row, number := range sample.Numbers {
		o.targets[0][row] = float32((number - o.centre) / o.scale)
	}
	for row, class := range sample.Classes {
		if output := int(class) - oneIf(o.outputs == 1); output >= 0 {
			o.targets[output][row] = 1
		}
	}
	if o.classifies {
		o.floor = min(0.02, slices.Min(sample.classShares(wholly(numeric.Upto(sample.Data.Rows))))/5)
	}
	return o
}

// constant is the best score for some rows that is the same for all.
func (o *objective) constant(rows []int32) (scores []float64) {
	for _, targets := range o.targets {
		var sum, total float64
		for _, row := range rows {
			weight := numeric.WeightOf(o.weights, row)
			sum, total = sum+weight*float64(targets[row]), total+weight
		}
		const prior = 0.5
		switch {
		case !o.classifies:
			scores = append(scores, sum/total)
		case o.outputs == 1:
			scores = append(scores, math.Log((sum+prior)/(total-sum+prior)))
		default:
			scores = append(scores, math.Log((sum+prior)*float64(o.outputs)/total))
		}
	}
	return scores
}

// predict hands visit the numbers or probabilities of some rows, a block of rows and an output at a time.
func (o *objective) predict(scores [][]float32, rows []int32, visit func(output int, rows []int32, predicted []float64)) {
	const block, maxScore = 256, 40
	predicted, sums := matrix[float64](o.outputs, min(block, len(rows))), make([]float64, min(block, len(rows)))
	first := 0.0
	if o.outputs == 1 { // the first of two classes scores 0
		first = math.Exp(-maxScore)
	}
	for ; len(rows) > 0; rows = rows[min(block, len(rows)):] {
		rows := rows[:min(block, len(rows))]
		for i := range rows {
			sums[i] = first
		}
		for output, own := range predicted {
			scores := scores[output]
			for i, row := range rows {
				own[i] = float64(scores[row])
			}
			if o.classifies {
				simd.Decay(own[:len(rows)], -maxScore, -1)
				simd.Axpy64(1, own[:len(rows)], sums)
			}
		}
		for output, own := range predicted {
			if o.classifies {
				floats.Div(own[:len(rows)], sums[:len(rows)])
			}
			visit(output, rows, own[:len(rows)])
		}
	}
}

// differentiate sets the gradients and the Hessians of some rows.
func (o *objective) differentiate(scores [][]float32, rows []int32, gradients, hessians [][]float32) {
	if !o.classifies {
		scores, targets, gradients, hessians := scores[0], o.targets[0], gradients[0], hessians[0]
		for _, row := range rows {
			weight := float32(numeric.WeightOf(o.weights, row))
			gradients[row], hessians[row] = weight*(scores[row]-targets[row]), weight
		}
		return
	}
	o.predict(scores, rows, func(output int, rows []int32, predicted []float64) {
		gradients, hessians, targets := gradients[output], hessians[output], o.targets[output]
		for i, row := range rows {
			p, weight := float32(predicted[i]), float32(numeric.WeightOf(o.weights, row))
			gradients[row], hessians[row] = weight*(p-targets[row]), weight*p*(1-p)
		}
	})
}

// loss is the summed squared error or log loss of some rows.
func (o *objective) loss(scores [][]float32, rows []int32) (sum float64) {
	o.predict(scores, rows, func(output int, rows []int32, predicted []float64) {
		for i, row := range rows {
			target, weight := float64(o.targets[output][row]), numeric.WeightOf(o.weights, row)
			if miss := math.Abs(target - predicted[i]); !o.classifies {
				sum += weight * miss * miss
			} else if o.outputs == 1 || target == 1 {
				sum -= weight * math.Log(1-miss/(1+o.floor))
			}
		}
	})
	return sum
}
