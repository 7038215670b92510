package recommender

import (
	"github.com/fmsql/fmsql/models"
)

// index holds the ratings both ways round. It is made on first use.
type index struct {
	*scale
	byUser *models.Pairs
	// Item i has the opinions[starts[i]:starts[i+1]], by ascending user.
	starts []int32
	raters []int32
	levels []uint8
	genres [][]int32 // of each item
}

func (m *Model) indexes() *index {
	m.indexed.Do(func() {
		x := &index{scale: m.newScale(), byUser: m.Catalog.Unpack(), genres: m.Interests.genresOfItems(m.Catalog)}
		byItem := x.byUser.Transposed(m.Catalog.Items.Len())
		x.starts, x.raters, x.levels = byItem.Starts, byItem.Items, make([]uint8, len(byItem.Items))
		usual := make([]float64, m.Catalog.Users.Len())
		for user := range usual {
			usual[user] = m.usualRating(x.byUser.Of(int32(user)))
		}
		for item := range int32(len(m.itemBias)) {
			for i := x.starts[item]; i < x.starts[item+1]; i++ {
				x.levels[i] = x.level(m.opinion(byItem.Values[i], usual[x.raters[i]], item))
			}
		}
		m.index = x
	})
	return m.index
}

// opinion is what the trees make of a rating by someone who usually gives usual.
func (m *Model) opinion(rating float32, usual float64, item int32) float64 {
	if m.Paper {
		return float64(rating)
	}
	return float64(rating) - usual - float64(m.itemBias[item])
}

func (x *index) of(item int32) (raters []int32, levels []uint8) {
	low, high := x.starts[item], x.starts[item+1]
	return x.raters[low:high], x.levels[low:high]
}
