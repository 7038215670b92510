package choice

import (
	"fmt"
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/sqlgen"
	"github.com/fmsql/fmsql/value"
)

// PlanSQL adds a step (row_id, score) that scores the rows of the entries as a Taste does. It also returns how to
// score a pair without a context.
func (m *Model) PlanSQL(p *sqlgen.Plan, entries string) (scores string, ranking sqlgen.Ranking) {
	ranking = sqlgen.Ranking{
		Users: m.tastesTable(p), Items: m.traitsTable(p),
		Score: "u.scale * i.scale * " + sqlgen.Dot(m.Factors()) + " + u.chart * i.portion",
	}
	paired := p.Step("paired", `SELECT row_id, input, code, x, count(*) OVER (PARTITION BY row_id, input) AS terms,
	  coalesce(max(CASE WHEN input = %d THEN code END) OVER (PARTITION BY row_id), %d) AS user_code,
	  max(CASE WHEN input = %d THEN code END) OVER (PARTITION BY row_id) AS item_code
	FROM %s`, models.UserInput, features.Unknown, models.ItemInput, entries)
	parts := []string{fmt.Sprintf(`SELECT e.row_id, coalesce(%s, 0e0) AS part
	FROM %s AS e JOIN %s AS u ON u.code = e.user_code LEFT JOIN %s AS i ON i.code = e.item_code WHERE e.input = %d`,
		ranking.Score, paired, ranking.Users, ranking.Items, sqlgen.Constant)}
	if m.context != nil {
		parts = append(parts, fmt.Sprintf(`SELECT e.row_id, %s * (coalesce(t.lift, 0e0) - l.trust * i.portion) / e.terms
	FROM %s AS e JOIN %s AS l ON l.input = e.input AND l.code = e.code AND e.x > l.low AND e.x <= l.high
	JOIN %s AS i ON i.code = e.item_code
	LEFT JOIN %s AS t ON t.level_id = l.level_id AND t.item_code = e.item_code`,
			p.Number(m.contextWeight), paired, m.context.levelsTable(p), ranking.Items, m.context.liftsTable(p)))
	}
	return p.Step("choices", "SELECT row_id, sum(part) AS score FROM (\n\t%s) AS p GROUP BY row_id",
		sqlgen.UnionAll(parts...)), ranking
}

func (m *Model) tastesTable(p *sqlgen.Plan) string {
	return p.Table(sqlgen.Table{
		Name: "tastes", Key: sqlgen.Columns(sqlgen.Whole, "code"), Values: sqlgen.Factors("scale chart", m.Factors()),
		Rows: func(add sqlgen.Add) {
			var t Taste
			var row []value.Value
			for user := int32(features.Unknown); int(user) < m.catalog.Users.Len(); user++ {
				t.SetUser(m, user, nil)
				row = append(row[:0], sqlgen.Int(user), sqlgen.Float(t.scale), sqlgen.Float(t.chart))
				row = sqlgen.AppendFactors(row, t.vector[:m.Factors()])
				add(row...)
			}
		},
	})
}

func (m *Model) traitsTable(p *sqlgen.Plan) string {
	return p.Table(sqlgen.Table{
		Name: "traits", Key: sqlgen.Columns(sqlgen.Whole, "code"), Values: sqlgen.Factors("scale portion", m.Factors()),
		Rows: func(add sqlgen.Add) {
			var row []value.Value
			for item, share := range m.shares {
				row = append(row[:0], sqlgen.Int(item), sqlgen.Float(m.items.vectors.scales[item]), sqlgen.Float(share))
				row = sqlgen.AppendFactors(row, m.items.vectors.row(int32(item))[:m.Factors()])
				add(row...)
			}
		},
	})
}

// levelsTable gives each level the entries that lead to it: a key with any x, or the code 0 with x in a band.
func (t *contextTable) levelsTable(p *sqlgen.Plan) string {
	const farthest = math.MaxFloat64 / 2
	return p.Table(sqlgen.Table{
		Name: "levels", Key: sqlgen.Columns(sqlgen.Whole, "input code level_id"),
		Values: sqlgen.Columns(sqlgen.Real, "low high trust"),
		Rows: func(add sqlgen.Add) {
			input := 0
			for level := range int32(len(t.trusts)) {
				for input+1 < len(t.inputs) && level >= t.inputs[input+1].first {
					input++
				}
				in := &t.inputs[input]
				code, low, high := int(level-in.first), -farthest, farthest
				if band := code; in.role == features.Measure {
					if code = 0; band > 0 {
						low = in.edges[band-1]
					}
					if band < len(in.edges) {
						high = in.edges[band]
					}
				}
				add(sqlgen.Int(models.FirstContextInput+input), sqlgen.Int(code), sqlgen.Int(level),
					sqlgen.Float(low), sqlgen.Float(high), sqlgen.Float(t.trusts[level]))
			}
		},
	})
}

func (t *contextTable) liftsTable(p *sqlgen.Plan) string {
	return p.Table(sqlgen.Table{
		Name: "lifts", Key: sqlgen.Columns(sqlgen.Whole, "level_id item_code"), Values: sqlgen.Columns(sqlgen.Single, "lift"),
		Rows: func(add sqlgen.Add) {
			for level := range int32(len(t.trusts)) {
				items, lifts := t.of(level)
				for i, item := range items {
					add(sqlgen.Int(level), sqlgen.Int(item), sqlgen.Float(lifts[i]))
				}
			}
		},
	})
}
