package recommend

import (
	"slices"

	"github.com/fmsql/fmsql/models/topk"
)

// firstLength is how many items are ranked before anyone has asked for more; growth is how that grows.
const (
	firstLength = 16
	growth      = 4
)

// List is an exact ranking that is worked out only as far as it is read. Ties go to the lower item number.
// The zero List is empty, and reusing one reuses its memory.
type List struct {
	source Source
	items  int
	among  []int32
	skip   topk.Set
	// isLeftOut, unless it is nil, is asked about each item that would be listed.
	isLeftOut func(item int32) bool

	scores   []float32 // of all items or of those among; empty until they are needed
	entries  []topk.Entry
	complete bool
	places   []int32
	lookups  int
}

// Source scores the items of a list.
type Source interface {
	Score(item int32) float32
	Scores(dst []float32)
}

// FixedScores is a source whose scores are all known.
type FixedScores []float32

// Score implements Source.
func (s FixedScores) Score(item int32) float32 { return s[item] }

// Scores implements Source.
func (s FixedScores) Scores(dst []float32) { copy(dst, s) }

// reset starts a ranking of all items, or of the ascending ones among if that is not nil.
func (l *List) reset(source Source, items int, among []int32) {
	if l.items != items || l.skip == nil {
		l.skip = topk.NewSet(items)
	}
	clear(l.skip)
	*l = List{
		source: source, items: items, among: among, skip: l.skip,
		scores: l.scores[:0], entries: l.entries[:0], places: l.places[:0],
	}
}

// resetFixed starts a ranking of all items by the scores that the caller then writes.
func (l *List) resetFixed(items int) []float32 {
	l.reset(nil, items, nil)
	l.scores = append(l.scores, make([]float32, items)...)
	l.source = FixedScores(l.scores)
	return l.scores
}

// Clear empties the list and lets go of its model, but keeps its memory.
func (l *List) Clear() { l.reset(nil, l.items, nil) }

// slot is where an item's score and its bit of skip are kept.
func (l *List) slot(item int32) (slot int32, ranked bool) {
	if l.among == nil {
		return item, true
	}
	i, found := slices.BinarySearch(l.among, item)
	return int32(i), found
}

func (l *List) exclude(item int32) {
	if slot, ranked := l.slot(item); ranked {
		l.skip.Add(slot)
	}
}

// Top returns the best n entries, or all if there are fewer. They last until the next call.
func (l *List) Top(n int) []topk.Entry {
	if n > len(l.entries) && !l.complete && l.source != nil {
		l.extend(min(max(n, growth*len(l.entries)), l.items))
	}
	return l.entries[:min(n, len(l.entries))]
}

// At returns the entry at a place, counted from 0, and whether the ranking is that long.
func (l *List) At(place int) (topk.Entry, bool) {
	if place >= len(l.entries) {
		l.Top(max(place+1, firstLength))
	}
	if place < len(l.entries) {
		return l.entries[place], true
	}
	return topk.Entry{}, false
}

func (l *List) extend(n int) {
	l.entries = topk.Select(l.entries[:0], l.allScores(), n, l.skip)
	for wanted := n; l.isLeftOut != nil; wanted *= growth {
		found := len(l.entries)
		if l.entries = slices.DeleteFunc(l.entries, func(e topk.Entry) bool { return l.isLeftOut(e.Item) }); len(l.entries) >= n || found < wanted {
			l.entries = l.entries[:min(n, len(l.entries))]
			break
		}
		l.entries = topk.Select(l.entries[:0], l.scores, growth*wanted, l.skip)
	}
	for i := 0; l.among != nil && i < len(l.entries); i++ {
		l.entries[i].Item = l.among[l.entries[i].Item]
	}
	l.complete = len(l.entries) < n || n == l.items
}

func (l *List) allScores() []float32 {
	switch {
	case len(l.scores) > 0:
	case l.among == nil:
		l.scores = slices.Grow(l.scores, l.items)[:l.items]
		l.source.Scores(l.scores)
	default:
		for _, item := range l.among {
			l.scores = append(l.scores, l.source.Score(item))
		}
	}
	return l.scores
}

// Find returns an item's entry and its place, and whether it is in the ranking.
func (l *List) Find(item int32) (entry topk.Entry, place int, found bool) {
	slot, ranked := l.slot(item)
	if l.source == nil || !ranked || l.skip.Has(slot) || (l.isLeftOut != nil && l.isLeftOut(item)) {
		return entry, 0, false
	}
	entry = topk.Entry{Item: item, Score: l.allScores()[slot]}
	// Counting is cheaper than sorting, until many items have been asked for.
	const worthSorting = 16
	if l.lookups++; l.lookups < worthSorting && l.isLeftOut == nil {
		return entry, l.countAhead(slot), true
	}
	if len(l.places) == 0 {
		l.places = slices.Grow(l.places, l.items)[:l.items]
		for place, e := range l.Top(l.items) {
			l.places[e.Item] = int32(place)
		}
	}
	return entry, int(l.places[item]), true
}

func (l *List) countAhead(slot int32) (ahead int) {
	own := l.scores[slot]
	for other, score := range l.scores {
		if (score > own || (score == own && int32(other) < slot)) && !l.skip.Has(int32(other)) {
			ahead++
		}
	}
	return ahead
}
