package fm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// startFromDiscriminant starts the chain of several classes at the linear discriminant of the numeric inputs (Fisher 1936).
// Classes that lie well apart need weights far larger than a chain reaches from zero, one class at a time.
func (t *training) startFromDiscriminant() {
	const mostRows, rowsPerInput = 20_000, 4
	var numerics []int
	for input, in := range t.Inputs {
		if in.Role == features.Numeric {
			numerics = append(numerics, input)
		}
	}
	classes, width := len(t.Target.Shares), len(numerics)
	if classes <= 2 || width == 0 || width > manyFeatures || t.Cases()-classes < rowsPerInput*width {
		return
	}
	rows := slices.Collect(numeric.Spread(t.Data.Rows, max(mostRows, 100*classes)))
	x, means, masses := mat.NewDense(len(rows), width, nil), mat.NewDense(classes, width, nil), make([]float64, classes)
	var vector linalg.Vector
	dense := make([]float64, t.scaling.Width)
	for i, row := range rows {
		t.row(row, &vector)
		linalg.Axpy(1, vector, dense)
		for j, input := range numerics {
			x.Set(i, j, dense[t.scaling.Columns[input].Offset])
		}
		linalg.Axpy(-1, vector, dense)
		class, weight := int(t.Classes[row]), numeric.WeightOf(t.weights, int32(row))
		masses[class] += weight
		floats.AddScaled(means.RawRowView(class), weight, x.RawRowView(i))
	}
	for class, mass := range masses {
		floats.Scale(1/max(mass, 1e-9), means.RawRowView(class))
	}
	total := floats.Sum(masses)
	for i, row := range rows {
		floats.Sub(x.RawRowView(i), means.RawRowView(int(t.Classes[row])))
		floats.Scale(math.Sqrt(numeric.WeightOf(t.weights, int32(row))), x.RawRowView(i))
	}
	// The scatter within the classes, with a row's worth of the scatter of all.
	var scatter mat.SymDense
	scatter.SymOuterK(1, x.T())
	for j := range width {
		scatter.SetSym(j, j, scatter.At(j, j)+1)
	}
	var factor mat.Cholesky
	var weights mat.Dense
	if !factor.Factorize(&scatter) || factor.SolveTo(&weights, means.T()) != nil {
		return
	}
	weights.Scale(max(total-float64(classes), 1), &weights)
	squares := 0.0
	for class, bias := range t.Likelihood.InitialBiases() {
		head := params.New(t.scaling.Width, params.Shape{})
		head.Bias = bias
		for j, input := range numerics {
			weight := weights.At(j, class)
			head.Linear[t.scaling.Columns[input].Offset] = float32(weight)
			head.Bias -= float32(weight * means.At(class, j) / 2)
			squares += weight * weight
		}
		t.Start = append(t.Start, head)
	}
	variance := squares / float64(classes*width)
	t.Variances.Linear, t.Variances.InitialLinear = max(t.Variances.Linear, variance), max(t.Variances.InitialLinear, variance)
}
