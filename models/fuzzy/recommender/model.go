// Package recommender predicts ratings with fuzzy decision trees, after Wang Xuan's paper.
//
// Training only learns what kinds of people like each genre. The tree that predicts a rating is grown when it is
// asked for: from the people who rated that item and some of the user's, with the user's items as its attributes.
// An opinion is what a tree reads of a rating: the rating itself or, by default, its residual from a baseline of biases.
package recommender

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
)

// Settings say how trees are grown.
type Settings struct {
	tree.Limits
	// Paper grows them to the letter of the paper.
	Paper bool
	// Crisp puts each rating and each age in one term alone.
	Crisp bool
}

// Model is a trained recommender. The ratings themselves are in its description's catalog.
type Model struct {
	*models.Description
	Settings
	// Interests holds the demographic rules.
	Interests Interests
	itemBias  []float32

	indexed sync.Once
	index   *index
}

// Train fits a model. terms is the number of terms for a numeric feature of the users, such as their age.
func Train(ctx context.Context, problem *models.Problem, settings Settings, terms int) (*Model, error) {
	m := &Model{Description: problem.Description, Settings: settings}
	if err := m.fitBiases(ctx, problem.Pairs); err != nil {
		return nil, err
	}
	return m, m.learnInterests(ctx, problem, terms)
}

// Updated returns the model with new ratings, which the next trees are grown from. The demographic rules stay.
func (m *Model) Updated(ctx context.Context, change *models.Change) (*Model, error) {
	next := &Model{Description: change.Description, Settings: m.Settings, Interests: m.Interests}
	return next, next.fitBiases(ctx, change.Pairs)
}

// Forget implements models.Forgetter. A user has nothing here but the ratings in the catalog.
func (m *Model) Forget(input int, key int32) {
	if input == models.ItemInput {
		m.itemBias = slices.Delete(m.itemBias, int(key), int(key)+1)
	}
}

// The shrinkage of the biases toward 0, in ratings.
const (
	userShrinkage = 5
	itemShrinkage = 4
)

// fitBiases finds how far above the mean each item is rated, allowing for who rated it.
func (m *Model) fitBiases(ctx context.Context, pairs *models.Pairs) error {
	m.itemBias = make([]float32, m.Catalog.Items.Len())
	sums := make([]float64, len(m.itemBias))
	var history []models.Rated
	for pass := 0; pass < 8 && ctx.Err() == nil; pass++ {
		clear(sums)
		for user := range int32(m.Catalog.Users.Len()) {
			items, ratings := pairs.Of(user)
			history = slices.Grow(history[:0], len(items))[:len(items)]
			for i, item := range items {
				history[i] = models.Rated{Item: item, Value: ratings[i]}
			}
			usual := m.userMean(history)
			for _, rated := range history {
				sums[rated.Item] += float64(rated.Value) - usual
			}
		}
		for item, sum := range sums {
			m.itemBias[item] = float32(sum / float64(m.Catalog.Popularity[item]+itemShrinkage))
		}
	}
	return ctx.Err()
}

// userMean is what someone with these ratings gives an average item.
func (m *Model) userMean(history []models.Rated) float64 {
	sum := 0.0
	for _, rated := range history {
		sum += float64(rated.Value-m.itemBias[rated.Item]) - m.Target.Mean
	}
	return m.Target.Mean + sum/float64(len(history)+userShrinkage)
}

// Code implements models.Model.
func (m *Model) Code(c *codec.Coder) {
	c.Bool("paper", &m.Paper)
	c.Bool("crisp", &m.Crisp)
	codec.Whole(c, "split", &m.Criterion)
	c.Float("alpha", &m.Alpha)
	c.Float("beta", &m.Beta)
	c.Float("gamma", &m.Gamma)
	c.Int("max_depth", &m.MaxDepth)
	codec.Numbers(c, "item_bias", &m.itemBias)
	finite := func(x float64) bool { return math.Abs(x) < 1e30 }
	t := &m.Target
	c.Require(m.Task == models.Recommendation && m.Criterion <= tree.Ambiguity && m.MaxDepth <= MaxDepth &&
		finite(t.Low) && finite(t.High) && finite(t.Mean) && t.Low < t.High, "its settings are out of range")
	c.Require(len(m.itemBias) == m.Catalog.Items.Len() &&
		!slices.ContainsFunc(m.itemBias, func(x float32) bool { return !finite(float64(x)) }),
		"its items have no biases")
	c.Object("interests", func() { m.Interests.code(c, m.Catalog) })
}
