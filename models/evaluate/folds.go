package evaluate

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/options"
	"github.com/fmsql/fmsql/value"
	"github.com/tidwall/gjson"
)

// WantsFolds reports whether some options ask for cross-validation, which package train does.
func WantsFolds(given string) bool {
	return gjson.Valid(given) && gjson.Get(given, "folds").Type != gjson.Null
}

// Folds parts the option "folds" from the others.
func Folds(given string) (folds int, rest string, err error) {
	const most = 100
	read := options.Checked(models.Setting{Min: 2, Max: most, Whole: true}, func(v value.Value) { folds = int(v.Int()) })
	err = read("folds", gjson.Get(given, "folds"))
	return folds, options.Without(given, "folds"), err
}

// Pool joins the figures of several folds. Counts add up, and a metric is the mean over the folds that give it.
func Pool(folds [][]Metric) (pooled []Metric) {
	var counts []float64
	for _, m := range slices.Concat(folds...) {
		at := slices.IndexFunc(pooled, func(other Metric) bool { return other.Name == m.Name })
		switch {
		case at < 0:
			pooled, counts = append(pooled, m), append(counts, 1)
		case m.IsCount:
			pooled[at].Value += m.Value
		case math.IsNaN(pooled[at].Value):
			pooled[at] = m
		case !math.IsNaN(m.Value):
			p, n := &pooled[at], counts[at]
			p.Value, p.Baseline = (n*p.Value+m.Value)/(n+1), (n*p.Baseline+m.Baseline)/(n+1)
			p.StdError = math.Hypot(n*p.StdError, m.StdError) / (n + 1)
			counts[at]++
		}
	}
	return pooled
}
