package fcl

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

func (p *parser) defuzzify() {
	name := p.peek()
	v := p.variable()
	if !v.ref.Output {
		p.fail(name, "expected an output, found the input %s; an input takes FUZZIFY", name)
	}
	v.where = name
	output := &p.Base.Outputs[v.ref.Index]
	for {
		switch p.expect("TERM", "METHOD", "DEFAULT", "RANGE", "ACCU", "LOCK", "END_DEFUZZIFY") {
		case "LOCK":
			p.lock(v)
		case "TERM":
			p.term(v)
		case "METHOD":
			p.colon()
			output.Method = keyword(p, methodNames)
			p.expect(";")
		case "DEFAULT":
			p.defaultValue(v)
		case "RANGE":
			output.Range = p.interval()
		case "ACCU":
			output.Accumulation = p.norm(orNames)
		default:
			return
		}
	}
}

func (p *parser) norm(names []meaning[rules.Norm]) rules.Norm {
	p.colon()
	norm := keyword(p, names)
	p.expect(";")
	return norm
}

func (p *parser) defaultValue(v *variable) {
	p.assignment()
	if p.accept("NULL") {
		p.Base.Outputs[v.ref.Index].Default, v.defaultTerm = math.NaN(), nil
	} else if !p.peek().is("NC") {
		p.setDefault(v, p.constantOrName())
	}
	if p.peek().is("NC") || p.accept("|") {
		p.expect("NC")
		p.note("NC keeps no earlier answer, since rows have no order: where no rule fires, the answer is the " +
			"DEFAULT's number, or NULL")
	}
	p.accept(";")
}

func (p *parser) setDefault(v *variable, given token) {
	v.defaultTerm = &given
	if x, err := strconv.ParseFloat(given.text, 64); err == nil && given.kind == word && given.text == rules.NumberText(x) {
		p.Base.Outputs[v.ref.Index].Default, v.defaultTerm = x, nil
	}
}

// resolveDefault looks up a DEFAULT that is a name, once the rules have added their labels.
func (p *parser) resolveDefault(v *variable) {
	if v.defaultTerm == nil {
		return
	}
	output := &p.Base.Outputs[v.ref.Index]
	position := p.labelOrTerm(v, *v.defaultTerm)
	term := output.Terms[position]
	if term.Shape != rules.Singletons || term.Varies() {
		p.fail(*v.defaultTerm, "expected a number or a single value for the DEFAULT, found the shape %s", v.defaultTerm)
	}
	if output.Default = term.Params[0]; output.Type == rules.Label && output.DefaultTerm() != position {
		p.fail(*v.defaultTerm, "the labels %s and %s have the same number, so the DEFAULT could be either",
			output.Terms[output.DefaultTerm()].Name, term.Name)
	}
}

// resolveOutput reads the output's method in the light of its terms, and refuses what has no meaning.
// accumulates tells whether a rule block names an ACCU.
func (p *parser) resolveOutput(v *variable, accumulates bool) {
	output := &p.Base.Outputs[v.ref.Index]
	if output.Method == rules.Degree {
		if output.Accumulation = cmp.Or(output.Accumulation, rules.Maximum); math.IsNaN(output.Default) {
			output.Default = 0
		}
		return
	}
	weighted := output.IsWeighted()
	if own := output.Accumulation; own == rules.Unstated || own == rules.Sum {
		output.Accumulation = rules.Sum
	} else if accumulates = accumulates || !p.byFuzzylite; weighted && !accumulates && v.repeatsTerm {
		p.note(fmt.Sprintf("as in fuzzylite, whose text this is, the METHOD of %s adds up every rule and does not heed "+
			"its ACCU; under COGS, an ACCU in the RULEBLOCK counts", output.Name))
	}
	p.resolvePoints(output)
	crisp, shaped := -1, -1
	for i := range output.Terms {
		term := &output.Terms[i]
		if term.Shape == rules.Curve && (weighted || !readsX(term.Formula)) {
			term.Shape = rules.Computed
		}
		if term.Shape.Crisp() {
			crisp = i
		} else {
			shaped = i
		}
	}
	switch {
	case output.PicksTerm():
	case weighted && shaped >= 0:
		p.checkTsukamoto(v, output)
	case output.Method == rules.WeightedAverage && accumulates:
		output.Method = rules.Centroid // the standard's COGS heeds ACCU, and fuzzylite's does not
	case crisp >= 0 && shaped >= 0:
		p.fail(v.termAt[crisp], "expected a shape like that of %q, found the single value %q, which has no area",
			output.Terms[shaped].Name, output.Terms[crisp].Name)
	case shaped >= 0:
		p.checkArea(v, output)
	}
	if output.Method == rules.MeanMax && p.Dialect == Fuzzylite {
		output.Method = rules.FirstPlateau
	}
}

