package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

const mostVariables = 12

// constants is the terms of an output that are single values, which have no curve.
type constants struct {
	Output string
	Terms  []struct{ Name, Value string }
}

// addVariables draws the variables that the rules use most, counting each rule by its support if it has one.
func (r *reporter) addVariables(model fuzzy.Model, all []fuzzy.Rule) {
	inputs, outputs := model.Variables()
	use := func(phrases ...string) (total float64) {
		for _, rule := range all {
			if slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(rule.Text, phrase) }) {
				if total++; isFinite(rule.Support) {
					total += rule.Support
				}
			}
		}
		return total
	}
	inputs = mostUsed(inputs, func(v rules.Variable) float64 { return use(" "+v.Name+" ", `"`+v.Name+`"`) })
	drawable := 0
	for _, input := range inputs {
		isTime := slices.ContainsFunc(r.description.Inputs, func(in features.Input) bool {
			return in.Name == input.Name && in.Format == features.Moment && in.Part == 0
		})
		if len(input.Terms) > seriesCount && drawable < mostVariables {
			input.Terms = mostUsed(input.Terms, func(t rules.Term) float64 {
				// A learned term is named by its comparison, such as "< 9".
				return use(input.Name+" IS "+t.Name+" ", input.Name+" IS NOT "+t.Name+" ",
					input.Name+" "+t.Name+" ", input.Name+" "+strings.Replace(t.Name, "<", ">=", 1)+" ")
			})
		}
		if c := membershipChart(input, isTime); c != nil {
			if drawable++; drawable <= mostVariables {
				r.Memberships = append(r.Memberships, c)
			}
		}
	}
	if drawable > mostVariables {
		r.MembershipsNote = fmt.Sprintf("These are the %d most used of %d inputs with curves.", mostVariables, drawable)
	}
	for _, output := range outputs[:min(len(outputs), mostVariables)] {
		if c := membershipChart(output, false); c != nil {
			c.Title += " (output)"
			r.Memberships = append(r.Memberships, c)
		}
		isLabel := r.description.Task == models.Classification && output.Name == r.description.Target.Name
		if c := constantsOf(output); r.IsWritten && !isLabel && c.Terms != nil {
			r.Constants = append(r.Constants, c)
		}
	}
}

func mostUsed[T any](items []T, use func(T) float64) []T {
	uses, order := make([]float64, len(items)), make([]int, len(items))
	for i, item := range items {
		uses[i] = -use(item)
	}
	floats.ArgsortStable(uses, order)
	sorted := make([]T, len(items))
	for i, at := range order {
		sorted[i] = items[at]
	}
	return sorted
}

func constantsOf(output rules.Variable) constants {
	c := constants{Output: output.Name}
	for _, term := range output.Terms {
		var values []string
		for i := 0; term.Shape == rules.Singletons && i < len(term.Params); i += 2 {
			values = append(values, strconv.FormatFloat(term.Params[i], 'f', -1, 64))
		}
		if term.Shape.Crisp() && term.Varies() {
			values = []string{"computed from other variables"}
		} else if term.Shape == rules.Computed {
			values = []string{strconv.FormatFloat(term.Formula.Evaluate(0, nil), 'f', -1, 64)}
		}
		if values != nil {
			c.Terms = append(c.Terms, struct{ Name, Value string }{term.Name, strings.Join(values, ", ")})
		}
	}
	return c
}

// membershipChart is nil for a variable with no curve to draw, such as one whose terms are categories.
func membershipChart(variable rules.Variable, isTime bool) *chart {
	extent, hasExtent := variable.Extent()
	terms := slices.DeleteFunc(slices.Clone(variable.Terms), func(t rules.Term) bool { return t.Varies() })
	if !hasExtent || !slices.ContainsFunc(terms, func(t rules.Term) bool { return !t.Shape.Crisp() }) {
		return nil
	}
	x := axisOver("", extent.Low, extent.High)
	if margin := (x.high - x.low) / 10; variable.Range == nil {
		x.low, x.high = x.low-margin, x.high+margin
	}
	x.isTime = isTime
	c := newChart(variable.Name, "", x, axisOver("degree", 0, 1))
	if len(terms) > seriesCount {
		c.Caption = fmt.Sprintf("%d of its %d terms.", seriesCount, len(terms))
	}
	for i, term := range terms[:min(len(terms), seriesCount)] {
		c.addLine(term.Name, fmt.Sprintf("series%d", i), trace(&term, x)...)
	}
	return c
}

// trace samples a term evenly, and on both sides of each corner, so that steps stay upright.
func trace(term *rules.Term, x axis) (points []point) {
	const samples = 120
	var places []float64
	for i := range samples + 1 {
		places = append(places, x.low+(x.high-x.low)*float64(i)/samples)
	}
	for _, knot := range term.Knots(nil) {
		if nudge := (x.high - x.low) * 1e-5; knot >= x.low && knot <= x.high {
			places = append(places, knot-nudge, knot, knot+nudge)
		}
	}
	slices.Sort(places)
	for _, place := range places {
		points = append(points, point{place, term.Membership(place)})
	}
	return points
}
