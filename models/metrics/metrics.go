// Package metrics measures predictions against the truth. A figure that the rows cannot give is NaN.
package metrics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Errors measures predicted numbers.
type Errors struct{ RMSE, MAE, R2 float64 }

// Regression compares predictions with the true numbers.
func Regression(truth, predicted []float64) Errors {
	var squares, absolutes, spread float64
	mean := stat.Mean(truth, nil)
	for i, y := range truth {
		squares += (y - predicted[i]) * (y - predicted[i])
		absolutes += math.Abs(y - predicted[i])
		spread += (y - mean) * (y - mean)
	}
	if spread == 0 {
		spread = math.NaN()
	}
	n := float64(len(truth))
	return Errors{RMSE: math.Sqrt(squares / n), MAE: absolutes / n, R2: 1 - squares/spread}
}

// AUC is the chance that a positive row scores above a negative one, ties counting half. It sorts both slices.
func AUC(positives, negatives []float64) float64 {
	slices.Sort(positives)
	slices.Sort(negatives)
	var below, notAbove int
	wins := 0.0
	for _, score := range positives {
		for below < len(negatives) && negatives[below] < score {
			below++
		}
		for notAbove < len(negatives) && negatives[notAbove] <= score {
			notAbove++
		}
		wins += float64(below+notAbove) / 2
	}
	return wins / (float64(len(positives)) * float64(len(negatives)))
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
