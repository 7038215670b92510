package evaluate

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/source"
	"github.com/fmsql/fmsql/models/metrics"
)

// Importance gives a Metric for each argument of a model, the greatest first: how much the RMSE or the log loss rises
// when that column is shuffled among the rows (Breiman 2001).
func Importance(ctx context.Context, model models.Model, table *features.Table) ([]Metric, error) {
	const sampled, mostShuffles = 10_000, 5
	d := model.Describe()
	if d.Task == models.Ranking {
		return nil, models.Unsupported(model, "has no target whose loss an input could lower; ml_explain gives the parts of a score")
	}
	if _, err := table.Column(d.Target.Name); err != nil || table.Rows == 0 {
		return nil, cmp.Or(err, source.ErrNoRows)
	}
	t, err := newTest(model, table, numeric.SampleRows(table.Rows, sampled), defaultEvaluation())
	if err != nil {
		return nil, err
	}
	losses, err := t.shuffledLosses(ctx, min(max(sampled/len(t.weights), 1), mostShuffles))
	if err != nil {
		return nil, err
	}
	estimate := func(losses []float64) metrics.Estimate {
		mean := metrics.Mean(t.weights, func(place int) float64 { return losses[place] })
		if d.Task == models.Classification {
			return mean
		}
		return mean.Root()
	}
	var figures []Metric
	before := estimate(losses[len(t.inputs)])
	for input := range t.inputs {
		rise := estimate(losses[input]).Plus(-1, before)
		figures = append(figures, Metric{Name: d.Inputs[input].Name, Value: rise.Value, StdError: rise.StdError()})
	}
	slices.SortStableFunc(figures, func(a, b Metric) int { return cmp.Compare(b.Value, a.Value) })
	return figures, nil
}

// shuffledLosses returns, for each input and then for none, each row's mean loss when that input is shuffled.
func (t *test) shuffledLosses(ctx context.Context, shuffles int) ([][]float64, error) {
	loss, err := t.rowLoss()
	if err != nil {
		return nil, err
	}
	random, permutations := rand.New(rand.NewPCG(1, 0)), make([][]int, shuffles)
	for i := range permutations {
		permutations[i] = random.Perm(len(t.rows))
	}
	losses := linalg.Vectors(len(t.inputs)+1, len(t.weights))
	return losses, t.score(ctx, func(i int, s *rowScorer) error {
		before := loss(i, s)
		for _, list := range losses {
			list[t.places[i]] = before
		}
		for input, own := range s.inputs {
			for k := 0; k < shuffles && t.model.Describe().Inputs[input].Role != features.Unused; k++ {
				if s.inputs[input] = t.inputs[input].At(t.rows[permutations[k][i]]); s.inputs[input] == own {
					continue
				}
				if err := s.score(); err != nil {
					return err
				}
				losses[input][t.places[i]] += (loss(i, s) - before) / float64(shuffles)
			}
			s.inputs[input] = own
		}
		return nil
	})
}

// rowLoss returns a function for the squared error or the log loss of a usable row that was just scored.
func (t *test) rowLoss() (func(i int, s *rowScorer) float64, error) {
	if d := t.model.Describe(); d.Task == models.Classification {
		return func(i int, s *rowScorer) float64 {
			return metrics.LogLoss(s.result.Probabilities, d.Target.Labels.Find(t.target.At(t.rows[i])))
		}, nil
	}
	truth, mean, err := t.readNumbers()
	return func(i int, s *rowScorer) float64 {
		miss := s.number(mean) - truth[t.places[i]]
		return miss * miss
	}, err
}
