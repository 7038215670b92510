package ials

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// Update implements part.Part. The users whom the rows name get new vectors, and so do the
// items whose number of users has grown much since theirs were fitted; all others keep theirs.
func (m *Model) Update(ctx context.Context, change *models.Change) part.Part {
	next, catalog := *m, change.Description.Catalog
	next.catalog = catalog
	next.users, next.items = m.users.grown(catalog.Users.Len()), m.items.grown(catalog.Items.Len())
	for _, item := range change.DescribedItems {
		next.describe(next.items, catalog.ItemSide, item)
	}
	for _, user := range change.DescribedUsers {
		next.describe(next.users, catalog.UserSide, user)
	}
	refitUsers := func() {
		next.refit(ctx, next.users, next.items, catalog.UserSide, change.Pairs, change.Users, change.Threads)
	}
	refitUsers()
	const muchGrowth = 1.1
	byItem := change.ByItem.Keep(func(_, user int32) bool { return next.users.includes(next.users.counts[user]) })
	stale := slices.DeleteFunc(slices.Clone(change.Items), func(item int32) bool {
		users, _ := byItem.Of(item)
		return len(users) == 0 || float32(len(users)) < muchGrowth*float32(next.items.counts[item])
	})
	if len(stale) > 0 {
		next.refit(ctx, next.items, next.users, catalog.ItemSide, byItem, stale, change.Threads)
		refitUsers()
	}
	return &next
}

// describe gives a key without pairs the vector of its new side features.
func (m *Model) describe(s *side, known *features.Side, key int32) {
	if vector := linalg.NewDense(1, m.factors()).Data; s.counts[key] == 0 {
		s.addProfile(vector, known, key, 0)
		s.vectors.Set(key, vector)
	}
}

// grown returns a copy that can be changed, with room for new keys.
func (s *side) grown(keys int) *side {
	next := &side{
		frequencies: s.frequencies, vectors: s.vectors.Grown(keys), gram: s.gram.Clone(),
		profiles: s.profiles, profileShare: s.profileShare,
	}
	next.counts = part.Extended(s.counts, keys)
	return next
}

// refit gives some keys of one side the vectors that their pairs call for.
func (m *Model) refit(
	ctx context.Context, own, other *side, known *features.Side, pairs *models.Pairs, keys []int32, threads int,
) {
	vectors := linalg.NewDense(len(keys), m.factors())
	parallel.For(threads, len(keys), 1, func(_, i, _ int) {
		if partners, values := pairs.Of(keys[i]); ctx.Err() == nil {
			m.withKey(own, other, partners, values, func(s *equations) { s.improve(vectors.Row(i), exactSteps) })
			own.addProfile(vectors.Row(i), known, keys[i], len(partners))
		}
	})
	own.addToGram(-1, keys, threads)
	for i, key := range keys {
		own.vectors.Set(key, vectors.Row(i))
		own.counts[key] = pairs.Starts[key+1] - pairs.Starts[key]
	}
	own.addToGram(1, keys, threads)
}

// addToGram puts some keys' vectors into the Gram matrix, or with the sign -1 takes them out.
func (s *side) addToGram(sign float32, keys []int32, threads int) {
	if len(keys) == 0 { // as in an update of side features alone
		return
	}
	stored, weights := &fixedSide{}, make([]float32, len(keys))
	s.gather(stored, keys)
	for i, key := range keys {
		if s.includes(s.counts[key]) {
			weights[i] = sign * stored.keyWeights[i].weight
		}
	}
	simd.Axpy(1, gramOf(stored.vectors, weights, threads).Data, s.gram.Data)
	bound(s.gram)
}

// Forget implements part.Part.
func (m *Model) Forget(input int, key int32) {
	s := m.side(input)
	s.counts = part.Without(s.counts, key)
	s.vectors.Remove(key)
}
