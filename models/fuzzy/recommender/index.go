package recommender

import (
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/linalg"
)

// index holds the opinions both ways round. It is made on first use.
type index struct {
	*scale
	byUser, byItem lists
}

// lists gives each user their items, or each item its users, ascending, and the level of the opinion of each.
type lists struct {
	starts []int32
	keys   []int32
	levels []uint8
}

func (l *lists) of(owner int32) (keys []int32, levels []uint8) {
	low, high := l.starts[owner], l.starts[owner+1]
	return l.keys[low:high], l.levels[low:high]
}

func (l *lists) length(owner int32) int { return int(l.starts[owner+1] - l.starts[owner]) }

func (l *lists) transposed(keys int) lists {
	starts, owners, levels := linalg.Transpose(l.starts, l.keys, l.levels, keys, nil)
	return lists{starts, owners, levels}
}

func (m *Model) indexes() *index {
	m.indexed.Do(func() {
		scale, users, room := m.newScale(), m.Catalog.Users.Len(), m.Catalog.MostPairs()
		byUser := lists{make([]int32, 1, users+1), make([]int32, 0, room), make([]uint8, 0, room)}
		var history []models.Rated
		for user := range int32(users) {
			history = m.Catalog.AppendHistory(history[:0], user)
			keys, levels, usual := byUser.keys, byUser.levels, m.userMean(history)
			for _, rated := range history {
				keys, levels = append(keys, rated.Item), append(levels, scale.level(m.opinion(rated, usual)))
			}
			byUser = lists{append(byUser.starts, int32(len(keys))), keys, levels}
		}
		m.index = &index{scale, byUser, byUser.transposed(m.Catalog.Items.Len())}
	})
	return m.index
}

// opinion is what the trees make of a rating by someone who usually gives usual.
func (m *Model) opinion(rated models.Rated, usual float64) float64 {
	if m.Paper {
		return float64(rated.Value)
	}
	return float64(rated.Value) - usual - float64(m.itemBias[rated.Item])
}
