package models

import (
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/conformal"
	"github.com/fmsql/fmsql/value"
)

// Task is what a model answers.
type Task string

// The tasks.
const (
	Regression     Task = "regression"
	Classification Task = "classification"
	Ranking        Task = "ranking"        // from bare interactions
	Recommendation Task = "recommendation" // from ratings
)

// Tasks lists them all.
var Tasks = []Task{Regression, Classification, Ranking, Recommendation}

// Recommends reports whether the task is about users and items.
func (t Task) Recommends() bool { return t == Ranking || t == Recommendation }

// The first inputs of a recommender. Its context follows them.
const (
	UserInput = iota
	ItemInput
	FirstContextInput
)

// Description is what every model says of itself. It holds no time and no thread count, so that the same training
// gives the same bytes. Embed a pointer to it to implement Model.Describe.
type Description struct {
	Family string
	// Kind tells apart the models of one family. It is empty for the family's usual model.
	Kind   string
	Task   Task
	Inputs features.Schema
	Target Target
	// Intervals is set in a trained regression, unless it had too few rows or is of format 1.
	Intervals *conformal.Model
	// Weight names the column of row weights, if there was one.
	Weight string
	// Catalog is set if, and only if, the task recommends.
	Catalog       *Catalog
	Rows, Skipped int
	// Options is the JSON that the user gave; Settings are all those in effect.
	Options  string
	Settings []Choice
	Trials   []Trial
	Notes    []string
	// Curve follows the figure named CurveName through training, one entry an iteration.
	CurveName string
	Curve     []float64
}

// Choice is the value of one setting.
type Choice struct {
	Name  string
	Value value.Value
}

// Describe implements Model.
func (d *Description) Describe() *Description { return d }

// NewestEvent is the time of a recommender's newest event, or NULL.
func (d *Description) NewestEvent() value.Value {
	if d.Catalog == nil || d.Catalog.Log == nil || !d.Catalog.Log.Shared() {
		return value.Value{}
	}
	return d.Catalog.Log.Value(d.Catalog.Log.Newest)
}

// Notef adds a note to the summary.
func (d *Description) Notef(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// Record puts a setting in effect, or another figure that describes the model, in the summary.
func (d *Description) Record(name string, v value.Value) {
	if i := slices.IndexFunc(d.Settings, func(c Choice) bool { return c.Name == name }); i >= 0 {
		d.Settings[i].Value = v
	} else {
		d.Settings = append(d.Settings, Choice{name, v})
	}
}

// Setting returns what was recorded under a name, or NULL.
func (d *Description) Setting(name string) value.Value { return chosen(d.Settings, name) }

func chosen(choices []Choice, name string) value.Value {
	for _, choice := range choices {
		if choice.Name == name {
			return choice.Value
		}
	}
	return value.Value{}
}

func (d *Description) code(c *codec.Coder) {
	c.Text("family", &d.Family)
	if c.Version() >= 2 {
		c.Text("kind", &d.Kind)
	}
	c.Text("task", (*string)(&d.Task))
	c.Require(slices.Contains(Tasks, d.Task), "its task is unknown")
	d.Inputs.Code(c, "inputs")
	c.Object("target", func() { d.Target.code(c, d.Task) })
	if c.Version() >= 2 {
		codec.Optional(c, "intervals", &d.Intervals, func(m *conformal.Model) { m.Code(c, len(d.Inputs)) })
	}
	c.Text("weight", &d.Weight)
	c.Int("rows", &d.Rows)
	if c.Version() == 1 && d.Rows == 0 && d.Family == "fuzzy" {
		d.Kind = "written" // which format 1 told by its rows
	}
	c.Int("skipped", &d.Skipped)
	c.Text("options", &d.Options)
	codeChoices(c, &d.Settings)
	codec.List(c, "trials", &d.Trials, func(trial *Trial) {
		codeChoices(c, &trial.Settings)
		c.Text("metric", &trial.Metric)
		c.Float("value", &trial.Value)
		c.Text("error", &trial.Error)
	})
	c.Texts("notes", &d.Notes)
	c.Text("curve_name", &d.CurveName)
	codec.Numbers(c, "curve", &d.Curve)
	if d.Task.Recommends() && c.Require(hasUserAndItem(d.Inputs), "it lacks a user or an item") {
		if c.Reading() {
			d.Catalog = &Catalog{Users: d.Inputs[UserInput].Keys, Items: d.Inputs[ItemInput].Keys}
		}
		c.Object("catalog", func() { d.Catalog.code(c) })
	}
}

func hasUserAndItem(inputs features.Schema) bool {
	return len(inputs) >= FirstContextInput && !slices.ContainsFunc(inputs[:FirstContextInput],
		func(in features.Input) bool { return in.Role != features.Categorical || in.Keys.Len() == 0 })
}

func codeChoices(c *codec.Coder, choices *[]Choice) {
	codec.List(c, "settings", choices, func(choice *Choice) {
		cells := []value.Value{choice.Value}
		c.Text("name", &choice.Name)
		c.Values("value", &cells)
		if c.Reading() && c.Require(len(cells) == 1, "a setting has no value") {
			choice.Value = cells[0]
		}
	})
}

// Trial is how one combination of settings did on the validation split.
type Trial struct {
	Settings []Choice
	Metric   string
	// Value is NaN where Error says why the trial failed.
	Value float64
	Error string
}
