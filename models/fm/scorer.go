package fm

import (
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/value"
)

// largestValue bounds a scaled input, so that no score overflows.
const largestValue = 1e4

// NewScorer implements models.Model.
func (m *machine) NewScorer() models.Scorer {
	if m.isPair() {
		return m.newPairScorer()
	}
	return m.newRowScorer()
}

// isPair reports whether the machine makes a number of two keys.
func (m *machine) isPair() bool {
	return m.Task != models.Classification && len(m.Inputs) == 2 &&
		m.Inputs[0].Role == features.Categorical && m.Inputs[1].Role == features.Categorical && m.heads[0].Triples == 0
}

// pairScorer has at hand all that two keys need: following pointers would take as long as the arithmetic.
type pairScorer struct {
	*machine
	params.Head
	first, second *features.Dictionary
	offset, width int
	// rest scores the rows in which a key is not found.
	rest *rowScorer
}

func (m *machine) newPairScorer() *pairScorer {
	return &pairScorer{
		machine: m, Head: *m.heads[0], first: m.Inputs[0].Keys, second: m.Inputs[1].Keys,
		offset: int(m.scaling.Columns[1].Offset), width: m.heads[0].Width(), rest: m.newRowScorer(),
	}
}

func (s *pairScorer) Score(inputs []value.Value, want models.Want, result *models.Result) error {
	score := s.Bias
	var vector []float32
	first, second := int(s.first.Find(inputs[0])), 0
	if first != features.Unknown {
		vector = s.Vectors[first*s.width:][:s.width]
		// Reading the vector's ends now lets it arrive from memory while the other key is being found.
		score += s.Linear[first] + 0*(vector[0]+vector[len(vector)-1])
	}
	if second = int(s.second.Find(inputs[1])); first == features.Unknown || second == features.Unknown {
		return s.rest.Score(inputs, want, result)
	}
	index := s.offset + second
	score += s.Linear[index]
	score += simd.Dot(vector, s.Vectors[index*s.width:])
	result.SetNumber(s.number(score))
	return nil
}

type rowScorer struct {
	*machine
	cells         []features.Cell
	row           linalg.Vector
	sum           *params.Sum
	scores        []float32
	probabilities []float64
}

func (m *machine) newRowScorer() *rowScorer {
	return &rowScorer{
		machine: m, cells: make([]features.Cell, len(m.Inputs)), sum: params.NewSum(m.heads[0].Shape),
		scores: make([]float32, len(m.heads)), probabilities: make([]float64, m.Target.Labels.Len()),
	}
}

func (s *rowScorer) Score(inputs []value.Value, _ models.Want, result *models.Result) error {
	if err := s.Inputs.Encode(inputs, s.cells); err != nil {
		return err
	}
	if s.scoreCells(); s.Task != models.Classification {
		result.SetNumber(s.number(s.scores[0]))
		return nil
	}
	likelihood.Probabilities(s.probabilities, s.scores)
	s.Target.Classify(s.probabilities, result)
	return nil
}

func (s *rowScorer) scoreCells() {
	s.scaling.Apply(s.cells, &s.row)
	bound(s.row.Values)
	s.sum.ScoreHeads(s.scores, s.heads, s.row)
}

// numberAt predicts an encoded row. The scorer must not be given values afterwards.
func (s *rowScorer) numberAt(data *features.Data, row int) float64 {
	data.Row(row, s.cells)
	s.scoreCells()
	return s.number(s.scores[0])
}

func bound(values []float32) {
	for i, x := range values {
		if x >= -largestValue && x <= largestValue {
			continue
		}
		if values[i] = 0; !math.IsNaN(float64(x)) {
			values[i] = max(-largestValue, min(x, largestValue))
		}
	}
}
