package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/evaluate"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
)

// fewRows is the size below which one split is too noisy, so that every fold is used.
const fewRows = 2000

// tune returns the settings to train with. Where lists leave a choice, it tries each combination.
func (p *plan) tune(ctx context.Context) (best []models.Choice, trials []models.Trial, err error) {
	combinations := p.options.combinations()
	if len(combinations) == 1 {
		return combinations[0], nil, nil
	}
	rows, err := p.validation(ctx)
	if err != nil {
		return nil, nil, err
	}
	enough := 1
	if rows.Count < fewRows || (rows.Groups != nil && slices.Max(rows.Groups) < fewRows) {
		enough = rows.Count
	}
	splits := p.inTable(rows.Splits(enough, rows.Count))
	if len(splits) == 0 {
		return nil, nil, errors.New("there are too few rows to try lists of settings; give one value for each")
	}
	metric, sign := tuningMetric(p.task)
	least := math.Inf(1)
	for i, settings := range combinations {
		quiet := *p
		quiet.progress = func(stage string, done, total int) {
			p.progress(fmt.Sprintf("trial %d of %d: %s", i+1, len(combinations), stage), done, total)
		}
		trial := models.Trial{Settings: settings, Metric: metric}
		if trial.Value, err = quiet.validate(ctx, settings, splits, metric); ctx.Err() != nil {
			return nil, nil, ctx.Err()
		} else if err != nil {
			trial.Value, trial.Error = math.NaN(), err.Error()
		}
		if sign*trial.Value < least {
			best, least = settings, sign*trial.Value
		}
		trials = append(trials, trial)
	}
	if best == nil {
		return nil, nil, fmt.Errorf("every trial failed; the first: %s", trials[0].Error)
	}
	return best, trials, nil
}

// tuningMetric names the figure to tune by, and the sign that makes less better.
func tuningMetric(t models.Task) (name string, sign float64) {
	switch t {
	case models.Classification:
		return "logloss", 1
	case models.Ranking:
		return "ndcg@10", -1
	default:
		return "rmse", 1
	}
}

// validation says how to hold out some of the usable rows.
func (p *plan) validation(ctx context.Context) (validation.Rows, error) {
	if p.task.Recommends() {
		times, err := p.timesOfRows()
		return validation.Rows{Count: len(p.rows), Times: times, Seed: uint64(p.options.seed)}, err
	}
	whole, err := p.problem(ctx, p.rows, nil)
	if err != nil {
		return validation.Rows{}, err
	}
	// The folds are of the rows as they were before their copies were joined.
	rows := whole.Validation()
	if to := whole.JoinedTo; to != nil {
		rows.Count, rows.Classes, rows.Groups = len(to), features.Gather(rows.Classes, to, 0), to
		if whole.Groups != nil {
			rows.Groups = features.Gather(whole.Groups, to, 0)
		}
	}
	return rows, nil
}

// inTable numbers the rows of some splits as the table does.
func (p *plan) inTable(splits []validation.Split) []validation.Split {
	for i, s := range splits {
		splits[i] = validation.Split{Fit: features.Gather(p.rows, s.Fit, 0), Held: features.Gather(p.rows, s.Held, 0)}
	}
	return splits
}

// validate is the mean of a metric over the splits, each counting for the weight that it holds out.
func (p *plan) validate(ctx context.Context, settings []models.Choice, splits []validation.Split, metric string) (float64, error) {
	mean, total := 0.0, 0.0
	for _, s := range splits {
		problem, err := p.problem(ctx, s.Fit, settings)
		if err != nil {
			return 0, err
		}
		model, err := p.options.Family.Train(ctx, problem)
		if err != nil {
			return 0, err
		}
		figures, err := evaluate.Rows(ctx, model, p.table, s.Held, p.options.threads)
		if err != nil {
			return 0, err
		}
		at := slices.IndexFunc(figures, func(m evaluate.Metric) bool { return m.Name == metric })
		for _, row := range s.Held {
			weight := numeric.WeightOf(p.weights, row)
			mean, total = mean+weight*figures[at].Value, total+weight
		}
	}
	if math.IsNaN(mean) {
		return 0, fmt.Errorf("the validation rows give no %s", metric)
	}
	return mean / total, nil
}
