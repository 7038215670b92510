package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/evaluate"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/models/lssvm"
	"github.com/fmsql/fmsql/models/train"
	"github.com/fmsql/fmsql/value"
)

func TestIntervalsHoldTheirShareAndAreWiderWhereErrorsAre(t *testing.T) {
	draw := func(random *rand.Rand, _ int) modeltest.Row {
		kind, x := random.IntN(2), random.Float64()
		y := 10*x + []float64{0.5, 3}[kind]*random.NormFloat64()
		return modeltest.Row{value.String([]string{"calm", "wild"}[kind]), value.Float(x), value.Float(y)}
	}
	for _, family := range []*models.Family{fm.Family, lssvm.Family, fuzzy.Family} {
		random := rand.New(rand.NewPCG(1, 2))
		model := modeltest.Train(t, modeltest.Request(t, family, modeltest.Generate(random, 2000, "kind x y", draw), "y", ""))
		scorer, err := models.NewIntervalScorer(model)
		if err != nil {
			t.Fatal(err)
		}
		counts, held, widths := map[string]float64{}, map[string]float64{}, map[string]float64{}
		for i := range 6000 {
			row := draw(random, i)
			low, high, _ := scorer.Interval(0.9, row[:2])
			kind := row[0].Text()
			counts[kind]++
			widths[kind] += high - low
			held[kind] += value.Bool(low <= row[2].Float() && row[2].Float() <= high).Float()
		}
		for kind, deviation := range map[string]float64{"calm": 0.5, "wild": 3} {
			share, width := held[kind]/counts[kind], widths[kind]/counts[kind]/(2*1.645*deviation)
			if math.Abs(share-0.9) > 0.03 || math.Abs(width-1) > 0.2 {
				t.Errorf("%s, %s rows: the intervals hold %g, and are %g times the true width", family.Name, kind, share, width)
			}
		}
	}
}

func TestImportanceIsTheRiseOfTheLoss(t *testing.T) {
	eachFamily(t, "noise weak strong y", func(r *rand.Rand, _ int) modeltest.Row {
		noise, weak, strong := r.NormFloat64(), r.NormFloat64(), r.NormFloat64()
		return modeltest.Row{value.Float(noise), value.Float(weak), value.Float(strong), value.Float(weak + 2*strong + r.NormFloat64())}
	}, func(t *testing.T, model models.Model, test *features.Table) {
		figures, err := evaluate.Importance(t.Context(), model, test)
		if err != nil {
			t.Fatal(err)
		}
		// Shuffling an input of weight w adds 2w² to the variance of the errors.
		for i, want := range []float64{3 - 1, math.Sqrt(3) - 1, 0} {
			if got := figures[i]; got.Name != []string{"strong", "weak", "noise"}[i] || math.Abs(got.Value-want) > 0.3 || got.StdError > 0.15 {
				t.Errorf("%s has the importance %g ± %g, want %g", got.Name, got.Value, got.StdError, want)
			}
		}
	})
}

func TestATargetThatWasNeverNegativeIsNeverPredictedSo(t *testing.T) {
	eachFamily(t, "a b y", func(r *rand.Rand, _ int) modeltest.Row {
		a := r.Float64()
		b := 1 - a + r.Float64()/4
		return modeltest.Row{value.Float(a), value.Float(b), value.Float(40 * (a + b - 1))}
	}, func(t *testing.T, model models.Model, _ *features.Table) {
		if got := modeltest.Score(t, model, value.Float(0.3), value.Float(0.3)).Score; got < 0 {
			t.Errorf("the prediction is %g", got)
		}
	})
}

func TestAnInputThatGivesTheTargetAwayIsNamed(t *testing.T) {
	for _, target := range []string{"churned", "total"} {
		table := modeltest.Generate(rand.New(rand.NewPCG(1, 2)), 600, "shop hint refund status taxed "+target,
			func(r *rand.Rand, i int) modeltest.Row {
				churned, total := i < 150, 100*r.Float64()
				row := modeltest.Row{
					value.String(pick(r, "a", "b")), value.Float(total + 30*r.NormFloat64() + 60*value.Bool(churned).Float()), {},
					value.String(pick(r, "open", "new")), value.Float(math.Pow(total, 1.2)), value.Float(total),
				}
				if churned {
					row[2], row[3] = value.Float(r.Float64()), value.String("closed")
				}
				if target == "churned" {
					row[5] = value.Bool(churned)
				}
				return row
			})
		problem, err := train.Prepare(t.Context(), modeltest.Request(t, fuzzy.Family, table, target, ""))
		if err != nil {
			t.Fatal(err)
		}
		var named []string
		for _, note := range problem.Notes {
			if strings.Contains(note, "gives the target away") {
				named = append(named, strings.Fields(note)[1])
			}
		}
		if want := map[string]string{"churned": `["refund" "status"]`, "total": `["taxed"]`}[target]; fmt.Sprint(named) != want {
			t.Errorf("for %s, the notes name %v", target, named)
		}
	}
}

func TestAmountsAreMeasures(t *testing.T) {
	eachFamily(t, "price y", func(r *rand.Rand, _ int) modeltest.Row {
		thousands, rest := 1+r.IntN(9), r.IntN(1000)
		return modeltest.Row{value.String(fmt.Sprintf("$%d,%03d.50", thousands, rest)), value.Float(float64(thousands) + float64(rest)/1000)}
	}, wantAtMost("rmse", 0.1))
}

func TestJudgingOnTheTrainingRowsGetsANote(t *testing.T) {
	once := join{fewest: 1, most: 1}
	training := patientTable(patients(1, 100, true, once))
	model := modeltest.Train(t, modeltest.Request(t, fuzzy.Family, training, "y", ""))
	for table, want := range map[*features.Table]bool{training: true, patientTable(patients(2, 100, true, once)): false} {
		figures, err := evaluate.Measure(t.Context(), model, table, "")
		if got := slices.ContainsFunc(figures, func(m evaluate.Metric) bool { return m.Note != "" }); got != want || err != nil {
			t.Errorf("a note: %v, want %v (%v)", got, want, err)
		}
	}
}
