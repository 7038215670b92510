package convert

import (
	"cmp"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

var (
	notInFLL = pattern(`[^\w.]`)
	keywords = pattern(`\b(IF|THEN|IS|AND|OR|NOT|WITH)\b`)
)

// WriteFLL spells a rule base in the FuzzyLite Language, or says what that lacks.
func WriteFLL(base *rules.Base) (string, error) {
	w := newWriter(base, notInFLL())
	w.line("Engine: %s", w.base.Name)
	for i := range w.base.Inputs {
		w.fllVariable("InputVariable", &w.base.Inputs[i].Variable, func() {})
	}
	for i := range w.base.Outputs {
		out := &w.base.Outputs[i]
		w.fllVariable("OutputVariable", &out.Variable, func() {
			accumulation, method := w.norms(i)
			detail := "1000" // samples
			if method == rules.WeightedAverage || method == rules.WeightedSum {
				detail = "Automatic"
			}
			w.line("  aggregation: %s", nameOf(accumulation, orNames).fll)
			w.line("  defuzzifier: %s %s", nameOf(method, methodNames).fll, detail)
			w.line("  default: %s\n  lock-previous: false", numbersText(out.Default))
		})
	}
	for i := range base.Blocks {
		block := &base.Blocks[i]
		w.line("RuleBlock: %s\n  enabled: true", notInFLL().ReplaceAllString(block.Name, "_"))
		w.line("  conjunction: %s\n  disjunction: %s", nameOf(block.And, andNames).fll, nameOf(block.Or, orNames).fll)
		w.line("  implication: %s\n  activation: General", nameOf(block.Activation, andNames).fll)
		for _, rule := range block.Rules {
			rule.If = w.withoutNot(block, &rule, rule.If, false)
			text := strings.ReplaceAll(w.base.RuleText(&rule, rules.Unquoted), ", ", " AND ")
			text = keywords().ReplaceAllStringFunc(text, strings.ToLower)
			w.line("  rule: %s # %s", text, strings.Join(strings.Fields(cmp.Or(rule.Reason, rule.Name)), " "))
		}
	}
	return w.finish("fll")
}

func (w *writer) fllVariable(kind string, v *rules.Variable, more func()) {
	within := extent(v)
	w.line("%s: %s\n  enabled: true\n  range: %s", kind, v.Name, numbersText(within.Low, within.High))
	w.line("  lock-range: %t", v.Clamped && v.Range != nil)
	more()
	for i := range v.Terms {
		s, params, formula := w.term(&v.Terms[i], kind == "InputVariable")
		w.line("  term: %s %s %s", v.Terms[i].Name, s.fll, cmp.Or(formula, numbersText(params...)))
	}
}
