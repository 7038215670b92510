package choice

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
)

// Update returns a model that also knows a change's rows. The users whom they name get new vectors, and so do the
// items whose following has grown much since theirs were fitted; all others keep theirs.
func (m *Model) Update(ctx context.Context, change *models.Change) (*Model, error) {
	next, catalog := *m, change.Description.Catalog
	next.catalog, next.users, next.items = catalog, m.users.grown(catalog.Users.Len()), m.items.grown(catalog.Items.Len())
	refitUsers := func() {
		next.refit(ctx, next.users, next.items, catalog.UserSide, change.Pairs, change.Users, change.Threads)
	}
	refitUsers()
	const muchGrowth = 1.1
	outgrown := slices.DeleteFunc(slices.Clone(change.Items), func(item int32) bool {
		return catalog.Popularity[item] < muchGrowth*float32(next.items.counts[item])
	})
	if len(outgrown) > 0 {
		byItem := change.Pairs.Transposed(catalog.Items.Len())
		next.refit(ctx, next.items, next.users, catalog.ItemSide, byItem, outgrown, change.Threads)
		refitUsers()
	}
	next.shares = sharesOf(catalog.Popularity, next.users.counts)
	return &next, ctx.Err()
}

// grown returns a copy that can be changed, with room for new keys.
func (s *side) grown(keys int) *side {
	return &side{
		census: census{s.habits, extended(s.counts, keys), s.typical}, vectors: s.vectors.grown(keys),
		spectrum: slices.Clone(s.spectrum), profiles: s.profiles, profileShare: s.profileShare,
	}
}

// refit gives some keys of one side the vectors that their pairs call for.
func (m *Model) refit(
	ctx context.Context, own, other *side, known *features.Side, pairs *models.Pairs, keys []int32, threads int,
) {
	vectors := newMatrix(len(keys), m.Factors())
	parallel.For(threads, len(keys), 1, func(_, i, _ int) {
		if partners, values := pairs.Of(keys[i]); ctx.Err() == nil {
			m.system(own, other, partners, values).improve(vectors.row(i), exactSteps)
			own.addProfile(vectors.row(i), known, keys[i], len(partners))
		}
	})
	stored := make([]float32, m.Factors())
	count := func(key int32, sign float32) {
		own.vectors.read(key, stored)
		own.addToSpectrum(sign*own.stance(own.counts[key]).weight*float32(min(own.counts[key], 1)), stored)
	}
	for i, key := range keys {
		count(key, -1)
		own.vectors.set(key, vectors.row(i))
		own.counts[key] = pairs.Starts[key+1] - pairs.Starts[key]
		count(key, 1)
	}
	own.boundSpectrum()
}
