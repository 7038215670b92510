package features

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/value"
)

// Canonical is the form that all the spellings of a key share.
func Canonical(key value.Value) value.Value {
	switch key.Kind {
	case value.Real:
		if f := key.Float(); f == math.Trunc(f) && f >= math.MinInt64 && f < math.MaxInt64 {
			return value.Int(int64(f))
		}
	case value.Text:
		return canonicalText(key)
	}
	return key
}

// canonicalText reads only the plainest spelling of a number, so that '01', '1.10' and '1e5' stay codes.
func canonicalText(key value.Value) value.Value {
	const longestNumber = 24
	text := strings.TrimSuffix(key.Text(), ".0")
	if text == "" || len(text) > longestNumber || text[0] > '9' || text[0] < '-' {
		return key
	}
	number, isNumber := value.String(text).Number()
	var buffer [2 * longestNumber]byte
	var plainest []byte
	switch {
	case !isNumber:
		return key
	case number.Kind == value.Integer:
		plainest = strconv.AppendInt(buffer[:0], number.Int(), 10)
	case len(text) == len(key.Text()) && strings.Contains(text, "."):
		plainest = strconv.AppendFloat(buffer[:0], number.Float(), 'f', -1, 64)
	}
	if string(plainest) == text {
		return number
	}
	return key
}

func compareKeys(a, b value.Value) int {
	switch {
	case a.Kind == value.Integer && b.Kind == value.Integer:
		return cmp.Compare(a.Int(), b.Int())
	case a.IsNumber() && b.IsNumber():
		return cmp.Or(cmp.Compare(a.Float(), b.Float()), cmp.Compare(a.Kind, b.Kind))
	default:
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Text(), b.Text()))
	}
}
