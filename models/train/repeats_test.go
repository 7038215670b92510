package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/models/lssvm"
	"github.com/fmsql/fmsql/models/train"
	"github.com/fmsql/fmsql/value"
)

// A join gives each patient so many rows, with details of their own or with every number measured again.
type join struct {
	fewest, most int
	details      bool
	jitter       float64
}

// patients has a noisy target of two of its numeric inputs, which is a class or a number. The rows are shuffled.
func patients(seed uint64, count int, classes bool, j join) (rows []modeltest.Row) {
	random, other := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
	for patient := range count {
		x := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		ward, y := random.IntN(4), value.Float(x[0]-x[1]/2+random.NormFloat64())
		if classes {
			y = value.Bool(y.Float() > 0)
		}
		amount, kind := random.Float64(), random.IntN(3)
		for range j.fewest + other.IntN(j.most-j.fewest+1) {
			var row modeltest.Row
			for _, number := range x {
				row = append(row, value.Float(number+j.jitter*other.NormFloat64()))
			}
			rows = append(rows, append(row, value.String(fmt.Sprint("w", ward)), value.Float(amount),
				value.String(fmt.Sprint("k", kind)), y, value.Int(int64(patient))))
			if j.details {
				amount, kind = other.Float64(), other.IntN(3)
			}
		}
	}
	other.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
	return rows
}

func patientTable(rows []modeltest.Row, more ...string) *features.Table {
	return modeltest.TableOf(rows, append(strings.Fields("a b c d ward amount kind y"), more...)...)
}

func TestRepeatingRowsLeavesTheAnswersAsGood(t *testing.T) {
	const count, slack = 150, 1.05
	once := join{fewest: 1, most: 1}
	for metric, classes := range map[string]bool{"logloss": true, "rmse": false} {
		test := patientTable(patients(2, 2000, classes, once))
		for _, family := range []*models.Family{fm.Family, fuzzy.Family, lssvm.Family} {
			loss := func(j join) float64 {
				request := modeltest.Request(t, family, patientTable(patients(1, count, classes, j)), "y", "")
				model := modeltest.Train(t, request)
				loss := modeltest.Metric(t, model, test, metric).Value
				if claimed := model.Describe().Setting("held_out_" + metric); claimed.IsNumber() && claimed.Float() < 0.8*loss {
					t.Errorf("%s, %+v: it claims a %s of %.3f, and has %.3f", family.Name, j, metric, claimed.Float(), loss)
				}
				return loss
			}
			plain := loss(once)
			for _, j := range []join{{1, 4, false, 0}, {1, 5, true, 0}, {3, 3, true, 0.01}} {
				if got := loss(j); got > slack*plain {
					t.Errorf("%s, %+v: the %s rises from %.3f to %.3f", family.Name, j, metric, plain, got)
				}
			}
		}
	}
}

func prepared(t *testing.T, table *features.Table, options string) (*models.Problem, error) {
	t.Helper()
	return train.Prepare(t.Context(), modeltest.Request(t, lssvm.Family, table, "y", options))
}

func TestCasesAreFoundOrNamed(t *testing.T) {
	for seed := range uint64(6) {
		for _, j := range []join{{1, 1, false, 0}, {2, 2, false, 0}, {1, 4, true, 0}, {20, 30, true, 0}, {2, 4, true, 0.005}} {
			rows := patients(seed, 150, seed%2 == 0, j)
			for _, c := range []struct {
				table   *features.Table
				options string
				want    int
			}{
				{patientTable(rows), ``, 150},
				{patientTable(rows, "patient"), `{"group":"patient"}`, 150},
				{patientTable(rows), `{"group":"none"}`, len(rows)},
			} {
				problem, err := prepared(t, c.table, c.options)
				if err != nil {
					t.Fatal(err)
				}
				if got := problem.Cases(); math.Abs(float64(got-c.want)) > 3 || len(problem.Inputs.Names()) != 7 {
					t.Errorf("seed %d, %+v, %s: %d cases, want %d", seed, j, c.options, got, c.want)
				}
			}
		}
	}
}

