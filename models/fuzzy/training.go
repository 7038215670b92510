package fuzzy

import (
	"context"
	"errors"
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/value"
)

func trainTree(ctx context.Context, problem *models.Problem) (models.Model, error) {
	cases := problem.Cases()
	sample := &tree.Sample{
		Groups: problem.Groups, Repetition: float64(problem.Data.Rows) / float64(cases),
		Inputs: problem.Inputs, Data: problem.Data, Weights: problem.Weights,
		Classes: problem.Classes, Labels: problem.Target.Labels.Len(), Numbers: problem.Y,
	}
	if !problem.Given("trees").IsMissing() {
		return trainBoosted(ctx, problem, sample)
	}
	if problem.Given("learning_rate").IsNumber() {
		return nil, errors.New(`option "learning_rate" is for boosting; pass "trees" too`)
	}
	settings := tree.Settings{Softness: problem.Float("softness", tree.MaxSoftness), Seed: problem.Seed, Threads: problem.Threads}
	byID3 := followsPaper(problem) || problem.Given("split").Text() == "ambiguity"
	if byID3 {
		settings.Limits = limits(problem, paperLimits(problem.Data.Rows))
		settings.Terms, settings.MaxRules = problem.Int("terms", 3), problem.Int("max_rules", tree.MaxRules)
	} else {
		gamma := math.Round(float64(min(max(2, cases/20), 6)) * sample.Repetition)
		settings.Limits = limits(problem, tree.Limits{Alpha: 0.005, Beta: 1, Gamma: gamma, MaxDepth: 12})
		// Twenty rules can be read at a glance. A large table supports more.
		settings.MaxRules = problem.Int("max_rules", min(max(20, cases/50), 200))
		if problem.Given("terms").IsNumber() {
			problem.Notef(`"terms" is for {"preset":"paper"}; this tree takes as many steps along a number as it needs`)
		}
	}
	problem.Progress("growing the tree", 0, 0)
	m := newLearned(problem.Description)
	var heldOut tree.Validation
	var err error
	if byID3 {
		m.tree, err = tree.LearnByID3(ctx, sample, settings)
	} else {
		m.tree, heldOut, err = tree.Learn(ctx, sample, settings)
	}
	if err != nil {
		return nil, err
	}
	problem.HeldOut = heldOutPredictions(heldOut, sample.Labels)
	m.tree.Output, m.tree.Spelling = outputOf(m.Description), rules.Readable
	problem.Record("rules", value.Int(int64(len(m.tree.Paths()))))
	return m, nil
}

// paperLimits fills in the numbers that the paper leaves to its user.
func paperLimits(rows int) tree.Limits {
	return tree.Limits{Alpha: 0.1, Beta: 0.9, Gamma: max(2, math.Round(float64(rows)/50)), MaxDepth: tree.MaxDepth}
}

// outputOf gives the output a form in which FCL returns the labels as they were stored.
func outputOf(d *models.Description) rules.Output {
	output := rules.Output{Variable: rules.Variable{Name: d.Target.Name}, Default: d.Target.Mean}
	if d.Task != models.Classification {
		return output
	}
	labels := &d.Target.Labels
	output.Terms, output.Type, output.Default = tree.KeyTerms(labels), rules.Integer, math.NaN()
	for label := range int32(labels.Len()) {
		switch key := labels.Key(label); {
		case !key.IsNumber():
			output.Type = rules.Label
		case output.Type == rules.Integer && features.Canonical(key).Kind != value.Integer:
			output.Type = rules.Real
		}
	}
	if output.Type == rules.Label && labels.Len() == 2 {
		output.Terms[d.Target.Positive].Params[0], output.Terms[1-d.Target.Positive].Params[0] = 1, 0
	}
	return output
}
