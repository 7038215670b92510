package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/source"
	"github.com/fmsql/fmsql/models/metrics"
	"github.com/fmsql/fmsql/value"
)

// test is the rows that a model is measured on. Its estimates have an influence for each row that it was given,
// usable or not, so that those of two models pair up.
type test struct {
	evaluation
	model   models.Model
	table   *features.Table
	inputs  []*features.Column // nil for an unused input that the table lacks
	target  *features.Column   // nil for bare interactions
	rows    []int32            // the usable ones
	places  []int32            // of those among the rows given
	weights []float64          // of the rows given; 0 for one that is not usable
}

func evaluateRows(ctx context.Context, model models.Model, table *features.Table, rows []int32, e evaluation) ([]Metric, error) {
	t, err := newTest(model, table, rows, e)
	if err != nil {
		return nil, err
	}
	var figures []Metric
	switch task := model.Describe().Task; {
	case task == models.Classification:
		figures, err = t.classes(ctx)
	case t.target != nil && task != models.Ranking:
		figures, err = t.numbers(ctx)
	}
	if err != nil {
		return nil, err
	}
	if recommender, err := models.AsRecommender(model); err == nil && !e.skipTop {
		top, err := t.topK(ctx, recommender)
		return append(figures, top...), err
	}
	if t.isTrainingSet() {
		figures = append(figures, note(`these look like the rows that the model was trained on, which flatter it; hold some `+
			`out of training, or pass {"folds":5}`))
	}
	return append(figures, count("rows", len(t.rows))), nil
}

// isTrainingSet reports whether the rows are as many as in training, and give every input the very same histogram.
func (t *test) isTrainingSet() bool {
	d, compared := t.model.Describe(), false
	if d.Rows != len(t.rows) {
		return false
	}
	sample := numeric.Sample(t.rows, features.SampledRows)
	for i, column := range t.inputs {
		in, cell := &d.Inputs[i], features.Cell{}
		counts := make([]float64, len(in.Seen.Shares))
		for k := 0; k < len(sample) && len(counts) > 0 && in.Encode(column.At(sample[k]), &cell) == nil; k++ {
			counts[in.Seen.Bin(in.Role, &cell)]++
		}
		for bin, count := range counts {
			if math.Abs(count-float64(in.Seen.Shares[bin])*float64(len(sample))) > 0.5 {
				return false
			}
			compared = compared || (count > 0 && int(count) < len(sample))
		}
	}
	return compared
}

func newTest(model models.Model, table *features.Table, rows []int32, e evaluation) (*test, error) {
	d := model.Describe()
	places, err := d.MatchColumns(table.Names())
	if err != nil {
		return nil, err
	}
	t := &test{evaluation: e, model: model, table: table, inputs: make([]*features.Column, len(places))}
	for i, place := range places {
		if place >= 0 {
			t.inputs[i] = table.Columns[place]
		}
	}
	if t.rated == nil {
		t.rated = &d.Target
	}
	// A recommender can be judged on what was chosen alone.
	if d.Catalog == nil || (t.rated.Name != "" && features.IndexFold(table.Names(), t.rated.Name) >= 0) {
		if t.target, err = table.Column(t.rated.Name); err != nil {
			return nil, fmt.Errorf("the target: %w", err)
		}
	}
	needed := []*features.Column{t.target}
	if d.Catalog != nil {
		needed = append(needed, t.inputs[:models.FirstContextInput]...)
	}
	weight, _ := table.Column(cmp.Or(e.weight, d.Weight)) // without it, each row counts once
	_, weights, err := source.WeightedRows(table, weight, d.HasReturns())
	if err != nil {
		return nil, err
	}
	t.rows = slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return numeric.WeightOf(weights, row) == 0 })
	if t.rows, err = source.RowsWith(t.rows, needed...); err != nil {
		return nil, err
	}
	t.weights, t.places = make([]float64, len(rows)), make([]int32, 0, len(t.rows))
	for place, row := range rows {
		if len(t.places) < len(t.rows) && t.rows[len(t.places)] == row {
			t.places, t.weights[place] = append(t.places, int32(place)), numeric.WeightOf(weights, row)
		}
	}
	return t, nil
}

func (t *test) fillRow(row int32, dst []value.Value) {
	for i, column := range t.inputs {
		if column != nil {
			dst[i] = column.At(row)
		}
	}
}

// rowScorer scores rows on one goroutine.
type rowScorer struct {
	scorer models.Scorer
	inputs []value.Value
	result models.Result
}

