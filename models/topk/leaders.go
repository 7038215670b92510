package topk

import (
	"math"
	"slices"
)

// shortList is a length up to which a heap is quick, however few the items.
const shortList = 32

// leaders keeps the best entries offered so far, in a heap with the worst of them on top.
type leaders struct {
	heap []Entry
	room int
}

func newLeaders(dst []Entry, room int) leaders {
	return leaders{heap: slices.Grow(dst[:0], room), room: room}
}

// floor is the score that a later item must beat. While there is room it is NaN, which rules nothing out.
func (l *leaders) floor() float32 {
	if len(l.heap) < l.room {
		return float32(math.NaN())
	}
	return l.heap[0].Score
}

func (l *leaders) offer(entry Entry) {
	if len(l.heap) == l.room {
		if entry.place() < l.heap[0].place() {
			sink(l.heap, 0, entry)
		}
		return
	}
	l.heap = append(l.heap, entry)
	if len(l.heap) == l.room {
		l.heapify()
	}
}

func (l *leaders) heapify() {
	for at := len(l.heap)/2 - 1; at >= 0; at-- {
		sink(l.heap, at, l.heap[at])
	}
}

// sorted returns the entries, best first, and uses up the heap.
func (l *leaders) sorted() []Entry {
	if len(l.heap) < l.room {
		l.heapify()
	}
	for last := len(l.heap) - 1; last > 0; last-- {
		entry := l.heap[last]
		l.heap[last] = l.heap[0]
		sink(l.heap[:last], 0, entry)
	}
	return l.heap
}

// sink overwrites heap[at] with entry, and moves it down to where it belongs.
func sink(heap []Entry, at int, entry Entry) {
	place := entry.place()
	for child := 2*at + 1; child < len(heap); child = 2*at + 1 {
		if child+1 < len(heap) && heap[child+1].place() > heap[child].place() {
			child++
		}
		if heap[child].place() < place {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at] = entry
}
