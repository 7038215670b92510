// Package jsonvalue carries cells to and from JSON without losing a digit or a byte.
package jsonvalue

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fmsql/fmsql/value"
	"github.com/tidwall/gjson"
)

// Parse returns the JSON in text, and whether text is valid JSON.
func Parse(text string) (gjson.Result, bool) {
	// gjson validates faster, but by recursion without a limit.
	const shallow = 1000
	var valid bool
	if len(text) <= shallow || strings.Count(text, "[")+strings.Count(text, "{") <= shallow {
		valid = gjson.Valid(text)
	} else {
		valid = json.Valid([]byte(text))
	}
	if !valid {
		return gjson.Result{}, false
	}
	return gjson.Parse(text), true
}

// Append writes a cell as JSON. Bytes that JSON cannot hold become {"blob": hex} or {"text": hex}.
func Append(dst []byte, v value.Value) []byte {
	switch {
	case v.Kind == value.Null:
		return append(dst, "null"...)
	case v.Kind == value.Integer:
		return strconv.AppendInt(dst, v.Int(), 10)
	case v.Kind == value.Real && math.IsInf(v.Float(), 0):
		return fmt.Appendf(dst, "%ge999", math.Copysign(9, v.Float()))
	case v.Kind == value.Real:
		return appendReal(dst, v.Float())
	case v.Kind == value.Blob:
		return fmt.Appendf(dst, `{"blob":"%x"}`, v.Text())
	case !utf8.ValidString(v.Text()):
		return fmt.Appendf(dst, `{"text":"%x"}`, v.Text())
	default:
		return gjson.AppendJSONString(dst, v.Text())
	}
}

// appendReal gives a whole number a decimal point, unless it has an exponent, so that it is read back as a real.
func appendReal(dst []byte, x float64) []byte {
	const firstWithExponent = 1e6
	switch {
	case x != math.Trunc(x) || math.Abs(x) >= firstWithExponent:
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	case math.Signbit(x):
		dst = append(dst, '-')
	}
	return append(strconv.AppendInt(dst, int64(math.Abs(x)), 10), ".0"...)
}

// Cell reads what Append writes; true and false are 1 and 0.
func Cell(element gjson.Result) (value.Value, error) {
	switch element.Type {
	case gjson.Null:
		return value.Value{}, nil
	case gjson.True, gjson.False:
		return value.Bool(element.Bool()), nil
	case gjson.String:
		return value.String(element.Str), nil
	case gjson.Number:
		if !strings.ContainsAny(element.Raw, ".eE") {
			if whole, err := strconv.ParseInt(element.Raw, 10, 64); err == nil {
				return value.Int(whole), nil
			}
		}
		return value.Float(element.Num), nil
	}
	for name, digits := range element.ForEach {
		content, err := hex.DecodeString(digits.Str)
		switch {
		case err != nil || digits.Type != gjson.String:
		case name.Str == "blob":
			return value.Bytes(string(content)), nil
		case name.Str == "text":
			return value.String(string(content)), nil
		}
	}
	return value.Value{}, fmt.Errorf("found %s where a number or a text belongs", value.String(element.Raw).Quoted())
}

// Input reads one input of a model: a cell, or an array or object, which stays JSON text.
func Input(element gjson.Result) value.Value {
	if element.Type == gjson.JSON {
		return value.String(element.Raw)
	}
	cell, _ := Cell(element)
	return cell
}

// Nested returns an array or object that may have come as JSON text, as it does through a view.
func Nested(element gjson.Result) gjson.Result {
	if inner, valid := Parse(element.Str); valid && inner.Type == gjson.JSON {
		return inner
	}
	return element
}

// Value lets encoding/json write a cell.
type Value value.Value

// MarshalJSON implements json.Marshaler.
func (v Value) MarshalJSON() ([]byte, error) { return Append(nil, value.Value(v)), nil }

// AppendName writes the name of an object's member.
func AppendName(dst []byte, name string) []byte { return gjson.AppendJSONString(dst, name) }
