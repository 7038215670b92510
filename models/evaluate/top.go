package evaluate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/source"
	"github.com/fmsql/fmsql/models/metrics"
	"github.com/fmsql/fmsql/models/recommend"
	"github.com/fmsql/fmsql/models/topk"
	"github.com/fmsql/fmsql/value"
)

// topTest measures top-k lists against what users went on to choose.
type topTest struct {
	*test
	recommender models.Recommender
	catalog     *models.Catalog
	// users and items number the keys of each usable row. Those that the model lacks are numbered past its own:
	// such a user gets a guest's list, and such an item is a hit that cannot be found.
	users, items []int32
	ratings      []float64
	events       events.Rows // the rows' times and kinds, for a model with a log
	popularity   [2]recommend.FixedScores
	data         *features.Data // the rows' contexts, for telling them apart
}

// rankers names the lists that are judged: the model's, then its baselines'.
var rankers = [...]string{"", "popularity", "recent popularity", "buy again"}

// userScore sums a user's lists, for each ranker.
type userScore struct {
	// place is that of the user's first row.
	place     int32
	weight    float64
	sums      [len(rankers)][4]float64
	shown     [len(rankers)][]int32
	seenPairs int
	err       error
}

func (t *test) topK(ctx context.Context, recommender models.Recommender) ([]Metric, error) {
	d := recommender.Describe()
	top := &topTest{test: t, recommender: recommender, catalog: d.Catalog}
	coldUsers, coldItems := top.numberKeys()
	if err := top.readRows(ctx, d); err != nil {
		return nil, err
	}
	starts, order := features.GroupBy(top.users, d.Catalog.Users.Len()+coldUsers)
	starts = slices.Compact(starts)
	scores, lists := make([]userScore, len(starts)-1), make([]recommend.Ranking, t.threads)
	parallel.For(t.threads, len(scores), 1, func(worker, i, _ int) {
		if ctx.Err() == nil {
			scores[i] = top.scoreUser(&lists[worker], order[starts[i]:starts[i+1]])
		}
	})
	seenPairs := 0
	for _, score := range scores {
		if seenPairs += score.seenPairs; score.err != nil {
			return nil, score.err
		}
	}
	scores = slices.DeleteFunc(scores, func(s userScore) bool { return s.weight == 0 })
	cause := "no row is a hit: each is outside \"among\" or rated below \"liked\""
	if seenPairs > 0 && !t.query.IncludeSeen {
		cause = fmt.Sprintf(`no user has anything new to find, and training had %d of the pairs; hold rows out of `+
			`training, or pass {"include_seen":true}`, seenPairs)
	}
	return append(top.withTimeNote(explained(top.summarize(scores), cause)), count("rows", len(t.rows)), count("cold_users", coldUsers),
		count("cold_items", coldItems), count("seen_pairs", seenPairs), count("users", len(scores))), ctx.Err()
}

