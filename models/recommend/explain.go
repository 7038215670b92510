package recommend

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/floats"
)

// Explain implements models.Explainer. The weights add up to the score that orders recommendations.
func (m *Model) Explain(inputs []value.Value, name models.Namer) ([]models.Reason, error) {
	return Pending{}.Explain(m, inputs, "", name)
}

// Explain gives the parts of a score under the options of a recommendation, on the model that Serving gave.
func (p Pending) Explain(model models.Model, inputs []value.Value, options string, name models.Namer) ([]models.Reason, error) {
	explainer, can := model.(models.QueryExplainer)
	if !can {
		return nil, models.Unsupported(model, "explains a score without options; those are for a recommender from fm_train")
	}
	query, item, err := p.userQuery(model.Describe(), inputs, options)
	if err != nil {
		return nil, err
	}
	return explainer.ExplainQuery(query, item, name), nil
}

// ExplainQuery implements models.QueryExplainer.
func (m *Model) ExplainQuery(query *models.UserQuery, item int32, name models.Namer) (reasons []models.Reason) {
	if item == features.Unknown {
		return []models.Reason{{Kind: "bias", Text: "the model does not know this item"}}
	}
	s := m.newUserScorer(query, m.blends[m.situation(query)])
	s.query.Namer = name
	weights, _ := s.weights(item)
	contributions := make([]float64, len(s.values))
	for signal, v := range s.values {
		if v != nil {
			contributions[signal] = float64(part.Add(0, v.At(item), weights[signal]))
		}
	}
	var shared []models.Reason // those that hold for everyone come last
	for _, p := range m.parts {
		own := contributions[p.first:p.end]
		if p.name == trendsPart && s.blend.uses(&p) {
			shared = p.Explain(&s.query, item, own)
		} else if floats.Norm(own, 1) > 0 {
			reasons = append(reasons, p.Explain(&s.query, item, own)...)
		}
	}
	reasons = append(reasons, s.contextReasons(item, float64(s.Score(item))-floats.Sum(contributions))...)
	reasons = append(merged(reasons), shared...)
	rest := float64(s.Score(item))
	for _, reason := range reasons {
		rest -= reason.Weight
	}
	if len(reasons) > 0 {
		reasons[len(reasons)-1].Weight += rest // rounding
	}
	return reasons
}

// contextReasons shares what the context adds among its inputs, by their lifts.
func (s *userScorer) contextReasons(item int32, added float64) (reasons []models.Reason) {
	if !s.inContext {
		return nil
	}
	lifts := s.lifts.ByInput(item)
	for i, lift := range lifts {
		if in, cell := &s.model.Inputs[models.FirstContextInput+i], s.query.Context[i]; lift != 0 && floats.Sum(lifts) != 0 {
			text := in.Name
			if in.Role == features.Categorical {
				text += " = " + in.Keys.Key(cell.Key).String()
			} else if !math.IsNaN(cell.Number) {
				text += " = " + features.Canonical(value.Float(cell.Number)).String()
			}
			reasons = append(reasons, models.Reason{Kind: "context", Text: text, Weight: added * lift / floats.Sum(lifts)})
		}
	}
	return reasons
}

// merged adds up the reasons that say the same, and puts the greatest weights first, but for those that sum up many items.
func merged(reasons []models.Reason) (distinct []models.Reason) {
	for _, reason := range reasons {
		if at := slices.IndexFunc(distinct, func(r models.Reason) bool { return r.Text == reason.Text && r.Item == reason.Item }); at >= 0 {
			distinct[at].Weight += reason.Weight
		} else {
			distinct = append(distinct, reason)
		}
	}
	slices.SortStableFunc(distinct, func(a, b models.Reason) int {
		return cmp.Or(cmp.Compare(min(b.Item.Kind, 1), min(a.Item.Kind, 1)), cmp.Compare(b.Weight, a.Weight))
	})
	return distinct
}