func TestATenthOfTheRowsRepeatingIsFound(t *testing.T) {
	for seed := range uint64(6) {
		classes := seed%2 == 0
		rows := append(patients(seed, 900, classes, join{1, 1, false, 0}), patients(seed+10, 34, classes, join{3, 3, true, 0})...)
		rand.New(rand.NewPCG(seed, 3)).Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
		if problem, err := prepared(t, patientTable(rows), ``); err != nil || problem.Cases() != 934 {
			t.Errorf("seed %d: %d cases, want 934 (%v)", seed, problem.Cases(), err)
		}
	}
}

func TestARareClassMakesNoJoin(t *testing.T) {
	table := modeltest.Generate(rand.New(rand.NewPCG(1, 1)), 4000, "colour tags price y", func(r *rand.Rand, i int) modeltest.Row {
		return modeltest.Row{
			value.String(fmt.Sprint("c", r.IntN(12))), value.String(fmt.Sprintf(`["t%d","u%d"]`, r.IntN(6), r.IntN(20))),
			value.Float(r.Float64()), value.Bool(i%400 == 0),
		}
	})
	if problem, err := prepared(t, table, ``); err != nil || problem.Cases() != table.Rows {
		t.Errorf("%d of its rows are cases of their own (%v)", problem.Cases(), err)
	}
}

func TestATariffIsNoJoin(t *testing.T) {
	table := modeltest.Generate(rand.New(rand.NewPCG(1, 1)), 900, "zone size plan noise y", func(r *rand.Rand, _ int) modeltest.Row {
		zone, size, plan := r.IntN(8), r.IntN(5), r.IntN(3)
		return modeltest.Row{
			value.String(fmt.Sprint("z", zone)), value.Int(int64(size)), value.String(fmt.Sprint("p", plan)),
			value.Float(r.Float64()), value.Int(int64(zone*100 + size*10 + plan)),
		}
	})
	for _, options := range []string{``, `{"ignore":"noise"}`} {
		if problem, err := prepared(t, table, options); err != nil || problem.Cases() != table.Rows {
			t.Errorf("%s: its rows are not all cases of their own (%v)", options, err)
		}
	}
}

func TestBadGroupsAreRefused(t *testing.T) {
	table := patientTable(patients(1, 1, false, join{60, 60, true, 0}), "patient")
	for options, want := range map[string]string{
		`{"group":"patient"}`: "only one value", `{"group":"patent"}`: `"patient"`, `{"group":"y"}`: "cannot be both",
	} {
		if _, err := prepared(t, table, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", options, err, want)
		}
	}
}

func TestTuningHoldsOutWholeCases(t *testing.T) {
	for _, j := range []join{{3, 3, false, 0}, {3, 3, true, 0}} {
		problem, err := prepared(t, patientTable(patients(1, 80, false, j)), `{"sigma":3, "gamma":[1,1e5]}`)
		if err != nil || problem.Given("gamma").Float() != 1 {
			t.Errorf("%+v: learning by heart won (%v)", j, err)
		}
	}
}

// Light rows follow a curve and heavy ones a line, so the weights decide which kernel width is best.
func TestTuningCountsWeights(t *testing.T) {
	table := modeltest.Generate(rand.New(rand.NewPCG(1, 1)), 300, "a w y", func(r *rand.Rand, i int) modeltest.Row {
		a, weight := 6*r.Float64(), 1.0
		y := a + 0.3*r.NormFloat64()
		if i%5 > 0 {
			a, weight = a+8, 1e-4
			y = a + 5*math.Sin(3*a)
		}
		return modeltest.Row{value.Float(a), value.Float(weight), value.Float(y)}
	})
	problem, err := prepared(t, table, `{"weight":"w", "gamma":100, "sigma":[0.05,5]}`)
	if err != nil || problem.Given("sigma").Float() != 5 || problem.Trials[1].Value > 0.5 {
		t.Errorf("the light rows decided: %+v (%v)", problem.Trials, err)
	}
}
