package sheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
)

// mostTitleRows bounds the search for the table's start.
const mostTitleRows = 50

// preview is what the first rows tell of a table.
type preview struct {
	rows []row
	// width is the number of fields in most rows, and used the number up to the last that any of those fills.
	width, used int
	expected    []string
}

func (s *Sheet) preview(head split) preview {
	p := preview{rows: head.rows, width: max(head.width, 1), used: 1}
	for _, name := range s.Format.Names {
		p.expected = append(p.expected, Fold(name))
	}
	// A header is right about the width even if most rows are wrong, as in a short file with a fault.
	if first := p.rows[0].fields; len(first) > p.width || (len(first) > 1 && len(p.rows) == 2) {
		if countFilled(first) == len(first) && !isComment(first) && (p.width > 1 || len(p.rows) == 2) {
			p.width = len(first)
		}
	}
	for _, row := range p.rows {
		if s.Format.Ragged {
			p.width = max(p.width, filledWidth(row.fields))
		}
		if len(row.fields) == p.width {
			p.used = max(p.used, filledWidth(row.fields))
		}
	}
	return p
}

// start returns the row at which the table begins.
func (p preview) start() int {
	leading := p.rows[:min(len(p.rows), mostTitleRows)]
	if i := slices.IndexFunc(leading, p.holdsExpectedNames); i >= 0 && (p.followsDetails(i) || !p.hasDataAbove(i)) {
		return i
	}
	fullest := 0
	for _, row := range leading {
		if p.fits(row) {
			fullest = max(fullest, countFilled(row.fields))
		}
	}
	header := -1
	for i, row := range leading {
		mayStart := p.followsDetails(i) || (header < 0 && !p.hasDataAbove(i))
		if p.fits(row) && countFilled(row.fields) == fullest && mayStart && p.namesTypedColumns(i) {
			header = i
		}
	}
	if header >= 0 {
		return header
	}
	return max(0, slices.IndexFunc(leading, func(r row) bool {
		// pandas leaves the name of its index empty.
		return p.fits(r) && (2*countFilled(r.fields) > fullest || (r.fields[0] == "" && fullest == 2))
	}))
}

func (p preview) fits(r row) bool {
	return len(r.fields) >= p.used && filledWidth(r.fields) <= p.width && (!isComment(r.fields) || len(r.fields) > 1)
}

// followsDetails reports whether an empty line parts row i from a few rows such as "Exported,2024-01-31", which in
// a narrow table are as full as the header.
func (p preview) followsDetails(i int) bool {
	const mostDetails = 10
	isApart := func(i int) bool { return p.rows[i].line > p.rows[i-1].line+1 }
	return i > 0 && i <= mostDetails && i+1 < len(p.rows) && isApart(i) && !isApart(i+1) &&
		!slices.ContainsFunc(p.rows[:i], func(r row) bool {
			return countFilled(r.fields) > 2 || cells.IsTyped(r.fields[0]) || slices.Equal(r.fields, p.rows[i].fields)
		})
}

// hasDataAbove reports whether the table must have begun before row i.
func (p preview) hasDataAbove(i int) bool {
	return slices.ContainsFunc(p.rows[:i], func(r row) bool {
		return p.fits(r) && !isComment(r.fields) && 3*countFilled(r.fields) > 2*p.used
	})
}

// isTitle reports whether row i can be told from a faulty row of data.
func (p preview) isTitle(i int) bool {
	fields := p.rows[i].fields
	standsApart := p.rows[i+1].line > p.rows[i].line+1
	return strings.HasPrefix(fields[0], "#") || (standsApart && !slices.ContainsFunc(fields, cells.IsTyped))
}

func (p preview) holdsExpectedNames(r row) bool {
	found := 0
	for _, field := range r.fields {
		if slices.Contains(p.expected, Fold(field)) {
			found++
		}
	}
	return found > 0 && found >= min(2, p.used) &&
		(found == countFilled(r.fields) || !slices.ContainsFunc(r.fields, cells.IsTyped))
}

