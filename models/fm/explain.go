package fm

import (
	"slices"
	"sort"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/topk"
	"github.com/fmsql/fmsql/value"
)

const (
	// namedParts bounds the inputs, and the pairs, that get a reason of their own.
	namedParts = 50
	// pairedFeatures bounds the features of a row whose pairs are looked at one by one.
	pairedFeatures = 500
)

// part is what one input, or one key of a set, adds to a row: for a numeric input, its line and its band together.
type part struct {
	name   string
	single float32
	vector []float32
}

// Explain implements models.Explainer. The weights add up to the number before it is kept within its scale, to the
// log odds of the positive label, or to the predicted label's score under softmax.
func (m *machine) Explain(inputs []value.Value, _ models.Namer) ([]models.Reason, error) {
	s, result := m.newRowScorer(), models.Result{}
	if err := s.Score(inputs, models.WantPrediction, &result); err != nil {
		return nil, err
	}
	best := slices.Index(s.scores, slices.Max(s.scores))
	head, scale := m.heads[best], m.scale
	start, rise := m.centre+scale*float64(head.Bias), float64(s.scores[best]-head.Bias)
	if m.shift > 0 { // the parts share the rise of the number as they share that of its logarithm
		if start = m.fromLog(start); rise != 0 {
			scale = (m.fromLog(m.centre+m.scale*float64(s.scores[0])) - start) / rise
		}
	} else if len(result.Probabilities) == 2 && m.Target.Positive == 0 {
		start, scale = -start, -scale
	}
	parts := m.partsOf(head, s.row, inputs)
	var singles, pairs []float32
	var members [][2]int
	allSingles, allPairs := float32(0), params.NewSum(params.Shape{Pairs: head.Pairs})
	for i, p := range parts {
		singles, allSingles = append(singles, p.single), allSingles+p.single
		allPairs.Add(1, 0, p.vector)
		for j := 0; j < i && i < pairedFeatures && head.Pairs > 0; j++ {
			pairs, members = append(pairs, simd.Dot(p.vector, parts[j].vector)), append(members, [2]int{j, i})
		}
	}
	reasons := slices.Concat([]models.Reason{{Kind: "bias", Text: "the starting point", Weight: start}},
		strongest("input", singles, allSingles, scale, func(i int) string { return parts[i].name }),
		strongest("pair", pairs, allPairs.Score, scale, func(i int) string {
			return parts[members[i][0]].name + " with " + parts[members[i][1]].name
		}))
	if head.Triples > 0 {
		weight := scale * (rise - float64(allSingles+allPairs.Score))
		reasons = append(reasons, models.Reason{Kind: "triple", Text: "all triples", Weight: weight})
	}
	return reasons, nil
}

func (m *machine) partsOf(head *params.Head, row linalg.Vector, inputs []value.Value) (parts []part) {
	ofNumeric := map[int]int{}
	for i, index := range row.Indices {
		column, key := m.columnOf(index)
		at, found := ofNumeric[column.Input]
		if !found {
			at = len(parts)
			parts = append(parts, part{models.InputText(m.Inputs, inputs, column.Input, key), 0, make([]float32, head.Pairs)})
		}
		if column.Role == features.Numeric {
			ofNumeric[column.Input] = at
		}
		p, x, vector := &parts[at], row.Values[i], head.Vector(index)[:head.Pairs]
		p.single += x * (head.Linear[index] + simd.Dot(p.vector, vector))
		simd.Axpy(x, vector, p.vector)
	}
	return parts
}

// strongest names the largest parts of a score, and joins the others into one that makes up the total.
func strongest(kind string, parts []float32, total float32, scale float64, name func(int) string) []models.Reason {
	sizes := make([]float32, len(parts))
	for i, part := range parts {
		sizes[i] = max(part, -part)
	}
	reasons, rest := []models.Reason(nil), scale*float64(total)
	for _, entry := range topk.Select(nil, sizes, namedParts, nil) {
		i := int(entry.Item)
		reasons = append(reasons, models.Reason{Kind: kind, Text: name(i), Weight: scale * float64(parts[i])})
		rest -= scale * float64(parts[i])
	}
	if len(parts) > namedParts {
		reasons = append(reasons, models.Reason{Kind: kind, Text: "all other " + kind + "s", Weight: rest})
	}
	return reasons
}

// columnOf returns the column of the scaling that has a feature index, and the key or the band there.
func (m *machine) columnOf(index int32) (column *features.ColumnScaling, key int32) {
	columns := m.scaling.Columns
	column = &columns[sort.Search(len(columns), func(i int) bool { return columns[i].Offset > index })-1]
	return column, index - column.Offset
}
