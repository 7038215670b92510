package features

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/value"
)

// Unknown is the number of a key that is missing or was never seen.
const Unknown = -1

// Dictionary numbers keys from 0. 1, 1.0 and '1' are one key, which keeps the type that it first came in.
// The zero Dictionary is empty.
type Dictionary struct {
	keys []value.Value
	// Each index holds a key's number plus one, under its canonical form.
	small    []int32
	integers map[int64]int32
	texts    map[string]int32
	others   map[value.Value]int32
	expected int // how many keys may come, which decides what is small
}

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

// Len is the number of keys.
func (d *Dictionary) Len() int { return len(d.keys) }

// Key returns a key as it was stored.
func (d *Dictionary) Key(number int32) value.Value { return d.keys[number] }

// Find returns a key's number, or Unknown.
func (d *Dictionary) Find(key value.Value) int32 {
	if key.Kind == value.Integer && key.Bits() < uint64(len(d.small)) && d.small[key.Bits()] > 0 {
		return d.small[key.Bits()] - 1
	}
	switch key = Canonical(key); key.Kind {
	case value.Integer:
		if key.Bits() < uint64(len(d.small)) && d.small[key.Bits()] > 0 {
			return d.small[key.Bits()] - 1
		}
		return d.integers[key.Int()] - 1
	case value.Text:
		return d.texts[key.Text()] - 1
	default:
		return d.others[key] - 1
	}
}

// Add returns a key's number, giving it the next one if it is new. A missing key is Unknown.
func (d *Dictionary) Add(key value.Value) int32 {
	if number := d.Find(key); number != Unknown || key.IsMissing() {
		return number
	}
	d.keys = append(d.keys, key.Clone())
	d.index(int32(len(d.keys) - 1))
	return int32(len(d.keys) - 1)
}

func (d *Dictionary) index(number int32) {
	key := Canonical(d.keys[number])
	switch {
	case key.Kind == value.Integer && key.Bits() < uint64(256+32*max(len(d.keys), d.expected)):
		if missing := int(key.Bits()) + 1 - len(d.small); missing > 0 {
			d.small = append(d.small, make([]int32, missing)...)
		}
		d.small[key.Bits()] = number + 1
	case key.Kind == value.Integer:
		put(&d.integers, key.Int(), number+1, len(d.keys)-int(number))
	case key.Kind == value.Text:
		put(&d.texts, key.Text(), number+1, len(d.keys)-int(number))
	default:
		put(&d.others, key, number+1, 0)
	}
}

func put[K comparable](index *map[K]int32, key K, entry int32, capacity int) {
	if *index == nil {
		*index = make(map[K]int32, capacity)
	}
	(*index)[key] = entry
}

func (d *Dictionary) reset(keys []value.Value) {
	*d = Dictionary{keys: keys}
	for number := range keys {
		d.index(int32(number))
	}
}

// Clone returns a dictionary that can grow on its own.
func (d *Dictionary) Clone() *Dictionary {
	clone := &Dictionary{}
	clone.reset(slices.Clone(d.keys))
	return clone
}

// Sort renumbers the keys in ascending order, numbers before text, and rewrites the given lists of key numbers.
func (d *Dictionary) Sort(lists ...[]int32) {
	type entry struct {
		key    value.Value
		number int32
	}
	entries := make([]entry, len(d.keys))
	for number, key := range d.keys {
		entries[number] = entry{Canonical(key), int32(number)}
	}
	slices.SortFunc(entries, func(a, b entry) int { return compareKeys(a.key, b.key) })
	keys, renumbered := make([]value.Value, len(entries)), make([]int32, len(entries))
	for place, e := range entries {
		keys[place], renumbered[e.number] = d.keys[e.number], int32(place)
	}
	d.reset(keys)
	for _, list := range lists {
		for i, number := range list {
			if number != Unknown {
				list[i] = renumbered[number]
			}
		}
	}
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

// Code stores or reads the keys under a name.
func (d *Dictionary) Code(c *codec.Coder, name string) {
	c.Values(name, &d.keys)
	if c.Reading() && c.Require(!slices.ContainsFunc(d.keys, value.Value.IsMissing), "a key is missing") {
		d.reset(d.keys)
	}
}

// AddColumn adds the keys in some rows of a column, and returns their numbers.
func (d *Dictionary) AddColumn(column *Column, rows []int32) []int32 {
	d.expected = len(rows) / 32
	numbers := make([]int32, len(rows))
	ofText := make([]int32, len(column.texts)) // number plus one, to look each distinct text up once
	for i, row := range rows {
		kind, bits := column.raw(row)
		if kind < value.Text {
			numbers[i] = d.Add(value.FromParts(kind, bits, ""))
			continue
		}
		if ofText[bits] == 0 {
			ofText[bits] = d.Add(column.texts[bits]) + 1
		}
		numbers[i] = ofText[bits] - 1
	}
	return numbers
}
