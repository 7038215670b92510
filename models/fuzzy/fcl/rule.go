package fcl

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// ruleBlock reads what follows RULEBLOCK.
func (p *parser) ruleBlock() {
	block := rules.Block{Name: p.title(p.startsRuleBlockItem)}
	for {
		switch p.expect("RULE", "AND", "OR", "ACT", "ACCU", "DEFAULT", "END_RULEBLOCK") {
		case "RULE":
			block.Rules = append(block.Rules, p.rule(&block))
		case "DEFAULT":
			p.defaultValue(p.onlyOutput())
		case "AND":
			block.And = p.norm(andNames)
		case "OR":
			block.Or = p.norm(orNames)
		case "ACT":
			block.Activation = p.norm(andNames)
		case "ACCU":
			block.Accumulation = p.norm(orNames)
		default:
			if block.And == rules.Unstated {
				block.And = p.dual(cmp.Or(block.Or, rules.Maximum))
			}
			block.Or = cmp.Or(block.Or, p.dual(block.And))
			block.Activation = cmp.Or(block.Activation, rules.Minimum)
			p.Base.Blocks = append(p.Base.Blocks, block)
			return
		}
	}
}

// dual is the operator that a block gets if it states only the other one. jFuzzyLogic has one odd pair.
func (p *parser) dual(stated rules.Norm) rules.Norm {
	switch {
	case p.Dialect == Standard && stated == rules.HamacherProduct:
		return rules.EinsteinSum
	case p.Dialect == Standard && stated == rules.EinsteinSum:
		return rules.HamacherProduct
	default:
		return stated.Dual()
	}
}

func (p *parser) startsRuleBlockItem(n int) bool {
	t := p.ahead(n)
	return t.is("END_RULEBLOCK") || (t.is("RULE") && p.ahead(n+2).isAny(":", "PRIORITY")) ||
		(t.isAny("AND", "OR", "ACT", "ACCU", "DEFAULT") && p.ahead(n+1).isAny(":", ":="))
}

// onlyOutput is the output that a DEFAULT among the rules is for.
func (p *parser) onlyOutput() *variable {
	outputs := slices.DeleteFunc(slices.Clone(p.scope.variables), func(v *variable) bool { return !v.ref.Output })
	if len(outputs) != 1 {
		p.fail(p.ahead(-1), "there are %d outputs, so a DEFAULT belongs in the DEFUZZIFY block of one", len(outputs))
	}
	return outputs[0]
}

// label tells a rule from any earlier one of its name: by its block, or else by a number.
func (p *parser) label(name, block string) string {
	label := name
	if earlier, taken := p.labels[name]; taken && earlier != block && block != "" {
		label = block + "." + name
	}
	for stem := label; ; label = fmt.Sprint(stem, "_", p.repeats[stem]+1) {
		if _, taken := p.labels[label]; !taken {
			if label != stem {
				p.note(fmt.Sprintf("the label %s is repeated, so a later rule is called %s", name, label))
			}
			p.labels[label] = block
			return label
		}
		p.repeats[stem]++
	}
}

func (p *parser) rule(block *rules.Block) rules.Rule {
	rule := rules.Rule{Name: p.label(p.name("the rule").text, block.Name), Weight: 1}
	if p.accept("PRIORITY") {
		t, x := p.peek(), p.number()
		if rule.Priority = int(x); !(x >= 1 && x <= 1e15) || x != math.Trunc(x) {
			p.fail(t, "expected a whole number from 1 for the priority, found %v", x)
		}
	}
	if p.peek().is("-") {
		p.expectOr(":", quoteAdvice)
	}
	p.expect(":")
	p.expect("IF")
	rule.If = p.disjunction()
	p.expect("AND", "OR", "THEN")
	weighted, weightAt := 0, location{isWeight: true, term: len(p.labels) - 1}
	for more := true; more; more = p.accept(",") || (!p.startsRuleBlockItem(0) && p.accept("AND")) {
		v, conclusion := p.conclusion()
		v.repeatsTerm, v.concluded[conclusion.Term] = v.repeatsTerm || v.concluded[conclusion.Term], true
		weightAt.start = p.endOfLast()
		if p.accept("WITH") {
			conclusion.Weight, conclusion.WeightBy = p.weight()
			weighted = cmp.Or(weighted, len(rule.Then)+1)
		}
		rule.Then = append(rule.Then, conclusion)
	}
	weightAt.end = p.endOfLast()
	p.locations = append(p.locations, weightAt)
	if p.accept("BECAUSE") {
		if rule.Reason = p.peek().text; p.peek().kind != literal && p.peek().kind != quoted {
			p.fail(p.peek(), "expected a reason in single quotes, found %s", p.peek())
		}
		p.at++
	}
	// The standard weighs each conclusion; both tools allow one WITH, at the end, and weigh the whole rule by it.
	if last := &rule.Then[len(rule.Then)-1]; weighted == len(rule.Then) {
		rule.Weight, rule.WeightBy, last.Weight, last.WeightBy = last.Weight, last.WeightBy, 1, nil
	}
	if !p.startsRuleBlockItem(0) && (!p.peek().opensLine || p.peek().is(";")) {
		p.expect(";", ",", "AND", "WITH", "BECAUSE")
	}
	return rule
}

