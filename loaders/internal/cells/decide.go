package cells

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/value"
)

// Habits is what is known of how a file writes numbers and dates, for the columns that do not show it themselves.
type Habits struct {
	separator string
	given     Reading
	decimals  []byte
	orders    []string
}

// NewHabits gathers the user's word, which may be empty, and what the columns show.
func NewHabits(decimal, order, separator string, surveys []*Survey) (Habits, error) {
	habits := Habits{separator: separator, given: Reading{order: strings.ToLower(order)}}
	switch strings.ToLower(decimal) {
	case "":
	case "point", ".":
		habits.given.decimal = '.'
	case "comma", ",":
		habits.given.decimal = ','
	default:
		return habits, fmt.Errorf("--decimal is %q; choose from point, comma", decimal)
	}
	if !slices.Contains([]string{"", dayFirst, monthFirst, yearFirst}, habits.given.order) {
		return habits, fmt.Errorf("--date-order is %q; choose from dmy, mdy, ymd", order)
	}
	for _, survey := range surveys {
		rivals := survey.rivals()
		if len(rivals) > 1 {
			continue
		}
		if only := rivals[0]; only.decimal != 0 && !slices.Contains(habits.decimals, only.decimal) {
			habits.decimals = append(habits.decimals, only.decimal)
		} else if only.order != "" && !slices.Contains(habits.orders, only.order) {
			habits.orders = append(habits.orders, only.order)
		}
	}
	return habits, nil
}

// rivals returns the best reading, and the others that fit as well but give other values.
func (s *Survey) rivals() []Reading {
	best := s.readings[0]
	rivals := []Reading{best}
	for _, other := range s.readings[1:] {
		switch {
		case best.decimal != 0 && other.decimal != 0 && other.decimal != best.decimal:
			return append(rivals, other)
		case best.order != "" && other.order != "":
			rivals = append(rivals, other)
		}
	}
	// 31/01/24 could be in 2031, but those who put the year first with slashes write it in full.
	if len(rivals) > 1 && strings.Contains(s.witness().Cell, "/") {
		rivals = slices.DeleteFunc(rivals, func(r Reading) bool { return r.order == yearFirst })
	}
	return rivals
}

func (s *Survey) witness() Witness { return s.marked[s.readings[0].kind] }

// IsSettled reports whether the column's own cells leave one reading.
func (s *Survey) IsSettled() bool { return len(s.rivals()) == 1 }

// Decide picks the reading. Where the file leaves it open, the error names a cell and the flag that settles it.
func (s *Survey) Decide(habits Habits) (Reading, Witness, error) {
	rivals := s.rivals()
	chosen := rivals[0]
	switch {
	case chosen.order != "":
		i := slices.IndexFunc(s.readings,
			func(r Reading) bool { return r.order != "" && r.order == habits.given.order })
		if i >= 0 {
			chosen = s.readings[i]
			break
		}
		if len(rivals) == 1 {
			break
		}
		i = slices.IndexFunc(rivals, func(r Reading) bool { return slices.Equal(habits.orders, []string{r.order}) })
		if i < 0 {
			return chosen, s.witness(), s.doubt(rivals, func(r Reading) string { return "--date-order " + r.order })
		}
		chosen = rivals[i]
	case len(rivals) > 1:
		decimal := habits.decimal(s.witness().Cell)
		i := slices.IndexFunc(rivals, func(r Reading) bool { return r.decimal == decimal })
		if i < 0 {
			return chosen, s.witness(), s.doubt(rivals, func(r Reading) string {
				return "--decimal " + map[byte]string{'.': "point", ',': "comma"}[r.decimal]
			})
		}
		chosen = rivals[i]
	case chosen.decimal == ',' && s.as == Any && habits.writesLists():
		chosen = Reading{kind: text}
	}
	chosen.findings = findings{}
	return chosen, Witness{}, nil
}

// decimal returns the mark by which to read a cell such as 1.234, or 0 if it is in doubt.
func (h Habits) decimal(cell string) byte {
	switch {
	case h.given.decimal != 0:
		return h.given.decimal
	case len(h.decimals) == 1:
		return h.decimals[0]
	case h.separator == ",", len(h.decimals) == 0 && h.separator != ";" && strings.Contains(cell, "."):
		return '.'
	default:
		return 0
	}
}

// writesLists reports whether "1,2" is a list, as it is between commas and beside decimal points.
func (h Habits) writesLists() bool {
	return h.separator == "," && h.given.decimal != ',' && (h.given.decimal == '.' || slices.Contains(h.decimals, '.'))
}

func (s *Survey) doubt(rivals []Reading, flag func(Reading) string) error {
	var choices []string
	for _, rival := range rivals {
		if rival.as == UnixTime {
			rival.as = Date
		}
		meaning, _ := rival.Read(s.witness().Cell)
		choices = append(choices, fmt.Sprintf("%s to read it as %s", flag(rival), meaning))
	}
	return fmt.Errorf("%s is ambiguous; pass %s", value.String(s.witness().Cell).Quoted(),
		strings.Join(choices, ", or "))
}
