package tune

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// parameter is a number of the rule base that may change.
type parameter struct {
	start     float64
	unit      float64 // a change that counts as large
	low, high float64
	// Where the answer is linear in it, it multiplies the share of a term, and an input less its mean or else 1.
	isLinear    bool
	term, input int
}

// parameters says what may change in a rule base, and how to make one with other values.
type parameters struct {
	base    *rules.Base
	list    []parameter
	setters []func(b *rules.Base, values []float64)
	orders  [][]ordered
	// means has each input's mean, or NaN if it is not always a number; spreads its standard deviation, and seen its range.
	means, spreads []float64
	seen           []rules.Interval
}

// newParameters leaves out what the rules that are locked or hard read and conclude.
func newParameters(d *data, locked map[string]bool) *parameters {
	p := &parameters{base: d.base}
	p.means, p.spreads, p.seen = d.moments()
	free := map[termRef]bool{}
	mark := func(rule *rules.Rule, isFree bool) {
		rule.If.EachTest(func(test *rules.Condition) {
			if test.Connective == rules.Is {
				free[termRef{test.Variable, test.Term}] = isFree
			}
		})
		for _, then := range rule.Then {
			free[termRef{rules.Ref{Output: true, Index: then.Output}, then.Term}] = isFree
		}
	}
	stays := func(rule *rules.Rule) bool { return locked[rule.Name] || isHard(d.base, rule) }
	out := &d.base.Outputs[d.output]
	// Where the output has values, as in ANFIS, a weight would be redundant with them.
	weighs := d.classes != nil || slices.ContainsFunc(out.Terms, func(t rules.Term) bool { return !t.Shape.Crisp() })
	for i, block := range d.base.Blocks {
		for j := range block.Rules {
			rule := &block.Rules[j]
			if stays(rule) || !slices.ContainsFunc(rule.Then, func(c rules.Conclusion) bool { return c.Output == d.output }) {
				continue
			}
			if mark(rule, true); weighs && hasOneWeight(rule) {
				const lightest = 0.05
				k := p.add(parameter{start: rule.Weight, unit: 1, low: min(lightest, rule.Weight), high: max(1, rule.Weight)})
				p.set(func(b *rules.Base, values []float64) { b.Blocks[i].Rules[j].Weight = values[k] })
			}
		}
	}
	for _, rule := range d.base.Rules() {
		if stays(rule) {
			mark(rule, false)
		}
	}
	for i := range d.base.Inputs {
		p.addShapes(rules.Ref{Index: i}, free)
	}
	if ref := (rules.Ref{Output: true, Index: d.output}); d.classes == nil {
		p.addShapes(ref, free)
		p.addValues(ref, free, d.spread)
	}
	return p
}

type termRef struct {
	rules.Ref
	term int
}

// isHard reports whether a rule either holds or does not, as it has no soft term and no ABOUT.
func isHard(base *rules.Base, rule *rules.Rule) bool {
	hard := true
	rule.If.EachTest(func(test *rules.Condition) {
		if test.Connective == rules.Compares {
			hard = hard && test.Comparison.IsCrisp()
		} else if test.Term != rules.AnyTerm {
			hard = hard && !test.Variable.Output && !isSoft(&base.Variable(test.Variable).Terms[test.Term])
		}
	})
	return hard
}

func isSoft(t *rules.Term) bool {
	return t.Name != rules.TruthTerm && !t.Shape.Crisp() && t.Shape != rules.Rectangle && t.Shape != rules.Binary
}

func hasOneWeight(rule *rules.Rule) bool {
	return rule.Priority == 0 && rule.WeightBy == nil && rule.Weight > 0 &&
		!slices.ContainsFunc(rule.Then, func(c rules.Conclusion) bool { return c.Weight != 1 || c.WeightBy != nil })
}

func (p *parameters) add(one parameter) int {
	if one.low == one.high {
		one.low, one.high = math.Inf(-1), math.Inf(1)
	}
	p.list = append(p.list, one)
	return len(p.list) - 1
}

func (p *parameters) set(setter func(b *rules.Base, values []float64)) {
	p.setters = append(p.setters, setter)
}

// build returns a rule base with some values.
func (p *parameters) build(values []float64) *rules.Base {
	b := new(*p.base)
	b.Inputs, b.Outputs, b.Blocks = slices.Clone(b.Inputs), slices.Clone(b.Outputs), slices.Clone(b.Blocks)
	own := func(v *rules.Variable) {
		v.Terms = slices.Clone(v.Terms)
		for i := range v.Terms {
			v.Terms[i].Params = slices.Clone(v.Terms[i].Params)
		}
	}
	for i := range b.Inputs {
		own(&b.Inputs[i].Variable)
	}
	for i := range b.Outputs {
		own(&b.Outputs[i].Variable)
	}
	for i := range b.Blocks {
		b.Blocks[i].Rules = slices.Clone(b.Blocks[i].Rules)
	}
	for _, set := range p.setters {
		set(b, values)
	}
	return b
}
