package sqlrules

import (
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/export/sqlgen"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

func isComputed(t rules.Term) bool { return t.Varies() || t.Shape == rules.Computed }

// termValues is the value of a crisp term at its strength, where it is not a constant; otherwise NULL.
func (r *planner) termValues() string {
	if !slices.ContainsFunc(r.output.Terms, isComputed) {
		return r.Real("NULL")
	}
	values := make([]string, len(r.output.Terms))
	for i, term := range r.output.Terms {
		switch {
		case !term.Shape.Crisp():
			r.Refuse("the terms of %q have an area and depend on its inputs", r.output.Name)
		case term.Formula != nil:
			values[i] = r.formula(term.Formula, "strength")
		case len(term.Bound) > 0 && len(term.Params) > 2:
			r.Refuse("the term %q has several singletons that depend on its inputs", term.Name)
		default:
			values[i] = r.parameters(&term)[0]
		}
	}
	return sqlgen.Choose("d.term", values)
}

// defuzzify ends the plan, given the step of activated conclusions.
func (r *planner) defuzzify(activated, values string) {
	switch o := r.output; {
	case r.tables.Mixed && (!o.IsWeighted() || o.PicksTerm()):
		r.Refuse("the rule blocks that conclude on %q differ in ACT or ACCU", o.Name)
	case r.description.Task == models.Classification:
		r.classify(activated)
	case o.Method == rules.Degree:
		r.answer(fmt.Sprintf("SELECT row_id, %s AS answer FROM %s GROUP BY row_id",
			r.Least("1e0", r.accumulated("strength")), activated))
	case o.Type == rules.Label && r.tables.Crisp && !slices.ContainsFunc(o.Terms, isComputed):
		r.pickLabel(activated)
	case o.PicksTerm():
		r.Refuse("%q answers with a term, but its terms are not distinct singletons", o.Name)
	case r.output.IsWeighted() && !r.tables.Crisp:
		r.Refuse("%q takes a weighted sum of terms that are not singletons, which is Tsukamoto's method", o.Name)
	case r.tables.Crisp:
		r.answer(r.amongSingletons(activated, values))
	case o.Method != rules.Centroid:
		r.Refuse("%q has terms with an area, and a METHOD other than COG", o.Name)
	default:
		r.answer(r.centroid(activated))
	}
}

// accumulated is the aggregate that adds up conclusions.
func (r *planner) accumulated(height string) string {
	switch r.tables.Accumulation {
	case rules.Maximum:
		return "max(" + height + ")"
	case rules.Sum:
		return "sum(" + height + ")"
	case rules.BoundedSum:
		return r.Least("1e0", "sum("+height+")")
	case rules.AlgebraicSum: // the logarithms of tiny heights are lost, and then their sum is as good
		return r.fill("CASE WHEN sum($1) < 1e-8 THEN sum($1) ELSE 1 - exp("+
			r.Greatest("-50e0", "sum(ln("+r.Greatest("1 - $1", "1e-20")+"))")+") END", height)
	}
	r.Refuse("%q has an ACCU other than MAX, SUM, NSUM, BSUM or PROBOR", r.output.Name)
	return height
}

// answer ends the plan, given a query (row_id, answer) of the rows that have one. The others take the default.
func (r *planner) answer(query string) {
	answers := r.Step("answered", `SELECT row_id, CASE WHEN count(*) = 1 THEN %s ELSE max(answer) END AS answer FROM (
	%s) AS a GROUP BY row_id`, r.Real(r.Number(r.output.Default)),
		sqlgen.UnionAll(query, "SELECT row_id, NULL FROM "+r.Rows()))
	if r.output.Clamped && r.output.Range != nil {
		answers = r.Step("clamped", "SELECT row_id, %s AS answer FROM %s", r.clamped("answer", r.output.Range), answers)
	}
	prediction := "answer"
	if r.output.Type == rules.Integer {
		prediction = r.Whole(r.fill(operations[rules.Round], "answer"))
	}
	r.Predict(answers, prediction, "answer")
}

func (r *planner) amongSingletons(activated, values string) string {
	points := r.Step("weighed_points", `SELECT d.row_id, coalesce(s.x, %s) AS x, %s AS y
	FROM %s AS d JOIN %s AS s ON s.term = d.term`, values, r.singletonHeight(), activated, r.singletons())
	if !r.output.IsWeighted() {
		points = r.Step("accumulated", "SELECT row_id, x, %s AS y FROM %s GROUP BY row_id, x",
			r.accumulated("y"), points)
	}
	answer := "sum(x * y) / sum(y)"
	switch method := r.output.Method; method {
	case rules.WeightedSum:
		answer = "sum(x * y)"
	case rules.Bisector:
		points = r.Step("halves", "SELECT row_id, x, y, sum(y) OVER (PARTITION BY row_id ORDER BY x) * 2 -\n\t"+
			"  sum(y) OVER (PARTITION BY row_id) AS excess FROM %s", points)
		answer = "min(CASE WHEN excess >= 0 THEN x END)"
	case rules.LeftMax, rules.RightMax, rules.MeanMax, rules.FirstPlateau:
		points = r.Step("peaks", "SELECT row_id, x, y, max(y) OVER (PARTITION BY row_id) AS peak FROM %s", points)
		choose := map[rules.Method]string{
			rules.LeftMax: "min", rules.FirstPlateau: "min", rules.RightMax: "max", rules.MeanMax: "avg",
		}[method]
		answer = fmt.Sprintf("%s(CASE WHEN y >= peak - %s THEN x END)",
			choose, r.Least("peak / 2", r.Greatest("peak * 1e-12", r.Number(r.base.Threshold))))
	}
	return fmt.Sprintf("SELECT row_id, CASE WHEN count(x) = count(*) THEN %s END AS answer\n\t"+
		"FROM %s GROUP BY row_id HAVING sum(y) > 0", answer, points)
}

func (r *planner) singletonHeight() string {
	if r.output.IsWeighted() {
		return "d.strength"
	}
	return r.combine(r.tables.Activation, "d.strength", "s.height")
}

// singletons adds a table of the output's singletons. Those that vary have no x.
func (r *planner) singletons() string {
	var rows [][]float64
	for i, term := range r.output.Terms {
		pairs := term.Params
		if term.Formula != nil {
			pairs = []float64{math.NaN(), 1}
		} else if len(term.Bound) > 0 {
			pairs = []float64{math.NaN(), pairs[1]}
		}
		for part := 0; part < len(pairs)/2 && (part == 0 || !r.output.IsWeighted()); part++ {
			rows = append(rows, []float64{float64(i), float64(part), pairs[2*part], pairs[2*part+1]})
		}
	}
	return r.numbers("singletons", "term part", "x:real height:real", rows)
}

// classify ends the plan of an output whose terms are the labels.
func (r *planner) classify(activated string) {
	o, shares := r.output, [][]float64{}
	for label, share := range r.description.Target.Shares {
		shares = append(shares, []float64{float64(label), share})
	}
	classes := r.numbers("classes", "term", "portion:real", shares)
	totals := r.Step("totals",
		"SELECT row_id, term, %s AS total, max(portion) AS portion FROM (\n\t%s) AS t GROUP BY row_id, term",
		r.accumulated("strength"), sqlgen.UnionAll("SELECT row_id, term, strength, 0e0 AS portion FROM "+activated,
			fmt.Sprintf("SELECT row_id, term, 0e0, portion FROM %s CROSS JOIN %s", r.Rows(), classes)))
	peaks := r.Step("peaks",
		"SELECT row_id, term, total, portion, max(total) OVER (PARTITION BY row_id) AS peak FROM %s", totals)
	weight, defaultTerm, defaultWeight := "total", "term", "portion"
	if o.Method == rules.Softmax {
		weight = r.Exp("total - peak")
	}
	if r.written {
		term := o.DefaultTerm()
		defaultTerm, defaultWeight = fmt.Sprint(term), "0e0"
		r.checkNumberedLabels(term)
	}
	r.PredictClass(r.Step("odds", `SELECT row_id, CASE WHEN peak > 0 THEN term ELSE %s END AS code,
	  CASE WHEN peak > 0 THEN %s ELSE %s END AS weight
	FROM %s`, defaultTerm, weight, defaultWeight, peaks))
}

// pickLabel ends the plan of labels that are too few or too many for a classifier. The score is the label's number.
func (r *planner) pickLabel(activated string) {
	o := r.output
	for _, term := range o.Terms {
		r.CheckText(term.Name, o.Name)
	}
	labels := r.Table("labels", "term", "stored:text x:real", func(add sqlgen.Add) {
		for i, term := range o.Terms {
			add(sqlgen.Int(i), value.String(term.Name), sqlgen.Float(term.Params[0]))
		}
	})
	totals := r.Step("totals", sqlgen.UnionAll("SELECT row_id, term, %s AS total FROM %s GROUP BY row_id, term",
		"SELECT row_id, %d, 0e0 FROM %s"), r.accumulated("strength"), activated, o.DefaultTerm(), r.Rows())
	ranked := r.Step("ranked", "SELECT row_id, term, "+
		"row_number() OVER (PARTITION BY row_id ORDER BY total DESC, term) AS standing FROM %s", totals)
	r.Predict(fmt.Sprintf("%s AS b LEFT JOIN %s AS l ON l.term = b.term WHERE b.standing = 1", ranked, labels),
		"l.stored", "coalesce(l.x, "+r.Number(o.Default)+")")
}

// checkNumberedLabels refuses written rules whose answer is a number that is not always the first likeliest label.
func (r *planner) checkNumberedLabels(defaultTerm int) {
	o := r.output
	if o.Type == rules.Label {
		return
	}
	if defaultTerm < 0 && !math.IsNaN(o.Default) {
		r.Refuse("the DEFAULT of %q is none of its labels", o.Name)
	}
	for i := 1; i < len(o.Terms) && o.Method == rules.LeftMax; i++ {
		if o.Terms[i].Params[0] < o.Terms[i-1].Params[0] {
			r.Refuse("the labels of %q are not written in ascending order", o.Name)
		}
	}
}
