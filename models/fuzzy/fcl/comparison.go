package fcl

import (
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

var relationNames = []meaning[rules.Relation]{
	{"=", rules.IsEqual}, {"==", rules.IsEqual}, {"<>", rules.IsEqual}, {"!=", rules.IsEqual}, {"<", rules.IsLess},
	{"<=", rules.IsAtMost}, {">", rules.IsGreater}, {">=", rules.IsAtLeast}, {"BETWEEN", rules.IsBetween},
	{"IN", rules.IsIn}, {"IS", rules.IsNull},
}

// mirrored is each simple relation with its sides swapped.
var mirrored = [...]rules.Relation{
	rules.IsLess: rules.IsGreater, rules.IsAtMost: rules.IsAtLeast, rules.IsGreater: rules.IsLess,
	rules.IsAtLeast: rules.IsAtMost, rules.IsEqual: rules.IsEqual,
}

// continuesComparison reports whether the token so far ahead can only follow a comparison's left side, or part of it.
func (p *parser) continuesComparison(ahead int) bool {
	t := p.ahead(ahead)
	return t.isAny("+", "-", "*", "/", "%", "^", "NOT") ||
		slices.ContainsFunc(relationNames, func(m meaning[rules.Relation]) bool { return t.is(m.name) })
}

func (p *parser) comparison() rules.Condition {
	start := p.peek()
	left, relation, negated := p.side(), rules.IsTrue, false
	var right []rules.Operand
	if !p.peek().is("MISSING") {
		if negated = p.accept("NOT"); negated && !p.peek().isAny("IN", "BETWEEN") {
			p.expect("IN", "BETWEEN")
		}
		negated = negated || p.peek().isAny("<>", "!=")
		relation = keyword(p, relationNames)
	}
	switch relation {
	case rules.IsTrue:
	case rules.IsNull:
		if negated = p.accept("NOT"); p.peek().isAny("TRUE", "FALSE") {
			relation, right = rules.IsEqual, []rules.Operand{p.side()}
		} else {
			p.expect("NULL")
		}
	case rules.IsBetween:
		right = append(right, p.side())
		p.expect("AND")
		right = append(right, p.side())
	case rules.IsIn:
		for p.expect("("); len(right) == 0 || p.expect(",", ")") == ","; {
			right = append(right, p.side())
		}
	default:
		if right = append(right, p.side()); left.Formula == nil {
			left, right[0], relation = right[0], left, mirrored[relation]
		}
	}
	if left.Formula == nil {
		p.fail(start, "expected a comparison with an input, found one of the constant %s", start)
	}
	for i := range right {
		p.resolveOperand(start, left.Formula, relation, &right[i])
	}
	condition := rules.NewComparison(*left.Formula, relation, right...)
	if condition.Comparison.Negated = negated; p.accept("MISSING") {
		condition.Comparison.Prior = p.degree()
	}
	return condition
}

// side reads one side of a comparison.
func (p *parser) side() rules.Operand {
	t := p.peek()
	_, isVariable := p.scope.names.Find(t.text)
	_, isConstant := p.constant(t)
	switch whole, isNumber := value.String(t.text).Number(); {
	case t.kind == literal && t.text == "", t.is("NULL") && !isVariable:
		p.fail(t, "nothing is equal to a missing value, which is NULL or the empty text; write IS NULL")
	case t.kind == literal:
		return rules.Literal(value.String(p.next().text))
	case isVariable:
	case t.is("ABOUT"):
		p.at++
		return p.about()
	case t.isAny("TRUE", "FALSE"):
		return rules.Literal(value.String(p.next().text))
	case t.kind == word && isNumber && whole.Kind == value.Integer && whole.Int() >= 1<<53:
		p.at++
		return rules.Literal(whole)
	case t.isName() && !isConstant && !p.ahead(1).is("("):
		p.fail(t, "expected a number, a text in single quotes such as %s, or a variable, found %s%s",
			rules.QuoteText(t.text), t, p.suggestion(t))
	}
	formula := p.arithmetic()
	if formula.Op == rules.Constant {
		return rules.Operand{Number: formula.Number}
	}
	return rules.Operand{Formula: &formula}
}

func (p *parser) suggestion(t token) string {
	if nearest, isClose := suggest.Nearest(t.text, p.scope.names.List); isClose {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

func (p *parser) about() rules.Operand {
	t, x := p.peek(), p.number()
	spread := rules.UsualSpread(x)
	if p.accept("WITHIN") {
		spread = p.number()
	} else {
		p.note("ABOUT without WITHIN is soft for a tenth of its number to either side, like ABOUT 100 WITHIN 10")
	}
	if !(x-spread < x && x+spread > x) || math.IsInf(4*(math.Abs(x)+spread), 0) {
		p.fail(t, "ABOUT needs a finite number, and WITHIN how much of it, which must be above 0")
	}
	return rules.About(x, spread)
}

// arithmetic reads a formula of inputs in a rule. One of constants becomes its value.
func (p *parser) arithmetic() rules.Formula {
	start := p.peek()
	p.inRule = true
	formula := p.formula(rules.Ref{}, sumPrecedence)
	if p.inRule = false; (&rules.Term{Formula: &formula}).Varies() {
		return formula
	}
	x := formula.Evaluate(0, nil)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		p.fail(start, "expected a finite number, found %v", x)
	}
	return rules.Formula{Number: x}
}

// resolveOperand decides whether the two sides meet as numbers or as text.
func (p *parser) resolveOperand(start token, left *rules.Formula, relation rules.Relation, o *rules.Operand) {
	isText := func(f *rules.Formula) bool {
		return f != nil && f.Op == rules.Read && p.Base.Inputs[f.Variable.Index].Type == rules.Label
	}
	isArgument := left.Op == rules.Read && p.Base.Inputs[left.Variable.Index].Member == nil
	orders := relation != rules.IsEqual && relation != rules.IsIn
	switch number, isNumber := value.String(o.Text).Number(); {
	case o.Text == "":
		o.AsText = isText(left) && isText(o.Formula)
	case isNumber && (!isArgument || (orders && !isText(left))):
		*o = rules.Operand{Number: number.Float()}
	case !isArgument:
		p.fail(start, "expected a number to compare this with, found the text %q", o.Text)
	}
}

// degree reads the number after MISSING.
func (p *parser) degree() float64 {
	t, degree := p.peek(), p.number()
	if !(degree >= 0 && degree <= 1) {
		p.fail(t, "expected a degree from 0 to 1, found %v", degree)
	}
	return degree
}
