package features

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/value"
	"github.com/tidwall/gjson"
)

// term is one key of a Set or Bag and its weight, in one number that sorts by the key.
type term uint64

func newTerm(key int32, weight float32) term { return term(key)<<32 | term(math.Float32bits(weight)) }

func (t term) key() int32      { return int32(t >> 32) }
func (t term) weight() float32 { return math.Float32frombits(uint32(t)) }

// isProse reports whether a cell is several words, rather than a key or JSON.
func isProse(v value.Value) bool {
	text := strings.TrimSpace(v.Text())
	return v.Kind == value.Text && text != "" && text[0] != '[' && text[0] != '{' && strings.Contains(text, " ")
}

// appendTerms reads a JSON array or object. Any other value is a set of one.
func appendTerms(dst []term, v value.Value, number func(value.Value) int32) ([]term, error) {
	text := strings.TrimSpace(v.Text())
	if v.Kind != value.Text || text == "" || (text[0] != '[' && text[0] != '{') {
		return appendKnown(dst, number(v), 1), nil
	}
	collection, valid := jsonvalue.Parse(text)
	if !valid {
		return dst, fmt.Errorf("%s is not valid JSON", v.Quoted())
	}
	for name, element := range collection.ForEach {
		key, weight, err := readMember(name, element)
		if err != nil {
			return dst, err
		}
		if weight != 0 {
			dst = appendKnown(dst, number(key), weight)
		}
	}
	return dst, nil
}

func appendKnown(dst []term, key int32, weight float32) []term {
	if key == Unknown {
		return dst
	}
	return append(dst, newTerm(key, weight))
}

// readMember reads an array's element, or an object's member. {"colour":"red"} is the key "colour=red".
func readMember(name, element gjson.Result) (key value.Value, weight float32, err error) {
	if name.Type == gjson.String && element.Type == gjson.Number {
		return weighted(name.Str, element.Num)
	}
	cell, err := jsonvalue.Cell(element)
	if err != nil || name.Type != gjson.String {
		return cell, 1, err
	}
	if number, isNumber := cell.Number(); isNumber || cell.IsMissing() {
		return weighted(name.Str, number.Float())
	}
	return value.String(name.Str + "=" + cell.Text()), 1, nil
}

func weighted(name string, weight float64) (value.Value, float32, error) {
	const heaviest = 1e30 // leaves room to add up weights as float32
	if math.Abs(weight) > heaviest {
		return value.Value{}, 0, fmt.Errorf("the weight of %q is infinite or beyond %g", name, heaviest)
	}
	return value.String(name), float32(weight), nil
}

// mergeTerms sorts terms in place, and joins those that repeat.
func mergeTerms(terms []term, role Role) []term {
	slices.Sort(terms)
	merged := terms[:0]
	for _, t := range terms {
		weight := t.weight()
		if last := len(merged) - 1; last >= 0 && merged[last].key() == t.key() {
			weight, merged = weight+merged[last].weight(), merged[:last]
		}
		if role == Set {
			weight = 1
		}
		merged = append(merged, newTerm(t.key(), weight))
	}
	return merged
}

func splitTerms(keys []int32, weights []float32, terms []term) ([]int32, []float32) {
	for _, t := range terms {
		keys, weights = append(keys, t.key()), append(weights, t.weight())
	}
	return keys, weights
}
