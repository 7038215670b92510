package fuzzy

import (
	"cmp"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// ruled is a model that is one written rule base.
type ruled struct {
	*models.Description
	engine *engine.Engine
	// newReader returns what sets a run's inputs from a row.
	newReader func(run *engine.Run) func([]value.Value) error
	list      func() []Rule
}

// Base must not be changed.
func (m *ruled) Base() *rules.Base { return m.engine.Base() }

// fired lists the rules that fire on a row, and their strengths.
func (m *ruled) fired(inputs []value.Value) (fired []Rule, strengths []float64, err error) {
	inference := m.newInference()
	if err := inference.fire(inputs); err != nil {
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
		return slices.Clone(m.list()), nil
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
