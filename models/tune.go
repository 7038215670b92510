package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/models/features"
)

const (
	// folds makes the validation split a fifth of the rows.
	folds = 5
	// fewRows is the size below which one split is too noisy, so that every fold is used.
	fewRows = 2000
)

// Trial is how one combination of settings did on the validation split.
type Trial struct {
	Settings []Choice
	Metric   string
	// Value is NaN where Error says why the trial failed.
	Value float64
	Error string
}

type split struct{ fit, held []int32 }

// tune returns the settings to train with. Where lists leave a choice, it tries each combination.
func (p *plan) tune(ctx context.Context) (best []Choice, trials []Trial, err error) {
	combinations := p.options.combinations()
	if len(combinations) == 1 {
		return combinations[0], nil, nil
	}
	splits, err := p.splits()
	if err != nil {
		return nil, nil, err
	}
	metric, sign := p.task.tuningMetric()
	least := math.Inf(1)
	for i, settings := range combinations {
		quiet := *p
		quiet.progress = func(stage string, done, total int) {
			p.progress(fmt.Sprintf("trial %d of %d: %s", i+1, len(combinations), stage), done, total)
		}
		trial := Trial{Settings: settings, Metric: metric}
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
func (t Task) tuningMetric() (name string, sign float64) {
	switch t {
	case Classification:
		return "logloss", 1
	case Ranking:
		return "ndcg@10", -1
	default:
		return "rmse", 1
	}
}

// splits deals the shuffled rows into folds, class by class, so that a rare label is in every training part.
func (p *plan) splits() ([]split, error) {
	shuffled := slices.Clone(p.rows)
	rand.New(rand.NewPCG(uint64(p.options.seed), 0)).Shuffle(len(shuffled), func(i, j int) {
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	})
	var labels features.Dictionary
	dealt := map[int32]int{}
	foldOf := make([]uint8, p.table.Rows)
	for _, row := range shuffled {
		class := int32(0)
		if p.task == Classification {
			class = labels.Add(p.target.At(row))
		}
		foldOf[row] = folds // the first of each class is never held out
		if dealt[class]++; dealt[class] > 1 {
			foldOf[row] = uint8(dealt[class] % folds)
		}
	}
	var splits []split
	for fold := range uint8(folds) {
		var s split
		for _, row := range p.rows {
			if foldOf[row] == fold {
				s.held = append(s.held, row)
			} else {
				s.fit = append(s.fit, row)
			}
		}
		if len(s.held) > 0 && (len(splits) == 0 || len(p.rows) < fewRows) {
			splits = append(splits, s)
		}
	}
	if len(splits) == 0 {
		return nil, errors.New("there are too few rows to try lists of settings; give one value for each")
	}
	return splits, nil
}

// validate is the mean of a metric over the splits.
func (p *plan) validate(ctx context.Context, settings []Choice, splits []split, metric string) (float64, error) {
	mean := 0.0
	for _, s := range splits {
		problem, err := p.problem(ctx, s.fit, settings)
		if err != nil {
			return 0, err
		}
		model, err := p.options.family.Train(ctx, problem)
		if err != nil {
			return 0, err
		}
		options := defaultEvaluation()
		options.threads, options.skipTop = p.options.threads, p.task != Ranking
		figures, err := evaluateRows(ctx, model, p.table, s.held, options)
		if err != nil {
			return 0, err
		}
		at := slices.IndexFunc(figures, func(m Metric) bool { return m.Name == metric })
		mean += figures[at].Value / float64(len(splits))
	}
	if math.IsNaN(mean) {
		return 0, fmt.Errorf("the validation rows give no %s", metric)
	}
	return mean, nil
}
