// Package neighbours scores an item by what was chosen together with, or soon after, the user's own items.
//
// Both parts read the log at query time, through an index of each item's users. They store no table of item pairs, see
// an update at once, and can weigh each neighbour by all that it has in common with the user.
package neighbours

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// A signal keeps so many new items, and an item's index so many of its latest users or events.
const (
	keptItems      = 200
	indexedPerItem = 1000
)

// index lists where each item occurs in the lists of users who have more than one, the latest users first.
type index struct {
	starts, users, places []int32
}

// newIndex takes lists in the layout of a log.
func newIndex(starts, items []int32, catalog *models.Catalog, withPlaces bool) index {
	users := slices.DeleteFunc(numeric.Upto(len(starts)-1), func(user int32) bool { return starts[user+1]-starts[user] < 2 })
	if log := catalog.Log; log != nil && log.Shared() {
		slices.SortFunc(users, func(a, b int32) int { return cmp.Or(cmp.Compare(log.Latest(b), log.Latest(a)), int(a-b)) })
	}
	x, next := index{starts: make([]int32, catalog.Items.Len()+1)}, make([]int32, catalog.Items.Len())
	for _, user := range users {
		for _, item := range items[starts[user]:starts[user+1]] {
			next[item]++
		}
	}
	for item, count := range next {
		next[item], x.starts[item+1] = x.starts[item], x.starts[item]+min(count, indexedPerItem)
	}
	if x.users = make([]int32, x.starts[len(next)]); withPlaces {
		x.places = make([]int32, len(x.users))
	}
	for _, user := range users {
		for place := starts[user+1] - 1; place >= starts[user]; place-- {
			if item := items[place]; next[item] < x.starts[item+1] {
				if x.users[next[item]] = user; withPlaces {
					x.places[next[item]] = place
				}
				next[item]++
			}
		}
	}
	return x
}

func (x *index) usersOf(item int32) []int32  { return x.users[x.starts[item]:x.starts[item+1]] }
func (x *index) placesOf(item int32) []int32 { return x.places[x.starts[item]:x.starts[item+1]] }

// powers raises each count, taken to be at least 1, to a power.
func powers(counts []float32, power float64) []float32 {
	raised := make([]float32, len(counts))
	for i, count := range counts {
		if raised[i] = 1; count > 1 {
			raised[i] = float32(math.Exp(power * math.Log(float64(count))))
		}
	}
	return raised
}

// codeConstants codes the constants of a part, which serving needs.
func codeConstants(c *codec.Coder, constants *[]float32, count int) {
	part.CodeNumbers(c, "constants", constants, count)
	c.Require(!slices.ContainsFunc(*constants, func(x float32) bool { return x < 0 || x > 1 }), "its neighbours' constants are out of range")
}
