// Package fcl reads and writes rule bases in the Fuzzy Control Language of IEC 61131-7, with the additions of
// jFuzzyLogic and fuzzylite.
package fcl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// The limits on a text.
const (
	MaxBytes     = 8 << 20
	MaxNesting   = 200 // of parentheses, NOTs and the operators of a formula
	maxOutputs   = 1000
	maxPoints    = 10_000 // in one term
	maxTabulated = 500_000
)

// Dialect settles the few things that the two tools spell alike and mean differently.
type Dialect string

// The dialects.
const (
	Standard  Dialect = "standard" // IEC 61131-7 and jFuzzyLogic
	Fuzzylite Dialect = "fuzzylite"
)

// Document is what a text says.
type Document struct {
	Base    *rules.Base
	Dialect Dialect
	Notes   []string // what its writer may not expect
}

// Error is a mistake in a text.
type Error struct {
	Line, Column int
	Message      string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// Parse reads a text. Several function blocks become one rule base, in which inputs of the same name are one.
func Parse(text string) (document *Document, err error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("the rules are %d bytes long, and the limit is %d", len(text), MaxBytes)
	}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			err = cause
		default:
			panic(cause)
		}
	}()
	p := &parser{text: text, Document: Document{Base: &rules.Base{}}}
	p.scan()
	p.Base.Threshold = 1e-300 // smaller numbers soon run out of digits
	if p.Dialect = dialectOf(p.tokens); p.Dialect == Fuzzylite {
		p.Base.Threshold = rules.Roundoff
	}
	p.declareArguments()
	p.functionBlock()
	for p.peek().kind != end {
		p.functionBlock()
	}
	document = new(Document)
	*document = p.Document
	return document, nil
}

// dialectOf goes by the names of the shapes or, if they do not tell, by a RANGE in a FUZZIFY block or an ACCU in a
// DEFUZZIFY block, which fuzzylite writes and jFuzzyLogic refuses.
func dialectOf(tokens []token) Dialect {
	dialect, section := Standard, token{}
	for i, t := range tokens[:len(tokens)-1] {
		next := tokens[i+1]
		switch {
		case t.isAny("FUZZIFY", "END_FUZZIFY", "DEFUZZIFY", "END_DEFUZZIFY"):
			section = t
		case section.is("FUZZIFY") && t.is("RANGE") && next.is(":="),
			section.is("DEFUZZIFY") && t.is("ACCU") && next.is(":"):
			dialect = Fuzzylite
		case t.is(":=") && !next.isAny("Cosine", "Function"):
			if spelling := findShape(next, Standard); spelling != nil {
				return spelling.dialect
			}
		}
	}
	return dialect
}

// parser reads by recursive descent. A mistake unwinds it as a panic of *Error, which Parse returns.
type parser struct {
	Document
	text      string
	tokens    []token
	at        int
	depth     int
	scope     *scope
	inputs    map[string]int  // of all function blocks, by exact name
	outputs   map[string]bool // likewise
	tabulated int
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(n int) token { return p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.peek()
	p.at++
	return t
}

func (p *parser) accept(texts ...string) bool {
	found := p.peek().isAny(texts...)
	if found {
		p.at++
	}
	return found
}

// expect takes one of the keywords or symbols, and returns it as spelled here.
func (p *parser) expect(texts ...string) string {
	t := p.next()
	if i := slices.IndexFunc(texts, t.is); i >= 0 {
		return texts[i]
	}
	spelled := slices.Clone(texts)
	for i, text := range spelled {
		if !inWord(rune(text[0])) {
			spelled[i] = `"` + text + `"`
		}
	}
	expected := spelled[len(spelled)-1]
	if len(spelled) > 1 {
		expected = strings.Join(spelled[:len(spelled)-1], ", ") + " or " + expected
	}
	hint := ""
	if nearest, isClose := suggest.Nearest(t.text, texts); isClose && t.kind == word && inWord(rune(nearest[0])) {
		hint = fmt.Sprintf("; did you mean %s?", nearest)
	}
	p.fail(t, "expected %s, found %s%s", expected, t, hint)
	return ""
}

// assignment takes ":=". People also write "=" and ":", and nothing else could be meant.
func (p *parser) assignment() {
	if !p.accept("=", ":") {
		p.expect(":=")
	}
}

func (p *parser) colon() {
	if !p.accept(":=") {
		p.expect(":")
	}
}

func (p *parser) name(of string) token {
	t := p.next()
	if !t.isName() {
		p.fail(t, "expected the name of %s, found %s", of, t)
	}
	return t
}

// sign takes a plus or minus, if there is one.
func (p *parser) sign() float64 {
	if p.accept("-", "−") {
		return -1
	}
	p.accept("+")
	return 1
}

func (p *parser) number() float64 {
	sign, t := p.sign(), p.next()
	x, ok := t.number()
	if !ok {
		p.fail(t, "expected a number, found %s", t)
	}
	return sign * x
}

// deeper guards one level of nesting. The caller restores p.depth.
func (p *parser) deeper() {
	if p.depth++; p.depth > MaxNesting {
		p.fail(p.peek(), "this is nested more than %d deep", MaxNesting)
	}
}

func (p *parser) fail(at token, format string, args ...any) {
	line, column := p.position(at)
	panic(&Error{Line: line, Column: column, Message: fmt.Sprintf(format, args...)})
}

func (p *parser) unknown(t token, what string, known []string) {
	p.fail(t, "expected %s, found %s%s", what, t, suggest.Hint(t.text, known))
}

func (p *parser) note(text string) {
	if !slices.Contains(p.Notes, text) {
		p.Notes = append(p.Notes, text)
	}
}
