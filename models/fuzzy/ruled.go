package fuzzy

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/floats"
)

// ruled is a model that is one rule base, written or learned.
type ruled struct {
	*models.Description
	engine *engine.Engine
	// newReader returns what sets a run's inputs from a row.
	newReader func(run *engine.Run) func([]value.Value) error
	list      func() []Rule
}

// RuleBased is a model that is one rule base: Written or Learned.
type RuleBased interface {
	Model
	// Base must not be changed.
	Base() *rules.Base
	NewInference() *Inference
}

// Base implements RuleBased.
func (m *ruled) Base() *rules.Base { return m.engine.Base() }

// Inference evaluates rows on one goroutine.
type Inference struct {
	model         *ruled
	run           *engine.Run
	read          func([]value.Value) error
	probabilities []float64
}

// NewInference implements RuleBased.
func (m *ruled) NewInference() *Inference {
	run := m.engine.NewRun()
	return &Inference{m, run, m.newReader(run), make([]float64, m.Target.Labels.Len())}
}

// NewScorer implements models.Model.
func (m *ruled) NewScorer() models.Scorer { return m.NewInference() }

// Fire runs the rules on a row.
func (n *Inference) Fire(inputs []value.Value) error {
	err := n.read(inputs)
	n.run.Fire()
	return err
}

// Answer is one output for the row that was fired.
func (n *Inference) Answer(output int) value.Value {
	if output > 0 || n.model.Rows == 0 {
		return n.run.Answer(output)
	}
	var result models.Result
	n.fill(&result)
	return result.Prediction
}

// Score implements models.Scorer.
func (n *Inference) Score(inputs []value.Value, _ models.Want, result *models.Result) error {
	if len(n.model.Base().Outputs) == 0 {
		return errors.New("these rules have no VAR_OUTPUT to predict")
	}
	if err := n.Fire(inputs); err != nil {
		return err
	}
	n.fill(result)
	return nil
}

func (n *Inference) fill(result *models.Result) {
	target := &n.model.Target
	if n.model.Task != models.Classification {
		result.Prediction, result.Score = n.run.Answer(0), n.run.Number(0)
		return
	}
	copy(n.probabilities, n.run.Totals(0))
	sum := floats.Sum(n.probabilities)
	switch {
	case sum == 0:
		copy(n.probabilities, target.Shares)
	case n.model.Base().Outputs[0].Method == rules.Evidence:
		rules.Softmax(n.probabilities)
	default:
		floats.Scale(1/sum, n.probabilities)
	}
	if target.Classify(n.probabilities, result); n.model.Rows == 0 {
		if result.Prediction = n.run.Answer(0); sum == 0 {
			result.Score = math.NaN()
		}
	}
}

// fired lists the rules that fire on a row, and their strengths.
func (m *ruled) fired(inputs []value.Value) (fired []Rule, strengths []float64, err error) {
	inference := m.NewInference()
	if err := inference.Fire(inputs); err != nil {
		return nil, nil, err
	}
	for i, rule := range m.list() {
		if strength := inference.run.Strengths()[i]; strength > 0 {
			fired, strengths = append(fired, rule), append(strengths, strength)
		}
	}
	return fired, strengths, nil
}

// Rules implements Model.
func (m *ruled) Rules(inputs []value.Value, _ models.Namer) ([]Rule, error) {
	if inputs == nil {
		return m.list(), nil
	}
	fired, _, err := m.fired(inputs)
	return fired, err
}

// Explain implements models.Explainer. The strongest rule comes first.
func (m *ruled) Explain(inputs []value.Value, _ models.Namer) (reasons []models.Reason, err error) {
	fired, strengths, err := m.fired(inputs)
	for i, rule := range fired {
		reasons = append(reasons, models.Reason{Kind: "rule", Text: rule.Text, Weight: strengths[i]})
	}
	slices.SortStableFunc(reasons, func(a, b models.Reason) int { return cmp.Compare(b.Weight, a.Weight) })
	return reasons, err
}

// Variables implements Model.
func (m *ruled) Variables() (inputs, outputs []rules.Variable) {
	for _, output := range m.Base().Outputs {
		if len(output.Terms) > 0 {
			outputs = append(outputs, output.Variable)
		}
	}
	return withTerms(m.Base().Inputs), outputs
}

func withTerms(inputs []rules.Input) (variables []rules.Variable) {
	for _, input := range inputs {
		if len(input.Terms) > 0 {
			variables = append(variables, input.Variable)
		}
	}
	return variables
}

var formats = []string{"fcl", "dot"}

// Formats implements models.Exporter.
func (m *ruled) Formats() []string { return formats }
