package features

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/value"
)

// Unknown is the number of a key that is missing or was never seen.
const Unknown = -1

// Dictionary numbers keys from 0. 1, 1.0 and '1' are one key, which keeps the type that it first came in.
// The zero Dictionary is empty.
type Dictionary struct {
	keys []value.Value
	// small finds the small whole keys by their value, and slots all others by their hash. Both hold a key's number
	// plus one. A Go map would cost a row one more cache miss, and take several times as long to build on opening.
	small  []int32
	slots  []slot
	hashed int
	// expected is how many keys may come, which decides what is small.
	expected int
}

type slot struct {
	hash  uint32
	entry int32
}

// hashSeed is random, so that no keys can be chosen to collide. It affects no result.
var hashSeed = maphash.MakeSeed()

func hashOf(canonical value.Value) uint32 {
	if canonical.IsNumber() {
		return uint32(maphash.Comparable(hashSeed, canonical.Bits()))
	}
	return uint32(maphash.String(hashSeed, canonical.Text()))
}

// Len is the number of keys.
func (d *Dictionary) Len() int { return len(d.keys) }

// Key returns a key as it was stored.
func (d *Dictionary) Key(number int32) value.Value { return d.keys[number] }

// Find returns a key's number, or Unknown.
func (d *Dictionary) Find(key value.Value) int32 {
	if key.Kind != value.Integer {
		key = Canonical(key)
	}
	if key.Kind == value.Integer && key.Bits() < uint64(len(d.small)) && d.small[key.Bits()] > 0 {
		return d.small[key.Bits()] - 1
	}
	if d.hashed == 0 {
		return Unknown
	}
	hash, mask := hashOf(key), uint32(len(d.slots)-1)
	for at := hash & mask; d.slots[at].entry > 0; at = (at + 1) & mask {
		if s := d.slots[at]; s.hash == hash && (d.keys[s.entry-1] == key || Canonical(d.keys[s.entry-1]) == key) {
			return s.entry - 1
		}
	}
	return Unknown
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
	if key.Kind == value.Integer && key.Bits() < uint64(256+32*max(len(d.keys), d.expected)) {
		if missing := int(key.Bits()) + 1 - len(d.small); missing > 0 {
			d.small = append(d.small, make([]int32, missing)...)
		}
		d.small[key.Bits()] = number + 1
		return
	}
	if d.hashed++; 2*d.hashed > len(d.slots) {
		old, coming := d.slots, len(d.keys)-int(number)
		d.slots = make([]slot, 2<<bits.Len(uint(d.hashed+coming)))
		for _, s := range old {
			if s.entry > 0 {
				d.place(s)
			}
		}
	}
	d.place(slot{hashOf(key), number + 1})
}

// place keeps one slot for a key that a crafted model repeats, so that building stays linear.
func (d *Dictionary) place(s slot) {
	mask := uint32(len(d.slots) - 1)
	at := s.hash & mask
	for ; d.slots[at].entry > 0; at = (at + 1) & mask {
		if taken := d.slots[at]; taken.hash == s.hash && Canonical(d.keys[taken.entry-1]) == Canonical(d.keys[s.entry-1]) {
			return
		}
	}
	d.slots[at] = s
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
