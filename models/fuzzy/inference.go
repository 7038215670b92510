package fuzzy

import (
	"errors"
	"math"
	"unsafe"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/floats"
)

// Inference is the scorer of written rules.
type Inference struct {
	model         *ruled
	run           *engine.Run
	read          func([]value.Value) error
	probabilities []float64
	names         [][]byte // of the outputs, as JSON, each with its colon
	object        []byte
}

// NewScorer implements models.Model.
func (m *ruled) NewScorer() models.Scorer { return m.newInference() }

func (m *ruled) newInference() *Inference {
	run := m.engine.NewRun()
	return &Inference{model: m, run: run, read: m.newReader(run), probabilities: make([]float64, m.Target.Labels.Len())}
}

func (n *Inference) fire(inputs []value.Value) error {
	err := n.read(inputs)
	n.run.Fire()
	return err
}

// Outputs returns a JSON object of every output for a row. Its text lasts until the next call.
func (n *Inference) Outputs(inputs []value.Value) (value.Value, error) {
	if err := n.fire(inputs); err != nil {
		return value.Value{}, err
	}
	for _, output := range n.model.Base().Outputs[len(n.names):] {
		n.names = append(n.names, append(jsonvalue.AppendName(nil, output.Name), ':'))
	}
	n.object = append(n.object[:0], '{')
	for i, name := range n.names {
		var result models.Result
		if i == 0 {
			n.fill(&result)
		} else {
			n.object, result.Prediction = append(n.object, ','), n.run.Answer(i)
		}
		n.object = jsonvalue.Append(append(n.object, name...), result.Prediction)
	}
	n.object = append(n.object, '}')
	return value.String(unsafe.String(&n.object[0], len(n.object))), nil
}

// Score implements models.Scorer.
func (n *Inference) Score(inputs []value.Value, _ models.Want, result *models.Result) error {
	if len(n.model.Base().Outputs) == 0 {
		return errors.New("these rules have no VAR_OUTPUT to predict")
	}
	if err := n.fire(inputs); err != nil {
		return err
	}
	n.fill(result)
	return nil
}

// fill gives the first output.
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
	target.Classify(n.probabilities, result)
	if result.Prediction = n.run.Answer(0); sum == 0 {
		result.Score = math.NaN()
	}
}
