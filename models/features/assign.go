package features

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/fmsql/fmsql/internal/ascii"
	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/terms"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
	"github.com/tidwall/gjson"
)

// Assignment is a column with its role, and the way to read it.
type Assignment struct {
	Column *Column
	Role   Role
	Hint   Hint
	Reading
	// Note says what was guessed, or why a column is unused.
	Note string

	name         string // of a derived input
	missingIsKey bool
	isComplete   bool // every row has a number
}

// Assign decides a column's role from its stats, and its format from a sample of its values.
func Assign(stats Stats, rows []int32, hint Hint) (Assignment, error) {
	role, err := stats.Role(hint)
	a := Assignment{Column: stats.column, Role: role, Hint: hint, Reading: Reading{Lenient: hint == AsNumeric}}
	a.isComplete = stats.Numbers == len(rows)
	if role == Categorical && hint == NoHint && stats.holdsCodes() {
		a.notef("holds codes such as %s, so its numbers are categories too", a.Column.At(stats.stray).Quoted())
	}
	switch isText := hint == NoHint && stats.Numbers+stats.Codes < stats.Values; {
	case isText && role < Set && a.findAmounts(rows):
		return a, nil
	case role == Unused:
		a.notef("is empty, so it is not used")
	case role == Set && hint != AsCategorical:
		a.findEmbedding(a.sample(rows))
	case isText && role == Categorical:
		if sample := a.sample(rows); !a.findSeparator(sample) && !namesID(Words(a.Column.Name)) {
			a.findText(sample)
		}
	}
	if a.Role == Categorical && hint != AsIdentity && !a.Column.Repeats(rows) {
		a.Role = Unused
		a.notef("never repeats a value, so it is not used")
	}
	return a, err
}

func (a *Assignment) notef(format string, args ...any) {
	a.Note = fmt.Sprintf("column %q ", a.Column.Name) + fmt.Sprintf(format, args...)
}

// sample returns some values from all over the column, none of them missing.
func (a *Assignment) sample(rows []int32) (values []value.Value) {
	const most = 1000
	present := slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return a.Column.At(row).Kind == value.Null })
	for _, row := range numeric.Sample(present, most) {
		values = append(values, a.Column.At(row))
	}
	return values
}

// Repeats reports whether two of some rows have the same key.
func (c *Column) Repeats(rows []int32) bool {
	var seen Dictionary
	for _, row := range rows {
		if before := seen.Len(); seen.Add(c.At(row)) != Unknown && seen.Len() == before {
			return true
		}
	}
	return false
}

// findAmounts looks for numbers that all have one currency or percent sign, or only separators of thousands.
func (a *Assignment) findAmounts(rows []int32) bool {
	units := map[string]bool{"": true}
	for cell := range a.Column.Tally(rows) {
		if cell.Kind >= value.Text {
			_, unit, ok := cell.Amount()
			// Letters beside digits, as in "ABC 123", may as well be a code.
			if units[unit] = true; !ok || len(units) > 2 || strings.ToLower(unit) != unit && ascii.Only(unit) {
				return false
			}
		}
	}
	a.Role, a.Format = Numeric, Amount
	a.notef(`is read as amounts, without their signs and separators; list it under "categorical" for categories`)
	return true
}

// findEmbedding looks for arrays of numbers, not all whole, that have one length.
func (a *Assignment) findEmbedding(sample []value.Value) {
	lengths, fractional := map[int]int{}, false
	for _, v := range sample {
		length := 0
		for _, element := range gjson.Parse(jsonvalue.FromBlob(v).Text()).ForEach {
			if element.Type != gjson.Number {
				return
			}
			length, fractional = length+1, fractional || element.Num != float64(int64(element.Num))
		}
		lengths[length]++
	}
	// A rare array of another length is an error that Fit will name, and no reason to take all numbers for keys.
	const nearlyAll = 0.9
	for length, count := range lengths {
		if fractional && length > 0 && float64(count) > nearlyAll*float64(len(sample)-lengths[0]) {
			a.Role, a.Format, a.Length = Bag, Embedding, length
			a.notef(`is read as a vector of %d numbers; list it under "categorical" for a set of keys`, length)
		}
	}
}

// distinctTexts drops all but the first of equal texts, and all that is not text.
func distinctTexts(sample []value.Value) (texts []string) {
	for _, v := range sample {
		if v.Kind == value.Text {
			texts = append(texts, v.Text())
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// findSeparator looks for lists, such as Action|Drama, whose pieces recur in different lists. Those of an address
// or a sentence do not, and a comma between digits is part of a number.
func (a *Assignment) findSeparator(sample []value.Value) bool {
	const recurrence = 2
	texts := distinctTexts(sample)
	for _, separator := range strings.Split(Separators, "") {
		seen, pieces, example := map[string]bool{}, 0, ""
		for _, text := range texts {
			before, after, found := strings.Cut(text, separator)
			if found && (separator != "," || !isDigit(before[max(len(before)-1, 0):]) || !isDigit(after)) {
				example = text
			}
			for piece := range strings.SplitSeq(text, separator) {
				seen[strings.TrimSpace(piece)], pieces = true, pieces+1
			}
		}
		if example != "" && pieces >= recurrence*len(seen) {
			a.Role, a.Format, a.Separator = Set, Delimited, separator
			a.notef(`is read as a set of keys parted by %q, as in %s; list it under "categorical" to keep each value whole`,
				separator, value.String(example).Quoted())
			return true
		}
	}
	return false
}

// isDigit reports whether text starts with a digit.
func isDigit(text string) bool { return text != "" && text[0]-'0' <= 9 }

// findText looks for several words to a value, where the values mostly differ, or are many and long.
func (a *Assignment) findText(sample []value.Value) {
	const phraseWords, sentenceWords, many = 3, 5, 100
	texts, words := distinctTexts(sample), 0
	var counter terms.Counter
	for _, text := range texts {
		if strings.ContainsFunc(strings.TrimSpace(text), unicode.IsSpace) || !ascii.Only(text) {
			for _, word := range counter.Words(text) {
				if !isDigit(word.Term) {
					words += word.Times
				}
			}
		}
	}
	if (2*len(texts) > len(sample) && words >= phraseWords*len(texts)) ||
		(len(texts) > many && words >= sentenceWords*len(texts)) {
		a.Role, a.Format = Bag, FreeText
		a.notef(`is free text, so its words are used; list it under "categorical" to keep each value whole`)
	}
}