// resolvePoints makes terms without width count. Where no term has an area they are singletons. Otherwise they get a
// width too small to show, so that they give the answer where nothing wider fires.
func (p *parser) resolvePoints(output *rules.Output) {
	hasArea := slices.ContainsFunc(output.Terms, func(t rules.Term) bool {
		_, _, isPoint := t.AsPoint()
		return !isPoint && !t.Shape.Crisp()
	})
	extent, _ := output.Extent()
	for i := range output.Terms {
		term := &output.Terms[i]
		switch x, height, isPoint := term.AsPoint(); {
		case !isPoint:
		case !hasArea || output.IsWeighted():
			*term = rules.NewTerm(term.Name, rules.Singletons, x, height)
		case output.Type != rules.Label:
			half := max(1e-12*(extent.High-extent.Low), 1e-14*math.Abs(x))
			term.Shape, term.Params, term.Height = rules.Rectangle, []float64{x - half, x + half}, height
			p.note(fmt.Sprintf("the term %s of %s has no width, so under COG and COA any wider term outweighs it",
				term.Name, output.Name))
		}
	}
}

// noteUnused notes what can never show in an answer.
func (p *parser) noteUnused(v *variable) {
	output := &p.Base.Outputs[v.ref.Index]
	if len(v.concluded) == 0 {
		p.note(fmt.Sprintf("no rule concludes on %s, so it is always its DEFAULT, or NULL", output.Name))
	}
	if output.Range == nil || output.IsWeighted() {
		return
	}
	for _, term := range output.Terms {
		above := func(x float64) bool { return term.Membership(min(max(x, output.Range.Low), output.Range.High)) > 0 }
		if term.Shape.Straight() && len(term.Bound) == 0 && len(term.Params) <= 100 &&
			!slices.ContainsFunc(term.Knots([]float64{output.Range.Low, output.Range.High}), above) {
			p.note(fmt.Sprintf("the term %s lies outside the RANGE of %s, and so counts for nothing",
				term.Name, output.Name))
		}
	}
}

func (p *parser) checkTsukamoto(v *variable, output *rules.Output) {
	for i, term := range output.Terms {
		switch term.Shape {
		case rules.Ramp, rules.Sigmoid, rules.SShape, rules.ZShape, rules.Concave, rules.Singletons, rules.Computed:
		default:
			if p.Dialect == Standard {
				p.fail(v.termAt[i], "expected a single value for COGS, found the shape %q; use METHOD : COG", term.Name)
			}
			p.note(fmt.Sprintf("%s has COGS with a term that is neither a value nor monotonic; as in fuzzylite, its "+
				"value is its membership at the rule's strength, and METHOD : COG may be meant", output.Name))
		}
	}
}

func (p *parser) checkArea(v *variable, output *rules.Output) {
	varies, knots := false, 0
	for i := range output.Terms {
		knots += len(output.Terms[i].Knots(nil))
		varies = varies || len(output.Terms[i].Bound) > 0
	}
	// The engine tabulates every term at every knot, and at some hundreds of points between.
	if p.tabulated += len(output.Terms) * (knots + 100); p.tabulated > maxTabulated {
		p.fail(v.where, "with %s the outputs are too detailed: the sum of terms × (points + 100) is limited to %d",
			v.where, maxTabulated)
	}
	if _, known := output.Extent(); !known && !varies {
		p.fail(v.where, "expected a finite RANGE for %s, since its terms do not show one", v.where)
	}
}

func readsX(f *rules.Formula) bool {
	for i := range f.Args {
		if readsX(&f.Args[i]) {
			return true
		}
	}
	return f.Op == rules.X
}
