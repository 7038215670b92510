package recommender

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
)

func (m *Model) learnInterests(ctx context.Context, problem *models.Problem, terms int) error {
	n := &m.Interests
	n.describe(m.Catalog)
	sample := &tree.Sample{Inputs: slices.Clone(n.schema), Data: &features.Data{Rows: m.Catalog.Users.Len()}}
	if side := m.Catalog.UserSide; side != nil {
		sample.Data.Columns = slices.Clone(side.Data.Columns)
	}
	sample.Data.Columns = append(sample.Data.Columns, features.Encoded{})
	for i := range sample.Inputs {
		if in := &sample.Inputs[i]; i == len(n.schema)-1 || (in.Role == features.Categorical && in.Keys.Len() > maxUserKeys) {
			in.Role = features.Unused
		}
	}
	settings := tree.Settings{Terms: terms, Threads: problem.Threads, Softness: 1}
	if m.Crisp {
		settings.Softness = 0
	}
	partition, err := tree.NewPartition(ctx, sample, settings)
	if err != nil {
		return err
	}
	genres, means := m.likings(problem.Pairs)
	limits := m.Limits
	if limits.MaxDepth, limits.Gamma = 3, max(30, float64(sample.Data.Rows)/30); !m.Paper {
		limits.Gamma = max(30, float64(sample.Data.Rows)/3)
	}
	root := tree.Node{Input: len(n.schema) - 1}
	for i, genre := range genres {
		problem.Progress("growing the demographic rules", i, len(genres))
		branch, err := partition.Grow(ctx, tree.ID3{
			Limits: limits, PerBranch: !m.Paper,
			Classes: liking(means[i]), MaxLeaves: tree.MaxRules / maxGenres,
		})
		if err != nil {
			return err
		}
		m.shrinkConfidence(&branch, branch.Outcome[1])
		branch.Terms = []int32{genre}
		root.Children, root.Support = append(root.Children, branch), root.Support+branch.Support
	}
	n.Tree.Inputs, n.Tree.And = partition.Inputs(), rules.Minimum
	n.finish(root)
	return nil
}

// finish puts the genres' trees under their root, and names the terms.
func (n *Interests) finish(root tree.Node) {
	if n.Tree.Root = root.Children[0]; n.Tree.Root.Terms[0] != features.Unknown {
		terms, confidence := tree.KeyTerms(n.Genres()), 0.0
		for _, branch := range root.Children {
			share := branch.Support / max(root.Support, 1)
			terms[branch.Terms[0]].Prior, confidence = share, confidence+share*branch.Outcome[1]
		}
		setConfidence(&root, confidence)
		n.Tree.Inputs[root.Input].Terms, n.Tree.Root = terms, root
	}
	n.Tree.Root.Terms = nil
	for _, input := range n.Tree.Inputs {
		if strings.EqualFold(input.Name, "age") && len(input.Terms) == 3 && input.Terms[0].Shape == rules.Points {
			input.Terms[0].Name, input.Terms[1].Name, input.Terms[2].Name = "young", "middle_aged", "old"
		}
	}
	n.reader = tree.NewReader(n.Tree.Inputs, n.schema)
}

// likings returns the commonest genres, and for each, how far every user's ratings of it are liked on average, or
// NaN. Where items have no genres, there is one, Unknown, for them all.
func (m *Model) likings(pairs *models.Pairs) (genres []int32, means [][]float64) {
	n, catalog, liked := &m.Interests, m.Catalog, m.ratingTerms()[liked]
	ofItems := make([][]int32, catalog.Items.Len())
	for item := range ofItems {
		ofItems[item] = m.GenresOf(int32(item))
	}
	genres, _ = tree.Frequent(slices.Concat(ofItems...), n.Genres().Len(), maxGenres)
	if slices.Sort(genres); len(genres) == 0 {
		genres = []int32{features.Unknown}
	}
	means = make([][]float64, len(genres))
	sums, counts := make([]float64, n.Genres().Len()+1), make([]float64, n.Genres().Len()+1)
	for user := range int32(catalog.Users.Len()) {
		items, ratings := pairs.Of(user)
		for i, item := range items {
			degree := liked.Membership(float64(ratings[i]))
			for _, genre := range ofItems[item] {
				sums[genre+1] += degree
				counts[genre+1]++
			}
		}
		for i, genre := range genres {
			means[i] = append(means[i], sums[genre+1]/counts[genre+1])
			sums[genre+1], counts[genre+1] = 0, 0
		}
	}
	return genres, means
}

// liking is the two fuzzy classes of the users who rated a genre: not liked, and liked.
func liking(means []float64) tree.Column {
	return tree.Column{Terms: 2, Degrees: func(user int32, dst []float64) bool {
		dst[0], dst[1] = 1-means[user], means[user]
		return !math.IsNaN(means[user])
	}}
}

// shrinkConfidence leaves each node with its CF for "liked", and the rest for "not liked". In the default form a
// node of few users leans toward its parent.
func (m *Model) shrinkConfidence(node *tree.Node, parent float64) {
	const shrinkage = 10
	confidence := node.Outcome[1]
	if !m.Paper {
		confidence = (confidence*node.Support + parent*shrinkage) / (node.Support + shrinkage)
	}
	setConfidence(node, confidence)
	for i := range node.Children {
		m.shrinkConfidence(&node.Children[i], confidence)
	}
}

func setConfidence(node *tree.Node, liked float64) {
	node.Outcome = []float64{math.Round((1-liked)*1e4) / 1e4, math.Round(liked*1e4) / 1e4}
	node.Confidence = slices.Max(node.Outcome)
}
