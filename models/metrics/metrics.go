// Package metrics measures predictions against the truth. A figure that the rows cannot give is NaN.
package metrics

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Errors measures predicted numbers.
type Errors struct{ RMSE, MAE, R2 Estimate }

// Regression compares predictions with the true numbers, in rows of some weights.
func Regression(truth, predicted, weights []float64) Errors {
	mean := stat.Mean(truth, weights)
	square := func(row int, guess float64) float64 { return (truth[row] - guess) * (truth[row] - guess) }
	unexplained := Ratio(len(truth), func(row int) (_, _ float64) {
		return weights[row] * square(row, predicted[row]), weights[row] * square(row, mean)
	})
	return Errors{
		RMSE: Mean(weights, func(row int) float64 { return square(row, predicted[row]) }).Root(),
		MAE:  Mean(weights, func(row int) float64 { return math.Abs(truth[row] - predicted[row]) }),
		R2:   unexplained.through(1-unexplained.Value, -1),
	}
}

// TopK measures one list of recommendations.
type TopK struct{ Precision, Recall, NDCG, AveragePrecision float64 }

// Ranking takes whether each of at most k recommendations was a hit, and how many hits there were to find.
func Ranking(hits []bool, relevant, k int) TopK {
	var found, gain, ideal, precisions float64
	for place, hit := range hits {
		if hit {
			found++
			gain += discount(place)
			precisions += found / float64(place+1)
		}
	}
	possible := min(relevant, k)
	for place := range possible {
		ideal += discount(place)
	}
	return TopK{found / float64(k), found / float64(relevant), gain / ideal, precisions / float64(possible)}
}

func discount(place int) float64 { return 1 / math.Log2(float64(place+2)) }
