package recommend

import (
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/recommend/content"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// New items get at most this share of the places in a top 10.
const mostExposure = 0.03

// exposure is the share of the places that new items should get: a little over half of their share of what was newly
// chosen in the holdout. Each is unlikely on its own, so by likelihood alone they would never be shown, nor learned about.
func (h *holdout) exposure() float64 {
	const ofDemand, fewestItems = 0.6, 20
	var unseen, unsold float64
	for _, q := range h.queries[returning] {
		items, _ := h.Pairs.Of(q.user)
		for _, item := range q.answers {
			if _, isSeen := slices.BinarySearch(items, item); !isSeen {
				unseen++
			}
			if isNew(h.Catalog, item) {
				unsold++
			}
		}
	}
	if len(newItems(h.Catalog)) < fewestItems || unseen == 0 {
		return mostExposure
	}
	return min(ofDemand*unsold/unseen, mostExposure)
}

func isNew(catalog *models.Catalog, item int32) bool {
	return catalog.Popularity[item] == 0 && catalog.ItemSide.Has(item)
}

func newItems(catalog *models.Catalog) []int32 {
	return slices.DeleteFunc(numeric.Upto(catalog.Items.Len()), func(item int32) bool { return !isNew(catalog, item) })
}

// calibrateExposure moves the weight of being new until such items get their share of some users' lists, and no more than their share
// of the catalog. It changes a model that nobody else has yet.
func (m *Model) calibrateExposure(threads int) {
	const k, sampled = 10, 500
	at := slices.IndexFunc(m.parts, func(p namedPart) bool { return p.name == contentPart })
	if at < 0 {
		return
	}
	unsold := newItems(m.Catalog)
	if len(unsold) == 0 {
		return
	}
	users := slices.Collect(numeric.Spread(m.Catalog.Users.Len(), sampled))
	// A user's new item of rank r enters their list once it passes the other item of rank k+1−r.
	gaps := make([][]float32, len(users))
	parallel.For(threads, len(users), 16, func(_, low, high int) {
		var lists [2]Ranking
		scores := make(FixedScores, m.Catalog.Items.Len())
		for i := low; i < high; i++ {
			if user := int32(users[i]); m.Catalog.HasHistory(user) {
				m.newUserScorer(&models.UserQuery{User: user}, m.blends[returning]).Scores(scores)
				lists[0].Rank(scores, m.Catalog, user, &Query{Among: unsold})
				lists[1].Rank(scores, m.Catalog, user, &Query{exclude: unsold})
				entering, leaving := lists[0].Top(k), lists[1].Top(k)
				for r := 0; r < len(entering) && len(leaving) == k; r++ {
					gaps[i] = append(gaps[i], leaving[k-1-r].Score-entering[r].Score)
				}
			}
		}
	})
	all, lists := slices.Concat(gaps...), len(slices.DeleteFunc(gaps, func(g []float32) bool { return g == nil }))
	if len(all) == 0 {
		return
	}
	slices.Sort(all)
	share := min(m.exposure, float64(len(unsold))/float64(m.Catalog.Items.Len()))
	shift := all[min(int(share*k*float64(lists)), len(all)-1)]
	for s := returning; s < situations; s++ {
		weights := slices.Clone(m.blends[s].unseen)
		own := &weights[m.parts[at].first+content.IsNew][0]
		*own = part.Bounded(*own + shift)
		m.blends[s] = &blend{unseen: weights, repeat: m.blends[s].repeat}
	}
}
