package fm

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/design"
	"github.com/fmsql/fmsql/models/fm/internal/gibbs"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/fm/internal/rng"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

const trainingStage = "training"

var errOverflow = errors.New(`training diverged: its numbers overflowed; try a greater "regularization"`)

// training is one fit of a machine.
type training struct {
	*models.Problem
	gibbs.Config
	scaling *features.Scaling
	// normal is the likelihood, unless the target is a class.
	normal *likelihood.Normal
	// weights are those of the rows, which add up to the number of cases, or nil.
	weights []float32
	// regressions has one for the users and one for the items of a recommender; nil where there are no side features.
	regressions [2]*sideRegression
	cells       []features.Cell
	// wordVariance is what an additive fit suggests for the weights of words, or 0 without one.
	wordVariance float64
}

// trainMachine fits a machine to numbers, ratings or classes.
func trainMachine(ctx context.Context, problem *models.Problem) (*machine, error) {
	t := newTraining(problem)
	solver := problem.Word("solver", solverBayes)
	if solver != solverSGD && t.isGiven("learning_rate") {
		return nil, fmt.Errorf(`option "learning_rate" is for {"solver":"sgd"}, and the solver is %q`, solver)
	}
	heads, err := t.fitWords(ctx)
	if heads == nil && err == nil {
		heads, err = t.factorize(ctx, solver)
	}
	if err != nil {
		return nil, err
	}
	m := &machine{Description: problem.Description, scaling: t.scaling, heads: heads, scale: 1}
	if t.normal != nil {
		m.centre, m.scale = t.normal.Centre, t.normal.Scale
	}
	if slices.ContainsFunc(heads, func(head *params.Head) bool { return !head.Finite() }) {
		return nil, errOverflow
	}
	if t.Catalog != nil {
		t.fitSides(ctx, m)
	}
	return m, ctx.Err()
}

// factorize fits the heads with their pairs.
func (t *training) factorize(ctx context.Context, solver string) ([]*params.Head, error) {
	if solver == solverBayes || t.isGiven("bands") {
		t.fitCurves()
	}
	t.arrange()
	if err := t.chooseShape(); err != nil {
		return nil, err
	}
	fit := t.sample
	switch solver {
	case solverALS:
		fit = t.alternate
	case solverSGD:
		fit = t.descend
	}
	heads, err := fit(ctx)
	for _, head := range heads {
		t.centre(head)
	}
	return heads, err
}

// fitCurves lets the score bend along numeric inputs. Many classes are left to their discriminant, which is linear.
func (t *training) fitCurves() {
	const mostClasses, fewestBands = 8, 32
	targets, classes := [][]float64{t.Y}, len(t.Target.Shares)
	if classes > mostClasses || !slices.ContainsFunc(t.Inputs, func(in features.Input) bool { return in.Role == features.Numeric }) {
		return
	} else if classes > 0 {
		targets = linalg.Vectors(classes, t.Data.Rows)
		for row, class := range t.Classes {
			targets[class][row] = 1
		}
		targets = targets[:numeric.Heads(classes)]
	}
	bands := t.Int("bands", min(max(int(math.Sqrt(float64(t.Cases()))), fewestBands), maxBands))
	rows := numeric.Upto(t.Data.Rows)
	if t.Repeats { // one row for each case
		for row, group := range t.Groups {
			rows[group] = int32(row)
		}
	}
	t.scaling.FitCurves(t.Data, rows[:t.Cases()], targets, bands, t.Config.Threads)
}

func newTraining(problem *models.Problem) *training {
	t := &training{Problem: problem, weights: problem.CaseWeights()}
	t.cells = make([]features.Cell, len(t.Inputs))
	t.scaling = fitScaling(problem, problem.Inputs, problem.Data)
	t.Config = gibbs.Config{Seed: rng.Seed(problem.Seed), Threads: problem.Threads}
	if t.Task == models.Classification {
		t.Likelihood = &likelihood.Logistic{Classes: t.Classes, Shares: t.Target.Shares}
		t.CurveName = "training logloss"
	} else {
		t.normal = likelihood.NewNormal(t.Y)
		t.Likelihood, t.CurveName = t.normal, "training rmse"
	}
	return t
}

func (t *training) isGiven(setting string) bool { return !t.Given(setting).IsMissing() }

// rowWeights returns a copy of the weights that is never nil.
func (t *training) rowWeights() []float32 {
	if t.weights == nil {
		return slices.Repeat([]float32{1}, t.Data.Rows)
	}
	return slices.Clone(t.weights)
}

// arrange lays out the rows, and any side features, feature by feature.
func (t *training) arrange() {
	t.Matrix = design.New(t.Data, t.scaling, t.Config.Threads)
	if t.Catalog != nil {
		for input, side := range []*features.Side{t.Catalog.UserSide, t.Catalog.ItemSide} {
			t.Sides = append(t.Sides, &design.Matrix{Rows: len(t.Matrix.Groups[input].Indices)})
			if side != nil {
				t.regressions[input], t.Sides[input] = newSideRegression(t.Problem, side, t.keysOf(input))
			}
		}
	}
}

func fitScaling(problem *models.Problem, schema features.Schema, data *features.Data) *features.Scaling {
	return features.FitScaling(schema, data, func(input int) bool {
		wanted, _ := problem.TFIDF(schema[input].Name)
		return wanted
	})
}

// keysOf lists the users or the items that have rows.
func (t *training) keysOf(input int) []int32 {
	var keys []int32
	for _, index := range t.Matrix.Groups[input].Indices {
		keys = append(keys, index-t.scaling.Columns[input].Offset)
	}
	return keys
}

// row fills dst with a training row.
func (t *training) row(number int, dst *linalg.Vector) {
	t.Data.Row(number, t.cells)
	t.scaling.Apply(t.cells, dst)
}

// record adds a mean loss to the learning curve.
func (t *training) record(loss float64) {
	if t.normal != nil {
		loss = math.Sqrt(loss)
	}
	t.Curve = append(t.Curve, loss)
}

// centre moves the average key of each group to zero, without changing the score of a row that has one. An unknown
// key, which adds nothing, then stands for the average by frequency or, among users and items, for a new one.
func (t *training) centre(head *params.Head) {
	counts := t.Matrix.Counts()
	for _, group := range t.Matrix.Groups {
		isKey := t.scaling.Columns[group.Input].Role == features.Categorical
		if !isKey && !t.Matrix.OneHot(group) {
			continue
		}
		shares := group.Shares(!isKey || (t.Catalog != nil && group.Input < models.FirstContextInput))
		linear, mean, inside := float32(0), make([]float32, head.Pairs), make([]bool, len(counts))
		for i, share := range shares {
			index := group.Indices[i]
			linear, inside[index] = linear+share*head.Linear[index], true
			simd.Axpy(share, head.Vector(index)[:head.Pairs], mean)
		}
		head.Bias += linear
		for index, count := range counts {
			if vector := head.Vector(int32(index)); inside[index] {
				head.Linear[index] -= linear
				simd.Axpy(-1, mean, vector)
			} else if count > 0 {
				head.Linear[index] += simd.Dot(mean, vector)
			}
		}
	}
}
