// Package content places the items that nobody has chosen yet, by those whose side features are most like theirs
// (content-based nearest neighbours; Pazzani and Billsus 2007).
package content

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/topk"
)

// The signals.
const (
	// IsNew is 1 for an item that has side features and no user.
	IsNew = iota
	// expected is the logarithm of how many users its neighbours have had lately.
	expected
	// resemblance is the logarithm of its summed similarity to the user's items.
	resemblance
)

// Model is a part.Part.
type Model struct {
	catalog *models.Catalog
	// resembling has a row for each item: the new items that have it as a neighbour, with their similarity.
	resembling linalg.Sparse
	columns    [2][]float32
}

// A new item has so many neighbours, from among so many of the items that were chosen most lately.
const (
	neighbours = 50
	candidates = 10_000
)

// Fit takes a catalog with a log and side features of the items.
func Fit(catalog *models.Catalog, threads int) *Model {
	items, recent := catalog.Items.Len(), recentUsers(catalog)
	m := &Model{catalog: catalog, columns: [2][]float32{make([]float32, items), make([]float32, items)}}
	side := catalog.ItemSide
	scaling := features.FitScaling(side.Schema, side.Data, func(int) bool { return true })
	unitVectors := linalg.NewSparse(threads, items, func() func(int) linalg.Vector {
		cells, vector := make([]features.Cell, len(side.Schema)), linalg.Vector{}
		return func(item int) linalg.Vector {
			side.Data.Row(item, cells)
			scaling.Apply(cells, &vector)
			simd.Scale(float32(1/math.Sqrt(vector.SquaredNorm()+1e-30)), vector.Values)
			return vector
		}
	})
	var known []int32
	for _, entry := range topk.Select(nil, recent, candidates, nil) {
		if entry.Score > 0 {
			known = append(known, entry.Item)
		}
	}
	byFeature := unitVectors.Select(known).Transpose(scaling.Width)
	nearest := linalg.NewSparse(threads, items, func() func(int) linalg.Vector {
		cosines := make([]float32, len(known))
		return func(item int) (row linalg.Vector) {
			if catalog.Popularity[item] > 0 || !side.Has(int32(item)) {
				return row
			}
			multiply(cosines, byFeature, unitVectors.Row(item))
			var users, total float32
			for _, entry := range topk.Select(nil, cosines, neighbours, nil) {
				if s := entry.Score * entry.Score * entry.Score; s > 0 { // the cube lets the nearest few decide
					row.Add(known[entry.Item], s)
					users, total = users+s*recent[known[entry.Item]], total+s
				}
			}
			const shrinkage = 0.1
			m.columns[IsNew][item], m.columns[expected][item] = 1, float32(math.Log1p(float64(users/(total+shrinkage))))
			return row
		}
	})
	m.resembling = *nearest.Transpose(items)
	return m
}

// multiply sets dst to the sum of a matrix's rows, each times its element of x.
func multiply(dst []float32, matrix *linalg.Sparse, x linalg.Vector) {
	clear(dst)
	for i, feature := range x.Indices {
		if row := matrix.Row(int(feature)); len(row.Indices) == len(dst) { // as in an embedding
			simd.Axpy(x.Values[i], row.Values, dst)
		} else {
			linalg.Axpy(x.Values[i], row, dst)
		}
	}
}

// halfLife is that of an event, as a share of the log's span.
const halfLife = 1. / 8

func weightOf(log *events.Log, history []events.Event, at int) float32 {
	return events.Decay(log.Age(history, at), halfLife)
}

func recentUsers(catalog *models.Catalog) []float32 {
	recent := make([]float32, catalog.Items.Len())
	var history []events.Event
	for user := range int32(catalog.Users.Len()) {
		history = catalog.Log.Append(history[:0], user)
		for at, event := range history {
			recent[event.Item] += weightOf(catalog.Log, history, at)
		}
	}
	return recent
}

// Signals implements part.Part. A holdout has too few launches to learn their weights from.
func (m *Model) Signals() []part.Signal {
	return []part.Signal{{}, {Prior: 1}, {Prior: 0.3}}
}

// shares calls visit for each new item that resembles one of the user's.
func (m *Model) shares(q *part.Query, visit func(own, item int32, share float32)) {
	history, total := q.WholeLog(), float32(0)
	for at := range history {
		total += weightOf(m.catalog.Log, history, at)
	}
	for at, event := range history {
		row, weight := m.resembling.Row(int(event.Item)), weightOf(m.catalog.Log, history, at)/float32(math.Sqrt(float64(total)))
		for i := 0; i < len(row.Indices) && !m.catalog.Log.IsNegative(event.Kind); i++ {
			visit(event.Item, row.Indices[i], row.Values[i]*weight)
		}
	}
}

// Score implements part.Part.
func (m *Model) Score(q *part.Query, values []part.Values) {
	values[IsNew], values[expected] = part.Column(m.columns[IsNew]), part.Column(m.columns[expected])
	const slight = 0.02
	sums := map[int32]float32{}
	m.shares(q, func(_, item int32, share float32) { sums[item] += share })
	sparse := &part.Sparse{Items: slices.Sorted(maps.Keys(sums))}
	for _, item := range sparse.Items {
		sparse.Values = append(sparse.Values, float32(math.Log1p(float64(sums[item]/slight))))
	}
	values[resemblance] = sparse
}

// Explain implements part.Part.
func (m *Model) Explain(q *part.Query, item int32, contributions []float64) []models.Reason {
	reasons := []models.Reason{{Kind: "trend", Text: "new, and like what sells", Weight: contributions[IsNew] + contributions[expected]}}
	nearest, most := int32(0), float32(0)
	m.shares(q, func(own, other int32, share float32) {
		if other == item && share > most {
			nearest, most = own, share
		}
	})
	if most > 0 {
		reasons = append(reasons, q.Reason("neighbour", "new, and like %s", nearest, contributions[resemblance]))
	}
	return reasons
}

// Update implements part.Part.
func (m *Model) Update(_ context.Context, change *models.Change) part.Part {
	return Fit(change.Description.Catalog, change.Threads)
}

// Forget implements part.Part.
func (m *Model) Forget(int, int32) { *m = *Fit(m.catalog, 1) }

// Code implements part.Part.
func (m *Model) Code(c *codec.Coder, d *models.Description) {
	if c.Reading() {
		m.catalog = d.Catalog
	}
	items, r := d.Catalog.Items.Len(), &m.resembling
	part.CodeNumbers(c, "is_new", &m.columns[IsNew], items)
	part.CodeNumbers(c, "expected", &m.columns[expected], items)
	codec.Numbers(c, "starts", &r.Starts)
	codec.Numbers(c, "items", &r.Indices)
	part.CodeNumbers(c, "similarities", &r.Values, len(r.Indices))
	c.Require(codec.Partitions(r.Starts, items, len(r.Indices)) && codec.Within(r.Indices, 0, items) &&
		d.Catalog.Log != nil && d.Catalog.ItemSide != nil, "its new items do not match its catalog")
}
