package lssvm

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
)

// trainingRows is the training rows as the solvers see them.
type trainingRows struct {
	*models.Problem
	// order is a shuffle of the rows in which rare classes, and one row of each case, lean toward the end. Every
	// sample is a tail of it.
	order   []int32
	outputs int
	// classes are by row, as package calibrate numbers them: of two, the positive one is 1.
	classes []int32
	// A number y is fitted as (y − centre) / unit.
	centre, unit float64
	// weight is by row. It averages 1 or, under a γ that the user gave, does so over the source's rows.
	weight []float64
	// fold is by row, for where rows cannot be left out one at a time.
	fold []int32
}

func newTrainingRows(problem *models.Problem) trainingRows {
	r := trainingRows{Problem: problem, outputs: numeric.Heads(problem.Target.Labels.Len()), unit: 1}
	if problem.Task == models.Regression {
		r.centre, r.unit = numeric.Standard(problem.Y)
	}
	if r.classes = slices.Clone(r.Classes); r.outputs == 1 {
		for row := range r.classes {
			r.classes[row] ^= 1 - r.Target.Positive
		}
	}
	r.weight = slices.Repeat([]float64{1}, problem.Data.Rows)
	for row, weight := range models.WithMeanOne(problem.Weights) {
		const lightest = 1e-9
		r.weight[row] = max(float64(weight), lightest)
	}
	if problem.Given("gamma").IsNumber() {
		floats.Scale(float64(problem.Rows)/float64(problem.Data.Rows), r.weight)
	}
	r.order, r.fold = numeric.Upto(problem.Data.Rows), problem.Validation().Assign(validation.Folds)
	r.shuffle()
	// The rows that other families hold out come just before the first sample, so that they are validated here too.
	shared := make([]int, len(r.order))
	for _, split := range problem.Splits() {
		for _, row := range split.Held {
			shared[row] = 1
		}
	}
	slices.SortStableFunc(r.order[:max(len(r.order)-firstRows, 0)], func(a, b int32) int { return shared[a] - shared[b] })
	if r.Repeats {
		later, seen := make([]int, len(r.order)), make([]int, r.Cases())
		for _, row := range slices.Backward(r.order) {
			later[row] = seen[r.Groups[row]]
			seen[r.Groups[row]]++
		}
		slices.SortStableFunc(r.order, func(a, b int32) int { return cmp.Compare(later[b], later[a]) })
	}
	return r
}

// shuffle spaces each class's rows evenly, so that every tail has each class in proportion, or a rare one above it.
func (r *trainingRows) shuffle() {
	random := rand.New(rand.NewPCG(r.Seed, 0))
	random.Shuffle(len(r.order), func(i, j int) { r.order[i], r.order[j] = r.order[j], r.order[i] })
	if r.Classes == nil {
		return
	}
	shares := r.classShares(r.order, slices.Repeat([]float64{1}, len(r.order)))
	leastShare := 1 / (4 * float64(len(shares)))
	depths, taken := make([]float64, r.Data.Rows), make([]float64, len(shares))
	for _, row := range r.order {
		class := r.Classes[row]
		depths[row] = (taken[class] + random.Float64()) / max(shares[class], leastShare)
		taken[class]++
	}
	slices.SortFunc(r.order, func(a, b int32) int { return cmp.Compare(depths[b], depths[a]) })
}

// sample returns at most n rows.
func (r *trainingRows) sample(n int) []int32 { return tail(r.order, n) }

func tail[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

// target is what an output should be in a row.
func (r *trainingRows) target(row int32, output int) float64 {
	switch {
	case r.Classes == nil:
		return (r.Y[row] - r.centre) / r.unit
	case int(r.classes[row]) == output+max(2-r.outputs, 0):
		return 1
	}
	return -1
}

func (r *trainingRows) targets(rows []int32) [][]float64 {
	targets := linalg.Vectors(r.outputs, len(rows))
	for output, list := range targets {
		for i, row := range rows {
			list[i] = r.target(row, output)
		}
	}
	return targets
}

func (r *trainingRows) weights(rows []int32) []float64 { return features.Gather(r.weight, rows, 0) }

// groupsAmong counts the groups that some rows belong to.
func (r *trainingRows) groupsAmong(rows []int32) int {
	if r.Groups == nil {
		return len(rows)
	}
	groups := features.Gather(r.Groups, rows, 0)
	slices.Sort(groups)
	return len(slices.Compact(groups))
}

// fittingWeights let the repeats of a case share one weight, so that a chosen γ carries over from a sample without
// them.
func (r *trainingRows) fittingWeights(rows []int32) []float64 {
	weights := r.weights(rows)
	if r.Repeats && !r.Given("gamma").IsNumber() {
		floats.Scale(float64(r.groupsAmong(rows))/float64(len(rows)), weights)
	}
	return weights
}

// validationWeights are capped, so that no single row decides a choice.
func (r *trainingRows) validationWeights(rows []int32) []float64 {
	const largest = 20
	weights := r.weights(rows)
	for i, weight := range weights {
		weights[i] = min(weight, largest)
	}
	return weights
}

// representativeWeights are validation weights that give each class the share that it has in all rows.
func (r *trainingRows) representativeWeights(rows []int32) []float64 {
	weights := r.validationWeights(rows)
	if r.Classes != nil {
		inAll, inSample := r.classShares(r.order, r.weights(r.order)), r.classShares(rows, weights)
		for i, row := range rows {
			weights[i] *= inAll[r.Classes[row]] / inSample[r.Classes[row]]
		}
	}
	return weights
}

func (r *trainingRows) classShares(rows []int32, weights []float64) []float64 {
	shares, total := make([]float64, r.Target.Labels.Len()), floats.Sum(weights)
	for i, row := range rows {
		shares[r.Classes[row]] += weights[i] / total
	}
	return shares
}
