package likelihood

import (
	"github.com/fmsql/fmsql/models/fm/internal/rng"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Normal is a number with normal noise. Scores are in standard units: the number is Centre + Scale·score.
type Normal struct {
	Centre, Scale float64
	Targets       []float32
	Noise
	// owners has the user and the item of each row, where the noise varies by them.
	owners [][]int32
	// cases is what the weights of the rows add up to.
	cases int
}

// NewNormal standardises the targets.
func NewNormal(targets []float64) *Normal {
	n := &Normal{Noise: Noise{Precision: 1}, Targets: make([]float32, len(targets))}
	n.Centre, n.Scale = numeric.Standard(targets)
	kurtosis := 0.0
	for row, y := range targets {
		z := (y - n.Centre) / n.Scale
		n.Targets[row], kurtosis = float32(z), kurtosis+z*z*z*z
	}
	n.Efficiency = 2 / max(2, kurtosis/float64(len(targets))-1)
	return n
}

// VaryBy lets the noise differ among the first features of the rows, and among the second.
func (n *Normal) VaryBy(first, second []int32, features int) {
	n.owners, n.Noise = [][]int32{first, second}, NewNoise(features, n.Efficiency)
}

// InitialBiases implements Likelihood.
func (*Normal) InitialBiases() []float32 { return []float32{0} }

// Augment implements Likelihood.
func (n *Normal) Augment(heads [][]Row, step Step) float32 {
	rows := heads[0]
	switch {
	case step.Sweep == 0:
		n.write(rows, &step)
		total := 0.0
		for row := range rows {
			total += numeric.WeightOf(step.Weights, int32(row))
		}
		n.cases = int(total + 0.5)
	case !step.Random:
	case n.owners == nil:
		n.drawPrecision(n.cases, step.sum(len(rows), func(low, high int, _ *rng.Stream) (squares float64) {
			for i := low; i < high; i++ {
				squares += float64(rows[i].square())
			}
			return squares
		}), step.Seed)
	case NoiseIsDue(step.Sweep):
		step.Team.For(len(n.owners), 1, func(_, side, _ int) {
			for i, owner := range n.owners[side] {
				n.Residuals[owner].Rows++
				n.Residuals[owner].Squares += rows[i].square()
			}
		})
		n.Draw(step.Sweep, step.Seed)
		n.write(rows, &step)
	}
	return n.Precision
}

func (n *Normal) write(rows []Row, step *Step) {
	step.sum(len(rows), func(low, high int, _ *rng.Stream) float64 {
		for i := low; i < high; i++ {
			weight := float32(numeric.WeightOf(step.Weights, int32(i)))
			if n.owners != nil {
				weight *= n.Relative[n.owners[0][i]] * n.Relative[n.owners[1][i]]
			}
			rows[i].Target, rows[i].Weight = n.Targets[i], weight
		}
		return 0
	})
}

func (r *Row) square() float32 { return r.Weight * (r.Target - r.Score) * (r.Target - r.Score) }

// Loss implements Likelihood.
func (n *Normal) Loss(row int, scores []float32) float64 {
	residual := n.Scale * float64(scores[0]-n.Targets[row])
	return residual * residual
}

// Gradient implements Likelihood.
func (n *Normal) Gradient(row int, scores []float32) float64 {
	scores[0] -= n.Targets[row]
	return float64(scores[0]*scores[0]) / 2
}
