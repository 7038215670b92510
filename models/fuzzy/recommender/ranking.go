package recommender

import (
	"math"
	"runtime"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/topk"
)

const (
	// neighbours is how many co-raters say what the user might choose.
	neighbours = 80
	// The most items that get a tree in one ranking.
	shortlisted        = 50
	shortlistedByPaper = 5000
)

// ranking orders items by how likely the user is to choose them, and then to like them. Ordering by the predicted
// rating alone, as the paper does, brings up items that few have seen.
type ranking struct {
	done bool
	// choice is the logarithm of how much the nearest co-raters chose each item.
	choice []float32
	// Only the unseen items with the best estimates are worth a tree. The others keep their expected rating.
	shortlist topk.Set
}

func (t *UserScorer) rank() {
	r, items := &t.ranking, t.Catalog.Items.Len()
	r.done, r.shortlist = true, topk.NewSet(items)
	r.choice = append(r.choice[:0], make([]float32, items)...)
	t.addCoRatersChoices(r.choice)
	estimates, seen := make([]float32, items), topk.NewSet(items)
	personal := len(t.history) == 0 && (t.profile != nil || t.Catalog.UserSide.Has(t.user))
	for item := range int32(items) {
		popularity := (float64(t.Catalog.Popularity[item]) + 0.5) / float64(t.Catalog.Users.Len())
		if personal {
			popularity *= (t.weightOf(item) + 0.01) * 2
		}
		r.choice[item] = float32(math.Log(float64(r.choice[item]) + popularity/50))
		estimates[item] = r.choice[item] + t.liking(t.expected(item))
	}
	for _, rated := range t.history {
		seen.Add(rated.Item)
	}
	length := shortlisted
	if t.Paper {
		length = shortlistedByPaper
	}
	for _, entry := range topk.Select(nil, estimates, min(length, items), seen) {
		r.shortlist.Add(entry.Item)
	}
}

// addCoRatersChoices shares 1 among the co-raters whose items are most like the user's, and adds it to their items.
func (t *UserScorer) addCoRatersChoices(choice []float32) {
	overlaps := make([]float32, t.Catalog.Users.Len())
	t.coRaters.findAll()
	for user, c := range t.coRaters.users {
		if c.end > c.start {
			shared := float32(c.end - c.start)
			squaredCosine := shared * shared / float32(t.byUser.length(int32(user))*len(t.attributes))
			overlaps[user] = squaredCosine * squaredCosine
		}
	}
	nearest, total := topk.Select(nil, overlaps, min(neighbours, len(overlaps)), nil), float32(1e-30)
	for _, neighbour := range nearest {
		total += neighbour.Score
	}
	for _, neighbour := range nearest {
		items, _ := t.byUser.of(neighbour.Item)
		for _, item := range items {
			choice[item] += neighbour.Score / total
		}
	}
}

// liking is what a rating adds to a score.
func (t *UserScorer) liking(rating float64) float32 {
	return float32(2 * (t.Target.Clamp(rating) - t.Target.High) / (t.Target.High - t.Target.Low))
}

// Score implements models.UserScorer. The item may be Unknown.
func (t *UserScorer) Score(item int32) float32 {
	if !t.ranking.done {
		t.rank()
	}
	switch r := &t.ranking; {
	case item == features.Unknown:
		return float32(math.Log(0.001/float64(t.Catalog.Users.Len()))) + t.liking(t.Target.Low)
	case len(t.history) == 0:
		return r.choice[item]
	case t.Paper && r.shortlist.Has(item):
		return float32(t.Prediction(item))
	case t.Paper:
		return float32(t.Target.Low) + r.choice[item] - 1
	case r.shortlist.Has(item):
		return r.choice[item] + t.liking(t.Prediction(item))
	default:
		return r.choice[item] + t.liking(t.expected(item))
	}
}

// Scores implements models.UserScorer.
func (t *UserScorer) Scores(dst []float32) {
	if !t.ranking.done {
		t.rank()
	}
	// The co-raters are all found by now, so each thread needs only a grower of its own.
	workers := []UserScorer{*t}
	for len(workers) < runtime.GOMAXPROCS(0) {
		workers = append(workers, *t)
		workers[len(workers)-1].grower = grower{}
	}
	parallel.For(len(workers), len(dst), 16, func(worker, low, high int) {
		for item := low; item < high; item++ {
			dst[item] = workers[worker].Score(int32(item))
		}
	})
}
