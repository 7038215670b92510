package fm

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fm/internal/choice"
)

// Update implements models.Updater.
func (r *recommender) Update(ctx context.Context, change *models.Change) (_ models.Model, err error) {
	next := &recommender{Description: change.Description}
	if next.choices, err = r.choices.Update(ctx, change); err != nil {
		return nil, err
	}
	if r.machine != nil {
		next.machine = r.machine.updated(ctx, change)
	}
	return next, ctx.Err()
}

// updated returns a machine that has moved to fit the new ratings. What is least known moves first: new items, then
// users, then the other items.
func (m *machine) updated(ctx context.Context, change *models.Change) *machine {
	next, before := m.grown(change.Description), m.Catalog.Unpack()
	items := change.Description.Catalog.Items.Len()
	itemsBefore := choice.UsersOf(before, change.Items, items)
	itemsAfter := choice.UsersOf(change.Pairs, change.Items, items)
	firstNew, _ := slices.BinarySearch(change.Items, int32(m.Catalog.Items.Len()))
	next.refitAll(ctx, models.ItemInput, change.Items[firstNew:], itemsBefore, itemsAfter, change.Threads)
	next.refitAll(ctx, models.UserInput, change.Users, before, change.Pairs, change.Threads)
	next.refitAll(ctx, models.ItemInput, change.Items[:firstNew], itemsBefore, itemsAfter, change.Threads)
	return next
}

// refitAll changes a machine that nobody else has yet.
func (m *machine) refitAll(ctx context.Context, input int, keys []int32, before, after *models.Pairs, threads int) {
	parallel.For(threads, len(keys), 1, func(_, i, _ int) {
		if ctx.Err() != nil {
			return
		}
		var old, all ratings
		if int(keys[i]) < len(before.Starts)-1 {
			old.keys, old.values = before.Of(keys[i])
		}
		all.keys, all.values = after.Of(keys[i])
		m.setParty(input, keys[i], m.refit(input, m.party(input, keys[i]), old, all))
	})
}
