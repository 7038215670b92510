package metrics

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Scores measures predicted classes. With two classes, all but Accuracy and LogLoss are about the positive one;
// with more, they are means over the classes that occur.
type Scores struct{ Accuracy, AUC, LogLoss, Precision, Recall, F1 Estimate }

// LogLoss is that of one row, whose class is below zero if the model lacks it.
func LogLoss(probabilities []float64, class int32) float64 {
	const least = 1e-15 // keeps the loss of a confident mistake finite
	if class < 0 {
		return -math.Log(least)
	}
	return -math.Log(max(probabilities[class], least))
}

// Classification compares probabilities with the true classes, in rows of some weights. A true class below zero is
// one that the model does not know, and so always a mistake. Unless threshold is NaN, the positive one of two classes is
// guessed from that probability on.
func Classification(truth []int32, probabilities func(row int) []float64, weights []float64, positive int32, threshold float64) Scores {
	rows, classes := len(truth), len(probabilities(0))
	c := confusion{truth: truth, guesses: make([]int32, rows), weights: weights, counted: make([]bool, classes)}
	for row, class := range truth {
		p := probabilities(row)
		switch {
		case math.IsNaN(threshold):
			c.guesses[row] = int32(max(slices.Index(p, slices.Max(p)), 0))
		case p[positive] >= threshold:
			c.guesses[row] = positive
		default:
			c.guesses[row] = 1 - positive
		}
		if class >= 0 && weights[row] > 0 {
			c.counted[class] = classes > 2 || class == positive
		}
	}
	s := Scores{AUC: Estimate{Influence: make([]float64, rows)}}
	parallel.Do(func() {
		counted := 0.0
		for class := range int32(classes) {
			if c.counted[class] {
				s.AUC.add(AUC(weights, func(row int) (float64, bool) { return probabilities(row)[class], truth[row] == class }))
				counted++
			}
		}
		s.AUC = s.AUC.through(s.AUC.Value/counted, 1/counted)
	}, func() {
		s.Accuracy = Mean(weights, func(row int) float64 { return indicator(c.guesses[row] == truth[row]) })
		s.LogLoss = Mean(weights, func(row int) float64 { return LogLoss(probabilities(row), truth[row]) })
		s.Precision, s.Recall, s.F1 = c.fMeasure(1), c.fMeasure(0), c.fMeasure(0.5)
	})
	return s
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// confusion is the true and the guessed class of some rows.
type confusion struct {
	truth, guesses []int32
	weights        []float64
	counted        []bool // by class
}

// fMeasure is the mean over the counted classes of hits / (α·guessed + (1 − α)·true): precision for α = 1, recall for 0
// and F1 for a half. A class that is never guessed has the precision 0.
func (c *confusion) fMeasure(alpha float64) Estimate {
	ratios, totals := make([]float64, len(c.counted)), make([]float64, len(c.counted))
	for row, class := range c.truth {
		weight := c.weights[row]
		if totals[c.guesses[row]] += alpha * weight; class >= 0 {
			totals[class] += (1 - alpha) * weight
			ratios[class] += weight * indicator(class == c.guesses[row])
		}
	}
	e, inverses, classes := Estimate{Influence: make([]float64, len(c.truth))}, make([]float64, len(totals)), 0.0
	for class, counted := range c.counted {
		if classes += indicator(counted); counted && totals[class] > 0 {
			ratios[class], inverses[class] = ratios[class]/totals[class], 1/totals[class]
			e.Value += ratios[class]
		}
	}
	for row, class := range c.truth {
		guess := c.guesses[row]
		slope := -alpha * ratios[guess] * inverses[guess]
		if class >= 0 {
			slope += (indicator(class == guess) - (1-alpha)*ratios[class]) * inverses[class]
		}
		e.Influence[row] = c.weights[row] * slope
	}
	return e.through(e.Value/classes, 1/classes)
}

// AUC is the chance that a positive row scores above a negative one, ties counting half. Its influences are the
// placement values of DeLong, DeLong and Clarke-Pearson (1988).
func AUC(weights []float64, of func(row int) (score float64, positive bool)) Estimate {
	scores, sides := make([]float64, len(weights)), make([]uint8, len(weights))
	var totals, below [2]float64
	for row, weight := range weights {
		score, positive := of(row)
		scores[row], sides[row] = score, uint8(indicator(positive))
		totals[sides[row]] += weight
	}
	e, order := Estimate{Influence: scores}, numeric.Order(scores) // each score is read before it is overwritten
	for low, high := 0, 0; low < len(order); low = high {
		var tied [2]float64
		for ; high < len(order) && cmp.Compare(scores[order[high]], scores[order[low]]) == 0; high++ {
			tied[sides[order[high]]] += weights[order[high]]
		}
		placements := [2]float64{1 - (below[1]+tied[1]/2)/totals[1], (below[0] + tied[0]/2) / totals[0]}
		for _, row := range order[low:high] {
			e.Influence[row] = placements[sides[row]]
		}
		e.Value += tied[1] * (below[0] + tied[0]/2)
		below[0], below[1] = below[0]+tied[0], below[1]+tied[1]
	}
	e.Value /= totals[0] * totals[1]
	for row, weight := range weights {
		e.Influence[row] = weight * (e.Influence[row] - e.Value) / totals[sides[row]]
	}
	return e
}
