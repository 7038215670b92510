package gibbs

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/design"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/linalg"
)

var someGuess = Variances{Linear: 1, Factor: 1, InitialLinear: 1, InitialFactor: 1}

// randomRows has a key, a second key and then sets of weighted keys, as far as there are inputs.
func randomRows(random *rand.Rand, rows, inputs int) (*design.Matrix, []linalg.Vector) {
	const keys = 5
	data, scaling := &features.Data{Rows: rows}, &features.Scaling{Width: inputs * keys}
	for input := range inputs {
		column := features.Encoded{}
		scale := features.ColumnScaling{Role: features.Categorical, Input: input, Size: keys, Offset: int32(input * keys)}
		if input >= 2 {
			scale.Role, scale.TermFactors, column.Starts = features.Bag, []float32{1, 1, 1, 1, 1}, []int64{0}
		}
		for range rows {
			if input < 2 {
				column.Keys = append(column.Keys, random.Int32N(keys))
				continue
			}
			for key := random.Int32N(3); key < keys; key += 1 + random.Int32N(4) {
				column.Indices, column.Values = append(column.Indices, key), append(column.Values, 0.1+random.Float32())
			}
			column.Starts = append(column.Starts, int64(len(column.Indices)))
		}
		data.Columns, scaling.Columns = append(data.Columns, column), append(scaling.Columns, scale)
	}
	vectors, cells := make([]linalg.Vector, rows), make([]features.Cell, inputs)
	for row := range vectors {
		data.Row(row, cells)
		scaling.Apply(cells, &vectors[row])
	}
	return design.New(data, scaling, 1), vectors
}

// Without noise, the sweeps must come to rest where the gradient of the penalised loss is zero.
func TestSweepsReachAStationaryPoint(t *testing.T) {
	const rows, regularization = 150, 1.5
	random := rand.New(rand.NewPCG(3, 4))
	numbers, classes, weights := make([]float64, rows), make([]int32, rows), make([]float32, rows)
	for row := range rows {
		numbers[row], classes[row], weights[row] = random.NormFloat64(), random.Int32N(3), 2*random.Float32()
	}
	softmax := &likelihood.Logistic{Classes: classes, Shares: []float64{0.3, 0.3, 0.4}}
	for name, c := range map[string]struct {
		likelihood.Likelihood
		params.Shape
		inputs int
	}{
		"pairs":   {likelihood.NewNormal(numbers), params.Shape{Pairs: 2}, 2},
		"sets":    {likelihood.NewNormal(numbers), params.Shape{Pairs: 2}, 3},
		"triples": {likelihood.NewNormal(numbers), params.Shape{Pairs: 2, Triples: 2}, 4},
		"classes": {softmax, params.Shape{Pairs: 2}, 3},
	} {
		matrix, vectors := randomRows(random, rows, c.inputs)
		chain := New(Config{
			Matrix: matrix, Likelihood: c.Likelihood, Shape: c.Shape, Deviation: 0.5, Variances: someGuess, Threads: 1,
		}, weights)
		for range 400 {
			if err := chain.Sweep(t.Context(), Mode{Regularization: regularization}); err != nil {
				t.Fatal(err)
			}
		}
		head, size := chain.Heads[0], c.Size()
		gradient, slope := make([]float32, matrix.Features*(size+1)), make([]float32, head.Width()+1)
		sum, scores := params.NewSum(c.Shape), make([]float32, len(chain.Heads))
		for row, x := range vectors {
			sum.ScoreHeads(scores, chain.Heads, x)
			c.Gradient(row, scores)
			sum.Reset(0)
			sum.AddRow(head, x)
			for i, index := range x.Indices {
				sum.GradientWithout(slope, x.Values[i], head.Vector(index))
				slope[size] = 1
				for d := range size + 1 {
					gradient[int(index)*(size+1)+d] += weights[row] * scores[0] * x.Values[i] * slope[d]
				}
			}
		}
		for index := range matrix.Features {
			head.Get(int32(index), slope)
			for d, x := range slope[:size+1] {
				if total := gradient[index*(size+1)+d] + regularization*x; !(math.Abs(float64(total)) < 0.05) {
					t.Errorf("%s: feature %d has slope %v in unknown %d", name, index, total, d)
				}
			}
		}
	}
}

// With one class in four among so many rows and no features, the log odds are about normal around log(1/3).
func TestSamplesOfLogOddsHaveThePosteriorsSpread(t *testing.T) {
	const rows = 200
	classes := make([]int32, rows)
	for row := range rows / 4 {
		classes[row] = 1
	}
	chain := New(Config{
		Matrix: &design.Matrix{Rows: rows}, Variances: someGuess, Threads: 1,
		Likelihood: &likelihood.Logistic{Classes: classes, Shares: []float64{0.5, 0.5}},
	}, nil)
	var samples []float64
	for range 5000 {
		if err := chain.Sweep(t.Context(), Mode{Random: true, Relaxation: -0.8}); err != nil {
			t.Fatal(err)
		}
		samples = append(samples, float64(chain.Heads[0].Bias))
	}
	mean, variance := stat.MeanVariance(samples[20:], nil)
	if want := 1 / (rows * 0.25 * 0.75); !(math.Abs(mean+math.Log(3)) < 0.02 && math.Abs(variance/want-1) < 0.12) {
		t.Errorf("mean %v and variance %v, want %v and %v", mean, variance, -math.Log(3), want)
	}
}
