package lssvm

import (
	"math"

	"github.com/fmsql/fmsql/models/features"
)

// joinCopies lets the first of some identical rows stand for them all. The solution is the same, but leaving a row
// out then leaves out its copies too; otherwise a join that repeats rows would make learning by heart look perfect.
//
// Where equal inputs often differ in their target, or few are distinct, repeats are real cases, and are left apart.
func (l *labelled) joinCopies() {
	const fewestDistinct, conflictShare = 50, 10
	hashes := rowHashes(l.Data)
	firsts := make(map[uint64]int32, len(hashes))
	copies, conflicts := make([]int32, len(hashes)), make([]bool, len(hashes))
	for row, hash := range hashes {
		first, seen := firsts[hash]
		if !seen {
			first, firsts[hash] = int32(row), int32(row)
		}
		copies[first]++
		conflicts[first] = conflicts[first] || l.rawTarget(first) != l.rawTarget(int32(row))
	}
	repeated, conflicting := 0, 0
	for first, count := range copies {
		if count > 1 {
			repeated += int(count)
		}
		if conflicts[first] {
			conflicting += int(count)
		}
	}
	join := len(firsts) >= fewestDistinct && conflicting*conflictShare < repeated
	for row, hash := range hashes {
		if first := firsts[hash]; join && first != int32(row) && !conflicts[first] {
			l.weight[first] += l.weight[row]
		} else {
			l.order = append(l.order, int32(row))
		}
	}
}

func rowHashes(data *features.Data) []uint64 {
	hashes := make([]uint64, data.Rows)
	mix := func(row int, bits uint64) {
		const odd = 0x9e3779b97f4a7c15
		h := (hashes[row] + bits + 1) * odd
		h = (h ^ h>>32) * odd
		hashes[row] = h ^ h>>29
	}
	for _, column := range data.Columns {
		for row, key := range column.Keys {
			mix(row, uint64(key))
		}
		for row, number := range column.Numbers {
			mix(row, math.Float64bits(number))
		}
		for row := range len(column.Starts) - 1 {
			terms, weights := column.Collection(row)
			mix(row, uint64(len(terms)))
			for k, term := range terms {
				mix(row, uint64(term)<<32|uint64(math.Float32bits(weights[k])))
			}
		}
	}
	return hashes
}
