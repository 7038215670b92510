package recommend

import (
	"cmp"
	"context"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/recommend/content"
	"github.com/fmsql/fmsql/models/recommend/contexts"
	"github.com/fmsql/fmsql/models/recommend/ials"
	"github.com/fmsql/fmsql/models/recommend/neighbours"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/recommend/repeats"
	"github.com/fmsql/fmsql/models/recommend/sequence"
	"github.com/fmsql/fmsql/models/recommend/trends"
)

// Train fits a recommender. trainRatings is called for the task Recommendation alone.
func Train(ctx context.Context, problem *models.Problem, trainRatings RatingsTrainer) (_ *Model, err error) {
	t := &trainer{settings: readSettings(problem), problem: problem, contexts: contexts.NewRows(problem)}
	catalog := problem.Catalog
	factors := cmp.Or(t.als.Factors, ials.DefaultFactors(problem.Pairs, catalog))
	// Implicit ALS needs the most: each factor as a float and as a byte, and two copies of the pairs.
	bytes := 5*(catalog.Users.Len()+catalog.Items.Len())*factors + 16*len(problem.Pairs.Items)
	if err := problem.RequireMemory(float64(bytes), `use fewer "factors"`); err != nil {
		return nil, err
	}
	t.als.Factors = factors
	var ratings Ratings
	if problem.Task == models.Ranking {
		err = t.train(ctx, problem)
	} else {
		noteQuantities(problem)
		err = learnBoth(ctx, problem, func(ctx context.Context, problem *models.Problem) (err error) {
			ratings, err = trainRatings(ctx, problem)
			return err
		}, t.train)
	}
	if err != nil {
		return nil, err
	}
	t.model.Description, t.model.Ratings = problem.Description, ratings
	t.record()
	return t.model, nil
}

// trainer fits the parts to the rows before a holdout, learns the blend on the holdout, and then fits the parts that the
// blend uses to all rows.
type trainer struct {
	settings
	problem  *models.Problem
	contexts *contexts.Rows // nil without a context
	sequence *sequence.Trainer

	model   *Model
	outcome ials.Outcome
	// popularityWon says that validation found no personal lists that beat it.
	popularityWon bool
}

// The passes of the sequence model before the blend is learned, and after.
const firstPasses, lastPasses = 3, 7

func (t *trainer) train(ctx context.Context, problem *models.Problem) (err error) {
	all := &part.Data{
		Description: problem.Description, Pairs: problem.Pairs, Seed: problem.Seed, Threads: problem.Threads, Progress: problem.Progress,
	}
	names := t.candidateParts()
	var learned *Model
	exposure := mostExposure
	if !t.quick {
		if holdouts := newHoldouts(problem, all, t.contexts); holdouts != nil {
			if learned, err = t.validate(ctx, holdouts, names); err != nil {
				return err
			}
			exposure = holdouts[0].exposure()
		}
	}
	if learned != nil {
		names = learned.usedParts()
	}
	if t.model, err = t.fitParts(ctx, all, names, t.als, lastPasses); err != nil {
		return err
	}
	for s := range situations {
		if t.model.blends[s] = t.model.priorBlend(s); learned != nil {
			t.model.blends[s] = learned.blendOf(s, names)
		}
	}
	t.model.exposure = exposure
	t.model.calibrateExposure(problem.Threads)
	return ctx.Err()
}

func (t *trainer) candidateParts() []string {
	names, log := []string{alsPart, trendsPart}, t.problem.Catalog.Log
	if log != nil {
		names = append(names, repeatsPart)
	}
	if !t.quick {
		names = append(names, neighboursPart)
	}
	if log != nil && log.Scale != events.Timeless {
		if names = append(names, orderedPart); !t.quick && len(log.Items) >= sequence.FewestEvents {
			names = append(names, sequencePart)
		}
	}
	if log != nil && log.Shared() && t.problem.Catalog.ItemSide != nil {
		names = append(names, contentPart)
	}
	return names
}

// fitParts returns a model without blends.
func (t *trainer) fitParts(ctx context.Context, data *part.Data, names []string, als ials.Settings, passes float64) (*Model, error) {
	m := &Model{Description: data.Description}
	for _, name := range names {
		var p part.Part
		var err error
		switch name {
		case alsPart:
			p, t.outcome, err = ials.Fit(ctx, data, als)
		case trendsPart:
			p = trends.Fit(data.Catalog)
		case repeatsPart:
			p = repeats.New(data.Catalog.Log)
		case neighboursPart:
			p = neighbours.NewUnordered(data.Catalog)
		case orderedPart:
			p = neighbours.NewOrdered(data.Catalog)
		case contentPart:
			p = content.Fit(data.Catalog, data.Threads)
		case sequencePart:
			if t.sequence == nil {
				t.sequence = sequence.NewTrainer(t.problem.Catalog, data.Seed)
			}
			p, err = t.sequence.Train(ctx, data, passes)
		}
		if err != nil {
			return nil, err
		}
		m.add(name, p)
	}
	if t.contexts != nil {
		m.context = t.contexts.Fit(data)
	}
	return m, nil
}

func (m *Model) usedParts() (names []string) {
	for i, p := range m.parts {
		if p.name == alsPart || p.name == trendsPart || slices.ContainsFunc(m.blends[:], func(b *blend) bool { return b.uses(&m.parts[i]) }) {
			names = append(names, p.name)
		}
	}
	return names
}

// blendOf returns a situation's weights for a model that has only some of the parts.
func (m *Model) blendOf(s situation, names []string) *blend {
	only := func(weights []part.Weights) (kept []part.Weights) {
		if weights == nil {
			return nil
		}
		for _, p := range m.parts {
			if slices.Contains(names, p.name) {
				kept = append(kept, weights[p.first:p.end]...)
			}
		}
		return append(kept, weights[m.contextSignal()])
	}
	return &blend{unseen: only(m.blends[s].unseen), repeat: only(m.blends[s].repeat)}
}
