package recommend

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/topk"
)

// example is a validation query's candidates, each with the terms of all signals as a row of x.
type example struct {
	x []float32
	// hits marks the answers. The candidates that the user has not seen come first, and unseen counts them.
	hits   []float32
	unseen int
	// answers counts them, and unseenAnswers those not seen before, also where they are no candidates.
	answers, unseenAnswers int
}

// term is a column of the examples: a signal or one of its roots.
type term struct{ signal, root int }

func termsOf(signals []part.Signal) (terms []term) {
	for number, signal := range signals {
		if terms = append(terms, term{number, 0}); signal.Nonlinear {
			terms = append(terms, term{number, 1}, term{number, 2})
		}
	}
	return terms
}

// examples takes as candidates the best items of each signal. An answer that no signal puts near the top is left out,
// since no blend would either; so the weights serve the top of a list, and not its tail.
func (m *Model) examples(ctx context.Context, queries []validationQuery, withRepeats bool, threads int) []example {
	const grain = 64
	signals, examples := m.signals(), make([]example, len(queries))
	terms, items := termsOf(signals), m.Catalog.Items.Len()
	width, every := simd.Padded(len(terms)), &blend{unseen: slices.Repeat([]part.Weights{{1}}, len(signals))}
	// An item that nobody has chosen has almost no signals, and would only add noise to the weights.
	unchosen := topk.NewSet(items)
	for item, users := range m.Catalog.Popularity {
		if users == 0 {
			unchosen.Add(int32(item))
		}
	}
	parallel.For(threads, len(queries), grain, func(_, low, high int) {
		c := candidates{scores: make([]float32, items), taken: topk.NewSet(items), topOfColumn: map[int][]topk.Entry{}}
		for i := low; i < high && ctx.Err() == nil; i++ {
			q, s := &queries[i], m.newUserScorer(&queries[i].UserQuery, every)
			values, seen := s.values, s.query.Seen()
			if s.inContext {
				values = append(values, &s.lifts)
			}
			copy(c.taken, unchosen)
			e := example{unseen: c.find(values, signals, seen, uint64(i)), answers: len(q.answers), unseenAnswers: len(q.answers)}
			for _, rated := range seen {
				if _, isAnswer := slices.BinarySearch(q.answers, rated.Item); isAnswer {
					e.unseenAnswers--
				}
			}
			if withRepeats {
				const mostSeen = 500
				for at := range numeric.Spread(len(seen), mostSeen) {
					c.items = append(c.items, seen[at].Item)
				}
			}
			e.x, e.hits = make([]float32, len(c.items)*width), make([]float32, len(c.items))
			for row, item := range c.items {
				if _, isAnswer := slices.BinarySearch(q.answers, item); isAnswer {
					e.hits[row] = 1
				}
			}
			for column, t := range terms {
				if t.root == 0 && t.signal < len(values) && values[t.signal] != nil {
					e.fill(column, width, values[t.signal], signals[t.signal].Nonlinear, c.items)
				}
			}
			examples[i] = e
		}
	})
	return examples
}

func (e *example) fill(column, width int, v part.Values, nonlinear bool, items []int32) {
	for row, item := range items {
		x := v.At(item)
		if e.x[row*width+column] = x; nonlinear && x > 0 {
			roots := simd.Roots(x)
			copy(e.x[row*width+column:], roots[:])
		}
	}
}

// candidates is one thread's memory for finding them.
type candidates struct {
	items  []int32
	scores []float32
	taken  topk.Set
	// topOfColumn has the best items of each signal that is the same for all users.
	topOfColumn map[int][]topk.Entry
}

// find lists the candidates that are new to a user and not yet taken, and counts them.
func (c *candidates) find(values []part.Values, signals []part.Signal, seen []models.Rated, seed uint64) int {
	const perSignal, atRandom, perColumn = 40, 10, 300
	for _, rated := range seen {
		c.taken.Add(rated.Item)
	}
	c.items = c.items[:0]
	for signal, v := range values {
		var best []topk.Entry
		switch v := v.(type) {
		case nil:
		case part.Column:
			if c.topOfColumn[signal] == nil {
				c.topOfColumn[signal] = topk.Select(nil, v, perColumn, nil)
			}
			best = c.topOfColumn[signal]
		case *part.Sparse:
			if signals[signal].Nonlinear || signals[signal].Prior != 0 {
				best = topk.Select(nil, v.Values, perSignal+len(seen), nil)
			}
			for i := range best {
				best[i].Item = v.Items[best[i].Item]
			}
		default:
			clear(c.scores)
			v.AddTo(c.scores, part.Weights{1})
			best = topk.Select(nil, c.scores, perSignal, c.taken)
		}
		for at, added := 0, 0; at < len(best) && added < perSignal && best[at].Score != 0; at++ {
			if item := best[at].Item; !c.taken.Has(item) {
				c.items, added = append(c.items, item), added+1
			}
		}
	}
	random := rand.NewPCG(seed, 3)
	for range atRandom {
		if item := int32(random.Uint64() % uint64(len(c.scores))); !c.taken.Has(item) {
			c.items = append(c.items, item)
		}
	}
	slices.Sort(c.items)
	c.items = slices.Compact(c.items)
	return len(c.items)
}
