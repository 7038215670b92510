package convert

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// writer holds what writing either format needs. After a refusal its methods still work, and the text is thrown away.
type writer struct {
	base    *rules.Base // with names that the format can hold
	text    strings.Builder
	refusal string
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *writer) refuse(format string, args ...any) {
	if w.refusal == "" {
		w.refusal = fmt.Sprintf(format, args...)
	}
}

func (w *writer) finish(format string) (string, error) {
	if w.refusal != "" {
		return "", errors.New("it cannot be written as " + format + ": " + w.refusal)
	}
	return w.text.String(), nil
}

// newWriter copies the variables, with _ for the characters that the format does not allow in a name.
func newWriter(base *rules.Base, forbidden *regexp.Regexp) *writer {
	w := &writer{base: new(*base)}
	rename := func(name *string, taken map[string]bool) {
		if *name = cmp.Or(forbidden.ReplaceAllString(*name, "_"), "_"); taken[*name] {
			w.refuse("two names would both be %q", *name)
		}
		taken[*name] = true
	}
	variables := map[string]bool{}
	copyOf := func(v *rules.Variable) {
		rename(&v.Name, variables)
		v.Terms = slices.Clone(v.Terms)
		for i, terms := 0, map[string]bool{}; i < len(v.Terms); i++ {
			rename(&v.Terms[i].Name, terms)
			v.Terms[i].Inline = false
		}
	}
	rename(&w.base.Name, map[string]bool{})
	w.base.Inputs, w.base.Outputs = slices.Clone(base.Inputs), slices.Clone(base.Outputs)
	for _, rule := range base.Rules() {
		w.checkRule(rule)
	}
	for i := range w.base.Inputs {
		in := &w.base.Inputs[i]
		if copyOf(&in.Variable); in.Member != nil || !in.Initial.IsMissing() {
			w.refuse("the input %q is a key of another, or has an initial value", base.Inputs[i].Name)
		}
	}
	for i := range w.base.Outputs {
		out := &w.base.Outputs[i]
		if copyOf(&out.Variable); out.Type != rules.Real || out.Method >= rules.Softmax {
			w.refuse("the output %q is not a REAL with a usual METHOD", out.Name)
		}
	}
	return w
}

func (w *writer) checkRule(rule *rules.Rule) {
	rule.If.EachTest(func(test *rules.Condition) {
		if test.Connective == rules.Compares {
			w.refuse("the rule %s has a comparison", rule.Name)
		}
	})
	if rule.Priority > 0 {
		w.refuse("the rule %s has a priority", rule.Name)
	}
	if rule.WeightBy != nil ||
		slices.ContainsFunc(rule.Then, func(c rules.Conclusion) bool { return c.Weight != 1 || c.WeightBy != nil }) {
		w.refuse("the rule %s has more than one constant weight", rule.Name)
	}
}

// norms are those of the conclusions on an output, and its method as the other tools must be told it.
func (w *writer) norms(index int) (accumulation rules.Norm, method rules.Method) {
	out, concluded, repeats := &w.base.Outputs[index], map[int]bool{}, false
	for block, rule := range w.base.Rules() {
		for _, then := range rule.Then {
			if then.Output != index {
				continue
			}
			if accumulation != rules.Unstated && accumulation != block.AccumulationOn(out) {
				w.refuse("the rule blocks that conclude on %q differ in ACCU", out.Name)
			}
			accumulation, repeats, concluded[then.Term] = block.AccumulationOn(out), repeats || concluded[then.Term], true
		}
	}
	hasArea := slices.ContainsFunc(out.Terms, func(t rules.Term) bool { return !t.Shape.Crisp() })
	if hasArea || out.IsWeighted() {
		return accumulation, out.Method
	}
	if out.Method != rules.Centroid || (repeats && accumulation != rules.Sum) {
		w.refuse("the format can only average every rule's value, and %q has another METHOD or ACCU", out.Name)
	}
	return accumulation, rules.WeightedAverage
}

// extent is a variable's range, which both formats need.
func extent(v *rules.Variable) rules.Interval {
	if within, known := v.Extent(); known {
		return within
	}
	return rules.Interval{Low: math.Inf(-1), High: math.Inf(1)}
}

// term is a shape and its parameters, in the order of FLL, or else the text of a formula.
func (w *writer) term(t *rules.Term, ofInput bool) (s shape, params []float64, formula string) {
	kind, params := t.Shape, slices.Clone(t.Params)
	switch {
	case len(t.Bound) > 0 || t.Prior > 0 || kind == rules.SigmoidExcess:
		w.refuse("the term %q is a DSIGM, or has MISSING or a variable for a parameter", t.Name)
		kind = rules.Points
	case t.Coefficients != nil:
		params = make([]float64, len(w.base.Inputs)+1)
		for _, c := range t.Coefficients {
			params[(c.Input+len(params))%len(params)] = c.Value
		}
	case t.Formula != nil:
		kind, formula = rules.Curve, naturalLog().ReplaceAllString(w.base.FormulaText(t.Formula, rules.Unquoted), "log(")
	case kind == rules.HalfCosine:
		kind, params[1] = rules.Cosine, 2*params[1]
	case kind == rules.Singletons && (len(params) > 2 || (!ofInput && params[1] != 1)):
		w.refuse("the term %q has several singletons, or one below 1", t.Name)
	case kind == rules.Singletons && ofInput:
		kind, params = rules.Triangle, []float64{params[0], params[0], params[0]}
	case kind == rules.Singletons:
		params = params[:1]
	}
	if t.Height != 1 {
		params = append(params, t.Height)
	}
	return shapes[slices.IndexFunc(shapes, func(s shape) bool { return s.Shape == kind })], params, formula
}

var naturalLog = pattern(`\bln\(`)

// withoutNot moves every NOT onto a term, by De Morgan's laws.
func (w *writer) withoutNot(block *rules.Block, rule *rules.Rule, c rules.Condition, negated bool) rules.Condition {
	switch {
	case c.Connective == rules.Not:
		return w.withoutNot(block, rule, c.Parts[0], !negated)
	case c.Connective != rules.And && c.Connective != rules.Or:
		if negated {
			c.Hedges = append([]rules.Hedge{rules.Negated}, c.Hedges...)
		}
	case len(c.Parts) == 0 || (negated && block.And.Dual() != block.Or):
		w.refuse("the rule %s has TRUE, or NOT before a parenthesis where AND and OR are not duals", rule.Name)
	default:
		if c.Parts = slices.Clone(c.Parts); negated {
			c.Connective = rules.And + rules.Or - c.Connective
		}
		for i := range c.Parts {
			c.Parts[i] = w.withoutNot(block, rule, c.Parts[i], negated)
		}
	}
	return c
}
