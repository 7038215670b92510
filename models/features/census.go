package features

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/value"
)

var errInfinite = errors.New("the number is infinite")

// Census counts the kinds of value in a column.
type Census struct {
	column *Column
	// Values counts all that are not missing; Numbers those that are or spell one, of which Fractions are not whole.
	Values, Numbers, Fractions int
	// Codes counts digits that a number would not keep: with a leading zero, or too many.
	Codes           int
	arrays, objects int
	times, dates    int // the second are those that are text
	sentences       int
	stray           int32 // the first row that holds neither a number nor a code
}

// sentenceWords is more than most names have.
const sentenceWords = 5

type textKind uint8

const (
	unclassified textKind = iota
	wholeText
	wholeTimeText
	fractionText
	codeText
	arrayText
	objectText
	timeText
	sentenceText
	plainText
)

// Survey takes the census of some rows of a column. An infinite number is an error.
func Survey(column *Column, rows []int32) (Census, error) {
	census := Census{column: column, stray: -1}
	textKinds := make([]textKind, len(column.texts))
	for _, row := range rows {
		switch kind, bits := column.raw(row); kind {
		case value.Null:
			continue
		case value.Integer:
			census.countNumber(float64(int64(bits)))
		case value.Real:
			if math.IsInf(math.Float64frombits(bits), 0) {
				return census, column.ErrorAt(row, errInfinite)
			}
			census.countNumber(math.Float64frombits(bits))
		default:
			if textKinds[bits] == unclassified {
				textKinds[bits] = classify(column.texts[bits])
			}
			census.countText(textKinds[bits], row)
		}
		census.Values++
	}
	return census, nil
}

func (c *Census) countNumber(number float64) {
	c.Numbers++
	if number != float64(int64(number)) {
		c.Fractions++
	}
	if isUnixTime(number) {
		c.times++
	}
}

// isUnixTime covers 1990 to 2050, in seconds or milliseconds.
func isUnixTime(number float64) bool {
	const first, last = 631e6, 2525e6
	return number > first && (number < last || (number > 1000*first && number < 1000*last))
}

func (c *Census) countText(kind textKind, row int32) {
	switch kind {
	case wholeText:
		c.Numbers++
	case wholeTimeText:
		c.Numbers++
		c.times++
	case fractionText:
		c.Numbers++
		c.Fractions++
	case codeText:
		c.Codes++
	case arrayText:
		c.arrays++
	case objectText:
		c.objects++
	case timeText:
		c.times++
		c.dates++
	case sentenceText:
		c.sentences++
	}
	if kind > codeText && c.stray < 0 {
		c.stray = row
	}
}

func classify(cell value.Value) textKind {
	text := strings.TrimSpace(cell.Text())
	if cell.Kind == value.Blob || text == "" {
		return plainText
	}
	if number, isNumber := cell.Number(); isNumber {
		allDigits := strings.Trim(text, "0123456789") == ""
		switch {
		case len(text) > 1 && text[0] == '0' && unicode.IsDigit(rune(text[1])), allDigits && number.Kind == value.Real:
			return codeText
		case number.Float() != math.Trunc(number.Float()):
			return fractionText
		case isUnixTime(number.Float()):
			return wholeTimeText
		}
		return wholeText
	}
	if text[0] == '[' || text[0] == '{' {
		if parsed, valid := jsonvalue.Parse(text); parsed.IsArray() {
			return arrayText
		} else if valid {
			return objectText
		}
	}
	if len(text) >= len(time.DateOnly) && text[4] == '-' {
		if _, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)]); err == nil {
			return timeText
		}
	}
	if strings.Count(text, " ") >= sentenceWords-1 {
		return sentenceText
	}
	return plainText
}

// AllWhole reports whether the column holds whole numbers only.
func (c Census) AllWhole() bool { return c.Values > 0 && c.Numbers == c.Values && c.Fractions == 0 }

// IsSentences reports whether most of the column's values are several words long.
func (c Census) IsSentences() bool { return 2*c.sentences > c.Values }

// IsTime reports whether the column says when something happened, by its name or by its values.
func (c Census) IsTime() bool {
	words := Words(c.column.Name)
	if len(words) == 0 || namesID(words) {
		return false
	}
	switch words[len(words)-1] {
	case "at", "time", "timestamp", "date", "datetime", "ts":
		return true
	}
	return c.Values > 0 && c.times == c.Values
}

// StrayText returns an error that points at text in a column of mostly numbers, or nil.
func (c Census) StrayText() error {
	if c.stray < 0 || c.Codes > 0 || 2*c.Numbers <= c.Values {
		return nil
	}
	return c.column.ErrorAt(c.stray, fmt.Errorf("found %s among numbers", c.column.At(c.stray).Quoted()))
}
