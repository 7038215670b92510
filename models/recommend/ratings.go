package recommend

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
)

// Ratings is the model that predicts a recommender's ratings, beside the blend that orders its lists.
type Ratings interface {
	models.Model
	models.Exporter
	models.Similarity
	models.Forgetter
	// NewRater rates any known item for one query. history gives the user's whole history.
	NewRater(query *models.UserQuery, history func() []models.Rated) func(item int32) float64
	// Updated returns a model that knows a change's rows too.
	Updated(ctx context.Context, change *models.Change) Ratings
}

// RatingsTrainer fits one.
type RatingsTrainer func(context.Context, *models.Problem) (Ratings, error)

type training func(context.Context, *models.Problem) error

// learnBoth runs two trainings side by side where that is allowed and takes little memory, as each has steps that
// keep only one thread busy. The second must leave the description as it is.
func learnBoth(ctx context.Context, problem *models.Problem, first, second training) error {
	const fewRows = 2_000_000
	if problem.Rows > fewRows || problem.Threads < runtime.GOMAXPROCS(0) {
		if err := first(ctx, problem); err != nil {
			return err
		}
		return second(ctx, problem)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var firstIsDone atomic.Bool
	beside := *problem
	beside.Description = new(*problem.Description) // the first writes to it meanwhile
	beside.Progress = func(stage string, done, total int) {
		if firstIsDone.Load() {
			problem.Progress(stage, done, total)
		}
	}
	run := func(learn training, problem *models.Problem) {
		if err := learn(ctx, problem); err != nil {
			stop(err)
		}
	}
	parallel.Do(func() { run(first, problem); firstIsDone.Store(true) }, func() { run(second, &beside) })
	return context.Cause(ctx)
}

// noteQuantities leaves a note where ratings look like counts, of which the least is the usual one and means no dislike.
func noteQuantities(problem *models.Problem) {
	const leastRange = 3
	target, least := &problem.Target, 0
	for _, y := range problem.Y {
		if y == target.Low {
			least++
		}
	}
	if target.Low > 0 && target.High >= leastRange*target.Low && 5*least > 2*len(problem.Y) {
		problem.Notef(`%q is read as a rating, so its usual value, %g, counts as disliked; if it is a quantity, make `+
			`the target NULL and give {"weight":%[1]q}`, target.Name, target.Low)
	}
}
