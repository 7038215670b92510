package topk

// Set is a bit set of items. The nil Set is empty.
type Set []uint64

// NewSet returns an empty set with room for the items below n.
func NewSet(n int) Set { return make(Set, (n+63)/64) }

// Add puts in an item, for which the set must have room.
func (s Set) Add(item int32) { s[item>>6] |= 1 << (item & 63) }

// Has reports whether the item is in the set.
func (s Set) Has(item int32) bool {
	word := uint(item >> 6)
	return word < uint(len(s)) && s[word]>>(item&63)&1 != 0
}
