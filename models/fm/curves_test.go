package fm_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/value"
)

// hires draws an hour, a long-tailed size and a plain numeric input, whose target has noise of deviation 1.
func hires(seed uint64, target func(hour, size, x float64) float64) *features.Table {
	return modeltest.Generate(rand.New(rand.NewPCG(seed, 0)), 1500, "hour size x y", func(r *rand.Rand, _ int) modeltest.Row {
		hour, size, x := float64(r.IntN(24)), math.Exp(1.5*r.NormFloat64()), r.Float64()
		return modeltest.Row{value.Float(hour), value.Float(size), value.Float(x), value.Float(target(hour, size, x) + r.NormFloat64())}
	})
}

func TestMeasuresAndTargetsArePreparedAsTheyNeed(t *testing.T) {
	for _, c := range []struct {
		name, scale string
		worst       float64
		target      func(hour, size, x float64) float64
	}{
		{"straight", "linear", 1.06, func(hour, _, x float64) float64 { return hour + 10*x }},
		{"curved", "linear", 1.1, func(hour, _, x float64) float64 { return 10 * math.Sin(hour/2) * x }},
		{"skewed", "linear", 1.1, func(_, size, _ float64) float64 { return 5*math.Log1p(size) - 20 }},
		{"multiplied", "log", 2, func(hour, _, x float64) float64 { return 5 + math.Exp(3*x+hour/8) }},
	} {
		model := trainTable(t, hires(1, c.target), "")
		got, scale := modeltest.Metric(t, model, hires(2, c.target), "rmse").Value, model.Describe().Setting("target_scale")
		if !(got < c.worst) || scale.Text() != c.scale {
			t.Errorf("%s: the RMSE is %g, on the scale %s", c.name, got, scale)
		}
		row := modeltest.Row{value.Int(20), value.Float(3), value.Float(0.8)}
		reasons, err := model.(models.Explainer).Explain(row, nil)
		total, hours := 0.0, 0
		for _, reason := range reasons {
			if total += reason.Weight; reason.Kind == "input" && strings.HasPrefix(reason.Text, "hour") {
				hours++
			}
		}
		if want := modeltest.Score(t, model, row...).Score; err != nil || math.Abs(total-want) > 1e-3 || hours != 1 {
			t.Errorf("%s: the reasons for %g are %v, %v", c.name, want, reasons, err)
		}
	}
}
