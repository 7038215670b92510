package fm

import (
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/terms"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/value"
)

const (
	// namedParts bounds the inputs, and the pairs, that get a reason of their own.
	namedParts = 50
	// pairedFeatures bounds the features of a row whose pairs are looked at one by one.
	pairedFeatures = 500
)

// Explain implements models.Explainer. The weights add up to the number before it is kept within its scale, to the
// log odds of the positive label, or to the predicted label's score under softmax.
func (m *machine) Explain(inputs []value.Value, name models.Namer) ([]models.Reason, error) {
	s, result := m.newRowScorer(), models.Result{}
	if err := s.Score(inputs, models.WantPrediction, &result); err != nil {
		return nil, err
	}
	head, scale := m.heads[slices.Index(s.scores, slices.Max(s.scores))], m.scale
	if len(result.Probabilities) == 2 && m.Target.Positive == 0 {
		scale = -scale
	}
	places, values := s.row.Places, s.row.Values
	names := make([]string, len(places))
	var singles, pairs []models.Reason
	for i, place := range places {
		names[i] = m.featureName(place, inputs, name)
		singles = append(singles, part("input", names[i], scale, values[i]*head.Linear[place]))
		for j := 0; j < i && i < pairedFeatures; j++ {
			product := values[i] * values[j] * simd.Dot(head.Vector(place)[:head.Pairs], head.Vector(places[j]))
			pairs = append(pairs, part("pair", names[j]+" with "+names[i], scale, product))
		}
	}
	allPairs, whole := terms.NewSum(terms.Shape{Pairs: head.Pairs}), terms.NewSum(head.Shape)
	for i, place := range places {
		allPairs.Add(values[i], 0, head.Vector(place)[:head.Pairs])
		whole.Add(values[i], 0, head.Vector(place))
	}
	reasons := []models.Reason{{Kind: "bias", Text: "the starting point", Weight: m.centre + scale*float64(head.Bias)}}
	reasons = append(reasons, strongest(singles, totalWeight(singles), "all other inputs")...)
	reasons = append(reasons, strongest(pairs, scale*float64(allPairs.Score), "all other pairs")...)
	if head.Triples > 0 {
		reasons = append(reasons, part("triple", "all triples", scale, whole.Score-allPairs.Score))
	}
	return reasons, nil
}

func part(kind, text string, scale float64, score float32) models.Reason {
	return models.Reason{Kind: kind, Text: text, Weight: scale * float64(score)}
}

func totalWeight(reasons []models.Reason) (total float64) {
	for _, reason := range reasons {
		total += reason.Weight
	}
	return total
}

// strongest orders reasons by size, and joins the weakest into one that makes up the total.
func strongest(reasons []models.Reason, total float64, rest string) []models.Reason {
	models.SortReasons(reasons)
	if len(reasons) <= namedParts {
		return reasons
	}
	reasons = reasons[:namedParts]
	return append(reasons, models.Reason{Kind: reasons[0].Kind, Text: rest, Weight: total - totalWeight(reasons)})
}

// inputOf returns the input that has a place, and the key there.
func (m *machine) inputOf(place int32) (input int, key int32) {
	input, _ = slices.BinarySearchFunc(m.scaling.Columns, place, func(c features.ColumnScaling, place int32) int {
		if c.Offset <= place {
			return -1
		}
		return 1
	})
	return input - 1, place - m.scaling.Columns[input-1].Offset
}

func (m *machine) featureName(place int32, inputs []value.Value, name models.Namer) string {
	input, key := m.inputOf(place)
	if m.Catalog != nil && input == models.ItemInput && name != nil {
		return name(m.Catalog.Items.Key(key))
	}
	return models.InputText(&m.Inputs[input], inputs[input], key)
}
