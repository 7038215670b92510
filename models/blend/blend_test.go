package blend

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/value"
)

// generate has three numeric inputs and two keys. Its target is a number or, with labels above 0, that number cut in bands.
func generate(seed uint64, rows, labels int, signal func(x []float64, shop, item int) float64) *features.Table {
	random := rand.New(rand.NewPCG(seed, 1))
	return modeltest.Generate(random, rows, "a b c shop kind y", func(r *rand.Rand, _ int) modeltest.Row {
		x, shop, kind := []float64{r.NormFloat64(), r.NormFloat64(), r.NormFloat64()}, r.IntN(6), r.IntN(5)
		y := value.Float(signal(x, shop, kind) + 0.3*r.NormFloat64())
		if labels > 0 {
			y = value.String(fmt.Sprint("band ", min(max(int(y.Float()+float64(labels)/2), 0), labels-1)))
		}
		return modeltest.Row{
			value.Float(x[0]), value.Float(x[1]), value.Float(x[2]),
			value.String(fmt.Sprint("s", shop)), value.String(fmt.Sprint("k", kind)), y,
		}
	})
}

func smooth(x []float64, _, _ int) float64 { return 2 * math.Sin(x[0]+x[1]-x[2]) }

func stepped(x []float64, shop, _ int) float64 {
	return math.Copysign(1.5, math.Sin(4*x[0])) + float64(shop%2)
}

func paired(x []float64, shop, kind int) float64 { return float64((shop%3-1)*(kind-2)) + x[0]/2 }

func trained(t *testing.T, table *features.Table, options string) *Model {
	t.Helper()
	return modeltest.Train(t, modeltest.Request(t, Family, table, "y", options)).(*Model)
}

// Each signal suits another family, and the others miss it by far.
func TestABlendIsAsGoodAsItsBestFamily(t *testing.T) {
	signals := map[string]func([]float64, int, int) float64{"smooth": smooth, "stepped": stepped}
	for name, signal := range signals {
		training, test := generate(1, 520, 0, signal), generate(2, 1500, 0, signal)
		var figures []float64
		for _, c := range candidates {
			options := "{}"
			if c.settings != nil {
				options = `{"trees":"auto"}`
			}
			model := modeltest.Train(t, modeltest.Request(t, c.family, training, "y", options))
			figures = append(figures, modeltest.Metric(t, model, test, "rmse").Value)
		}
		m := trained(t, training, "")
		got, claimed := modeltest.Metric(t, m, test, "rmse").Value, m.Setting("held_out_rmse").Float()
		if got > 1.02*slices.Min(figures) || math.Abs(claimed/got-1) > 0.25 || len(m.Trials) != len(candidates) {
			t.Errorf("%s: the RMSE is %.3f, claimed as %.3f, and the families have %.3f", name, got, claimed, figures)
		}
		if name == "stepped" && len(m.members) == len(candidates) {
			t.Errorf("%s: no family was dropped: %v", name, m.Trials)
		}
	}
}

func TestTheGradientOfTheWeightsMatchesFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, problem := range []*models.Problem{{Y: []float64{1, -2, 3}}, {Classes: []int32{2, 0, 1}}} {
		p := &pool{problem: problem, rows: []int32{2, 0}, weights: []float64{0.5, 2}, width: max(len(problem.Classes), 1)}
		p.scores = make([][]float64, 2)
		for i := range 4 * p.width {
			p.scores[i%2] = append(p.scores[i%2], random.NormFloat64())
		}
		const step = 1e-6
		cost, gradient := p.cost([]float64{0.3, 0.6})
		if moved, _ := p.cost([]float64{0.3, 0.6 + step}); math.Abs((moved-cost)/step-gradient[1]) > 1e-4 {
			t.Errorf("the derivative is %g, want %g", gradient[1], (moved-cost)/step)
		}
	}
}

func TestReasonsAddUpToTheScore(t *testing.T) {
	inputs := modeltest.Row{value.Float(0.4), value.Float(-1), {}, value.String("s2"), value.String("k4")}
	for _, labels := range []int{0, 2, 3} {
		m := modeltest.Reopened(t, trained(t, generate(1, 60, labels, paired), "")).(*Model)
		result := modeltest.Score(t, m, inputs...)
		want := result.Score
		switch labels {
		case 2:
			want = math.Log(want / (1 - want))
		case 3:
			want = math.Log(want) - math.Log(result.Probabilities[0]*result.Probabilities[1]*result.Probabilities[2])/3
		}
		reasons, err := m.Explain(inputs, nil)
		for _, reason := range reasons {
			if reason.Kind != "row" {
				want -= reason.Weight
			}
		}
		named := slices.ContainsFunc(reasons, func(r models.Reason) bool { return r.Text == "kind = k4" })
		if err != nil || !named || math.Abs(want) > 1e-6 {
			t.Errorf("%d labels: the reasons %v leave %g (%v)", labels, reasons, want, err)
		}
	}
}

func TestThreadsChangeNoByte(t *testing.T) {
	with := func(options string) []byte {
		return modeltest.Stored(t, trained(t, generate(1, 60, 2, smooth), options))
	}
	if !bytes.Equal(with(`{"threads":1}`), with(`{"threads":4}`)) {
		t.Error("one thread and four give different models")
	}
}

func TestAHandfulOfRowsGiveFiniteScores(t *testing.T) {
	for _, rows := range []int{2, 3, 7, 20} {
		for _, classes := range []bool{false, true} {
			table := modeltest.Generate(nil, rows, "a y", func(_ *rand.Rand, i int) modeltest.Row {
				if classes {
					return modeltest.Row{value.Float(float64(i) + 0.5), value.String(fmt.Sprint("c", i%3))}
				}
				return modeltest.Row{value.Float(float64(i) + 0.5), value.Float(2.5 * float64(i))}
			})
			if score := modeltest.Score(t, trained(t, table, ""), value.Float(1)).Score; !(score >= 0 && score < 100) {
				t.Errorf("%d rows: the score is %g", rows, score)
			}
		}
	}
}

func TestDamagedBlendsAreRefused(t *testing.T) {
	whole := modeltest.Stored(t, trained(t, generate(1, 40, 0, smooth), ""))
	for name, damage := range map[string]func(m *Model){
		"no members": func(m *Model) { m.members = nil },
		"weight":     func(m *Model) { m.members[0].weight = math.NaN() },
		"family":     func(m *Model) { m.members[0].Describe().Family = "blend" },
	} {
		model, err := models.Unmarshal(slices.Clone(whole))
		if err != nil {
			t.Fatal(err)
		}
		damage(model.(*Model))
		stored, err := models.Marshal(model)
		if err == nil {
			_, err = models.Unmarshal(stored)
		}
		if !errors.Is(err, codec.ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTrainingStops(t *testing.T) {
	for _, stage := range []string{"fuzzy: boosting", "lssvm: choosing settings", "fm: training"} {
		modeltest.WantStopAt(t, stage, modeltest.Request(t, Family, generate(1, 40, 2, smooth), "y", ""))
	}
}
