package tune

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// roles has a letter for each parameter of a shape: p for a position, s for a width or a slope. Points repeat theirs.
var roles = map[rules.Shape]string{
	rules.Points: "p-", rules.Gaussian: "ps", rules.GaussianProduct: "psps", rules.Bell: "pss", rules.Sigmoid: "ps",
	rules.SigmoidDifference: "pssp", rules.SigmoidExcess: "pssp", rules.SigmoidProduct: "pssp", rules.Cosine: "ps",
	rules.HalfCosine: "ps", rules.Spike: "ps",
}

// addShapes frees the terms that have a shape. Corners that coincide move together, so that terms which add up to 1
// still do. The ends stay, so that no value is left without a term.
func (p *parameters) addShapes(ref rules.Ref, free map[termRef]bool) {
	v := p.base.Variable(ref)
	extent, _ := v.Extent()
	covers := func(x float64) bool {
		return slices.ContainsFunc(v.Terms, func(t rules.Term) bool { return !t.Varies() && t.Membership(x) > 0 })
	}
	// Positions stay near the terms as they were written, or near the data.
	near := extent
	if !ref.Output && p.spreads[ref.Index] > 0 {
		mean, reach := p.means[ref.Index], 2*p.spreads[ref.Index]
		near = rules.Interval{Low: min(near.Low, mean-reach), High: max(near.High, mean+reach)}
	}
	unit := (near.High - near.Low) / 2
	// A corner beyond the data would be hard to read, but a curve's centre there still shapes its slope.
	bounds := rules.Interval{Low: near.Low - unit/2, High: near.High + unit/2}
	curves := slices.ContainsFunc(v.Terms, func(t rules.Term) bool { return !t.Shape.Straight() })
	if !ref.Output && p.spreads[ref.Index] > 0 && !curves {
		bounds = rules.Interval{Low: min(extent.Low, p.seen[ref.Index].Low), High: max(extent.High, p.seen[ref.Index].High)}
	}
	type place struct{ term, param int }
	places, fixed := map[float64][]place{}, map[float64]bool{}
	for i, term := range v.Terms {
		if term.Shape.Crisp() || term.Name == rules.TruthTerm || term.Varies() {
			continue
		}
		role, moves := cmp.Or(roles[term.Shape], "p"), free[termRef{ref, i}] && isSoft(&term)
		for j, x := range term.Params {
			switch letter := role[j%len(role)]; {
			case letter == 's' && moves && x != 0:
				const reach = 20
				k := p.add(parameter{start: x, unit: math.Abs(x), low: min(x/reach, x*reach), high: max(x/reach, x*reach)})
				p.set(func(b *rules.Base, values []float64) { b.Variable(ref).Terms[i].Params[j] = values[k] })
			case letter == 'p' && !math.IsInf(x, 0):
				places[x] = append(places[x], place{i, j})
				support := term.Support()
				isEnd := (x <= extent.Low && x == support.Low && !covers(math.Nextafter(x, math.Inf(-1)))) ||
					(x >= extent.High && x == support.High && !covers(math.Nextafter(x, math.Inf(1))))
				fixed[x] = fixed[x] || !moves || isEnd
			}
		}
	}
	var order []ordered
	positions := slices.Sorted(maps.Keys(places))
	for i, x := range positions {
		// Two that all but coincide make a jump, which has no slope to follow.
		const tolerance = 1e-9
		isJump := (i > 0 && x-positions[i-1] < tolerance*unit) || (i+1 < len(positions) && positions[i+1]-x < tolerance*unit)
		k := -1
		if !fixed[x] && !isJump && unit > 0 {
			k = p.add(parameter{start: x, unit: unit, low: min(x, bounds.Low), high: max(x, bounds.High)})
			p.set(func(b *rules.Base, values []float64) {
				for _, at := range places[x] {
					b.Variable(ref).Terms[at.term].Params[at.param] = values[k]
				}
			})
		}
		order = append(order, ordered{x, k})
	}
	p.orders = append(p.orders, order)
}

// addValues frees an output's singletons, and the constants in its formulas. unit is the target's spread.
func (p *parameters) addValues(ref rules.Ref, free map[termRef]bool, unit float64) {
	out := &p.base.Outputs[ref.Index]
	isLinear := out.IsWeighted() && !out.Clamped
	var order []ordered
	for i, term := range out.Terms {
		switch moves := free[termRef{ref, i}]; {
		case term.Shape == rules.Singletons && len(term.Params) == 2 && !term.Varies():
			k := -1
			if moves {
				k = p.add(parameter{start: term.Params[0], unit: unit, isLinear: isLinear, term: i, input: -1})
				p.set(func(b *rules.Base, values []float64) { b.Variable(ref).Terms[i].Params[0] = values[k] })
			}
			if !term.IsOwnValue() { // a bare number has no name whose meaning could be lost
				order = append(order, ordered{term.Params[0], k})
			}
		case moves && term.Coefficients != nil:
			p.addLinear(ref, i, parameter{unit: unit, isLinear: isLinear, term: i})
		case moves && term.Shape == rules.Computed:
			first := len(p.list)
			withConstants(*term.Formula, func(x float64) float64 {
				p.add(parameter{start: x, unit: cmp.Or(math.Abs(x), 1)})
				return x
			})
			p.set(func(b *rules.Base, values []float64) {
				k := first - 1
				next := func(float64) float64 { k++; return values[k] }
				b.Variable(ref).Terms[i].Formula = new(withConstants(*term.Formula, next))
			})
		}
	}
	p.orders = append(p.orders, order)
}

// withConstants copies a formula, and replaces its constants but for exponents.
func withConstants(f rules.Formula, replace func(float64) float64) rules.Formula {
	if f.Op == rules.Constant && !math.IsNaN(f.Number) && !math.IsInf(f.Number, 0) {
		f.Number = replace(f.Number)
	}
	f.Args = slices.Clone(f.Args)
	for i := range f.Args {
		if f.Op != rules.Power || i == 0 {
			f.Args[i] = withConstants(f.Args[i], replace)
		}
	}
	return f
}

// addLinear frees a term's slopes, and its value at the inputs' means, which hardly depends on them.
func (p *parameters) addLinear(ref rules.Ref, term int, template parameter) {
	written := p.base.Variable(ref).Terms[term].Coefficients
	constant := len(written) - 1
	places, level := make([]int, constant), template
	level.input, level.start = -1, written[constant].Value
	for j, c := range written[:constant] {
		if places[j] = -1; p.spreads[c.Input] > 0 {
			slope := template
			slope.input, slope.start, slope.unit = c.Input, c.Value, template.unit/p.spreads[c.Input]
			places[j], level.start = p.add(slope), level.start+c.Value*p.means[c.Input]
		}
	}
	k := p.add(level)
	p.set(func(b *rules.Base, values []float64) {
		coefficients := slices.Clone(written)
		coefficients[constant].Value = values[k]
		for j, place := range places {
			if place >= 0 {
				coefficients[j].Value = values[place]
				coefficients[constant].Value -= values[place] * p.means[written[j].Input]
			}
		}
		b.Variable(ref).Terms[term].SetLinear(coefficients)
	})
}
