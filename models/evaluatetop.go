package models

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/metrics"
	"github.com/fmsql/fmsql/models/topk"
	"github.com/fmsql/fmsql/value"
)

// topTest measures top-k lists against what users went on to choose.
type topTest struct {
	*test
	recommender Recommender
	catalog     *Catalog
	// users and items number the keys of each test row. An item that the model lacks is numbered past its own:
	// it is a hit that cannot be found.
	users, items []int32
	ratings      []float64
	data         *features.Data // the rows' contexts, for telling them apart
}

// listScore is how one list of the model, and the popularity chart's, did.
type listScore struct {
	of    [2]metrics.TopK
	items [2][]int32
}

type userScore struct {
	lists     []listScore
	seenPairs int
	err       error
}

func (t *test) topK(ctx context.Context, recommender Recommender) ([]Metric, error) {
	d := recommender.Describe()
	top := &topTest{test: t, recommender: recommender, catalog: d.Catalog}
	coldUsers, coldItems := top.numberKeys()
	if err := top.readRows(ctx, d); err != nil {
		return nil, err
	}
	starts, order := features.GroupBy(top.users, d.Catalog.Users.Len())
	scores := make([]userScore, d.Catalog.Users.Len())
	lists := make([]Recommendations, t.threads)
	parallel.For(t.threads, len(scores), 1, func(worker, user, _ int) {
		if places := order[starts[user]:starts[user+1]]; len(places) > 0 && ctx.Err() == nil {
			scores[user] = top.scoreUser(&lists[worker], int32(user), places)
		}
	})
	var all []listScore
	seenPairs := 0
	for _, score := range scores {
		if score.err != nil {
			return nil, score.err
		}
		all, seenPairs = append(all, score.lists...), seenPairs+score.seenPairs
	}
	return append(top.summarize(all), count("rows", len(t.rows)), count("cold_users", coldUsers),
		count("cold_items", coldItems), count("seen_pairs", seenPairs)), ctx.Err()
}

// numberKeys also counts the distinct users and items that have no pair in training.
func (t *topTest) numberKeys() (coldUsers, coldItems int) {
	var newUsers, newItems features.Dictionary
	for _, row := range t.rows {
		userKey, itemKey := t.inputs[UserInput].At(row), t.inputs[ItemInput].At(row)
		user, item := t.catalog.Users.Find(userKey), t.catalog.Items.Find(itemKey)
		if !t.catalog.HasHistory(user) {
			user = features.Unknown
			newUsers.Add(userKey)
		}
		if item == features.Unknown {
			item = int32(t.catalog.Items.Len()) + newItems.Add(itemKey)
		} else if t.catalog.Popularity[item] == 0 {
			newItems.Add(itemKey)
		}
		t.users, t.items = append(t.users, user), append(t.items, item)
	}
	return newUsers.Len(), newItems.Len()
}

func (t *topTest) readRows(ctx context.Context, d *Description) (err error) {
	var contexts []features.Assignment
	for i := FirstContextInput; i < len(d.Inputs); i++ {
		if d.Inputs[i].Role != features.Unused {
			contexts = append(contexts, features.Assignment{Column: t.inputs[i], Role: features.Key})
		}
	}
	if _, t.data, err = features.Fit(ctx, contexts, t.rows, t.threads); err != nil || t.target == nil {
		return err
	}
	if math.IsNaN(t.liked) {
		t.liked = d.Target.Liked()
	}
	t.ratings, err = features.ReadMeasures(t.target, t.rows, false)
	return err
}

// scoreUser makes one list for each context that the user's test rows have.
func (t *topTest) scoreUser(list *Recommendations, user int32, places []int32) (score userScore) {
	history := t.catalog.AppendHistory(nil, user)
	slices.SortStableFunc(places, func(a, b int32) int { return t.data.Compare(a, b, 0) })
	var relevant []int32
	for i, place := range places {
		item := t.items[place]
		_, seen := slices.BinarySearchFunc(history, Rated{Item: item}, byItem)
		if seen {
			score.seenPairs++
		}
		_, among := slices.BinarySearch(t.query.among, item)
		if (!seen || t.query.includeSeen) && (among || t.query.among == nil) &&
			(t.ratings == nil || t.ratings[place] >= t.liked) {
			relevant = append(relevant, item)
		}
		if len(relevant) > 0 && (i+1 == len(places) || t.data.Compare(place, places[i+1], 0) != 0) {
			slices.Sort(relevant)
			scored, err := t.scoreList(list, user, t.rows[place], slices.Compact(relevant))
			score.lists, score.err, relevant = append(score.lists, scored), cmp.Or(score.err, err), relevant[:0]
		}
	}
	return score
}

func (t *topTest) scoreList(list *Recommendations, user, row int32, relevant []int32) (score listScore, err error) {
	inputs, query := make([]value.Value, len(t.inputs)), t.query
	t.fillRow(row, inputs)
	query.visitor.Context = MissingCells(len(inputs) - FirstContextInput)
	contexts := t.recommender.Describe().Inputs[FirstContextInput:]
	if err := contexts.Encode(inputs[FirstContextInput:], query.visitor.Context); err != nil {
		return score, fmt.Errorf("row %d: %w", row+1, err)
	}
	if err := list.Start(t.recommender, user, &query); err != nil {
		return score, err
	}
	score.of[0], score.items[0] = t.judge(list.Top(t.k), relevant)
	list.rank(fixedScores(t.catalog.Popularity), t.catalog, user, &query)
	score.of[1], score.items[1] = t.judge(list.Top(t.k), relevant)
	return score, nil
}

func (t *topTest) judge(top []topk.Entry, relevant []int32) (metrics.TopK, []int32) {
	hits, items := make([]bool, len(top)), make([]int32, len(top))
	for i, entry := range top {
		_, hits[i] = slices.BinarySearch(relevant, entry.Item)
		items[i] = entry.Item
	}
	return metrics.Ranking(hits, len(relevant), t.k), items
}

func (t *topTest) summarize(lists []listScore) []Metric {
	candidates := t.catalog.Items.Len()
	if t.query.among != nil {
		candidates = len(t.query.among)
	}
	var means [2][5]float64
	for side := range means {
		shown := map[int32]bool{}
		for _, list := range lists {
			of := list.of[side]
			for i, figure := range [...]float64{of.Precision, of.Recall, of.NDCG, of.AveragePrecision} {
				means[side][i] += figure / float64(len(lists))
			}
			for _, item := range list.items[side] {
				shown[item] = true
			}
		}
		means[side][4] = float64(len(shown)) / float64(candidates)
	}
	var figures []Metric
	for i, name := range []string{"precision", "recall", "ndcg", "map", "coverage"} {
		figure := measure(fmt.Sprintf("%s@%d", name, t.k), means[0][i], means[1][i])
		if len(lists) == 0 {
			figure.Value, figure.Baseline = math.NaN(), math.NaN()
		}
		figures = append(figures, figure)
	}
	return figures
}
