package likelihood

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/fm/internal/chance"
)

// Normal is a number with normal noise. Scores are in standard units: the number is Centre + Scale·score.
type Normal struct {
	Centre, Scale float64
	// Precision is that of the noise, as last drawn.
	Precision float32
	targets   []float32
	// Some users, and some items, are harder to predict than others. owners has the two features of each row, and
	// steadiness a factor of the precision for each feature.
	owners     [][]int32
	steadiness []float32
}

// NewNormal standardises the targets.
func NewNormal(targets []float64) *Normal {
	n := &Normal{Precision: 1, targets: make([]float32, len(targets))}
	for _, y := range targets {
		n.Centre += y
	}
	n.Centre /= float64(len(targets))
	for _, y := range targets {
		n.Scale += (y - n.Centre) * (y - n.Centre)
	}
	if n.Scale = math.Sqrt(n.Scale / float64(len(targets))); n.Scale == 0 {
		n.Scale = 1
	}
	for row, y := range targets {
		n.targets[row] = float32((y - n.Centre) / n.Scale)
	}
	return n
}

// VaryBy lets the noise differ among the first features of the rows, and among the second.
func (n *Normal) VaryBy(first, second []int32, features int) {
	n.owners, n.steadiness = [][]int32{first, second}, slices.Repeat([]float32{1}, features)
}

// Starts implements Likelihood.
func (*Normal) Starts() []float32 { return []float32{0} }

// Restate implements Likelihood. After the first few sweeps the noise changes slowly, and is drawn less often.
func (n *Normal) Restate(heads [][]Row, step Step) float32 {
	const interval = 4
	rows := heads[0]
	switch {
	case step.Sweep == 0:
		n.write(rows, &step)
	case !step.Random:
	case n.owners == nil || step.Sweep < interval:
		n.drawPrecision(rows, &step)
	case step.Sweep%interval == 0:
		n.drawPrecision(rows, &step)
		n.drawSteadiness(rows, &step)
		n.write(rows, &step)
	}
	return n.Precision
}

func (n *Normal) write(rows []Row, step *Step) {
	step.sum(len(rows), func(low, high int, _ *chance.Stream) float64 {
		for i := low; i < high; i++ {
			weight := step.weight(i)
			if n.owners != nil {
				weight *= n.steadiness[n.owners[0][i]] * n.steadiness[n.owners[1][i]]
			}
			rows[i].Target, rows[i].Weight = n.targets[i], weight
		}
		return 0
	})
}

func (r *Row) square() float32 { return r.Weight * (r.Target - r.Score) * (r.Target - r.Score) }

func (n *Normal) drawPrecision(rows []Row, step *Step) {
	const vagueRate, finest = 0.01, 1e4
	squares := step.sum(len(rows), func(low, high int, _ *chance.Stream) float64 {
		var squares float32
		for i := low; i < high; i++ {
			squares += rows[i].square()
		}
		return float64(squares)
	})
	stream := step.Seed.At(-1).Stream()
	n.Precision = float32(min(finest, stream.Gamma(1+float64(len(rows))/2, vagueRate+squares/2)))
}

func (n *Normal) drawSteadiness(rows []Row, step *Step) {
	// The prior is worth twice so many rows of average noise.
	const firmness = 20
	tallies := make([]struct{ rows, squares float32 }, len(n.steadiness))
	parallel.For(step.Threads, len(n.owners), 1, func(_, side, _ int) {
		for i, owner := range n.owners[side] {
			tallies[owner].rows++
			tallies[owner].squares += rows[i].square()
		}
	})
	stream := step.Seed.At(-2).Stream()
	for owner, tally := range tallies {
		squares := n.Precision * tally.squares / n.steadiness[owner]
		n.steadiness[owner] = float32(stream.Gamma(firmness+float64(tally.rows)/2, firmness+float64(squares)/2))
	}
}

// Loss implements Likelihood.
func (n *Normal) Loss(row int, scores []float32) float64 {
	miss := n.Scale * float64(scores[0]-n.targets[row])
	return miss * miss
}

// Slopes implements Likelihood.
func (n *Normal) Slopes(row int, scores []float32) { scores[0] -= n.targets[row] }
