package cells

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fmsql/fmsql/internal/dates"
	"github.com/fmsql/fmsql/loaders/internal/records"
	"github.com/fmsql/fmsql/value"
)

// ErrEncoding marks a cell that is not UTF-8.
var ErrEncoding = errors.New("is not UTF-8; name the file's encoding, such as --encoding windows-1252")

// Example is a cell that ruled a parser out.
type Example struct {
	Line int
	Cell string
}

// Inference narrows down the parsers of one column.
type Inference struct {
	as       Type
	parsers  []Parser // best first
	currency string
	// takesPlain means that the parsers have passed one plain integer, and so will pass any that is not huge.
	takesPlain bool
	// marked holds, for each kind, the first cell that needs a decimal mark or a date order.
	marked [text + 1]Example
	// counterexample is the last cell that ruled out numbers or dates.
	counterexample Example
	filled, typed  int64
}

// NewInference starts with every parser that gives the type.
func NewInference(as Type) *Inference {
	s := &Inference{as: as}
	add := func(kinds ...kind) {
		for _, k := range kinds {
			parser := Parser{kind: k, as: as, declared: as > Key}
			s.parsers = append(s.parsers, parser)
			switch k {
			case integer, fractional, percentage, serial:
				for _, parser.decimal = range []byte{'.', ','} {
					s.parsers = append(s.parsers, parser)
				}
			case date:
				for _, parser.order = range []string{dates.DayFirst, dates.MonthFirst, dates.YearFirst} {
					s.parsers = append(s.parsers, parser)
				}
			}
		}
	}
	switch as {
	case Any:
		add(empty, blank, integer, fractional, percentage, code, boolean, date, blob, text)
	case Key:
		add(empty, blank, integer, code, boolean, blob, text)
	case NoNumber:
		add(boolean, date, text)
	case Integer:
		add(integer)
	case Real:
		add(fractional, percentage)
	case Date:
		add(date, serial)
	case UnixTime:
		add(integer, date)
	default:
		add(text)
	}
	return s
}

// Add rejects the parsers that a cell contradicts. It is an error if none is left.
func (in *Inference) Add(cell string, line int) error {
	if cell == "" {
		return nil
	}
	n, isPlain := plainInteger(cell)
	if isPlain && in.takesPlain && n <= largestExact {
		in.countTyped(cell)
		return nil
	}
	if !isPlain && in.currency == "" && in.parsers[0].kind <= fractional {
		in.currency = currencyOf(records.Text(cell))
	}
	kept := 0
	for i := range in.parsers {
		parser := &in.parsers[i]
		parser.currency = in.currency
		if _, fits := parser.Read(cell); !fits {
			in.reject(parser, Example{line, strings.Clone(records.Text(cell))})
			continue
		}
		if kept != i {
			in.parsers[kept] = *parser
		}
		kept++
	}
	if in.parsers = in.parsers[:kept]; kept == 0 {
		return in.mismatch(records.Text(cell))
	}
	in.takesPlain = in.takesPlain || (isPlain && in.as != Date)
	in.countTyped(cell)
	return nil
}

// countTyped counts what the first cells look like, which is enough to tell a few texts among numbers from a column of text.
func (in *Inference) countTyped(cell string) {
	const enough = 200
	if in.filled == enough || in.as > Key || IsMissing(cell) {
		return
	}
	in.filled++
	if IsTyped(cell) {
		in.typed++
	}
}

func (in *Inference) reject(parser *Parser, example Example) {
	if parser.kind <= blank || parser.kind == boolean || parser.kind == blob {
		return
	}
	in.counterexample = example
	if parser.decimal == 0 && parser.order == "" {
		in.marked[parser.kind] = example
	}
}

func (in *Inference) mismatch(cell string) error {
	quoted := value.String(cell).Quoted()
	switch {
	case !utf8.ValidString(cell):
		return fmt.Errorf("%s %w", quoted, ErrEncoding)
	case NewInference(in.as).fits(cell):
		return fmt.Errorf("%s is not written like the values above it", quoted)
	case in.as == Integer:
		return fmt.Errorf("%s is not a whole number", quoted)
	case in.as == Real:
		return fmt.Errorf("%s is not a number", quoted)
	default:
		return fmt.Errorf("%s is not a date or time", quoted)
	}
}

func (in *Inference) fits(cell string) bool {
	return slices.ContainsFunc(in.parsers, func(parser Parser) bool {
		_, ok := parser.Read(cell)
		return ok
	})
}

// Counterexample returns the cell that keeps a column of mostly numbers or dates from being one. Among codes, one such
// as 85123A is no surprise.
func (in *Inference) Counterexample() (Example, bool) {
	return in.counterexample, in.parsers[0].kind == text && 2*in.typed > in.filled && (in.as == Any || !hasDigit(in.counterexample.Cell))
}

// Rounded returns a cell such as 1.23457E+12 that has kept a column of codes from being numbers.
func (in *Inference) Rounded() (Example, bool) {
	return in.counterexample, in.as == Key && strings.Contains(in.counterexample.Cell, "E+") && IsTyped(in.counterexample.Cell)
}
