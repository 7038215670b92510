package fm

import (
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/terms"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/value"
)

// largestValue bounds a scaled input, so that no score overflows.
const largestValue = 1e4

// machine is a trained factorization machine, whichever solver made it.
type machine struct {
	*models.Description
	scaling *features.Scaling
	// heads has one score for a number or for two classes, and otherwise one for each class.
	heads []*terms.Terms
	// A number is centre + scale·score.
	centre, scale float64
	// sides has what a recommender needs to place new users and items.
	sides []side
}

// Code implements models.Model.
func (m *machine) Code(c *codec.Coder) {
	if c.Reading() {
		m.scaling = &features.Scaling{}
	}
	m.scaling.Code(c, m.Inputs)
	c.Float("centre", &m.centre)
	c.Float("scale", &m.scale)
	c.Require(math.Abs(m.centre) < 1e30 && m.scale > 0 && m.scale < 1e30, "its scale is not finite")
	codec.List(c, "heads", &m.heads, func(head **terms.Terms) {
		if c.Reading() {
			*head = &terms.Terms{}
		}
		(*head).Code(c, m.scaling.Width)
		c.Require((*head).Shape == m.heads[0].Shape, "its classes differ in their factors")
	})
	heads := 1
	if m.Task == models.Classification {
		heads = numeric.Heads(m.Target.Labels.Len())
	}
	if c.Require(len(m.heads) == heads, "its scores do not match its target") && m.Catalog != nil {
		m.codeSides(c)
	}
}

// number turns a score into the target's units.
func (m *machine) number(score float32) float64 {
	number := m.centre + m.scale*float64(score)
	if m.Task == models.Recommendation {
		return m.Target.Clamp(number)
	}
	return number
}

// NewScorer implements models.Model.
func (m *machine) NewScorer() models.Scorer {
	if m.isPair() {
		return pairScorer{m}
	}
	return m.newRowScorer()
}

// isPair reports whether the machine makes a number of two keys.
func (m *machine) isPair() bool {
	return m.Task != models.Classification && len(m.Inputs) == 2 &&
		m.Inputs[0].Role == features.Key && m.Inputs[1].Role == features.Key && m.heads[0].Triples == 0
}

type pairScorer struct{ *machine }

func (s pairScorer) Score(inputs []value.Value, _ models.Want, result *models.Result) error {
	result.SetNumber(s.ratePair(s.Inputs[0].Keys.Find(inputs[0]), s.Inputs[1].Keys.Find(inputs[1])))
	return nil
}

// ratePair is the number for two keys, either of which may be unknown.
func (m *machine) ratePair(first, second int32) float64 {
	t := m.heads[0]
	score, place := t.Bias, m.scaling.Columns[1].Offset+second
	if first != features.Unknown {
		score += t.Linear[first]
	}
	if second != features.Unknown {
		score += t.Linear[place]
		if first != features.Unknown {
			// Two inputs have no triples, and whole vectors with their padding need no masked tail.
			score += simd.Dot(t.Vector(first), t.Vector(place))
		}
	}
	return m.number(score)
}

type rowScorer struct {
	*machine
	cells         []features.Cell
	row           features.Vector
	sum           *terms.Sum
	scores        []float32
	probabilities []float64
}

func (m *machine) newRowScorer() *rowScorer {
	return &rowScorer{
		machine: m, cells: make([]features.Cell, len(m.Inputs)), sum: terms.NewSum(m.heads[0].Shape),
		scores: make([]float32, len(m.heads)), probabilities: make([]float64, m.Target.Labels.Len()),
	}
}

func (s *rowScorer) Score(inputs []value.Value, _ models.Want, result *models.Result) error {
	if err := s.Inputs.Encode(inputs, s.cells); err != nil {
		return err
	}
	s.scaling.Apply(s.cells, &s.row)
	bound(s.row.Values)
	s.sum.ScoreHeads(s.scores, s.heads, s.row.Places, s.row.Values)
	if s.Task != models.Classification {
		result.SetNumber(s.number(s.scores[0]))
		return nil
	}
	likelihood.Probabilities(s.probabilities, s.scores)
	s.Target.Classify(s.probabilities, result)
	return nil
}

func bound(values []float32) {
	for i, x := range values {
		switch {
		case x >= -largestValue && x <= largestValue:
		case math.IsNaN(float64(x)):
			values[i] = 0
		default:
			values[i] = max(-largestValue, min(x, largestValue))
		}
	}
}
