// Package fcl reads and writes rule bases in the Fuzzy Control Language of IEC 61131-7, with the additions of
// jFuzzyLogic and fuzzylite.
package fcl

import (
	"fmt"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// The limits on a text.
const (
	maxBytes     = 8 << 20
	maxNesting   = 200 // of parentheses, NOTs and the operators of a formula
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
	Text      string
	Base      *rules.Base
	Dialect   Dialect
	Notes     []string // what its writer may not expect
	locations []location
}

// Error is a mistake in a text.
type Error struct {
	Origin
	Message string
	offset  int
}

// Origin is a place in a text, or in the rule of a table that has the Label.
type Origin struct {
	Line, Column int
	Label        string
}

func (e *Error) Error() string {
	switch {
	case e.Label == "":
		return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
	case e.Line == 0:
		return fmt.Sprintf("rule %q: %s", e.Label, e.Message)
	default:
		return fmt.Sprintf("rule %q, line %d, column %d: %s", e.Label, e.Line, e.Column, e.Message)
	}
}

// Catch is deferred to return the mistake that unwinds a parser.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

// Parse reads a text. Several function blocks become one rule base, in which inputs of the same name are one.
func Parse(text string) (document *Document, err error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("the rules are %d bytes long, and the limit is %d", len(text), maxBytes)
	}
	defer Catch(&err)
	p := &parser{Document: Document{Text: text, Base: &rules.Base{}}, labels: map[string]string{}, repeats: map[string]int{}}
	if strings.HasSuffix(text, ".fcl") && !strings.Contains(strings.ToUpper(text), "FUNCTION_BLOCK") {
		p.fail(token{}, "expected the rules, found the name of a file; in the shell, readfile(name) gives its text")
	}
	p.scan()
	p.Base.Threshold = 1e-300 // smaller numbers soon run out of digits
	if p.Dialect, p.byFuzzylite = dialectOf(p.tokens); p.Dialect == Fuzzylite {
		p.Base.Threshold = rules.Roundoff
	}
	p.declareArguments()
	p.functionBlock()
	for p.accept(";"); p.peek().kind != end; p.accept(";") {
		p.functionBlock()
	}
	document = new(Document)
	*document = p.Document
	return document, nil
}

// dialectOf goes by an OPTION that names it, else by the names of the shapes or, if they do not tell, by a RANGE in
// a FUZZIFY block or an ACCU in a DEFUZZIFY block, which fuzzylite writes and jFuzzyLogic refuses. The standard also
// puts ACCU there, so that alone does not make it certain.
func dialectOf(tokens []token) (dialect Dialect, certainlyFuzzylite bool) {
	dialect, section := Standard, token{}
	for i, t := range tokens[:max(0, len(tokens)-3)] {
		if t.is("OPTION") && tokens[i+1].is("DIALECT") && tokens[i+3].isAny(string(Standard), string(Fuzzylite)) {
			return Dialect(strings.ToLower(tokens[i+3].text)), tokens[i+3].is(string(Fuzzylite))
		}
	}
	for i, t := range tokens[:len(tokens)-1] {
		next := tokens[i+1]
		switch {
		case t.isAny("FUZZIFY", "END_FUZZIFY", "DEFUZZIFY", "END_DEFUZZIFY"):
			section = t
		case section.is("FUZZIFY") && t.is("RANGE") && next.is(":="):
			dialect, certainlyFuzzylite = Fuzzylite, true
		case section.is("DEFUZZIFY") && t.is("ACCU") && next.is(":"):
			dialect = Fuzzylite
		case t.is(":=") && !next.isAny("Cosine", "Function"):
			if spelling := findShape(next, Standard); spelling != nil {
				return spelling.dialect, spelling.dialect == Fuzzylite
			}
		}
	}
	return dialect, certainlyFuzzylite
}
