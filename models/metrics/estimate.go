package metrics

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Estimate is a figure from a sample, with each row's influence on it (Hampel 1974). Its standard error follows from
// those, and so does that of a difference between two estimates from the same rows.
type Estimate struct {
	Value     float64
	Influence []float64
}

// Ratio estimates the sum of the rows' numerators over that of their denominators.
func Ratio(rows int, terms func(row int) (numerator, denominator float64)) Estimate {
	e, denominators := Estimate{Influence: make([]float64, rows)}, make([]float64, rows)
	for row := range rows {
		e.Influence[row], denominators[row] = terms(row)
	}
	total := floats.Sum(denominators)
	if total == 0 {
		total = math.NaN()
	}
	e.Value = floats.Sum(e.Influence) / total
	floats.AddScaled(e.Influence, -e.Value, denominators)
	floats.Scale(1/total, e.Influence)
	return e
}

// Mean estimates the weighted mean of a figure for each row.
func Mean(weights []float64, figure func(row int) float64) Estimate {
	e := Estimate{Influence: make([]float64, len(weights))}
	for row := range weights {
		e.Influence[row] = figure(row)
	}
	e.Value = stat.Mean(e.Influence, weights)
	floats.AddConst(-e.Value, e.Influence)
	floats.Mul(e.Influence, weights)
	return e.through(e.Value, 1/floats.Sum(weights))
}

// Root is the square root of the estimate, which it uses up.
func (e Estimate) Root() Estimate {
	root := math.Sqrt(e.Value)
	return e.through(root, 0.5/max(root, 1e-300))
}

// StdError is the estimate's standard error.
func (e Estimate) StdError() float64 {
	if e.Influence == nil {
		return math.NaN()
	}
	return math.Sqrt(floats.Dot(e.Influence, e.Influence))
}

// Plus returns the estimate plus a multiple of another from the same rows.
func (e Estimate) Plus(factor float64, other Estimate) Estimate {
	if len(e.Influence) != len(other.Influence) || e.Influence == nil {
		return Estimate{Value: e.Value + factor*other.Value}
	}
	influence := floats.AddScaledTo(make([]float64, len(e.Influence)), e.Influence, factor, other.Influence)
	return Estimate{e.Value + factor*other.Value, influence}
}

func (e *Estimate) add(other Estimate) {
	e.Value += other.Value
	floats.Add(e.Influence, other.Influence)
}

// through turns the estimate into a function of it, given that function's value and slope there.
func (e Estimate) through(value, slope float64) Estimate {
	floats.Scale(slope, e.Influence)
	return Estimate{value, e.Influence}
}
