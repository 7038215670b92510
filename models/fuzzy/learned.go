package fuzzy

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/value"
)

// Learned is a tree that was grown on a table.
type Learned struct {
	ruled
	tree tree.Tree
}

func trainTree(ctx context.Context, problem *models.Problem) (*Learned, error) {
	sample := &tree.Sample{
		Inputs: problem.Inputs, Data: problem.Data, Weights: problem.Weights,
		Classes: problem.Classes, Labels: problem.Target.Labels.Len(), Numbers: problem.Y,
	}
	settings := tree.Settings{Softness: math.NaN(), Seed: problem.Seed, Threads: problem.Threads}
	if given := problem.Given("softness"); given.IsNumber() {
		settings.Softness = given.Float()
	}
	learn, paper := tree.Learn, followsPaper(problem)
	if paper {
		learn, settings.Limits = tree.LearnByID3, limits(problem, paperLimits(problem.Rows))
		settings.Terms, settings.MaxRules = problem.Int("terms", 3), problem.Int("max_rules", tree.MaxRules)
	} else {
		gamma := float64(min(max(2, problem.Rows/20), 6))
		settings.Limits = limits(problem, tree.Limits{Alpha: 0.005, Beta: 1, Gamma: gamma, MaxDepth: 12})
		// Twenty rules can be read at a glance. A large table earns more.
		settings.Terms = problem.Int("terms", min(max(5, problem.Rows/1000), tree.MaxTerms))
		settings.MaxRules = problem.Int("max_rules", min(max(20, problem.Rows/50), 200))
	}
	problem.Progress("growing the tree", 0, 0)
	learned, err := learn(ctx, sample, settings)
	if err != nil {
		return nil, err
	}
	m := &Learned{ruled: ruled{Description: problem.Description}, tree: learned.Tree}
	m.tree.Output = outputOf(m.Description)
	m.compile()
	if !paper {
		problem.Record("softness", value.Float(learned.Softness))
	}
	problem.Record("rules", value.Int(int64(len(m.Base().Blocks[0].Rules))))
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

func (m *Learned) compile() {
	m.engine, m.list = engine.Compile(m.tree.Rules()), sync.OnceValue(func() []Rule { return listRules(&m.tree) })
	m.newReader = func(run *engine.Run) func([]value.Value) error {
		feeder, cells := tree.NewFeeder(&m.tree, m.Inputs), make([]features.Cell, len(m.Inputs))
		return func(inputs []value.Value) error {
			err := m.Inputs.Encode(inputs, cells)
			feeder.Feed(cells, run)
			return err
		}
	}
}

func listRules(t *tree.Tree) (list []Rule) {
	for i, path := range t.Paths() {
		list = append(list,
			Rule{i + 1, t.RuleText(path), path.Leaf.Confidence, math.Round(path.Leaf.Support*1e3) / 1e3})
	}
	return list
}

// Code implements models.Model.
func (m *Learned) Code(c *codec.Coder) {
	if c.Reading() {
		m.tree.Output = outputOf(m.Description)
	}
	if m.tree.Code(c, m.Inputs); c.Reading() && c.OK() {
		m.compile()
	}
}

// Outline implements Model.
func (m *Learned) Outline() *tree.Outline { return m.tree.Outline() }

// Export implements models.Exporter.
func (m *Learned) Export(format string) (string, error) { return exportTree(&m.tree, format), nil }

func exportTree(t *tree.Tree, format string) string {
	if format == "dot" {
		return t.Outline().Dot()
	}
	paths := t.Paths()
	return fcl.Write(t.Rules(), func(rule int) string {
		return fmt.Sprintf("confidence %.2f, support %.1f", paths[rule].Leaf.Confidence, paths[rule].Leaf.Support)
	})
}
