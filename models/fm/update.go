package fm

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/params"
)

// updated returns a machine that has moved to fit the new ratings. What is least known moves first: new items, then
// users, then the other items.
func (m *machine) updated(ctx context.Context, change *models.Change) *machine {
	next := m.grown(change.Description)
	for input, keys := range [...][]int32{change.DescribedUsers, change.DescribedItems} {
		next.placeDescribed(input, keys)
	}
	users, items := m.revisions(change, next.contextEffects(change.Contexts))
	firstNew, _ := slices.BinarySearch(change.Items, int32(m.Catalog.Items.Len()))
	next.reviseAll(ctx, models.ItemInput, change.Items[firstNew:], items[firstNew:], change.Threads)
	next.reviseAll(ctx, models.UserInput, change.Users, users, change.Threads)
	next.reviseAll(ctx, models.ItemInput, change.Items[:firstNew], items[:firstNew], change.Threads)
	return next
}

// placeDescribed gives the keys that have new side features, and no rating, what those lead one to expect.
func (m *machine) placeDescribed(input int, keys []int32) {
	for _, key := range keys {
		if (input == models.UserInput && !m.Catalog.HasHistory(key)) || (input == models.ItemInput && m.Catalog.Popularity[key] == 0) {
			m.setEmbedding(input, key, m.fromSideFeatures(input, m.sideFeatures(input).Cells(key)))
		}
	}
}

// revisions returns one for each user of a change, and one for each item. A new rating loses its context's effect,
// which would otherwise pass for the user's taste.
func (m *machine) revisions(change *models.Change, effects map[pair]float32) (users, items []revision) {
	users, items = make([]revision, len(change.Users)), make([]revision, len(change.Items))
	for i, item := range change.Items {
		items[i].partners, _ = change.ByItem.Of(item)
	}
	of := func(item int32) *revision {
		i, _ := slices.BinarySearch(change.Items, item)
		return &items[i]
	}
	var before []models.Rated
	for u, user := range change.Users {
		if before = before[:0]; int(user) < m.Catalog.Users.Len() {
			before = m.Catalog.AppendHistory(before, user)
		}
		var after ratings
		after.keys, after.values = change.Pairs.Of(user)
		r := revise(before, after)
		for i, item := range r.dropped.keys {
			of(item).dropped.add(user, r.dropped.values[i])
		}
		for i, item := range r.added.keys {
			effect, weight := effects[pair{user, item}], change.Weight(user, item)
			if _, isAveraged := slices.BinarySearch(r.dropped.keys, item); isAveraged {
				effect, weight = effect*weight/(1+weight), 1
			}
			r.added.values[i] -= effect
			of(item).added.add(user, r.added.values[i])
			r.weights, of(item).weights = append(r.weights, weight), append(of(item).weights, weight)
		}
		users[u] = r
	}
	return users, items
}

type pair struct{ user, item int32 }

// contextEffects says how much their contexts add, on average, to the ratings of some pairs.
func (m *machine) contextEffects(contexts []models.ContextRow) map[pair]float32 {
	effects, weights := map[pair]float32{}, map[pair]float64{}
	for _, o := range contexts {
		user, item, p := m.embedding(models.UserInput, o.User), m.embedding(models.ItemInput, o.Item), pair{o.User, o.Item}
		effect := float32(m.scale) * (m.newRater(user, o.Context).score(item) - m.newRater(user, nil).score(item))
		weights[p] += o.Weight
		effects[p] += (effect - effects[p]) * float32(o.Weight/weights[p])
	}
	return effects
}

// reviseAll changes a machine that nobody else has yet.
func (m *machine) reviseAll(ctx context.Context, input int, keys []int32, revisions []revision, threads int) {
	const grain = 64
	parallel.For(threads, len(keys), grain, func(_, low, high int) {
		f := m.newFoldIn()
		for i := low; i < high && ctx.Err() == nil; i++ {
			m.setEmbedding(input, keys[i], f.moved(input, m.embedding(input, keys[i]), revisions[i]))
		}
	})
}

// grown returns a copy that may be changed, for a description with more users and items. They start as average.
func (m *machine) grown(description *models.Description) *machine {
	next, old := *m, m.heads[0]
	next.Description, next.scaling = description, &features.Scaling{Columns: slices.Clone(m.scaling.Columns)}
	next.scaling.LayOut(description.Inputs)
	head, end := params.New(next.scaling.Width, old.Shape), m.scaling.Width
	for input, column := range slices.Backward(m.scaling.Columns) {
		from, to := int(column.Offset), int(next.scaling.Columns[input].Offset)
		copy(head.Linear[to:], old.Linear[from:end])
		copy(head.Vectors[to*old.Width():], old.Vectors[from*old.Width():end*old.Width()])
		end = from
	}
	head.Bias, next.heads = old.Bias, []*params.Head{head}
	return &next
}
