package tree

import (
	"math"

	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// predict fills f.predictions with the number or the probabilities of each row of one part, in their order.
func (f *fit) predict(p part) {
	clear(f.table)
	clear(f.line)
	f.line[f.width] = 1 // adds up the memberships
	for _, leaf := range f.leaves {
		for i, x := range leaf.fitted {
			f.line[i] = float32(x)
		}
		simd.ScatterAdd(f.table, leaf.members[p].rows, leaf.members[p].degrees, f.line)
	}
	rows, width := f.rows[p], f.width
	predictions := f.predictions[:len(rows)*width]
	for place, row := range rows {
		line := f.lineOf(row)
		scale := 1 / (line[width] + negligible)
		f.scales[place] = scale
		for i, sum := range line[:width] {
			predictions[place*width+i] = float64(sum * scale)
		}
	}
	if f.Labels == 2 {
		logistic(predictions)
	} else if f.Labels > 2 {
		softmax(predictions, width)
	}
}

// surest bounds the log-odds that logistic tells apart.
const surest = 40

func logistic(logOdds []float64) {
	simd.Decay(logOdds, surest, 1)
	scale := math.Exp(surest)
	for i, x := range logOdds {
		logOdds[i] = 1 / (1 + x*scale)
	}
}

// softmax turns each row of evidence into probabilities.
func softmax(evidence []float64, width int) {
	simd.Decay(evidence, -surest, -1)
	for ; len(evidence) > 0; evidence = evidence[width:] {
		sum := 0.0
		for _, x := range evidence[:width] {
			sum += x
		}
		scale := 1 / sum
		for i := range evidence[:width] {
			evidence[i] *= scale
		}
	}
}

// findSlopes follows predict. It fills each row's line with the gradients, and then the curvatures, of its fit.
func (f *fit) findSlopes() {
	width, weights := f.width, f.target.weights
	for place, row := range f.rows[shaping] {
		line, weight := f.lineOf(row), numeric.WeightOf(weights, row)*float64(f.scales[place])
		switch p := f.predictions[place]; f.Labels {
		case 0:
			line[0], line[1] = float32(weight*(f.target.numbers[row]-p)), float32(weight)
		case 2:
			line[0], line[1] = float32(weight*(float64(f.Classes[row])-p)), float32(weight*(p*(1-p)+flattest))
		default:
			least := flattest / float64(width)
			for i, p := range f.predictions[place*width:][:width] {
				line[i], line[width+i] = float32(-weight*p), float32(2*weight*(p*(1-p)+least))
			}
			line[f.Classes[row]] += float32(weight)
		}
	}
}

// flattest is added to a curvature, so that a step stays short where the fit is sure.
const flattest = 0.005

// heldOutLoss is the squared error or the log loss. A row's log loss is capped, so that no one row decides.
func (f *fit) heldOutLoss() (loss float64) {
	const leastLikely = 0.02
	f.predict(heldOut)
	for place, row := range f.rows[heldOut] {
		miss, weight := 0.0, numeric.WeightOf(f.target.weights, row)
		switch f.Labels {
		case 0:
			miss = f.target.numbers[row] - f.predictions[place]
			loss += weight * miss * miss
			continue
		case 2:
			miss = math.Abs(float64(f.Classes[row]) - f.predictions[place])
		default:
			miss = 1 - f.predictions[place*f.width+int(f.Classes[row])]
		}
		loss -= weight * math.Log(1-miss/(1+leastLikely))
	}
	return loss
}
