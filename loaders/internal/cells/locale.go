package cells

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/dates"
	"github.com/fmsql/fmsql/value"
)

// Locale is what is known of how a file writes numbers and dates, for the columns that do not show it themselves.
type Locale struct {
	separator string
	given     Parser
	decimals  []byte
	orders    []string
}

// DecimalMark reads the value of --decimal. It is 0 if there is none.
func DecimalMark(name string) (byte, error) {
	mark, ok := map[string]byte{"": 0, "point": '.', ".": '.', "comma": ',', ",": ','}[strings.ToLower(name)]
	if !ok {
		return 0, fmt.Errorf("--decimal is %q; choose from point, comma", name)
	}
	return mark, nil
}

// NewLocale gathers the user's flags, which may be empty, and what the columns show.
func NewLocale(decimal, order, separator string, inferences []*Inference) (locale Locale, err error) {
	locale = Locale{separator: separator, given: Parser{order: strings.ToLower(order)}}
	if locale.given.decimal, err = DecimalMark(decimal); err != nil {
		return locale, err
	}
	if !slices.Contains([]string{"", dates.DayFirst, dates.MonthFirst, dates.YearFirst}, locale.given.order) {
		return locale, fmt.Errorf("--date-order is %q; choose from dmy, mdy, ymd", order)
	}
	for _, inference := range inferences {
		candidates := inference.candidates()
		if len(candidates) > 1 {
			continue
		}
		if only := candidates[0]; only.decimal != 0 && !slices.Contains(locale.decimals, only.decimal) {
			locale.decimals = append(locale.decimals, only.decimal)
		} else if only.order != "" && !slices.Contains(locale.orders, only.order) {
			locale.orders = append(locale.orders, only.order)
		}
	}
	return locale, nil
}

// candidates returns the best parser, and the others that fit as well but give other values.
func (in *Inference) candidates() []Parser {
	best := in.parsers[0]
	candidates := []Parser{best}
	for _, other := range in.parsers[1:] {
		switch {
		case best.decimal != 0 && other.decimal != 0 && other.decimal != best.decimal:
			return append(candidates, other)
		case best.order != "" && other.order != "":
			candidates = append(candidates, other)
		}
	}
	// 31/01/24 could be in 2031, but those who put the year first with slashes write it in full.
	if len(candidates) > 1 && strings.Contains(in.example().Cell, "/") {
		candidates = slices.DeleteFunc(candidates, func(r Parser) bool { return r.order == dates.YearFirst })
	}
	return candidates
}

func (in *Inference) example() Example { return in.marked[in.parsers[0].kind] }

// IsSettled reports whether the column's own cells leave one parser.
func (in *Inference) IsSettled() bool { return len(in.candidates()) == 1 }

// Decide picks the parser. Where the file leaves it open, the error names a cell and the flag that settles it.
func (in *Inference) Decide(locale Locale) (Parser, Example, error) {
	candidates := in.candidates()
	chosen := candidates[0]
	switch {
	case chosen.order != "":
		i := slices.IndexFunc(in.parsers,
			func(r Parser) bool { return r.order != "" && r.order == locale.given.order })
		if i >= 0 {
			chosen = in.parsers[i]
			break
		}
		if len(candidates) == 1 {
			break
		}
		i = slices.IndexFunc(candidates, func(r Parser) bool { return slices.Equal(locale.orders, []string{r.order}) })
		if i < 0 {
			return chosen, in.example(), in.ambiguity(candidates, func(r Parser) string { return "--date-order " + r.order })
		}
		chosen = candidates[i]
	case len(candidates) > 1:
		decimal := locale.decimal(in.example().Cell)
		i := slices.IndexFunc(candidates, func(r Parser) bool { return r.decimal == decimal })
		if i < 0 {
			return chosen, in.example(), in.ambiguity(candidates, func(r Parser) string {
				return "--decimal " + map[byte]string{'.': "point", ',': "comma"}[r.decimal]
			})
		}
		chosen = candidates[i]
	case chosen.decimal == ',' && in.as == Any && locale.writesLists():
		chosen = Parser{kind: text}
	}
	chosen.stats = stats{}
	return chosen, Example{}, nil
}

// decimal returns the mark by which to read a cell such as 1.234, or 0 if it is in doubt.
func (l Locale) decimal(cell string) byte {
	switch {
	case l.given.decimal != 0:
		return l.given.decimal
	case len(l.decimals) == 1:
		return l.decimals[0]
	case l.separator == ",", len(l.decimals) == 0 && l.separator != ";" && strings.Contains(cell, "."):
		return '.'
	default:
		return 0
	}
}

// writesLists reports whether "1,2" is a list, as it is between commas and beside decimal points.
func (l Locale) writesLists() bool {
	return l.separator == "," && l.given.decimal != ',' && (l.given.decimal == '.' || slices.Contains(l.decimals, '.'))
}

func (in *Inference) ambiguity(candidates []Parser, flag func(Parser) string) error {
	var choices []string
	for _, candidate := range candidates {
		if candidate.as == UnixTime {
			candidate.as = Date
		}
		meaning, _ := candidate.Read(in.example().Cell)
		choices = append(choices, fmt.Sprintf("%s to read it as %s", flag(candidate), meaning))
	}
	return fmt.Errorf("%s is ambiguous; pass %s", value.String(in.example().Cell).Quoted(),
		strings.Join(choices, ", or "))
}
