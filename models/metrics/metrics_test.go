package metrics_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/fmsql/fmsql/models/metrics"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func near(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-12), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
}

func TestRegression(t *testing.T) {
	near(t, metrics.Errors{RMSE: math.Sqrt(5.0 / 3), MAE: 1, R2: 1 - 5.0/8}, metrics.Regression([]float64{1, 3, 5}, []float64{2, 3, 3}))
	near(t, math.NaN(), metrics.Regression([]float64{1, 1}, []float64{2, 3}).R2)
}

func TestAUCCountsPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	positives, negatives := make([]float64, 40), make([]float64, 70)
	for i := range negatives {
		negatives[i], positives[i%40] = float64(random.IntN(9)), float64(random.IntN(12))
	}
	wins := 0.0
	for _, p := range positives {
		for _, n := range negatives {
			if p > n {
				wins++
			} else if p == n {
				wins += 0.5
			}
		}
	}
	near(t, wins/(40*70), metrics.AUC(positives, negatives))
}

func TestClassification(t *testing.T) {
	p := [][]float64{{0.1, 0.9}, {0.6, 0.4}, {0.3, 0.7}, {0.8, 0.2}, {0.45, 0.55}}
	got := metrics.Classification([]int32{1, 1, 0, 0, 0}, func(row int) []float64 { return p[row] }, 1)
	near(t, metrics.Scores{
		Accuracy: 0.4, AUC: 4.0 / 6, LogLoss: -math.Log(0.9*0.4*0.3*0.8*0.45) / 5, Precision: 1.0 / 3, Recall: 0.5, F1: 0.4,
	}, got)
}

func TestRanking(t *testing.T) {
	near(t, metrics.TopK{
		Precision: 0.5, Recall: 2.0 / 3, NDCG: 1.5 / (1.5 + 1/math.Log2(3)), AveragePrecision: (1 + 2.0/3) / 3,
	}, metrics.Ranking([]bool{true, false, true, false}, 3, 4))
}
