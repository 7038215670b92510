package models_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// toyFamily predicts its setting "guess", and ranks by a fixed function with many ties.
var toyFamily = models.Register(&models.Family{
	Name: "toy", Recommends: true, TwoWholeInputsAreKeys: true,
	Settings: []models.Setting{{Name: "guess", Min: -1, Max: 100}, {Name: "style", Choices: []string{"plain", "fancy"}}},
	New:      func(d *models.Description) models.Model { return &toy{Description: d} },
	Train: func(_ context.Context, p *models.Problem) (models.Model, error) {
		guess := p.Float("guess", 3)
		if guess < 0 {
			return nil, errors.New("it diverged")
		}
		return &toy{p.Description, guess}, nil
	},
})

type toy struct {
	*models.Description
	guess float64
}

func (m *toy) Code(c *codec.Coder)      { c.Float("guess", &m.guess) }
func (m *toy) NewScorer() models.Scorer { return m }

func (m *toy) Score(_ []value.Value, _ models.Want, result *models.Result) error {
	if result.SetNumber(m.guess); m.Task == models.Classification {
		m.Target.Classify(m.Target.Shares, result)
	}
	return nil
}

func (m *toy) Taste(v *models.Visitor) (models.Taste, error) { return toyTaste(v.User + 2), nil }

func (m *toy) Update(_ context.Context, change *models.Change) (models.Model, error) {
	return &toy{change.Description, m.guess}, nil
}

type toyTaste int32

func (t toyTaste) Score(item int32) float32 { return float32(item * int32(t) % 23) }
func (t toyTaste) Prediction(int32) float64 { return 0 }

func (t toyTaste) Scores(dst []float32) {
	for item := range dst {
		dst[item] = t.Score(int32(item))
	}
}

// tableOf reads a header and rows separated by ";". A cell is a number if it can be, and NULL if it is "-".
func tableOf(text string) *features.Table {
	lines := strings.Split(text, ";")
	table := features.NewTable(strings.Fields(lines[0])...)
	for _, line := range lines[1:] {
		var row []value.Value
		for _, field := range strings.Fields(line) {
			cell, isNumber := value.String(field).Number()
			if !isNumber && field != "-" {
				cell = value.String(field)
			}
			row = append(row, cell)
		}
		table.Append(row...)
	}
	return table
}

func prepare(t *testing.T, table *features.Table, target, options string) (*models.Problem, error) {
	parsed, err := models.ParseOptions(toyFamily, options)
	if err != nil {
		return nil, err
	}
	return models.Prepare(t.Context(), models.Request{Options: parsed, Table: table, Target: target})
}

func trainToy(t *testing.T, table *features.Table, target, options string) *toy {
	t.Helper()
	problem, err := prepare(t, table, target, options)
	if err != nil {
		t.Fatal(err)
	}
	return &toy{problem.Description, problem.Float("guess", 3)}
}
