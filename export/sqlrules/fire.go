package sqlrules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/export/sqlgen"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// plan fires the rules that conclude on the first output, and defuzzifies it.
func (r *planner) plan(e *engine.Engine, entries string) {
	r.output, r.tables, r.columns = &r.base.Outputs[0], e.Tabulate(0), map[string]string{}
	values, carried := r.termValues(), ""
	for _, column := range slices.Sorted(maps.Keys(r.columns)) {
		carried += ", " + column
	}
	f := firing{planner: r, degrees: map[string]string{}, names: map[string]string{}, hedgings: []string{"strength"}}
	for _, rule := range r.base.Rules() {
		f.levels = append(f.levels, rule.Level())
	}
	slices.Sort(f.levels)
	f.levels = slices.Compact(f.levels)
	for block, rule := range r.base.Rules() {
		f.addRule(block, rule)
	}
	if len(f.strengths) == 0 {
		r.Refuse("no rule concludes on %q", r.output.Name)
	}
	if r.Refused() {
		return
	}
	inputs := r.wideStep("inputs", "", r.columns, "(\n\t"+entries+") AS e GROUP BY row_id")
	activated := f.activate(r.wideStep("degrees", carried, f.degrees, inputs), carried)
	if slices.ContainsFunc(f.rules, func(rule *rules.Rule) bool { return rule.Priority > 0 || rule.Reason != "" }) {
		r.GiveReasons(f.deciding(activated))
	}
	r.defuzzify(activated, values)
}

// deciding adds a step (row_id, label, reason) with the rule that Run.Deciding gives.
func (f *firing) deciding(activated string) string {
	for _, rule := range f.rules {
		f.CheckText(rule.Name+f.reasonOf(rule), rule.Name)
	}
	reasons := f.Table("reasons", "rule_id", "label:text reason:text", func(add sqlgen.Add) {
		for i, rule := range f.rules {
			add(sqlgen.Int(i), value.String(rule.Name), value.String(f.reasonOf(rule)))
		}
	})
	const strongest = "strength DESC, precedence, rule_id"
	order := strongest
	if f.output.PicksTerm() {
		ranked := f.Step("ranked_rules", `SELECT row_id, rule_id, term, strength,
	  row_number() OVER (PARTITION BY row_id, term ORDER BY %s) AS standing FROM %s`, strongest, activated)
		activated, order = f.Step("ranked_terms", `SELECT row_id, term, %s AS total,
	  max(CASE WHEN standing = 1 THEN rule_id END) AS rule_id FROM %s GROUP BY row_id, term`,
			f.accumulated("strength"), ranked), "total DESC, term"
	}
	return f.Step("deciding", `SELECT d.row_id, r.label, r.reason FROM (
	SELECT row_id, rule_id, row_number() OVER (PARTITION BY row_id ORDER BY %s) AS standing FROM %s) AS d
	JOIN %s AS r ON r.rule_id = d.rule_id WHERE d.standing = 1`, order, activated, reasons)
}

func (f *firing) reasonOf(rule *rules.Rule) string {
	return cmp.Or(rule.Reason, f.base.RuleText(rule, rules.Unquoted))
}

// firing collects the rules.
type firing struct {
	*planner
	// degrees has the expression of each column that holds a test, and names the column of each expression.
	degrees, names map[string]string
	rules          []*rules.Rule // those that conclude on the output
	strengths      []string
	// hedgings are the different forms in which conclusions take their rule's strength.
	hedgings    []string
	conclusions [][]float64 // rule_id, part, term, hedging, precedence, weight
	levels      []int       // those that rules have, ascending
}

func (f *firing) addRule(block *rules.Block, rule *rules.Rule) {
	if !slices.ContainsFunc(rule.Then, func(then rules.Conclusion) bool { return then.Output == 0 }) {
		return
	}
	hedged := "strength"
	level, _ := slices.BinarySearch(f.levels, rule.Level())
	for _, then := range rule.Then {
		if hedged = f.hedged(then.Hedges, hedged); then.Output != 0 {
			continue
		}
		if then.WeightBy != nil {
			f.Refuse("one of the conclusions of rule %s has an input for its weight", rule.Name)
		}
		if !slices.Contains(f.hedgings, hedged) {
			f.hedgings = append(f.hedgings, hedged)
		}
		f.conclusions = append(f.conclusions, []float64{float64(len(f.strengths)), float64(len(f.conclusions)),
			float64(then.Term), float64(slices.Index(f.hedgings, hedged)), float64(level), then.Weight})
	}
	strength := f.condition(block, &rule.If, false)
	if rule.Weight != 1 {
		strength += " * " + f.Number(rule.Weight)
	}
	if rule.WeightBy != nil {
		strength += " * " + f.degree(f.number(*rule.WeightBy))
	}
	f.rules, f.strengths = append(f.rules, rule), append(f.strengths, strength)
}