func (s *rowScorer) score() error { return s.scorer.Score(s.inputs, models.WantPrediction, &s.result) }

// number is the last prediction, or the fallback where written rules gave none.
func (s *rowScorer) number(fallback float64) float64 {
	if s.result.Prediction.IsNumber() {
		return s.result.Prediction.Float()
	}
	return fallback
}

// score hands each usable row to visit once it is scored, with the row's number among those.
func (t *test) score(ctx context.Context, visit func(i int, s *rowScorer) error) error {
	const grain = 256
	failures := make([]error, len(t.rows)/grain+1)
	parallel.For(t.threads, len(t.rows), grain, func(_, low, high int) {
		s := &rowScorer{scorer: t.model.NewScorer(), inputs: make([]value.Value, len(t.inputs))}
		for i := low; i < high && ctx.Err() == nil; i++ {
			t.fillRow(t.rows[i], s.inputs)
			err := s.score()
			if err == nil {
				err = visit(i, s)
			}
			if err != nil {
				failures[low/grain] = fmt.Errorf("row %d: %w", t.rows[i]+1, err)
				return
			}
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(failures...))
}

// readNumbers returns the target of each row given, and the mean that the baseline predicts.
func (t *test) readNumbers() (truth []float64, mean float64, err error) {
	numbers, err := source.ReadTargets(t.target, t.rows)
	truth = make([]float64, len(t.weights))
	for i, number := range numbers {
		truth[t.places[i]] = number
	}
	if d := t.model.Describe(); !math.IsNaN(d.Target.Mean) && d.Rows > 0 {
		return truth, d.Target.Mean, err
	}
	return truth, stat.Mean(truth, t.weights), err
}

func (t *test) numbers(ctx context.Context) ([]Metric, error) {
	truth, mean, err := t.readNumbers()
	if err != nil {
		return nil, err
	}
	predicted := slices.Repeat([]float64{mean}, len(truth))
	baseline := metrics.Regression(truth, predicted, t.weights)
	err = t.score(ctx, func(i int, s *rowScorer) error {
		predicted[t.places[i]] = s.number(mean)
		return nil
	})
	ours := metrics.Regression(truth, predicted, t.weights)
	return explained([]Metric{
		newMetric("rmse", ours.RMSE, baseline.RMSE, "mean"), newMetric("mae", ours.MAE, baseline.MAE, "mean"),
		newMetric("r2", ours.R2, baseline.R2, "mean"),
	}, "the target is the same in every row"), err
}

func (t *test) classes(ctx context.Context) ([]Metric, error) {
	target := &t.model.Describe().Target
	labels := target.Labels.Len()
	truth, probabilities := make([]int32, len(t.weights)), make([]float64, labels*len(t.weights))
	of := func(place int) []float64 { return probabilities[place*labels : (place+1)*labels] }
	err := t.score(ctx, func(i int, s *rowScorer) error {
		truth[t.places[i]] = target.Labels.Find(t.target.At(t.rows[i]))
		copy(of(int(t.places[i])), s.result.Probabilities)
		return nil
	})
	if err != nil {
		return nil, err
	}
	ours := metrics.Classification(truth, of, t.weights, target.Positive, t.threshold)
	// The baseline treats all rows alike, so one row for each label, and one for the unknown ones, can stand for them.
	classes, totals := append([]int32{features.Unknown}, numeric.Upto(labels)...), make([]float64, 1+labels)
	for place, class := range truth {
		totals[1+class] += t.weights[place]
	}
	base := metrics.Classification(classes, func(int) []float64 { return target.Shares }, totals, target.Positive, math.NaN())
	const name = "majority class"
	figures := explained([]Metric{
		newMetric("accuracy", ours.Accuracy, base.Accuracy, name), newMetric("auc", ours.AUC, base.AUC, name),
		newMetric("logloss", ours.LogLoss, base.LogLoss, name), newMetric("precision", ours.Precision, base.Precision, name),
		newMetric("recall", ours.Recall, base.Recall, name), newMetric("f1", ours.F1, base.F1, name),
	}, "the rows have only one of the model's labels, or none")
	if first := slices.Index(truth, features.Unknown); first >= 0 {
		unknown := slices.DeleteFunc(truth, func(label int32) bool { return label != features.Unknown })
		figures = append(figures, note("%d rows count as mistakes, since the model lacks their label, such as %s",
			len(unknown), t.target.At(t.rows[slices.Index(t.places, int32(first))]).Quoted()))
	}
	return figures, nil
}
