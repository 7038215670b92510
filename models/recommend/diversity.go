package recommend

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// diversify lowers each score by its item's greatest similarity to those above it (maximal marginal relevance; Carbonell
// and Goldstein 1998). The penalties only grow from pick to pick, so the lowered scores still fall along the list.
func (l *List) diversify(model models.Model, diversity float64) error {
	// So many places are picked from so many of the best items. The others take the greatest penalty.
	const picks, candidates, strength = 50, 500, 2
	embedder, can := model.(models.Embedder)
	if !can {
		return models.Unsupported(model, `cannot say which items are alike; "diversity" takes a model from fm_train`)
	}
	pool := slices.Clone(l.Top(candidates))
	if len(pool) == 0 {
		return nil
	}
	unitVectors, penalties := make([][]float32, len(pool)), make([]float32, len(pool))
	for i, entry := range pool {
		vector, err := embedder.AppendVector(nil, models.ItemInput, entry.Item)
		if err != nil {
			return err
		}
		simd.Scale(float32(1/math.Sqrt(float64(simd.Dot(vector, vector))+1e-30)), vector)
		unitVectors[i] = vector
	}
	greatest := float32(strength*diversity) * (pool[0].Score - pool[len(pool)/2].Score)
	left := numeric.Upto(len(pool))
	for range min(picks, len(pool)) {
		picked := slices.MaxFunc(left, func(a, b int32) int { return cmp.Compare(pool[a].Score-penalties[a], pool[b].Score-penalties[b]) })
		left = slices.DeleteFunc(left, func(i int32) bool { return i == picked })
		for _, i := range left {
			penalties[i] = max(penalties[i], greatest*min(simd.Dot(unitVectors[i], unitVectors[picked]), 1))
		}
	}
	for slot := range l.scores {
		l.scores[slot] -= greatest
	}
	for i, entry := range pool {
		slot, _ := l.slot(entry.Item)
		l.scores[slot] = entry.Score - penalties[i]
	}
	l.entries, l.complete = l.entries[:0], false
	return nil
}
