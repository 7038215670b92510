package models

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/metrics"
	"github.com/fmsql/fmsql/value"
	"gonum.org/v1/gonum/stat"
)

// Metric is a figure for the model, and the same for the mean, the majority class or the popularity chart.
// Either is NaN where it has no meaning.
type Metric struct {
	Name            string
	Value, Baseline float64
	IsCount         bool
}

func count(name string, n int) Metric { return Metric{name, float64(n), math.NaN(), true} }

func measure(name string, ours, baseline float64) Metric { return Metric{name, ours, baseline, false} }

type evaluation struct {
	query   Query
	k       int
	liked   float64 // NaN for the default
	threads int
	skipTop bool
}

func defaultEvaluation() evaluation {
	return evaluation{k: 10, liked: math.NaN(), threads: runtime.GOMAXPROCS(0)}
}

// Evaluate measures a model on the rows of a table, whose columns are matched by name. options is a JSON object.
func Evaluate(ctx context.Context, model Model, table *features.Table, options string) ([]Metric, error) {
	d, e := model.Describe(), defaultEvaluation()
	readers := optionReaders{}
	if d.Catalog != nil {
		readers = e.query.filterReaders(d)
		readers["k"] = readSetting(Setting{Min: 1, Max: 1e6, Whole: true}, func(v value.Value) { e.k = int(v.Int()) })
		readers["liked"] = readSetting(Setting{Min: -maxTarget, Max: maxTarget},
			func(v value.Value) { e.liked = v.Float() })
	}
	if err := readers.read(options); err != nil {
		return nil, err
	}
	if table.Rows == 0 {
		return nil, errNoRows
	}
	return evaluateRows(ctx, model, table, table.AllRows(), e)
}

// test is the rows that a model is measured on.
type test struct {
	evaluation
	model  Model
	inputs []*features.Column // nil for an unused input that the table lacks
	target *features.Column   // nil for bare interactions
	rows   []int32
}

func evaluateRows(ctx context.Context, model Model, table *features.Table, rows []int32, e evaluation) ([]Metric, error) {
	t, err := newTest(model, table, rows, e)
	if err != nil {
		return nil, err
	}
	var figures []Metric
	switch task := model.Describe().Task; {
	case task == Classification:
		figures, err = t.classes(ctx)
	case t.target != nil:
		figures, err = t.numbers(ctx)
	}
	if err != nil {
		return nil, err
	}
	if recommender, err := AsRecommender(model); err == nil && !e.skipTop {
		top, err := t.topK(ctx, recommender)
		return append(figures, top...), err
	}
	return append(figures, count("rows", len(t.rows))), nil
}

func newTest(model Model, table *features.Table, rows []int32, e evaluation) (*test, error) {
	d := model.Describe()
	places, err := d.MatchColumns(table.Names())
	if err != nil {
		return nil, err
	}
	t := &test{evaluation: e, model: model, inputs: make([]*features.Column, len(places))}
	for i, place := range places {
		if place >= 0 {
			t.inputs[i] = table.Columns[place]
		}
	}
	// A recommender can be judged on what was chosen alone.
	if d.Catalog == nil || (d.Task == Recommendation && features.IndexFold(table.Names(), d.Target.Name) >= 0) {
		if t.target, err = table.Column(d.Target.Name); err != nil {
			return nil, fmt.Errorf("the target: %w", err)
		}
	}
	needed := []*features.Column{t.target}
	if d.Catalog != nil {
		needed = append(needed, t.inputs[:FirstContextInput]...)
	}
	t.rows, err = rowsWith(slices.Clone(rows), needed...)
	return t, err
}

func (t *test) fillRow(row int32, dst []value.Value) {
	for i, column := range t.inputs {
		if column != nil {
			dst[i] = column.At(row)
		}
	}
}

// score hands the result for each row to keep, with the row's place in the test.
func (t *test) score(ctx context.Context, keep func(place int, result *Result)) error {
	const grain = 256
	failures := make([]error, len(t.rows)/grain+1)
	parallel.For(t.threads, len(t.rows), grain, func(_, low, high int) {
		scorer, inputs := t.model.NewScorer(), make([]value.Value, len(t.inputs))
		var result Result
		for place := low; place < high && ctx.Err() == nil; place++ {
			t.fillRow(t.rows[place], inputs)
			if err := scorer.Score(inputs, WantPrediction, &result); err != nil {
				failures[low/grain] = fmt.Errorf("row %d: %w", t.rows[place]+1, err)
				return
			}
			keep(place, &result)
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}

func (t *test) numbers(ctx context.Context) ([]Metric, error) {
	truth, err := features.ReadMeasures(t.target, t.rows, false)
	if err != nil {
		return nil, err
	}
	mean := t.model.Describe().Target.Mean
	if math.IsNaN(mean) || t.model.Describe().Rows == 0 {
		mean = stat.Mean(truth, nil)
	}
	predicted := slices.Repeat([]float64{mean}, len(truth))
	baseline := metrics.Regression(truth, predicted)
	// A row that written rules leave unanswered keeps the mean.
	err = t.score(ctx, func(place int, result *Result) {
		if result.Prediction.IsNumber() {
			predicted[place] = result.Prediction.Float()
		}
	})
	ours := metrics.Regression(truth, predicted)
	return []Metric{
		measure("rmse", ours.RMSE, baseline.RMSE), measure("mae", ours.MAE, baseline.MAE), measure("r2", ours.R2, baseline.R2),
	}, err
}

func (t *test) classes(ctx context.Context) ([]Metric, error) {
	target := &t.model.Describe().Target
	labels := target.Labels.Len()
	truth, probabilities := make([]int32, len(t.rows)), make([]float64, labels*len(t.rows))
	of := func(place int) []float64 { return probabilities[place*labels : (place+1)*labels] }
	err := t.score(ctx, func(place int, result *Result) {
		truth[place] = target.Labels.Find(t.target.At(t.rows[place]))
		copy(of(place), result.Probabilities)
	})
	if err != nil {
		return nil, err
	}
	ours := metrics.Classification(truth, of, target.Positive)
	baseline := metrics.Classification(truth, func(int) []float64 { return target.Shares }, target.Positive)
	return []Metric{
		measure("accuracy", ours.Accuracy, baseline.Accuracy), measure("auc", ours.AUC, baseline.AUC),
		measure("logloss", ours.LogLoss, baseline.LogLoss), measure("precision", ours.Precision, baseline.Precision),
		measure("recall", ours.Recall, baseline.Recall), measure("f1", ours.F1, baseline.F1),
	}, nil
}
