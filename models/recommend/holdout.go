package recommend

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/recommend/contexts"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// These bound the cost of validation, whatever the size of the data.
const (
	mostEvents  = 2_000_000
	mostQueries = 3000
	// mostScores bounds the queries times the items.
	mostScores = 150_000_000
)

// holdout is a part of the rows to fit the parts to, with queries that the rest answers.
type holdout struct {
	*part.Data
	queries [situations][]validationQuery

	problem *models.Problem
	random  *rand.Rand
	fold    uint64
}

type validationQuery struct {
	models.UserQuery
	// user is who gave the answers, also where the query is a guest's. The answers ascend.
	user    int32
	answers []int32
}

// A source without a time is cut into so many random folds. A log in time is cut at so many moments, so that the
// trends of one period do not set the weights.
const (
	folds = 6
	cuts  = 3
)

// newHoldouts returns the cuts from the earliest on, or as many folds as give enough queries. It returns none if there
// is nothing to hold out.
func newHoldouts(problem *models.Problem, all *part.Data, rows *contexts.Rows) (holdouts []*holdout) {
	const enoughQueries, mostPairs = 1500, 300_000
	log, count := problem.Catalog.Log, 1
	most := min(mostQueries, max(mostScores/problem.Catalog.Items.Len(), mostQueries/6))
	if log == nil {
		count = min(folds, max(mostPairs/len(problem.Pairs.Items), 1))
	} else if log.Shared() {
		count, most = cuts, most/cuts
	}
	for fold, queries := 0, 0; fold < count && (log != nil || queries < enoughQueries); fold++ {
		if h := newHoldout(problem, all, uint64(fold)); h != nil {
			h.complete(rows, most)
			holdouts, queries = append(holdouts, h), queries+len(h.queries[returning])
		}
	}
	return holdouts
}

// newHoldout keeps back the latest period; with positions, each user's last basket; without a time, a random
// share. It returns nil if that leaves nothing to learn from.
func newHoldout(problem *models.Problem, all *part.Data, fold uint64) *holdout {
	h := &holdout{problem: problem, fold: fold, random: rand.New(rand.NewPCG(problem.Seed, 1))}
	whole := problem.Catalog
	log := cmp.Or(whole.Log, &events.Log{})
	cut, size := cutTime(log, float64(cuts-fold)/cuts), max(len(log.Items), len(problem.Pairs.Items))
	kept := make([][]events.Event, whole.Users.Len())
	for user := range int32(len(kept)) {
		if h.random.IntN(size) >= mostEvents {
			continue
		}
		history := h.eventsOf(user)
		at := len(history)
		switch {
		case log.Shared():
			at = sort.Search(at, func(i int) bool { return history[i].Time > cut })
		case log.Scale == events.Positions:
			at = sort.Search(at, func(i int) bool { return history[i].Time == history[at-1].Time })
			at = cmp.Or(at, len(history))
		default:
			history, at = h.moveShareToEnd(history, log)
		}
		kept[user] = history[:at]
		h.ask(user, history[:at], history[at:], log)
	}
	description, data := *problem.Description, *all
	description.Catalog = &models.Catalog{
		Users: whole.Users, Items: whole.Items, UserSide: whole.UserSide, ItemSide: whole.ItemSide, MeanWeight: whole.MeanWeight,
	}
	data.Description, h.Data = &description, &data
	h.Pairs = models.CollectPairs(len(kept), min(size, mostEvents), func(dst []models.Rated, user int32) []models.Rated {
		return h.appendPairs(dst, user, kept[user])
	})
	if len(h.Pairs.Items) == 0 {
		return nil
	}
	if h.Catalog.Pack(h.Pairs); whole.Log != nil {
		h.Catalog.Log = log.Rebuilt(len(kept), min(size, mostEvents), func(dst []events.Event, user int32) []events.Event {
			return append(dst, kept[user]...)
		})
	}
	return h
}

// cutTime is the time after which the newest events are held out, for a share of the longest such period.
func cutTime(log *events.Log, length float64) float64 {
	const share, most, sampled = 0.15, 150_000, 20_000
	if !log.Shared() {
		return 0
	}
	var times []float64
	for at := range numeric.Spread(len(log.Items), sampled) {
		times = append(times, log.TimeAt(at))
	}
	slices.Sort(times)
	cut := times[int(float64(len(times)-1)*(1-length*min(share, most/float64(min(len(log.Items), mostEvents)))))]
	if last, _ := slices.BinarySearch(times, times[len(times)-1]); cut == times[last] && last > 0 {
		return times[last-1]
	}
	return cut
}

