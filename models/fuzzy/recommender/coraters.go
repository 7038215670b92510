package recommender

import (
	"math"
	"math/bits"
	"slices"

	"github.com/fmsql/fmsql/models/features"
)

// coRaters is the paper's third and fourth steps: the people who rated the user's items, and what they thought of
// them. A few trees are quickest served by comparing just their own raters with the user. For many, it is quicker
// to find everybody at once, from the raters of the user's items. Both ways give the same numbers.
type coRaters struct {
	*index
	user       int32
	attributes []attribute
	places     []uint16 // for each item, its place among the attributes, from 1; or 0

	users  []coRater
	shared []opinion
	// compared lists the users who were compared one by one. foundAll makes that needless.
	compared []int32
	foundAll bool
	// budget is how many more opinions may be read one user at a time before it is cheaper to find all.
	budget int
}

// coRater has the opinions shared[start:end].
type coRater struct {
	start, end int32
	products
}

// products compares two people's opinions: agreement is Σ theirs × the user's, and the others are Σ of the squares.
type products struct{ agreement, spread, ownSpread float32 }

func (p products) plus(own, theirs float32) products {
	return products{p.agreement + own*theirs, p.spread + theirs*theirs, p.ownSpread + own*own}
}

// similarity is how far a co-rater belongs to the people who are like the user: by the correlation of their
// opinions, trusted as far as they share items.
func (c *coRater) similarity() float32 {
	const least, offset, shrinkage = 0.002, 0.02, 25
	shared := float32(c.end - c.start)
	correlation := c.agreement / float32(math.Sqrt(float64(c.spread)*float64(c.ownSpread))+1e-30)
	return least + max(0, offset+correlation*shared/(shared+shrinkage))
}

type opinion struct {
	attribute uint16
	level     uint8
}

// setUser forgets the last user, and keeps a copy of the next one's attributes.
func (c *coRaters) setUser(user int32, attributes []attribute) {
	for _, a := range c.attributes {
		c.places[a.item] = 0
	}
	for _, user := range c.compared {
		c.users[user] = coRater{}
	}
	if c.foundAll {
		clear(c.users)
	}
	// A first entry that nobody has makes an end of 0 mean that a user was not compared yet.
	c.shared, c.compared, c.foundAll = append(c.shared[:0], opinion{}), c.compared[:0], false
	c.user, c.attributes, c.budget = user, append(c.attributes[:0], attributes...), len(c.users)
	for place, a := range attributes {
		const relativeCost = 2 // of an opinion in findAll
		c.places[a.item], c.budget = uint16(place+1), c.budget+relativeCost*c.byItem.length(a.item)
	}
	if len(attributes) == maxAttributes {
		c.findAll() // they may be in order of popularity, which compare would not follow
	}
}

// find makes sure that some users have been compared with the user.
func (c *coRaters) find(users []int32) {
	if c.foundAll {
		return
	}
	first := len(c.compared)
	for _, user := range users {
		if c.users[user].end == 0 && user != c.user {
			c.compared, c.budget = append(c.compared, user), c.budget-c.byUser.length(user)
		}
	}
	if c.budget < 0 {
		c.findAll()
		return
	}
	for _, user := range c.compared[first:] {
		c.compare(user)
	}
}

func (c *coRaters) compare(user int32) {
	items, levels := c.byUser.of(user)
	shared, found := c.shared, products{}
	for first := 0; first < len(items); first += 64 {
		for among := c.among(items[first:min(first+64, len(items))]); among != 0; among &= among - 1 {
			i := first + bits.TrailingZeros64(among)
			o := opinion{c.places[items[i]] - 1, levels[i]}
			shared = append(shared, o)
			found = found.plus(float32(c.attributes[o.attribute].opinion), c.opinions[o.level])
		}
	}
	c.users[user], c.shared = coRater{int32(len(c.shared)), int32(len(shared)), found}, shared
}

// among sets a bit for each of up to 64 items that is an attribute. It has no branch, as none could be predicted.
//
//go:noinline
func (c *coRaters) among(items []int32) (set uint64) {
	places := c.places
	for i := len(items) - 1; i >= 0; i-- {
		set = set<<1 | -uint64(places[items[i]])>>63
	}
	return set
}

func (c *coRaters) findAll() {
	if c.foundAll {
		return
	}
	c.foundAll = true
	users := c.users
	clear(users)
	for _, a := range c.attributes {
		raters, _ := c.byItem.of(a.item)
		for _, rater := range raters {
			users[rater].end++
		}
	}
	total := int32(0)
	for i := range users {
		u := &users[i]
		u.start, u.end, total = total, total, total+u.end
	}
	shared, opinions := slices.Grow(c.shared[:0], int(total))[:total], &c.opinions
	for place, a := range c.attributes {
		raters, levels := c.byItem.of(a.item)
		own := float32(a.opinion)
		for i, level := range levels[:len(raters)] {
			u := &users[raters[i]]
			shared[u.end] = opinion{uint16(place), level}
			u.end++
			u.products = u.plus(own, opinions[level])
		}
	}
	if c.shared = shared; c.user != features.Unknown {
		users[c.user] = coRater{}
	}
}