// weight reads a number, or the input that supplies it.
func (p *parser) weight() (float64, *rules.Ref) {
	t := p.peek()
	if _, isNumber := p.constant(t); t.isName() && !isNumber {
		v := p.variable()
		if v.ref.Output {
			p.fail(t, "expected a number or an input for the weight, found the output %s", t)
		}
		return 1, &v.ref
	}
	weight := p.number()
	if !(weight >= 0) || math.IsInf(weight, 0) {
		p.fail(t, "expected a weight of 0 or more, found %v", weight)
	}
	return weight, nil
}

func (p *parser) conclusion() (*variable, rules.Conclusion) {
	name := p.peek()
	v := p.variable()
	if !v.ref.Output {
		p.fail(name, "expected an output after THEN, found the input %s", name)
	}
	output, then := &p.Base.Outputs[v.ref.Index], rules.Conclusion{Output: v.ref.Index, Weight: 1}
	assigns := p.accept("=", ":=")
	if !assigns && !p.peek().is("IS") && output.Type != rules.Label &&
		(len(output.Terms) == 0 || output.Method == rules.Degree) {
		output.Method, then.Term = rules.Degree, p.truthTerm(v)
		return v, then
	}
	if output.Method == rules.Degree {
		p.fail(p.peek(), "expected %s alone, as in an earlier rule, found %s after it", name, p.peek())
	}
	if !assigns {
		p.is(v)
	}
	if v.declared > 0 {
		then.Hedges = p.hedges(v)
	}
	if slices.Contains(then.Hedges, rules.Negated) {
		p.note("NOT after THEN rules no term out: it concludes that term, with 1 − the rule's strength")
	}
	t := p.peek()
	position, isTerm := v.terms.Find(t.text)
	_, isNumber := p.constant(t)
	switch {
	case output.Type == rules.Label && v.declared == 0:
		then.Term = p.labelOrTerm(v, p.name("a label"))
	case output.Type != rules.Label && t.kind != literal && (assigns || isNumber || t.is("-")) &&
		(!isTerm || position >= v.declared):
		then.Term = p.inlineTerm(v)
	default:
		then.Term = p.termOf(v)
	}
	return v, then
}

// labelOrTerm finds a term of an output. One whose answers are text, and that declares none, takes any name.
func (p *parser) labelOrTerm(v *variable, name token) int {
	output := &p.Base.Outputs[v.ref.Index]
	if position, found := v.terms.Find(name.text); found && (v.declared > 0 || output.Terms[position].Name == name.text) {
		return position
	} else if output.Type != rules.Label || v.declared > 0 {
		p.unknown(name, "a number or a term of "+output.Name, v.terms.List)
	} else if found {
		p.note(fmt.Sprintf("%q and %q are different labels of %s", output.Terms[position].Name, name.text, output.Name))
	}
	v.terms.Add(name.text, len(output.Terms))
	p.addLabel(v, name)
	return len(output.Terms) - 1
}

// addLabel gives a label the next number.
func (p *parser) addLabel(v *variable, name token) {
	owner, x := p.Base.Variable(v.ref), 0.0
	if last := len(owner.Terms) - 1; last >= 0 && len(owner.Terms[last].Params) > 0 {
		x = owner.Terms[last].Params[0] + 1
	}
	owner.Terms, v.termAt = append(owner.Terms, rules.Singleton(name.text, x)), append(v.termAt, name)
}

// inlineTerm reads the number or the formula that a rule gives an output.
func (p *parser) inlineTerm(v *variable) int {
	start, owner := p.peek(), p.Base.Variable(v.ref)
	formula := p.arithmetic()
	term := rules.Singleton(p.Base.FormulaText(&formula, rules.Exact), formula.Number)
	if formula.Op != rules.Constant {
		term.Shape, term.Params, term.Formula, term.Inline = rules.Computed, nil, &formula, true
	}
	if v.terms.Add(term.Name, len(owner.Terms)) {
		owner.Terms, v.termAt = append(owner.Terms, term), append(v.termAt, start)
	}
	position, _ := v.terms.Find(term.Name)
	if position >= v.declared {
		p.locations = append(p.locations, location{start: int(start.offset), end: p.endOfLast(), owner: v.ref, term: position})
	}
	return position
}
