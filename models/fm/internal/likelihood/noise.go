package likelihood

import (
	"slices"

	"github.com/fmsql/fmsql/models/fm/internal/chance"
)

// earlySweeps are those in which the errors are still falling fast.
const earlySweeps = 4

// Noise is normal noise that varies by user and by item, as some are harder to predict than others. A row's
// precision is Precision times the Steadiness of both its features.
type Noise struct {
	Precision  float32
	Steadiness []float32
	// Evidence is what a row says of a variance, compared with a row of normal numbers: less, under long tails.
	Evidence float64
	// Tallies collect each feature's errors for the next draw.
	Tallies []Tally
}

// Tally adds up squared errors, each times its row's weight and both steadinesses.
type Tally struct{ Rows, Squares float32 }

// NewNoise is the same everywhere.
func NewNoise(features int, evidence float64) Noise {
	return Noise{
		Precision: 1, Steadiness: slices.Repeat([]float32{1}, features), Evidence: evidence,
		Tallies: make([]Tally, features),
	}
}

// NoiseIsDue reports whether to draw the noise before a sweep. It soon changes slowly, and is drawn less often.
func NoiseIsDue(sweep int) bool { return sweep > 0 && (sweep < earlySweeps || sweep%earlySweeps == 0) }

// Draw learns from the tallies, in which every row counts twice, and empties them.
func (n *Noise) Draw(sweep int, seed chance.Seed) {
	// The prior is worth twice so many rows of average noise.
	firmness := 20 / n.Evidence
	var rows, squares float64
	for _, tally := range n.Tallies {
		rows, squares = rows+float64(tally.Rows)/2, squares+float64(tally.Squares)/2
	}
	n.drawPrecision(int(rows), squares, seed)
	if sweep >= earlySweeps {
		stream := seed.At(-2).Stream()
		for owner, tally := range n.Tallies {
			rows, squares := float64(tally.Rows), float64(n.Precision*tally.Squares/n.Steadiness[owner])
			n.Steadiness[owner] = float32(stream.Gamma(firmness+rows/2, firmness+squares/2))
		}
	}
	clear(n.Tallies)
}

func (n *Noise) drawPrecision(rows int, squares float64, seed chance.Seed) {
	const vagueRate, finest = 0.01, 1e4
	stream := seed.At(-1).Stream()
	n.Precision = float32(min(finest, stream.Gamma(1+float64(rows)/2, vagueRate+squares/2)))
}
