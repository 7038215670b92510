package terms

import "hash/maphash"

// Count is a term, and how often it occurs.
type Count struct {
	Term  string
	Times int
}

// tally counts terms in the order in which they first occur. Filling a Go map for each text takes twice as long.
type tally struct {
	counts []Count
	slots  []int32 // by hash: a place in counts plus one, or zero
	seed   maphash.Seed
}

func (t *tally) reset() {
	const usualSlots = 512
	if t.slots == nil {
		t.slots, t.seed = make([]int32, usualSlots), maphash.MakeSeed()
	}
	t.counts, t.slots = t.counts[:0], t.slots[:usualSlots]
	clear(t.slots)
}

func (t *tally) add(term string) {
	slot := t.find(term)
	if *slot > 0 {
		t.counts[*slot-1].Times++
		return
	}
	t.counts = append(t.counts, Count{term, 1})
	if *slot = int32(len(t.counts)); 2*len(t.counts) > len(t.slots) {
		t.slots = append(t.slots[:0], make([]int32, 4*len(t.slots))...)
		for i, count := range t.counts {
			*t.find(count.Term) = int32(i + 1)
		}
	}
}

// find returns the slot that has a term, or the empty one where it belongs.
func (t *tally) find(term string) *int32 {
	for at := maphash.String(t.seed, term); ; at++ {
		if slot := &t.slots[at&uint64(len(t.slots)-1)]; *slot == 0 || t.counts[*slot-1].Term == term {
			return slot
		}
	}
}
