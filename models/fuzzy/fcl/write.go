package fcl

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// Write spells a learned rule base in the standard dialect: one whose terms are fixed, of full height, and free of
// formulas. comment, if not nil, gives a remark for each rule. A written base is kept as its own text instead.
func Write(base *rules.Base, comment func(rule int) string) string {
	w := &writer{base: base}
	w.line("FUNCTION_BLOCK %s\n\nVAR_INPUT", quote(base.Name))
	for _, input := range base.Inputs[:base.Arguments()] {
		w.line("  %s : REAL;", quote(input.Name))
	}
	w.line("END_VAR\n\nVAR_OUTPUT")
	for _, output := range base.Outputs {
		w.line("  %s : %s;", quote(output.Name), nameOf(output.Type, typeNames))
	}
	w.line("END_VAR\n")
	for i, input := range base.Inputs {
		if len(input.Terms) > 0 {
			w.line("FUZZIFY %s", base.VariableText(rules.Ref{Index: i}, quote))
			w.terms(input.Terms, input.Member != nil)
			w.line("END_FUZZIFY\n")
		}
	}
	for i := range base.Outputs {
		w.output(&base.Outputs[i])
	}
	for i := range base.Blocks {
		w.block(&base.Blocks[i], comment)
	}
	w.line("END_FUNCTION_BLOCK")
	return w.text.String()
}

type writer struct {
	base  *rules.Base
	text  strings.Builder
	rules int
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *writer) output(output *rules.Output) {
	w.line("DEFUZZIFY %s", quote(output.Name))
	w.terms(output.Terms, false)
	if output.Method == rules.Centroid && len(output.Terms) > 0 && output.Terms[0].Shape.Crisp() {
		w.line("  METHOD : COGS;")
	} else {
		w.line("  METHOD : %s;", nameOf(output.Method, methodNames))
	}
	if !math.IsNaN(output.Default) {
		w.line("  DEFAULT := %s;", number(output.Default))
	}
	w.line("END_DEFUZZIFY\n")
}

func (w *writer) terms(terms []rules.Term, ofMember bool) {
	for _, term := range terms {
		var words []string
		switch p := term.Params; term.Shape {
		case rules.Singletons:
			words = append(words, number(p[0]))
		case rules.Points:
			for ; len(p) > 0; p = p[2:] {
				words = append(words, "("+number(p[0])+", "+number(p[1])+")")
			}
		default:
			spelling := shapes[slices.IndexFunc(shapes, func(s shapeSpelling) bool { return s.shape == term.Shape })]
			words = append(words, spelling.name)
			for _, place := range spelling.order {
				words = append(words, number(p[place]))
			}
		}
		if ofMember { // to a tree, a missing collection is an empty one
			term.Prior = term.Membership(0)
		}
		if term.Prior > 0 {
			words = append(words, "MISSING", number(term.Prior))
		}
		w.line("  TERM %s := %s;", quote(term.Name), strings.Join(words, " "))
	}
}

func (w *writer) block(block *rules.Block, comment func(rule int) string) {
	w.line("RULEBLOCK %s", quote(block.Name))
	w.line("  AND : %s;\n  OR : %s;", nameOf(block.And, andNames), nameOf(block.Or, orNames))
	w.line("  ACT : %s;\n  ACCU : %s;", nameOf(block.Activation, andNames), nameOf(block.Accumulation, orNames))
	for i := range block.Rules {
		if comment != nil {
			w.line("\n  // %s", strings.Join(strings.Fields(comment(w.rules)), " "))
		}
		w.line("  RULE %s : %s;", block.Rules[i].Name, w.base.RuleText(&block.Rules[i], quote))
		w.rules++
	}
	w.line("END_RULEBLOCK\n")
}

func number(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// reserved are the words that would be misread where a name stands.
var reserved = []string{
	"IF", "THEN", "IS", "AND", "OR", "NOT", "WITH", "TRUE", "RULE", "any", "very", "somewhat", "extremely", "seldom",
	"FUNCTION_BLOCK", "END_VAR", "END_FUZZIFY", "END_DEFUZZIFY", "END_RULEBLOCK", "RANGE", "ACCU", "ACT",
}

// quote writes a name, in double quotes unless it is a plain word.
func quote(name string) string {
	plain := name != ""
	for i, r := range name {
		plain = plain && (r == '_' || unicode.IsLetter(r) || (i > 0 && unicode.IsDigit(r)))
	}
	if t := (token{kind: word, text: name}); plain && !t.isAny(reserved...) && !t.isAny(sections...) {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}