// numberKeys also counts the distinct users and items that have no pair in training.
func (t *topTest) numberKeys() (coldUsers, coldItems int) {
	var newUsers, newItems features.Dictionary
	for _, row := range t.rows {
		userKey, itemKey := t.inputs[models.UserInput].At(row), t.inputs[models.ItemInput].At(row)
		user, item := t.catalog.Users.Find(userKey), t.catalog.Items.Find(itemKey)
		if user == features.Unknown {
			user = int32(t.catalog.Users.Len()) + newUsers.Add(userKey)
		} else if !t.catalog.HasHistory(user) {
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

func (t *topTest) readRows(ctx context.Context, d *models.Description) (err error) {
	t.events.Items = t.items
	if t.popularity = popularities(t.catalog); t.catalog.Log != nil {
		if err := t.catalog.Log.Read(t.table, t.rows, &t.events); err != nil {
			return err
		}
	}
	var contexts []features.Assignment
	for i := models.FirstContextInput; i < len(d.Inputs); i++ {
		if d.Inputs[i].Role != features.Unused {
			contexts = append(contexts, features.Assignment{Column: t.inputs[i], Role: features.Categorical})
		}
	}
	if _, t.data, err = features.Fit(ctx, contexts, t.rows, t.threads); err != nil || t.target == nil {
		return err
	}
	if math.IsNaN(t.liked) {
		t.liked = t.rated.Liked()
	}
	t.ratings, err = source.ReadTargets(t.target, t.rows)
	return err
}

// scoreUser makes one list for each context that a user's rows have or, in a replay, for each of their baskets in turn.
func (t *topTest) scoreUser(list *recommend.Ranking, rows []int32) (score userScore) {
	user := t.users[rows[0]]
	if score.place = t.places[rows[0]]; int(user) >= t.catalog.Users.Len() {
		user = features.Unknown
	}
	order := func(a, b int32) int { return t.data.Compare(a, b, 0) }
	if t.replay {
		order = t.byTime
	}
	slices.SortStableFunc(rows, order)
	query, seen := t.query, map[int32]bool{}
	for _, rated := range t.catalog.AppendSeen(nil, user) {
		seen[rated.Item] = true
	}
	for len(rows) > 0 && score.err == nil {
		size := 1
		for size < len(rows) && order(rows[0], rows[size]) == 0 {
			size++
		}
		relevant, weight := t.relevant(&score, rows[:size], seen)
		if len(relevant) > 0 && (!t.replay || t.catalog.HasHistory(user) || len(query.History) > 0) {
			score.err = t.scoreLists(&score, list, user, t.rows[rows[0]], query, relevant, weight)
		}
		if t.replay {
			t.bring(&query, rows[:size], seen)
		}
		rows = rows[size:]
	}
	return score
}

func (t *topTest) isGoal(row int32) bool {
	return t.catalog.Log == nil || t.catalog.Log.IsGoal(t.events.Kinds[row])
}

// relevant returns the items that a list should find, ascending, and the weight of that list.
func (t *topTest) relevant(score *userScore, rows []int32, seen map[int32]bool) (items []int32, weight float64) {
	for _, row := range rows {
		item := t.items[row]
		if seen[item] && t.isGoal(row) {
			score.seenPairs++
		}
		if (!seen[item] || t.query.IncludeSeen) && t.query.Allows(item) && t.isGoal(row) && (t.ratings == nil || t.ratings[row] >= t.liked) {
			items, weight = append(items, item), weight+t.weights[t.places[row]]
		}
	}
	if weight /= float64(len(items)); t.ratings == nil {
		weight = 1 // a quantity: the heaviest buyers would otherwise decide the figure
	}
	slices.Sort(items)
	return slices.Compact(items), weight
}

func (t *topTest) scoreLists(score *userScore, list *recommend.Ranking, user, row int32, query recommend.Query,
	relevant []int32, weight float64,
) error {
	inputs := make([]value.Value, len(t.inputs))
	t.fillRow(row, inputs)
	query.Context = models.MissingCells(len(inputs) - models.FirstContextInput)
	contexts := t.recommender.Describe().Inputs[models.FirstContextInput:]
	if err := contexts.Encode(inputs[models.FirstContextInput:], query.Context); err != nil {
		return fmt.Errorf("row %d: %w", row+1, err)
	}
	if err := list.Start(t.recommender, user, &query); err != nil {
		return err
	}
	score.weight += weight
	t.judge(score, 0, list.Top(t.k), relevant, weight)
	baselines := []recommend.FixedScores{t.popularity[0], t.popularity[1], nil}
	if query.IncludeSeen {
		baselines[2] = t.buyAgain(user, &query)
	}
	for i, scores := range baselines {
		if scores != nil {
			list.Rank(scores, t.catalog, user, &query)
			t.judge(score, 1+i, list.Top(t.k), relevant, weight)
		}
	}
	return nil
}

func (t *topTest) judge(score *userScore, ranker int, top []topk.Entry, relevant []int32, weight float64) {
	hits := make([]bool, len(top))
	for i, entry := range top {
		_, hits[i] = slices.BinarySearch(relevant, entry.Item)
		score.shown[ranker] = append(score.shown[ranker], entry.Item)
	}
	of := metrics.Ranking(hits, len(relevant), t.k)
	for i, figure := range [...]float64{of.Precision, of.Recall, of.NDCG, of.AveragePrecision} {
		score.sums[ranker][i] += weight * figure
	}
}

// summarize puts each metric beside the best baseline's.
func (t *topTest) summarize(scores []userScore) (figures []Metric) {
	byPlace := make([]*userScore, len(t.weights))
	for i := range scores {
		byPlace[scores[i].place] = &scores[i]
	}
	for i, name := range []string{"precision", "recall", "ndcg", "map", "coverage"} {
		var estimates [len(rankers)]metrics.Estimate
		best := 1
		for ranker := range rankers {
			if name == "coverage" {
				estimates[ranker].Value = t.coverage(scores, ranker)
			} else {
				estimates[ranker] = metrics.Ratio(len(byPlace), func(place int) (sum, weight float64) {
					if score := byPlace[place]; score != nil {
						return score.sums[ranker][i], score.weight
					}
					return 0, 0
				})
			}
			if ranker > best && estimates[ranker].Value > estimates[best].Value {
				best = ranker
			}
		}
		figures = append(figures, newMetric(fmt.Sprintf("%s@%d", name, t.k), estimates[0], estimates[best], rankers[best]))
	}
	return figures
}

func (t *topTest) coverage(scores []userScore, ranker int) float64 {
	candidates, shown := t.catalog.Items.Len(), map[int32]bool{}
	if t.query.Among != nil {
		candidates = len(t.query.Among)
	}
	for _, score := range scores {
		for _, item := range score.shown[ranker] {
			shown[item] = true
		}
	}
	if len(scores) == 0 {
		return math.NaN()
	}
	return float64(len(shown)) / float64(candidates)
}
