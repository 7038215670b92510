package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/models/lssvm"
	"github.com/fmsql/fmsql/value"
)

type rowMaker = func(random *rand.Rand, i int) modeltest.Row

// eachFamily trains every family on 300 generated rows, whose last column is y, and gives it 200 others.
func eachFamily(t *testing.T, columns string, row rowMaker, check func(*testing.T, models.Model, *features.Table)) {
	t.Helper()
	for seed, family := range []*models.Family{fm.Family, lssvm.Family, fuzzy.Family} {
		t.Run(family.Name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 12))
			training := modeltest.Generate(random, 300, columns, row)
			test := modeltest.Generate(random, 200, columns, func(random *rand.Rand, i int) modeltest.Row {
				return row(random, training.Rows+i)
			})
			check(t, modeltest.Reopened(t, modeltest.Train(t, modeltest.Request(t, family, training, "y", ""))), test)
		})
	}
}

func wantAtMost(metric string, most float64) func(*testing.T, models.Model, *features.Table) {
	return func(t *testing.T, model models.Model, test *features.Table) {
		t.Helper()
		if got := modeltest.Metric(t, model, test, metric).Value; !(got <= most) {
			t.Errorf("%s is %g, above %g; notes: %q", metric, got, most, model.Describe().Notes)
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func spellings(truth bool) modeltest.Row {
	word := fmt.Sprint(truth)
	return modeltest.Row{value.Bool(truth), value.String(word), value.String(strings.ToUpper(word))}
}

func TestRespellingAValueChangesNoScore(t *testing.T) {
	start := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	eachFamily(t, "member flag tags at y", func(random *rand.Rand, _ int) modeltest.Row {
		member, flag, tag, hours := random.IntN(2), random.IntN(2), random.IntN(2), random.IntN(2000)
		return modeltest.Row{
			pick(random, spellings(member == 1)...), value.Int(int64(flag)), value.String([]string{`["a"]`, `["b"]`}[tag]),
			value.String(start.Add(time.Duration(hours) * time.Hour).Format(time.DateTime)),
			value.Float(float64(member+flag+tag) + float64(hours)/1000),
		}
	}, func(t *testing.T, model models.Model, test *features.Table) {
		wantAtMost("rmse", 0.45)(t, model, test)
		random := rand.New(rand.NewPCG(1, 2))
		for range 50 {
			member, flag := spellings(random.IntN(2) == 1), spellings(random.IntN(2) == 1)
			at := start.Add(time.Duration(random.IntN(2000)) * time.Hour)
			tags := modeltest.Row{value.String(`["b"]`), value.Bytes(`["b"]`), value.Bytes("\x2b\x17b"), value.String("b")}
			times := modeltest.Row{
				value.String(at.Format(time.DateTime)), value.String(at.Format(time.RFC3339)), value.Int(at.Unix()),
				value.String(at.In(time.FixedZone("", -5*3600)).Format("2006-01-02 15:04:05.999999999-07:00")),
			}
			respelled := modeltest.Row{pick(random, member...), pick(random, flag...), pick(random, tags...), pick(random, times...)}
			want := modeltest.Score(t, model, member[0], flag[0], tags[0], times[0]).Score
			if got := modeltest.Score(t, model, respelled...).Score; got != want {
				t.Fatalf("%v scores %g, not %g", respelled, got, want)
			}
		}
		for input := range 4 {
			row := modeltest.Row{value.Int(1), value.Int(1), value.String("[]"), value.Value{}}
			row[input] = value.Bytes("\x01\x00\x00\x00\x00\x00\x00\x00")
			if err := model.NewScorer().Score(row, models.WantScore, new(models.Result)); err == nil ||
				!strings.Contains(err.Error(), "blob of 8 bytes") {
				t.Errorf("a numpy integer as input %d gives %v", input, err)
			}
		}
	})
}

func TestAnUnknownKeyIsTheAverageByFrequency(t *testing.T) {
	eachFamily(t, "smoker x y", func(random *rand.Rand, i int) modeltest.Row {
		smoker, x, y := value.String("no"), random.Float64(), 10.0
		if i%5 == 0 {
			smoker, y = value.String("yes"), 60
		}
		return modeltest.Row{smoker, value.Float(x), value.Float(y + 4*x + random.NormFloat64())}
	}, func(t *testing.T, model models.Model, _ *features.Table) {
		for _, key := range (modeltest.Row{{}, value.String("unseen")}) {
			if got := modeltest.Score(t, model, key, value.Float(0.5)).Score; math.Abs(got-22) > 3 {
				t.Errorf("%s scores %g, and the mean is 22", key, got)
			}
		}
		reasons, err := model.(models.Explainer).Explain(modeltest.Row{value.String("yes"), value.Float(0.5)}, nil)
		if err != nil || (reasons[0].Kind == "bias" && math.Abs(reasons[0].Weight-22) > 1) {
			t.Errorf("the starting point is not the mean: %v, %v", reasons, err)
		}
	})
}

func TestOneWildCellHarmsNoOtherRow(t *testing.T) {
	for _, wild := range []float64{999999999, -1e300, 40} {
		eachFamily(t, "a b c y", func(random *rand.Rand, i int) modeltest.Row {
			a, b, c := random.Float64(), random.Float64(), random.Float64()
			y := 100 + 50*a + 20*b + 20*c + random.Float64()
			switch i {
			case 77:
				a = wild
			case 99:
				c = max(wild, -1e20)
			}
			return modeltest.Row{value.Float(a), value.Float(b), value.String(fmt.Sprintf(`{"c":%g}`, c)), value.Float(y)}
		}, func(t *testing.T, model models.Model, test *features.Table) {
			d := model.Describe()
			wantAtMost("rmse", 4)(t, model, test)
			if !slices.ContainsFunc(d.Notes, func(note string) bool { return strings.Contains(note, "in row 78") }) {
				t.Errorf("no note names the wild value: %q", d.Notes)
			}
			score := func(b float64, c string) float64 {
				return modeltest.Score(t, model, value.Float(0.5), value.Float(b), value.String(c)).Score
			}
			if got, want := score(1e6, `{"c":1e6}`), score(d.Inputs[1].Range.High, `{"c":1}`); math.Abs(got-want) > 1 {
				t.Errorf("wild inputs score %g, and the edge %g", got, want)
			}
		})
	}
}

func TestRoundingNoiseIsConstant(t *testing.T) {
	eachFamily(t, "rate x y", func(random *rand.Rand, _ int) modeltest.Row {
		x := random.Float64()
		return modeltest.Row{value.Float(pick(random, 0.3, 0.30000000000000004)), value.Float(x), value.Float(10 * x)}
	}, func(t *testing.T, model models.Model, _ *features.Table) {
		want := modeltest.Score(t, model, value.Float(0.3), value.Float(0.5)).Score
		for _, rate := range []float64{0.30000000000000004, 0.3001, 7} {
			if got := modeltest.Score(t, model, value.Float(rate), value.Float(0.5)).Score; got != want {
				t.Errorf("the rate %v scores %g, not %g", rate, got, want)
			}
		}
	})
}

// Each case has one input that decides the label, and one that says nothing.
func TestInputsAreReadAsWhatTheyAre(t *testing.T) {
	genres := strings.Fields("Kids Crime Music War Noir Western Comedy Sport")
	monday := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)
	orMissing := func(missing bool, v value.Value) value.Value {
		if missing {
			return value.Value{}
		}
		return v
	}
	for _, c := range []struct {
		name, kind string
		input      func(random *rand.Rand, label int) value.Value
	}{
		{"vector", "vector", func(r *rand.Rand, label int) value.Value {
			return value.String(fmt.Sprintf("[%.3f,%.3f]", r.Float64(), float64(label)-r.Float64()))
		}},
		{"list", "set", func(r *rand.Rand, label int) value.Value {
			return value.String(pick(r, genres...) + "|" + []string{"Action", "Drama"}[label] + "| " + pick(r, genres...))
		}},
		{"text", "words", func(r *rand.Rand, label int) value.Value {
			return value.String(fmt.Sprintf("[%d] The %s film was %s!", r.Int(), pick(r, genres...), []string{"bad", "GOOD"}[label]))
		}},
		{"tickets", "categorical", func(r *rand.Rand, label int) value.Value {
			return value.String(pick(r, [][]string{{"113803", "373450"}, {"330877", "PC 17599"}}[label]...))
		}},
		{"trend", "time", func(r *rand.Rand, label int) value.Value {
			return value.String(monday.AddDate(0, 0, 400*label+r.IntN(300)).Format("2.1.2006"))
		}},
		{"weekend", "time", func(r *rand.Rand, label int) value.Value {
			return value.String(monday.AddDate(0, 0, 7*r.IntN(50)+[]int{r.IntN(5), 5 + r.IntN(2)}[label]).Format("1/2/2006"))
		}},
		{"noon", "time", func(r *rand.Rand, label int) value.Value {
			hour := []int{pick(r, 3, 22), 12}[label]
			return value.String(monday.Add(time.Duration(24*r.IntN(300)+hour) * time.Hour).Format(time.RFC3339))
		}},
		{"missing number", "numeric", func(r *rand.Rand, label int) value.Value {
			return orMissing(label == 1, value.Float(r.NormFloat64()))
		}},
		{"missing key", "categorical", func(r *rand.Rand, label int) value.Value {
			return orMissing(label == 1, value.String(pick(r, genres...)))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			eachFamily(t, "x noise y", func(random *rand.Rand, _ int) modeltest.Row {
				label := random.IntN(2)
				return modeltest.Row{c.input(random, label), value.Float(random.Float64()), value.Int(int64(label))}
			}, func(t *testing.T, model models.Model, test *features.Table) {
				wantAtMost("logloss", 0.2)(t, model, test)
				if inputs := model.Describe().Inputs; inputs[0].Kind() != c.kind || len(inputs.Names()) != 2 {
					t.Errorf("the inputs are %q, and the first is read as %s", inputs.Names(), inputs[0].Kind())
				}
			})
		})
	}
}

func TestOneWildTargetHarmsNoOtherRow(t *testing.T) {
	for _, wild := range []float64{999999999, -1e300, 1400} {
		eachFamily(t, "a b y", func(random *rand.Rand, i int) modeltest.Row {
			a, b := random.Float64(), random.Float64()
			y := 100 + 50*a + 20*b + random.Float64()
			if i == 77 {
				y = wild
			}
			return modeltest.Row{value.Float(a), value.Float(b), value.Float(y)}
		}, wantAtMost("rmse", 0.6))
	}
}
