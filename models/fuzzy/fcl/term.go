package fcl

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// term reads the rest of a TERM, and adds it to v.
func (p *parser) term(v *variable) {
	name := p.name("a term")
	if !v.terms.Add(name.text, len(p.Base.Variable(v.ref).Terms)) {
		p.fail(name, "%s has two terms named %s", p.Base.Variable(v.ref).Name, name)
	}
	switch {
	case v.ref.Output && p.Base.Outputs[v.ref.Index].Type == rules.Label && p.accept(";"):
		p.addLabel(v, name)
		return
	case p.peek().is(";"):
		p.fail(p.peek(), `expected ":=", found ";"; a term needs points, a shape or a value, and any number will do `+
			"for one that is only matched by name. The labels of a TEXT output need none")
	case !p.accept("=", ":"):
		p.expectOr(":=", quoteAdvice)
	}
	start := p.peek()
	term := rules.Term{Name: name.text, Height: 1}
	spelling := p.membership(&term, v.ref)
	p.locations = append(p.locations, location{
		start: int(start.offset), end: p.endOfLast(), owner: v.ref, term: len(p.Base.Variable(v.ref).Terms),
		spelling: spelling,
	})
	if p.peek().isAny("+", "-", "*", "/") && term.Shape == rules.Singletons {
		p.expectOr(";", "a formula begins with FUNCTION")
	}
	if !v.ref.Output && p.accept("MISSING") {
		term.Prior = p.degree()
	}
	p.expect(";")
	if len(term.Params) > 2*maxPoints {
		p.fail(start, "the term %s has more than %d points", name, maxPoints)
	}
	if err := term.Shape.Check(term.Params); err != nil && len(term.Bound) == 0 {
		p.fail(start, "the term %s is not valid: %v", name, err)
	}
	if math.IsNaN(term.Height) || term.Height < 0 || term.Height > 1 {
		p.fail(start, "the term %s is not valid: its height must be from 0 to 1", name)
	}
	owner := p.Base.Variable(v.ref)
	owner.Terms, v.termAt = append(owner.Terms, term), append(v.termAt, name)
}

// membership returns the named shape that the term is written as, or nil.
func (p *parser) membership(term *rules.Term, owner rules.Ref) *shapeSpelling {
	first := p.peek()
	spelling := findShape(first, p.Dialect)
	_, isVariable := p.scope.names.Find(first.text)
	_, isNumber := p.constant(first)
	switch {
	case first.is("("):
		p.points(term, owner)
	case spelling != nil && (!isVariable || !p.ahead(1).is(";")):
		p.at++
		p.namedShape(term, spelling, owner)
		return spelling
	case first.isAny("<", ">", "[", "'"):
		p.fail(first, "expected a shape, a list of points or a value, found %s; %s", first, pointsAdvice)
	case first.isName() && !isVariable && !isNumber:
		known := slices.Clone(p.scope.names.List)
		for _, s := range shapes {
			known = append(known, s.name)
		}
		p.unknown(first, "a shape, a list of points or a value", known)
	default:
		p.singleton(term, owner)
	}
	return nil
}

func (p *parser) namedShape(term *rules.Term, spelling *shapeSpelling, owner rules.Ref) {
	term.Shape = spelling.shape
	switch spelling.name {
	case "SINGLETONS":
		p.points(term, owner)
	case "Constant":
		p.singleton(term, owner)
	case "FUNCTION":
		formula := p.formula(owner, 0)
		term.Formula = &formula
	case "Linear":
		term.SetLinear(p.linear())
	case "Discrete":
		for term.Params = []float64{p.number(), p.number()}; !p.peek().isAny(";", "MISSING"); {
			term.Params = append(term.Params, p.number())
		}
		if last := len(term.Params) - 1; last%2 == 0 {
			term.Params, term.Height = term.Params[:last], term.Params[last]
		}
	default:
		p.parameters(term, spelling, owner)
	}
}

// parameters reads those of a named shape, also in the form of a call.
func (p *parser) parameters(term *rules.Term, spelling *shapeSpelling, owner rules.Ref) {
	isCall := p.accept("(")
	term.Params = make([]float64, len(spelling.order))
	for _, place := range spelling.order {
		if t := p.peek(); t.isAny(";", ")") {
			p.fail(t, "expected %d numbers for %s, found %s", len(spelling.order), spelling.name, t)
		}
		p.parameter(term, place, owner)
		if isCall { // elsewhere a comma could be a decimal one
			p.accept(",")
		}
	}
	_, another := p.peek().number()
	if another && (spelling.dialect == Standard || isCall) {
		p.fail(p.peek(), "expected %d numbers for %s, found one more", len(spelling.order), spelling.name)
	}
	if isCall {
		p.expect(")")
	} else if another {
		term.Height = p.number()
	}
}

const pointsAdvice = "points are (value, degree), as in (0, 1) (2.5, 0), which falls from true at 0 to false at 2.5"

func (p *parser) singleton(term *rules.Term, owner rules.Ref) {
	term.Shape, term.Params = rules.Singletons, []float64{0, 1}
	p.parameter(term, 0, owner)
	if x := term.Params[0]; len(term.Bound) == 0 && owner.Output && (math.IsNaN(x) || math.IsInf(x, 0)) {
		term.Shape, term.Params, term.Formula = rules.Computed, nil, &rules.Formula{Number: x}
	}
}

func (p *parser) points(term *rules.Term, owner rules.Ref) {
	for first := true; first || p.peek().is("("); first = false {
		p.expect("(")
		term.Params = append(term.Params, 0, 0)
		p.parameter(term, len(term.Params)-2, owner)
		p.expect(",")
		p.parameter(term, len(term.Params)-1, owner)
		p.expectOr(")", pointsAdvice)
		p.accept(",")
	}
}

// parameter reads a number, or the variable that supplies it.
func (p *parser) parameter(term *rules.Term, place int, owner rules.Ref) {
	t := p.peek()
	if _, isNumber := p.constant(t); isNumber || !t.isName() {
		term.Params[place] = p.number()
		return
	}
	if _, found := p.scope.names.Find(t.text); !found {
		p.unknown(t, "a number or a variable", p.scope.names.List)
	}
	term.Params[place] = math.NaN()
	term.Bound = append(term.Bound, rules.Binding{Param: place, Variable: p.dependency(owner)})
}

// dependency reads a variable that a term of owner depends on, and whose value must therefore come first.
func (p *parser) dependency(owner rules.Ref) rules.Ref {
	name := p.peek()
	ref := p.variable().ref
	if ref.Output && p.inRule {
		p.fail(name, "expected an input, found the output %s, which a rule can only test by IS and a term", name)
	} else if ref.Output && (!owner.Output || ref.Index >= owner.Index) {
		p.fail(name, "expected an input, or an output declared before %s, found %s", p.Base.Variable(owner).Name, name)
	}
	return ref
}

// linear reads a coefficient for each input, and a constant. Those left out are 0.
func (p *parser) linear() []rules.Coefficient {
	coefficients := make([]rules.Coefficient, len(p.scope.inputs)+1)
	for i := range coefficients {
		if coefficients[i].Input = -1; i < len(p.scope.inputs) {
			coefficients[i].Input = p.scope.inputs[i].Index
		}
		if i == 0 || !p.peek().is(";") {
			coefficients[i].Value = p.number()
		}
	}
	if !p.peek().is(";") {
		p.fail(p.peek(), "expected at most %d numbers for Linear: one for each input, and a constant", len(coefficients))
	}
	return coefficients
}
