package convert

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

var notInFIS = pattern(`['#%:,=/\[\]\pC]`)

// WriteFIS spells a rule base for MATLAB, or says what its format lacks. Shapes and operators that only fuzzylite and
// Octave have get their names for them.
func WriteFIS(base *rules.Base) (string, error) {
	w := newWriter(base, notInFIS())
	if len(base.Blocks) == 0 || len(base.Outputs) == 0 {
		w.refuse("it has no rules")
		return w.finish("fis")
	}
	first, codes := &base.Blocks[0], []string{}
	for block, rule := range base.Rules() {
		if block.And != first.And || block.Or != first.Or || block.Activation != first.Activation {
			w.refuse("its rule blocks differ in their operators")
		}
		codes = append(codes, w.fisRule(block, rule))
	}
	accumulation, method := w.norms(0)
	kind, implication := "mamdani", first.Activation
	if method == rules.WeightedAverage || method == rules.WeightedSum {
		kind, implication, accumulation = "sugeno", rules.Product, rules.Sum
	}
	for i := range base.Outputs {
		own, ownMethod := w.norms(i)
		if ownMethod != method || (kind == "mamdani" && cmp.Or(own, accumulation) != accumulation) {
			w.refuse("its outputs differ in METHOD or ACCU")
		}
	}
	version := "2.0"
	if w.byFuzzylite() {
		version = "6.0"
	}
	w.line("[System]\nName='%s'\nType='%s'\nVersion=%s", w.base.Name, kind, version)
	w.line("NumInputs=%d\nNumOutputs=%d\nNumRules=%d", len(base.Inputs), len(base.Outputs), len(codes))
	w.line("AndMethod='%s'\nOrMethod='%s'", nameOf(first.And, andNames).fis, nameOf(first.Or, orNames).fis)
	w.line("ImpMethod='%s'\nAggMethod='%s'", nameOf(implication, andNames).fis, nameOf(accumulation, orNames).fis)
	w.line("DefuzzMethod='%s'", nameOf(method, methodNames).fis)
	for i := range base.Inputs {
		w.fisVariable(fmt.Sprint("Input", i+1), &w.base.Inputs[i].Variable, true, true)
	}
	for i, out := range w.base.Outputs {
		w.fisVariable(fmt.Sprint("Output", i+1), &out.Variable, false, !out.IsWeighted())
		within := extent(&out.Variable)
		if !math.IsNaN(out.Default) && (w.byFuzzylite() || out.Default != within.Low/2+within.High/2) {
			w.line("Default=%s", numbersText(out.Default))
		}
		if out.Clamped {
			w.line("LockRange=1")
		}
	}
	w.line("\n[Rules]")
	for _, line := range codes {
		w.line("%s", line)
	}
	return w.finish("fis")
}

func (w *writer) byFuzzylite() bool { return w.base.Threshold == rules.Roundoff }

// fisVariable may reshape terms, unless Tsukamoto's method inverts them.
func (w *writer) fisVariable(heading string, v *rules.Variable, isInput, reshapes bool) {
	within := extent(v)
	if isInput && v.Clamped {
		w.refuse("the input %q is locked to its range", v.Name)
	}
	w.line("\n[%s]\nName='%s'\nRange=[%s]\nNumMFs=%d", heading, v.Name, numbersText(within.Low, within.High), len(v.Terms))
	for i, term := range v.Terms {
		if reshapes {
			term = asTrapezoid(term)
		}
		s, params, formula := w.term(&term, isInput)
		ordered := slices.Clone(params)
		for i, place := range s.order {
			ordered[i] = params[place]
		}
		w.line("MF%d='%s':'%s',[%s]", i+1, term.Name, s.fis, cmp.Or(formula, numbersText(ordered...)))
	}
}

// asTrapezoid gives a straight term a shape that MATLAB has, if it fits one.
func asTrapezoid(term rules.Term) rules.Term {
	const far = 1e30 // for a side that stays at 1
	p := term.Params
	switch {
	case len(term.Bound) > 0:
		return term
	case term.Shape == rules.Ramp && p[0] < p[1]:
		p = []float64{p[0], 0, p[1], 1}
	case term.Shape == rules.Ramp && p[0] > p[1]:
		p = []float64{p[1], 1, p[0], 0}
	case term.Shape == rules.Rectangle:
		p = []float64{p[0], 0, p[0], 1, p[1], 1, p[1], 0}
	case term.Shape != rules.Points:
		return term
	}
	var xs []float64
	degrees := ""
	for ; len(p) > 0; p = p[2:] {
		xs, degrees = append(xs, p[0]), degrees+numbersText(p[1])+" "
	}
	switch degrees {
	case "0 1 0 ":
		term.Shape, term.Params = rules.Triangle, xs
	case "0 1 1 0 ":
		term.Shape, term.Params = rules.Trapezoid, xs
	case "0 1 ", "0 1 1 ":
		term.Shape, term.Params = rules.Trapezoid, []float64{xs[0], xs[1], far, far}
	case "1 0 ", "1 1 0 ":
		term.Shape, term.Params = rules.Trapezoid, append([]float64{-far, -far}, xs[len(xs)-2:]...)
	}
	return term
}

func (w *writer) fisRule(block *rules.Block, rule *rules.Rule) string {
	inputs, outputs := make([]float64, len(w.base.Inputs)), make([]float64, len(w.base.Outputs))
	set := func(codes []float64, index, term int, hedges []rules.Hedge) {
		sign, hundredths := 1.0, -1
		if len(hedges) > 0 && hedges[0] == rules.Negated {
			sign, hedges = -1, hedges[1:]
		}
		for code, known := range hedgeCodes {
			if slices.Equal(known, hedges) {
				hundredths = code
			}
		}
		if term == rules.AnyTerm && hundredths == 0 {
			hundredths = anyCode
		} else if term == rules.AnyTerm || hundredths < 0 || codes[index] != 0 {
			w.refuse("the rule %s names a variable twice, or has hedges that the format lacks", rule.Name)
		}
		codes[index] = sign * float64(100*(term+1)+hundredths) / 100
	}
	condition, connective := w.withoutNot(block, rule, rule.If, false), 1
	if condition.Connective == rules.Or {
		connective = 2
	} else if condition.Connective != rules.And {
		condition.Parts = []rules.Condition{condition}
	}
	for _, test := range condition.Parts {
		if test.Connective != rules.Is || test.Variable.Output {
			w.refuse("the rule %s mixes AND and OR, or reads an output", rule.Name)
		} else {
			set(inputs, test.Variable.Index, test.Term, test.Hedges)
		}
	}
	for _, then := range rule.Then {
		if set(outputs, then.Output, then.Term, then.Hedges); outputs[then.Output] < 0 && !w.byFuzzylite() {
			w.refuse("the rule %s has NOT in a conclusion, which means something else in MATLAB", rule.Name)
		}
	}
	return fmt.Sprintf("%s, %s (%s) : %d",
		numbersText(inputs...), numbersText(outputs...), numbersText(rule.Weight), connective)
}
