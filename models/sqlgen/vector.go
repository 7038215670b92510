package sqlgen

import (
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Vector adds a step (row_id, place, x) with the vector that a scaling makes of Entries, and the place Constant.
// The scaling's columns are those of the inputs from first on.
func (p *Plan) Vector(entries string, scaling *features.Scaling, first int) string {
	places := p.Table(Table{
		Name: "places", Key: Columns(Whole, "input code"),
		Values: append(Columns(Whole, "place tfidf"), Columns(Real, "centre factor mean")...),
		Rows: func(add Add) {
			add(Int(Constant), Int(0), Int(Constant), Int(0), Float(0.0), Float(1.0), Float(0.0))
			for i, column := range scaling.Columns {
				addPlaces(add, first+i, &column, p.description.Inputs[first+i].Keys.Len())
			}
		},
	})
	scaled := p.Step("scaled", `SELECT e.row_id, e.input, s.place, s.tfidf,
	  (CASE WHEN s.tfidf = 1 AND e.x > 1 THEN 1 + ln(e.x) ELSE coalesce(e.x, s.mean) END - s.centre) * s.factor AS x
	FROM %s AS e JOIN %s AS s ON s.input = e.input AND s.code = e.code`, entries, places)
	if !slices.ContainsFunc(scaling.Columns, func(c features.ColumnScaling) bool { return c.TFIDF }) {
		return scaled
	}
	return p.Step("normalized", `SELECT row_id, place,
	  CASE WHEN tfidf = 1 THEN x / sqrt(sum(x * x) OVER (PARTITION BY row_id, input)) ELSE x END AS x
	FROM %s WHERE x <> 0`, scaled)
}

func addPlaces(add Add, input int, c *features.ColumnScaling, keys int) {
	if c.Role == features.Measure {
		add(Int(input), Int(0), Int(c.Offset), Int(0), Float(c.Centre), Float(c.Factor), Float(c.Mean))
	}
	for code := range int32(keys) {
		factor := float32(1)
		if c.Role >= features.Set {
			factor = c.TermFactors[code]
		}
		add(Int(input), Int(code), Int(c.Offset+code), value.Bool(c.TFIDF), Float(0.0), Float(factor), Float(0.0))
	}
}