// activate adds a step (row_id, rule_id, term, precedence, strength) with the carried columns, and a row for
// each activated conclusion.
func (f *firing) activate(degrees, carried string) string {
	conclusions := f.numbers("conclusions", "rule_id part", "term hedging precedence weight:real", f.conclusions)
	fired := f.Step("fired", `SELECT row_id%s, rule_id, %s AS strength
	FROM %s CROSS JOIN (SELECT DISTINCT rule_id FROM %s) AS r`,
		carried, f.Real(sqlgen.Choose("rule_id", f.strengths)), degrees, conclusions)
	strength := sqlgen.Choose("c.hedging", f.hedgings) + " * c.weight"
	activated := f.Step("activated", `SELECT row_id%s, c.rule_id, c.term, c.precedence, %s AS strength
	FROM %s AS f JOIN %s AS c ON c.rule_id = f.rule_id WHERE f.strength > %s AND %[2]s > 0`,
		carried, strength, fired, conclusions, f.Number(f.base.Threshold))
	if len(f.levels) == 1 {
		return activated
	}
	// What the earlier priorities leave is a product, and so a sum of logarithms, which each level's rows share out.
	levels := f.Step("levels", `SELECT row_id%s, rule_id, term, precedence, strength,
	  CASE WHEN max(strength) OVER w < 1 THEN ln(1 - max(strength) OVER w) ELSE -1e3 END / count(*) OVER w AS taken
	FROM %s WINDOW w AS (PARTITION BY row_id, precedence)`, carried, activated)
	left := f.Step("remaining", `SELECT row_id%s, rule_id, term, precedence, strength, coalesce(sum(taken) OVER (
	  PARTITION BY row_id ORDER BY precedence RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0e0) AS taken
	FROM %s`, carried, levels)
	return f.Step("prioritized", "SELECT row_id%s, rule_id, term, precedence, %s AS strength FROM %s WHERE taken > -300",
		carried, f.Product("strength", f.Exp("taken")), left)
}

// condition is the degree of a condition, which stands within an odd number of NOTs if negated.
func (f *firing) condition(block *rules.Block, c *rules.Condition, negated bool) string {
	isKey := func(test rules.Condition) bool {
		return test.Connective == rules.Is && f.isKey(test.Variable) && test.Variable == c.Parts[0].Variable
	}
	switch {
	case c.Connective == rules.Compares:
		return f.Real(f.comparison(c.Comparison, negated))
	case c.Connective == rules.Is && c.Variable.Output:
		f.Refuse("a rule's condition reads the output %q", f.base.Variable(c.Variable).Name)
		return "0e0"
	case c.Connective == rules.Is && f.isKey(c.Variable):
		return f.degree(f.hedged(c.Hedges, f.amongKeys([]rules.Condition{*c}, negated)))
	case c.Connective == rules.Is:
		return f.degree(f.test(c, negated))
	case c.Connective == rules.Not:
		return "(1 - " + f.condition(block, &c.Parts[0], !negated) + ")"
	case len(c.Parts) == 0 && c.Connective == rules.And:
		return "1e0"
	case len(c.Parts) == 0:
		return "0e0"
	case c.Connective == rules.Or && !slices.ContainsFunc(c.Parts, func(p rules.Condition) bool { return !isKey(p) }):
		return f.degree(f.amongKeys(c.Parts, negated))
	}
	parts := make([]string, len(c.Parts))
	for i := range parts {
		parts[i] = f.condition(block, &c.Parts[i], negated)
	}
	if c.Connective == rules.And {
		return f.combine(block.And, parts...)
	}
	return f.combine(block.Or, parts...)
}

// degree is the column that holds an expression of the inputs.
func (f *firing) degree(expression string) string {
	if f.names[expression] == "" {
		f.names[expression] = fmt.Sprint("d", len(f.names))
		f.degrees[f.names[expression]] = f.Real(expression)
	}
	return f.names[expression]
}

// amongKeys is the degree to which a tree's key is one of several, which the tests name.
func (f *firing) amongKeys(tests []rules.Condition, negated bool) string {
	input, prior := tests[0].Variable.Index, 0.0
	terms := make([]int, len(tests))
	for i, test := range tests {
		terms[i], prior = test.Term, prior+f.base.Inputs[input].Terms[test.Term].IfMissing(nil, negated)
	}
	return fmt.Sprintf("CASE WHEN %[1]s IS NULL THEN %[2]s WHEN %[1]s IN (%[3]s) THEN 1e0 ELSE 0e0 END",
		f.namedTerm(input), f.Number(min(prior, 1)), sqlgen.List(terms))
}

// test is the degree of "input IS hedges term".
func (f *firing) test(c *rules.Condition, negated bool) string {
	in, x := &f.base.Inputs[c.Variable.Index], f.number(c.Variable)
	yes, no := f.Number(rules.Hedged(c.Hedges, 1)), f.Number(rules.Hedged(c.Hedges, 0))
	var term *rules.Term
	byName, byNumber, unknown := yes, yes, []string{x}
	if c.Term != rules.AnyTerm {
		term = &in.Terms[c.Term]
		membership := f.membership(term, x)
		if term.Formula != nil || term.Varies() {
			unknown, membership = append(unknown, membership), f.Clamp(membership, 0, 1)
		}
		for _, ref := range term.Dependencies() {
			unknown = append(unknown, f.number(ref))
		}
		byNumber = f.hedged(c.Hedges, membership)
	}
	named := ""
	if f.written && in.Member == nil {
		column := f.namedTerm(c.Variable.Index)
		if term != nil {
			named, byName = fmt.Sprintf(" WHEN %s = %d THEN %s", column, c.Term, yes), no
		}
		named += fmt.Sprintf(" WHEN %s IS NOT NULL THEN %s", column, byName)
	}
	return fmt.Sprintf("CASE%s WHEN %s IS NULL THEN %s ELSE %s END",
		named, strings.Join(unknown, " IS NULL OR "), f.Number(term.IfMissing(c.Hedges, negated)), byNumber)
}