// eventsOf makes an event of each pair where there is no log.
func (h *holdout) eventsOf(user int32) (history []events.Event) {
	if log := h.problem.Catalog.Log; log != nil {
		return log.Append(nil, user)
	}
	items, _ := h.problem.Pairs.Of(user)
	for _, item := range items {
		history = append(history, events.Event{Item: item})
	}
	return history
}

// moveShareToEnd picks some of a user's goals to hold out, with their returns, and says where they begin.
func (h *holdout) moveShareToEnd(history []events.Event, log *events.Log) ([]events.Event, int) {
	var kept, held []events.Event
	salt, stays := h.random.Uint64(), h.random.IntN(max(len(history), 1)) // one event stays, so that the user is known
	for _, event := range history {
		isPicked := rand.NewPCG(salt, uint64(event.Item)).Uint64()%folds == h.fold && event.Item != history[stays].Item
		if isPicked && (log.IsGoal(event.Kind) || log.IsNegative(event.Kind)) {
			held = append(held, event)
		} else {
			kept = append(kept, event)
		}
	}
	return append(kept, held...), len(kept)
}

// value is a pair's mean rating or summed weight.
func (h *holdout) value(user, item int32) float32 {
	items, values := h.problem.Pairs.Of(user)
	at, _ := slices.BinarySearch(items, item)
	return values[at]
}

// appendPairs joins some of a user's events. Each has the share of its pair's weight that its kind gives it.
func (h *holdout) appendPairs(dst []models.Rated, user int32, some []events.Event) []models.Rated {
	counted := func(history []events.Event) []models.Rated {
		rated := make([]models.Rated, len(history))
		for i, event := range history {
			rated[i] = models.Rated{Item: event.Item, Value: h.problem.Catalog.Log.Weight(event.Kind)}
		}
		slices.SortFunc(rated, models.ByItem)
		return models.JoinHistory(rated, models.Ranking)
	}
	if len(some) == 0 {
		return dst
	}
	all := counted(h.eventsOf(user))
	for _, rated := range counted(some) {
		at, _ := slices.BinarySearchFunc(all, rated, models.ByItem)
		if h.problem.Task == models.Recommendation {
			rated.Value = all[at].Value
		}
		dst = append(dst, models.Rated{Item: rated.Item, Value: h.value(user, rated.Item) * rated.Value / all[at].Value})
	}
	return dst
}

// ask adds the queries that a user's held-out events answer. A session's query brings the events before its answers.
func (h *holdout) ask(user int32, kept, held []events.Event, log *events.Log) {
	const mostSessions = 8
	add := func(s situation, query models.UserQuery, answers []events.Event) {
		q := validationQuery{UserQuery: query, user: user}
		for _, event := range answers {
			if log.IsGoal(event.Kind) && (h.problem.Task == models.Ranking || float64(h.value(user, event.Item)) >= h.problem.Target.Mean) {
				q.answers = append(q.answers, event.Item)
			}
		}
		if slices.Sort(q.answers); q.answers != nil {
			q.answers = slices.Compact(q.answers)
			h.queries[s] = append(h.queries[s], q)
		}
	}
	add(guest, models.UserQuery{User: features.Unknown}, held)
	if side := h.problem.Catalog.UserSide; side.Has(user) {
		add(profiled, models.UserQuery{User: features.Unknown, Profile: side.Cells(user)}, held)
	}
	if len(kept) > 0 {
		add(returning, models.UserQuery{User: user}, held)
	}
	for at := 1; at < len(held) && log.Scale != events.Timeless; at++ {
		if h.random.IntN(len(held)) >= mostSessions {
			continue
		}
		end := at + 1
		for end < len(held) && held[end].Time == held[at].Time {
			end++
		}
		// A cart is continued from its first few lines, which is all that most have when a list is asked for.
		const longestCart = 8
		if at < longestCart || held[at-longestCart].Time != held[at].Time {
			add(inSession, models.UserQuery{User: user, Events: held[:at]}, held[at:end])
		}
	}
}

// complete thins the queries of each situation, and gives those that are left their history and context.
func (h *holdout) complete(rows *contexts.Rows, most int) {
	for s, all := range h.queries {
		h.queries[s] = nil
		for at := range numeric.Spread(len(all), most) {
			q := all[at]
			if q.Events != nil {
				q.History = h.appendPairs(nil, q.User, q.Events)
			}
			if rows != nil {
				q.Context = rows.Context(q.user, q.answers[h.random.IntN(len(q.answers))])
				q.answers = slices.DeleteFunc(slices.Clone(q.answers), func(item int32) bool {
					return !rows.Same(q.Context, rows.Context(q.user, item))
				})
			}
			h.queries[s] = append(h.queries[s], q)
		}
	}
}
