package export

import (
	"fmt"

	"github.com/fmsql/fmsql/export/sqlgen"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm"
	"github.com/fmsql/fmsql/models/recommend"
	"github.com/fmsql/fmsql/value"
)

type fmModel interface{ Parameters() *fm.Parameters }

func planMachine(p *sqlgen.Plan, m *fm.Parameters) {
	heads := planHeads(p, m, p.Entries(m.Inputs), factorsTable(p, m))
	if m.Task == models.Classification {
		p.PredictSoftmax(heads, 1)
	} else {
		p.PredictNumber(heads, inTargetUnits(p, m, "raw"))
	}
}

func planRecommender(p *sqlgen.Plan, r *recommend.Model) {
	entries := p.Entries(r.Describe().Inputs)
	scores, ranking := planRanker(p, r.Parameters(), r.Describe().Catalog, entries)
	if r.Ratings == nil {
		p.PredictNumber(scores, "score")
		p.Recommend(ranking, nil)
		return
	}
	machine := r.Ratings.(fmModel).Parameters()
	factors := factorsTable(p, machine)
	both := p.Step("answers", "SELECT row_id, max(raw) AS raw, max(score) AS score FROM (\n\t%s) AS a GROUP BY row_id",
		sqlgen.UnionAll(
			fmt.Sprintf("SELECT row_id, raw, %s AS score FROM %s", p.Real("NULL"),
				planHeads(p, machine, entries, factors)),
			"SELECT row_id, NULL, score FROM "+scores))
	p.Predict(both, inTargetUnits(p, machine, "raw"), "score")
	p.Recommend(ranking, planRatings(p, machine, factors))
}

// factorsTable adds the terms of every head, with the bias at the constant feature.
func factorsTable(p *sqlgen.Plan, m *fm.Parameters) string {
	size := m.Heads[0].Size()
	return p.Table("factors", "feature head", "weight:single"+sqlgen.Factors(size), func(add sqlgen.Add) {
		var row []value.Value
		put := func(feature int32, head int, weight float32, vector []float32) {
			row = append(row[:0], sqlgen.Int(feature), sqlgen.Int(head), sqlgen.Float(weight))
			row = sqlgen.AppendFactors(row, vector)
			add(row...)
		}
		for head, t := range m.Heads {
			put(sqlgen.Constant, head, t.Bias, make([]float32, size))
			for feature := range int32(len(t.Linear)) {
				put(feature, head, t.Linear[feature], t.Vector(feature)[:size])
			}
		}
	})
}

// planHeads adds a step (row_id, head, raw). Newton's identities give the pairs and the triples from sums of powers.
func planHeads(p *sqlgen.Plan, m *fm.Parameters, entries, factors string) string {
	const triple = "sum(x * %[1]s) * (power(sum(x * %[1]s), 2) - 3 * sum(power(x * %[1]s, 2))) + " +
		"2 * sum(power(x * %[1]s, 3))"
	bounded := p.Step("bounded", "SELECT row_id, feature, %s AS x FROM %s",
		p.Clamp("x", -m.Largest, m.Largest), p.Vector(entries, m.Scaling))
	shape, raw := m.Heads[0].Shape, "sum(x * weight)"
	if shape.Pairs > 0 {
		raw += fmt.Sprintf("\n\t  + (%s\n\t  - sum(x * x * %s)) / 2",
			p.OverFactors("power(sum(x * %s), 2)", 0, shape.Pairs),
			p.OverFactors("%[1]s * %[1]s", 0, shape.Pairs))
	}
	if shape.Triples > 0 {
		raw += "\n\t  + " + p.OverFactors(triple, shape.Pairs, shape.Size()) + " / 6"
	}
	return p.Step("heads", `SELECT row_id, head, %s AS raw
	FROM %s AS v JOIN %s AS f ON f.feature = v.feature GROUP BY row_id, head`, raw, bounded, factors)
}

// inTargetUnits turns a score into a number or a rating.
func inTargetUnits(p *sqlgen.Plan, m *fm.Parameters, score string) string {
	number := fmt.Sprintf("%s + %s * %s", p.Number(m.Centre), p.Number(m.Scale), score)
	if m.Shift > 0 {
		return p.Exp(p.Least(number, p.Number(m.LargestLog))) + " - " + p.Number(m.Shift)
	}
	if m.Task == models.Recommendation {
		return p.Clamp(number, m.Target.Low, m.Target.High)
	}
	return number
}

// planRatings rates any item for any user, without a context.
func planRatings(p *sqlgen.Plan, m *fm.Parameters, factors string) *sqlgen.Rating {
	size := m.Heads[0].Size()
	raters := p.Table("raters", "code", "bias:single"+sqlgen.Factors(size), func(add sqlgen.Add) {
		var row []value.Value
		for user := int32(features.Unknown); int(user) < m.Catalog.Users.Len(); user++ {
			bias, vector := m.User(user)
			row = sqlgen.AppendFactors(append(row[:0], sqlgen.Int(user), sqlgen.Float(bias)), vector[:size])
			add(row...)
		}
	})
	return &sqlgen.Rating{
		Users: raters, Features: factors, FirstItem: m.Scaling.Columns[models.ItemInput].Offset,
		Number: inTargetUnits(p, m, "(u.bias + i.weight + "+p.Dot(0, size)+")"),
	}
}
