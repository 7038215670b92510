package features

import (
	"hash/maphash"

	"github.com/fmsql/fmsql/value"
)

// hashTable finds the numbers of canonical keys, whose text is among some packed cells. A Go map would cost a row
// more cache misses, and take several times as long to build when a model is opened.
type hashTable struct {
	slots []slot
	used  int
}

type slot struct {
	word  uint64 // a number's bits, or where the text is
	hash  uint32 // its lowest bits are the key's kind
	entry int32  // the key's number plus one, or 0 in a free slot
}

// hashSeed is random, so that no keys can be chosen to collide. It affects no result.
var hashSeed = maphash.MakeSeed()

func hashOf(key value.Value) uint32 {
	const kindBits = 3
	if key.IsNumber() {
		return uint32(maphash.Comparable(hashSeed, key.Bits()))<<kindBits | uint32(key.Kind)
	}
	return uint32(maphash.String(hashSeed, key.Text()))<<kindBits | uint32(key.Kind)
}

func (t *hashTable) find(key value.Value, cells *packedCells) int32 {
	if t.used == 0 {
		return Unknown
	}
	return t.slotOf(key, hashOf(key), cells).entry - 1
}

// slotOf returns the slot that holds a key, or the free one where it belongs.
func (t *hashTable) slotOf(key value.Value, hash uint32, cells *packedCells) *slot {
	for at := t.home(hash); ; at = t.after(at) {
		s := &t.slots[at]
		switch {
		case s.entry == 0:
			return s
		case s.hash != hash:
		case key.IsNumber() && s.word == key.Bits(), !key.IsNumber() && cells.textAt(s.word) == key.Text():
			return s
		}
	}
}

func (t *hashTable) home(hash uint32) int { return int(uint64(hash) * uint64(len(t.slots)) >> 32) }

func (t *hashTable) after(at int) int {
	if at+1 == len(t.slots) {
		return 0
	}
	return at + 1
}

// add takes a key's word among the cells, and how many keys may be coming. Of a repeated key it keeps the last.
func (t *hashTable) add(key value.Value, word uint64, number int32, coming int, cells *packedCells) {
	if t.used++; 2*t.used > len(t.slots) {
		t.grow(2 * (t.used + max(coming, t.used)))
	}
	if key.IsNumber() {
		word = key.Bits()
	}
	hash := hashOf(key)
	*t.slotOf(key, hash, cells) = slot{word, hash, number + 1}
}

func (t *hashTable) grow(size int) {
	old := t.slots
	t.slots = make([]slot, size)
	clear(t.slots) // a fresh page that is read before it is written faults twice
	for _, s := range old {
		if s.entry > 0 {
			at := t.home(s.hash)
			for t.slots[at].entry > 0 {
				at = t.after(at)
			}
			t.slots[at] = s
		}
	}
}
