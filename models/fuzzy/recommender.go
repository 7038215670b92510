package fuzzy

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/recommender"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/value"
)

// Recommender is the paper's recommender. Its stored rules are the demographic ones.
type Recommender struct{ *recommender.Model }

func trainRecommender(ctx context.Context, problem *models.Problem) (models.Model, error) {
	switch {
	case problem.Task == models.Ranking:
		return nil, errors.New("the fuzzy recommender needs ratings as its target; for bare interactions or quantities " +
			`use fm_train, and to predict a quantity pass {"task":"regression"}`)
	case len(problem.Inputs) > models.FirstContextInput:
		return nil, errors.New(`the fuzzy recommender takes no "context"; leave it out, or use fm_train`)
	case !problem.Given("trees").IsMissing():
		return nil, errors.New(`option "trees" is for tables; to boost on these columns, pass {"task":"regression"}`)
	case problem.Given("max_rules").IsNumber():
		return nil, errors.New(`option "max_rules" does not apply to a recommender; "max_depth" bounds its trees`)
	}
	settings := recommender.Settings{Paper: followsPaper(problem), Crisp: problem.Given("softness") == value.Float(0)}
	defaults := tree.Limits{Alpha: 0.05, Beta: 0.9, Gamma: 1, MaxDepth: 3}
	if settings.Paper {
		defaults = tree.Limits{Alpha: 0.1, Beta: 0.9, Gamma: 20, MaxDepth: recommender.MaxDepth}
	}
	if settings.Limits = limits(problem, defaults); settings.MaxDepth > recommender.MaxDepth {
		return nil, fmt.Errorf(`option "max_depth" of a recommender is at most %d`, recommender.MaxDepth)
	}
	model, err := recommender.Train(ctx, problem, settings, problem.Int("terms", 3))
	if err != nil {
		return nil, err
	}
	problem.Record("rules", value.Int(int64(len(model.Interests.Tree.Paths()))))
	if problem.Catalog.UserSide == nil || model.Interests.Genres().Len() == 0 {
		problem.Notef(`demographic rules need the options "users" and "items", the latter with a column of genres`)
	}
	if problem.Weights != nil {
		problem.Notef("weights only average repeated ratings; every co-rater counts once in a tree")
	}
	return &Recommender{model}, nil
}

// Update implements models.Updater.
func (m *Recommender) Update(ctx context.Context, change *models.Change) (models.Model, error) {
	updated, err := m.Updated(ctx, change)
	return &Recommender{updated}, err
}

// grow returns the whole tree for a user and an item, with the items named, and its rules.
func (m *Recommender) grow(inputs []value.Value, name models.Namer) (*recommender.Grown, []Rule) {
	user, item := m.Pair(inputs)
	scorer := m.EmptyUserScorer()
	scorer.SetUser(&models.UserQuery{User: user})
	grown := scorer.Grow(item, true)
	grown.Output.Name = name(inputs[models.ItemInput])
	for i, item := range grown.Items {
		grown.Inputs[i].Name = name(m.Catalog.Items.Key(item))
	}
	list := listRules(&grown.Tree)
	for i, path := range grown.Paths() {
		if !grown.Classifies() {
			list[i].Text = fmt.Sprintf("IF %s THEN %s IS rated %.2f",
				grown.ConditionText(&path.If), grown.Output.Name, m.Target.Clamp(path.Leaf.Outcome[0]))
		}
	}
	return grown, list
}

// Rules implements Model.
func (m *Recommender) Rules(inputs []value.Value, name models.Namer) ([]Rule, error) {
	if inputs == nil {
		return listRules(&m.Interests.Tree), nil
	}
	_, list := m.grow(inputs, name)
	return list, nil
}

// Explain implements models.Explainer: the rules that fired, each pointing to the last item that it tests, and then
// the user's weight q for each of the item's genres, with the demographic rule that counts most in it.
func (m *Recommender) Explain(inputs []value.Value, name models.Namer) (reasons []models.Reason, err error) {
	grown, list := m.grow(inputs, name)
	paths := grown.Paths()
	for _, fired := range grown.Fire().Fired {
		i := slices.IndexFunc(paths, func(path tree.Path) bool { return path.Leaf == fired.Leaf })
		reason := models.Reason{Kind: "rule", Text: list[i].Text, Weight: fired.Strength}
		paths[i].If.EachTest(func(test *rules.Condition) {
			reason.Item = m.Catalog.Items.Key(grown.Items[test.Variable.Index])
		})
		reasons = append(reasons, reason)
	}
	models.SortReasons(reasons)
	user, item := m.Pair(inputs)
	interests, byLeaf := m.NewInterestWeights(), rulesByLeaf(&m.Interests.Tree)
	interests.SetUser(user, nil)
	for _, genre := range m.GenresOf(item) {
		if weight := interests.Weight(genre); genre != features.Unknown && m.Catalog.UserSide.Has(user) {
			text := byLeaf[interests.Strongest()].Text
			reasons = append(reasons, models.Reason{Kind: "interest", Text: text, Weight: weight})
		}
	}
	return reasons, nil
}

// Variables implements Model: the users' features, the genre, and a rating's terms.
func (m *Recommender) Variables() (inputs, outputs []rules.Variable) {
	return withTerms(m.Interests.Tree.Inputs), []rules.Variable{m.Opinions()}
}

// Outline implements Model.
func (m *Recommender) Outline() *tree.Outline { return m.Interests.Tree.Outline() }

// Formats implements models.Exporter.
func (m *Recommender) Formats() []string { return formats }

// Export implements models.Exporter, for the demographic rules.
func (m *Recommender) Export(format string) (string, error) {
	return exportTree(&m.Interests.Tree, format), nil
}
