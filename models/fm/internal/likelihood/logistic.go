package likelihood

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fm/internal/rng"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Logistic is a class. Two classes have one score, the log odds of class 1; more have a score each, under softmax.
// Pólya–Gamma weights make its noise normal; their expected values give a bound that least squares can minimise.
type Logistic struct {
	Classes []int32
	// Shares are the classes' parts of the rows.
	Shares []float64
	// otherOdds has, for each row, the odds of all classes but the one that was augmented last.
	otherOdds []float64
}

// Probabilities fills dst, which has an entry for each class, from the scores.
func Probabilities(dst []float64, scores []float32) {
	if len(scores) == 1 {
		dst[0] = 0
	}
	for head, score := range scores {
		dst[len(dst)-len(scores)+head] = float64(score)
	}
	linalg.Softmax(dst)
}

// InitialBiases implements Likelihood.
func (l *Logistic) InitialBiases() (biases []float32) {
	if len(l.Shares) == 2 {
		return []float32{float32(math.Log(l.Shares[1] / l.Shares[0]))}
	}
	for _, share := range l.Shares {
		biases = append(biases, float32(math.Log(share*float64(len(l.Shares)))))
	}
	return biases
}

func (l *Logistic) classOf(head int) int32 {
	if len(l.Shares) == 2 {
		return 1
	}
	return int32(head)
}

// Augment implements Likelihood. It sets one class against the rest.
func (l *Logistic) Augment(heads [][]Row, step Step) float32 {
	rows, class := heads[step.Head], l.classOf(step.Head)
	if len(heads) > 1 && l.otherOdds == nil {
		l.otherOdds = make([]float64, len(rows))
	}
	step.sum(len(rows), func(low, high int, stream *rng.Stream) float64 {
		for i := low; i < high; i++ {
			weight, others, kappa := numeric.WeightOf(step.Weights, int32(i)), l.othersScore(heads, step.Head, i), -0.5
			if l.Classes[i] == class {
				kappa = 0.5
			}
			precision, variance := rng.PolyaGammaMoments(float64(rows[i].Score) - others)
			if step.Random && weight > 0 {
				precision = stream.InverseGaussian(precision, variance/max(weight, 0.01))
			}
			rows[i].Target, rows[i].Weight = float32(others+kappa/precision), float32(weight*precision)
		}
		return 0
	})
	return 1
}

// othersScore is the score of all other classes together. The heads come in order, so it follows from the last.
func (l *Logistic) othersScore(heads [][]Row, head, row int) float64 {
	const largest, cancelled = 300, 1e-6
	if len(heads) == 1 {
		return 0
	}
	odds := func(head int) float64 { return math.Exp(max(-largest, min(float64(heads[head][row].Score), largest))) }
	otherOdds, all := &l.otherOdds[row], 0.0
	if head > 0 {
		all = *otherOdds + odds(head-1)
	}
	if *otherOdds = all - odds(head); *otherOdds <= cancelled*all {
		*otherOdds = 0
		for other := range heads {
			if other != head {
				*otherOdds += odds(other)
			}
		}
	}
	return math.Log(*otherOdds)
}

// Loss implements Likelihood.
func (l *Logistic) Loss(row int, scores []float32) float64 {
	var few [16]float32
	return l.Gradient(row, append(few[:0], scores...))
}

// Gradient implements Likelihood.
func (l *Logistic) Gradient(row int, scores []float32) float64 {
	var few [16]float64
	probabilities := slices.Grow(few[:0], len(l.Shares))[:len(l.Shares)]
	Probabilities(probabilities, scores)
	loss := -math.Log(max(probabilities[l.Classes[row]], 1e-300))
	probabilities[l.Classes[row]]--
	for head := range scores {
		scores[head] = float32(probabilities[l.classOf(head)])
	}
	return loss
}