// mostlyBelow reports whether most values of a column below row i pass a test.
func (p preview) mostlyBelow(i, column int, test func(cell string) bool) bool {
	passed, filled := 0, 0
	for _, row := range p.rows[i+1 : min(len(p.rows), i+1+mostTitleRows)] {
		if column < len(row.fields) && !cells.IsMissing(row.fields[column]) {
			filled++
			if test(row.fields[column]) {
				passed++
			}
		}
	}
	return 2*passed > filled
}

// namesTypedColumns reports whether row i is all text, some of it above numbers or dates.
func (p preview) namesTypedColumns(i int) bool {
	if slices.ContainsFunc(p.rows[i].fields, cells.IsTyped) {
		return false
	}
	for column, field := range p.rows[i].fields {
		if !cells.IsMissing(field) && p.mostlyBelow(i, column, cells.IsTyped) {
			return true
		}
	}
	return false
}

// looksLikeHeader weighs a row i that is all text. It is data if a cell recurs in its column, stands for a missing
// number, or is a key such as u17 wherever the rows below have keys. It is a header if it has a word above keys.
func (p preview) looksLikeHeader(i int) Choice {
	isKey := func(cell string) bool { return strings.ContainsAny(cell, "0123456789@") }
	keys, names := 0, 0
	for column, field := range p.rows[i].fields {
		recurs := func(r row) bool {
			return column < len(r.fields) && r.fields[column] == field && !slices.Equal(r.fields, p.rows[i].fields)
		}
		switch {
		case field == "":
		case slices.ContainsFunc(p.rows[i+1:], recurs),
			cells.IsMissing(field) && p.mostlyBelow(i, column, cells.IsTyped):
			return No
		case !p.mostlyBelow(i, column, isKey):
		case isKey(field):
			keys++
		default:
			names++
		}
	}
	switch {
	case names > 0:
		return Yes
	case keys > 0:
		return No
	default:
		return Infer
	}
}

// mayNameByNumber reports whether row i may be a header although it holds numbers: years, dates above numbers, the
// 0, 1, 2 of pandas, or numbers beside names that stand above numbers.
func (p preview) mayNameByNumber(i int) bool {
	var numbers []int
	typed, names := 0, 0
	for column, field := range p.rows[i].fields {
		isTyped := cells.IsTyped(field)
		if n, err := strconv.Atoi(field); err == nil {
			numbers = append(numbers, n)
		}
		if isTyped {
			typed++
		}
		hasDashes := func(cell string) bool { return strings.ContainsAny(cell[1:], "-/") }
		isUnlike := func(cell string) bool { return cells.IsTyped(cell) && (!isTyped || !hasDashes(cell)) }
		if !cells.IsMissing(field) && (!isTyped || hasDashes(field)) && p.mostlyBelow(i, column, isUnlike) {
			names++
		}
	}
	countsUp := len(numbers) == typed && typed > 1
	for j := 1; j < len(numbers); j++ {
		countsUp = countsUp && numbers[j] == numbers[j-1]+1
	}
	isSeries := countsUp && ((numbers[0] == 0 && typed > 2) || (numbers[0] >= 1900 && numbers[0] <= 2100))
	return len(p.rows) > i+1 && typed > 0 && (isSeries || names > 0)
}

// followsShortHeader reports whether the line above row i names all columns but one, as R leaves out its row names.
func (p preview) followsShortHeader(i int) bool {
	return i > 0 && len(p.rows[i-1].fields) == p.width-1 && !p.isTitle(i-1) && !p.namesTypedColumns(i) &&
		!p.holdsExpectedNames(p.rows[i]) && !slices.ContainsFunc(p.rows[i-1].fields, cells.IsTyped)
}

// hasNumbersAbove reports whether the lines above row i would also read as a header and whole rows of the table.
func (p preview) hasNumbersAbove(i int) bool {
	return i > 1 && !slices.ContainsFunc(p.rows[:i], func(r row) bool {
		_, isNumber := cells.Number(r.fields[len(r.fields)-1], '.')
		return countFilled(r.fields) != p.width || isNumber == (r.line == p.rows[0].line)
	})
}
