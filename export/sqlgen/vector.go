package sqlgen

import (
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Vector adds a step (row_id, feature, x) with the vector that a scaling makes of Entries, and the feature Constant.
func (p *Plan) Vector(entries string, scaling *features.Scaling) string {
	featureTable := p.Table("features", "input code feature", "tfidf limited centre:real factor:real mean:real knee:real origin:real", func(add Add) {
		add(Int(Constant), Int(0), Int(Constant), Int(0), Int(0), Float(0.0), Float(1.0), Float(0.0), Float(0.0), Float(0.0))
		for i, column := range scaling.Columns[:len(p.description.Inputs)] {
			addFeatures(add, i, &column, p.description.Inputs[i].Keys.Len())
		}
	})
	scaled := p.Step("scaled", `SELECT row_id, input, feature, tfidf,
	  CASE WHEN limited = 1 AND abs(x) > %s THEN sign(x) ELSE x END AS x
	FROM (SELECT e.row_id, e.input, s.feature, s.tfidf, s.limited,
	  (CASE WHEN s.tfidf = 1 AND e.x > 1 THEN 1 + ln(e.x)
	    WHEN s.knee > 0 THEN sign(coalesce(e.x, s.mean) - s.origin) * ln(1 + abs(coalesce(e.x, s.mean) - s.origin) / s.knee)
	    ELSE coalesce(e.x, s.mean) END - s.centre) * s.factor AS x
	FROM %s AS e JOIN %s AS s ON s.input = e.input AND s.code = e.code) AS v%s`,
		p.Number(features.LargestWeight), p.withUnknownKeys(entries, scaling), featureTable, p.bands(entries, scaling))
	if !slices.ContainsFunc(scaling.Columns, func(c features.ColumnScaling) bool { return c.TFIDF }) {
		return scaled
	}
	return p.Step("normalized", `SELECT row_id, feature,
	  CASE WHEN tfidf = 1 THEN x / sqrt(sum(x * x) OVER (PARTITION BY row_id, input)) ELSE x END AS x
	FROM %s WHERE x <> 0`, scaled)
}

// bands is the end of a union (row_id, input, feature, tfidf, x) with each numeric input's band, or "" if none has any.
func (p *Plan) bands(entries string, scaling *features.Scaling) string {
	banded := scaling.Columns[len(p.description.Inputs):]
	if len(banded) == 0 {
		return ""
	}
	table := p.Table("bands", "input feature", "low:real high:real", func(add Add) {
		for _, c := range banded {
			edges := slices.Concat([]float64{-math.MaxFloat64}, c.Edges, []float64{math.MaxFloat64})
			for band := range c.Size {
				add(Int(c.Input), Int(int(c.Offset)+band), Float(edges[band]), Float(edges[band+1]))
			}
		}
	})
	return fmt.Sprintf(`
	UNION ALL SELECT e.row_id, e.input, b.feature, 0, 1e0
	FROM %s AS e JOIN %s AS b ON b.input = e.input AND e.x > b.low AND e.x <= b.high`, entries, table)
}

// withUnknownKeys adds to Entries the code Unknown for each key that is not found and has an average to stand for it.
func (p *Plan) withUnknownKeys(entries string, scaling *features.Scaling) string {
	var averaged []int
	for i, column := range scaling.Columns {
		if len(column.Average.Indices) > 0 {
			averaged = append(averaged, i)
		}
	}
	if averaged == nil {
		return entries
	}
	table := p.Table("averaged", "seen input", "", func(add Add) {
		for _, input := range averaged {
			add(Int(Constant), Int(input))
			add(Int(input), Int(input))
		}
	})
	return p.Step("completed", UnionAll("SELECT row_id, input, code, x FROM %[1]s", `SELECT e.row_id, a.input, %[2]d, 1e0
	FROM %[1]s AS e JOIN %[3]s AS a ON a.seen = e.input GROUP BY e.row_id, a.input HAVING count(*) = 1`),
		entries, features.Unknown, table)
}

func addFeatures(add Add, input int, c *features.ColumnScaling, keys int) {
	put := func(code, feature int32, factor float64) {
		add(Int(input), Int(code), Int(c.Offset+feature), value.Bool(c.TFIDF), value.Bool(c.Limited),
			Float(c.Centre), Float(factor), Float(c.Mean), Float(c.Knee), Float(c.Origin))
	}
	if c.Role == features.Numeric {
		put(0, 0, c.Factor)
	}
	for code := range int32(keys) {
		if c.Role >= features.Set {
			put(code, code, float64(c.TermFactors[code]))
		} else {
			put(code, code, 1)
		}
	}
	for i, key := range c.Average.Indices {
		put(features.Unknown, key, float64(c.Average.Values[i]))
	}
}
