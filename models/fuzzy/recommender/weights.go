package recommender

import (
	"math"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
)

// InterestWeights gives people's weights q, on one goroutine.
type InterestWeights struct {
	*Interests
	side  *features.Side
	run   *tree.Evaluator
	cells []features.Cell
}

// NewInterestWeights returns InterestWeights that need SetUser.
func (m *Model) NewInterestWeights() *InterestWeights {
	n := &m.Interests
	return &InterestWeights{n, m.Catalog.UserSide, n.Tree.NewEvaluator(), make([]features.Cell, len(n.schema))}
}

// SetUser says whose weights follow: those of a profile if it is not nil, or else of a user, who may be Unknown.
func (w *InterestWeights) SetUser(user int32, profile []features.Cell) {
	for i := range w.cells {
		w.cells[i] = features.Cell{Key: features.Unknown, Number: math.NaN()}
	}
	if profile != nil {
		copy(w.cells, profile)
	} else if w.side != nil && user != features.Unknown {
		w.side.Data.Row(int(user), w.cells)
	}
}

// Weight is the mean confidence in "liked" of the rules that match, by their strength. An Unknown genre, or one
// without rules, gets that of all genres.
func (w *InterestWeights) Weight(genre int32) float64 {
	last := len(w.cells) - 1
	if terms := w.Tree.Inputs[last].Terms; int(genre) >= len(terms) || (genre >= 0 && terms[genre].Prior == 0) {
		genre = features.Unknown
	}
	w.cells[last].Key = genre
	w.reader.Read(w.cells, w.run.Values)
	w.run.Fire()
	if totals := w.run.Totals; totals[0]+totals[1] > 0 {
		return totals[1] / (totals[0] + totals[1])
	}
	return w.Tree.Root.Outcome[1]
}

// Strongest is the leaf that counted most in the last Weight.
func (w *InterestWeights) Strongest() *tree.Node {
	var strongest tree.Firing
	for _, fired := range w.run.Fired {
		if fired.Strength > strongest.Strength {
			strongest = fired
		}
	}
	return strongest.Leaf
}
