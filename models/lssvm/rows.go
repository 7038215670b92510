package lssvm

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/fmsql/fmsql/models"
)

// labelled is the training rows as the solvers see them.
type labelled struct {
	*models.Problem
	// order is a shuffle of the rows in which rare classes lean toward the end. Every sample is a tail of it.
	order   []int32
	outputs int
	// A number y is fitted as (y − centre) / unit.
	centre, unit float64
	meanWeight   float64
}

func newLabelled(problem *models.Problem) labelled {
	l := labelled{Problem: problem, outputs: outputs(problem.Description), unit: 1, meanWeight: 1}
	if problem.Task == models.Regression {
		l.centre, l.unit = stat.PopMeanStdDev(problem.Y, nil)
		if !(l.unit > 0) {
			l.unit = 1
		}
	}
	if problem.Weights != nil {
		l.meanWeight = 0
		for _, weight := range problem.Weights {
			l.meanWeight += float64(weight) / float64(len(problem.Weights))
		}
	}
	l.shuffle()
	return l
}

// outputs is how many functions a model has: one for a number or for two classes, and otherwise one for each class.
func outputs(d *models.Description) int {
	if labels := d.Target.Labels.Len(); d.Task == models.Classification && labels > 2 {
		return labels
	}
	return 1
}

// shuffle spaces each class's rows evenly, so that every tail has each class in proportion, or a rare one above it.
func (l *labelled) shuffle() {
	random := rand.New(rand.NewPCG(l.Seed, 0))
	l.order = make([]int32, l.Data.Rows)
	for i, row := range random.Perm(l.Data.Rows) {
		l.order[i] = int32(row)
	}
	if l.Classes == nil {
		return
	}
	shares := l.Target.Shares
	leastShare := 1 / (4 * float64(len(shares)))
	depths, taken := make([]float64, len(l.order)), make([]float64, len(shares))
	for _, row := range l.order {
		class := l.Classes[row]
		depths[row] = (taken[class] + random.Float64()) / max(shares[class], leastShare)
		taken[class]++
	}
	slices.SortFunc(l.order, func(a, b int32) int { return cmp.Compare(depths[b], depths[a]) })
}

// sample returns at most n rows.
func (l *labelled) sample(n int) []int32 { return tail(l.order, n) }

func tail[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }

// target is what an output should be in a row.
func (l *labelled) target(row int32, output int) float64 {
	switch {
	case l.Classes == nil:
		return (l.Y[row] - l.centre) / l.unit
	case l.outputOf(row) == output:
		return 1
	}
	return -1
}

// rawTarget is a row's number, or the number of its label.
func (l *labelled) rawTarget(row int32) float64 {
	if l.Classes == nil {
		return l.Y[row]
	}
	return float64(l.Classes[row])
}

// outputOf is the output that stands for a row's class. The negative one of two classes has output 1, which is 0.
func (l *labelled) outputOf(row int32) int {
	if l.outputs == 1 {
		return int(l.Classes[row] ^ l.Target.Positive)
	}
	return int(l.Classes[row])
}

func (l *labelled) targets(rows []int32) [][]float64 {
	targets := table(l.outputs, len(rows))
	for output, list := range targets {
		for i, row := range rows {
			list[i] = l.target(row, output)
		}
	}
	return targets
}

// weights returns those of some rows, on a scale where all rows average 1.
func (l *labelled) weights(rows []int32) []float64 {
	const lightest = 1e-9
	weights := slices.Repeat([]float64{1}, len(rows))
	if l.Weights != nil {
		for i, row := range rows {
			weights[i] = max(float64(l.Weights[row])/l.meanWeight, lightest)
		}
	}
	return weights
}

// representativeWeights are weights that also undo a sample's lean toward rare classes.
func (l *labelled) representativeWeights(rows []int32) []float64 {
	weights := l.weights(rows)
	if l.Classes == nil {
		return weights
	}
	inAll, inSample := make([]float64, len(l.Target.Shares)), make([]float64, len(l.Target.Shares))
	for _, class := range l.Classes {
		inAll[class] += 1 / float64(len(l.Classes))
	}
	for _, row := range rows {
		inSample[l.Classes[row]] += 1 / float64(len(rows))
	}
	for i, row := range rows {
		weights[i] *= inAll[l.Classes[row]] / inSample[l.Classes[row]]
	}
	return weights
}

func table(rows, columns int) [][]float64 {
	lists, elements := make([][]float64, rows), make([]float64, rows*columns)
	for i := range lists {
		lists[i] = elements[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return lists
}
