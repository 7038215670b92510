package fm

import (
	"fmt"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/sqlgen"
	"github.com/fmsql/fmsql/value"
)

// PlanSQL implements sqlgen.Portable.
func (m *machine) PlanSQL(p *sqlgen.Plan) {
	heads := m.headsSQL(p, p.Entries(m.Inputs), m.factorsTable(p))
	if m.Task == models.Classification {
		p.PredictSoftmax(heads, 1)
	} else {
		p.PredictNumber(heads, m.numberSQL(p, "raw"))
	}
}

// PlanSQL implements sqlgen.Portable.
func (r *recommender) PlanSQL(p *sqlgen.Plan) {
	entries := p.Entries(r.Inputs)
	scores, choices := r.choices.PlanSQL(p, entries)
	if r.machine == nil {
		p.PredictNumber(scores, "score")
		p.Recommend(choices, nil)
		return
	}
	factors := r.machine.factorsTable(p)
	both := p.Step("answers", "SELECT row_id, max(raw) AS raw, max(score) AS score FROM (\n\t%s) AS a GROUP BY row_id",
		sqlgen.UnionAll(
			fmt.Sprintf("SELECT row_id, raw, %s AS score FROM %s", p.Real("NULL"),
				r.machine.headsSQL(p, entries, factors)),
			"SELECT row_id, NULL, score FROM "+scores))
	p.Predict(both, r.machine.numberSQL(p, "raw"), "score")
	p.Recommend(choices, r.machine.ratingsSQL(p, factors))
}

// factorsTable adds the terms of every head, with the bias at the constant place.
func (m *machine) factorsTable(p *sqlgen.Plan) string {
	size := m.heads[0].Size()
	return p.Table(sqlgen.Table{
		Name: "factors", Key: sqlgen.Columns(sqlgen.Whole, "place head"), Values: sqlgen.Factors("weight", size),
		Rows: func(add sqlgen.Add) {
			var row []value.Value
			put := func(place int32, head int, weight float32, vector []float32) {
				row = append(row[:0], sqlgen.Int(place), sqlgen.Int(head), sqlgen.Float(weight))
				row = sqlgen.AppendFactors(row, vector)
				add(row...)
			}
			for head, t := range m.heads {
				put(sqlgen.Constant, head, t.Bias, make([]float32, size))
				for place := range int32(len(t.Linear)) {
					put(place, head, t.Linear[place], t.Vector(place)[:size])
				}
			}
		},
	})
}

// headsSQL adds a step (row_id, head, raw). Newton's identities give the pairs and the triples from sums of powers.
func (m *machine) headsSQL(p *sqlgen.Plan, entries, factors string) string {
	const triple = "sum(x * f%[1]d) * (power(sum(x * f%[1]d), 2) - 3 * sum(power(x * f%[1]d, 2))) + " +
		"2 * sum(power(x * f%[1]d, 3))"
	bounded := p.Step("bounded", "SELECT row_id, place, %s AS x FROM %s",
		p.Clamp("x", -largestValue, largestValue), p.Vector(entries, m.scaling, 0))
	shape, raw := m.heads[0].Shape, "sum(x * weight)"
	if shape.Pairs > 0 {
		raw += fmt.Sprintf("\n\t  + (%s\n\t  - sum(x * x * %s)) / 2",
			sqlgen.OverFactors("power(sum(x * f%d), 2)", 0, shape.Pairs),
			sqlgen.OverFactors("f%[1]d * f%[1]d", 0, shape.Pairs))
	}
	if shape.Triples > 0 {
		raw += "\n\t  + " + sqlgen.OverFactors(triple, shape.Pairs, shape.Size()) + " / 6"
	}
	return p.Step("heads", `SELECT row_id, head, %s AS raw
	FROM %s AS v JOIN %s AS f ON f.place = v.place GROUP BY row_id, head`, raw, bounded, factors)
}

// numberSQL is number.
func (m *machine) numberSQL(p *sqlgen.Plan, score string) string {
	number := fmt.Sprintf("%s + %s * %s", p.Number(m.centre), p.Number(m.scale), score)
	if m.Task == models.Recommendation {
		return p.Clamp(number, m.Target.Low, m.Target.High)
	}
	return number
}

// ratingsSQL rates any item for any user, as a rater without a context does.
func (m *machine) ratingsSQL(p *sqlgen.Plan, factors string) *sqlgen.Rating {
	size := m.heads[0].Size()
	raters := p.Table(sqlgen.Table{
		Name: "raters", Key: sqlgen.Columns(sqlgen.Whole, "code"), Values: sqlgen.Factors("bias", size),
		Rows: func(add sqlgen.Add) {
			var row []value.Value
			for user := int32(features.Unknown); int(user) < m.Catalog.Users.Len(); user++ {
				sum := m.newRater(m.party(models.UserInput, user), nil).sum
				row = sqlgen.AppendFactors(append(row[:0], sqlgen.Int(user), sqlgen.Float(sum.Score)), sum.Slope[:size])
				add(row...)
			}
		},
	})
	return &sqlgen.Rating{
		Users: raters, Places: factors, FirstItem: m.scaling.Columns[models.ItemInput].Offset,
		Number: m.numberSQL(p, "(u.bias + i.weight + "+sqlgen.Dot(size)+")"),
	}
}
