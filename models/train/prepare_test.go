package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/evaluate"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/modeltest"
	"github.com/fmsql/fmsql/models/recommend"
	"github.com/fmsql/fmsql/models/train"
	"github.com/fmsql/fmsql/value"
)

func TestTaskAndInputsAreInferred(t *testing.T) {
	for _, c := range []struct{ table, target, options, want string }{
		{"a b y; 1 1 1; 1 2 2; 2 1 5", "y", "", "recommendation [a b]"},
		{"user item y; 1 1 1; 1 2 0; 2 1 1", "y", "", "recommendation [user item]"},
		{"a b y; 1 1 1; 1 2 2; 2 1 5", "y", `{"task":"regression"}`, "regression [a b]"},
		{"a b y; 1 1 1; 1 2 2; 2 1 5", "y", `{"numeric":["a","b"]}`, "regression [a b]"},
		{"a b y; 1 1 1; 1 2 2; 2 1 5", "Y", `{"item":"a"}`, "recommendation [b a]"},
		{"a b y; 1 1 x; 1 2 z; 2 1 x", "y", "", "classification [a b]"},
		{"a y; 1.5 0; 2 1; 3 1", "y", "", "classification [a]"},
		{"a y; 1.5 0; 2 1; 3 2", "y", "", "regression [a]"},
		{"id city y; 1 p 0; 2 p 1; 3 q 2", "y", "", "regression [id city]"},
		{"movie_id user_id; 1 1; 1 2; 2 1", "", "", "ranking [user_id movie_id]"},
		{"who what when; p x 2024-01-01; p y 2024-01-02; q x 2024-01-02", "", "", "ranking [who what]"},
		{"user_id item_id y rated_at; 1 1 1 5; 1 2 2 6; 2 1 5 7", "y", "", "recommendation [user_id item_id]"},
		{"user_id movie_id rating rated_at; 1 1 1 5; 1 2 2 6; 2 1 5 7", "", "", "ranking [user_id movie_id]"},
		{"who what; p 1; p 2; q 1", "", "", "ranking [who what]"},
		{"customer sku y; p 1 1; p 2 2; q 1 3", "y", "", "recommendation [customer sku]"},
		{"city movie_year y; p 1 11; p 2 22; q 1 33", "y", "", "regression [city movie_year]"},
		{"who what n; p x 1; p y 3; q x 2", "", `{"weight":"n"}`, "ranking [who what]"},
		{"who what n; p x 1; p y 3; q x 2", "n", `{"task":"ranking"}`, "ranking [who what]"},
		{"who what day y; p x 1 1; p y 2 2; q x 1 3", "y", `{"context":["day"]}`, "recommendation [who what day]"},
		{"a_id b_id c_id y; 1 1 1 1; 1 2 1 2; 2 1 2 5", "y", "", "regression [a_id b_id c_id]"},
	} {
		problem, err := modeltest.PrepareToy(t, modeltest.ParseTable(c.table), c.target, c.options)
		if err != nil {
			t.Errorf("%+v: %v", c, err)
		} else if got := fmt.Sprint(problem.Task, " ", problem.Inputs.Names()); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestMistakesNameTheirCause(t *testing.T) {
	const table = "a b w y; 1.5 p 1 1; 2 p -1 2; 3 q 1 3"
	for _, c := range []struct{ table, target, options, want string }{
		{table, "yy", "", `no column "yy"; did you mean "y"?`},
		{table, "y", `{"gues":1}`, `unknown option "gues"; did you mean "guess"?`},
		{table, "y", `{"guess":101}`, `"guess" must be a number from -1 to 100, not 101`},
		{table, "y", `{"guess":[]}`, `empty list`},
		{table, "y", `{"guess":1,"guess":2}`, `given twice`},
		{table, "y", `{"style":"fanzy"}`, `did you mean "fancy"?`},
		{table, "y", `{"threads":1.5}`, `whole number`},
		{table, "y", `{guess:1}`, `must be a JSON object`},
		{table, "y", `{"ignore":["zz"]}`, `option "ignore": the source has no column "zz"`},
		{table, "y", `{"ignore":["a","b","w"]}`, `no input to learn from`},
		{table, "y", `{"weight":"w"}`, `column "w", row 2: the weight -1`},
		{table, "y", `{"weight":"y"}`, `cannot be both the target and option "weight"`},
		{table, "y", `{"tfidf":["a"]}`, `holds no JSON`},
		{table, "b", `{"context":["a"]}`, `are for recommenders`},
		{table, "y", `{"positive":1}`, `is for classification`},
		{table, "b", `{"positive":"r"}`, `the labels are "p" and "q"`},
		{"a b c; p x k; q x l; p y l", "", "", `cannot tell who and what`},
		{"a y", "y", "", "no rows"},
		{"a y; 1 -; 2 -", "y", "", `column "y" is missing in all`},
		{"a y; 1 4; 2 4.0", "y", "", `only one value, 4`},
		{"a y; 1 4; 2 5; 3 oops", "y", "", `row 3: found "oops" among numbers`},
		{"a A y; 1 1 4; 2 1.5 5; 3 1 6", "y", "", `two columns named`},
	} {
		if _, err := modeltest.PrepareToy(t, modeltest.ParseTable(c.table), c.target, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestFreeTextIsNoKeyThoughSomeOfItRepeats(t *testing.T) {
	table := features.NewTable("reader", "body", "y")
	for i := range 40 {
		body := fmt.Sprint("see you at the station at ", i%30)
		table.Append(value.String(fmt.Sprint("r", i%3)), value.String(body), value.Int(int64(i%4)))
	}
	for options, want := range map[string]features.Role{
		`{"task":"regression"}`: features.Bag, `{"task":"regression","categorical":"body"}`: features.Categorical,
		`{}`: features.Categorical, // a long title may be an item
	} {
		problem, err := modeltest.PrepareToy(t, table, "y", options)
		if err != nil || problem.Inputs[1].Role != want ||
			strings.Contains(fmt.Sprint(problem.Notes), "free text") != (want == features.Bag) {
			t.Errorf("with %s: %v, %v", options, problem.Description, err)
		}
	}
}

func TestAnOnlyInputOfKeysMayComeBare(t *testing.T) {
	d := &models.Description{Inputs: features.Schema{{Name: "words", Role: features.Bag}}}
	for given, want := range map[string]string{
		`{"a":1}`: `{"a":1}`, `{"words":2}`: `{"words":2}`, `{"a":1,"words":"x"}`: `{"a":1,"words":"x"}`,
		`["a","b"]`: `["a","b"]`, `{"words":{"a":1}}`: `{"a":1}`, `[{"a":1}]`: `{"a":1}`, `["a"]`: "a", `{}`: "NULL",
	} {
		row := make([]value.Value, 1)
		if err := d.ParseInputs(given, row); err != nil || row[0].String() != want {
			t.Errorf("%s is read as %v: %v", given, row[0], err)
		}
	}
}

func TestPositiveLabel(t *testing.T) {
	for labels, want := range map[string]string{
		"-1; 2 1; 3 1": "1", "no; 2 Yes; 3 Yes": "Yes", "true; 2 true; 3 false": "true", "ham; 2 ham; 3 spam": "spam",
		"bad; 2 good; 3 good": "bad",
	} {
		target := modeltest.TrainToy(t, modeltest.ParseTable("a label; 1 "+labels), "label", "").Target
		if got := target.Labels.Key(target.Positive).String(); got != want {
			t.Errorf("%s: got %s", labels, got)
		}
	}
}

func TestRepeatsAverageOrAddUp(t *testing.T) {
	const table = "user item day y; b x 1 5; a y 1 1; a x 2 4; a y 1 2; a y 2 5; - x 1 1; a x 1 -"
	for _, c := range []struct {
		target, options string
		y               []float64
		weights, values []float32
		skipped         int
	}{
		{"y", `{"ignore":"day"}`, []float64{4, 8.0 / 3, 5}, nil, []float32{4, 8.0 / 3, 5}, 2},
		{"y", `{"context":"day"}`, []float64{4, 1.5, 5, 5}, nil, []float32{4, 3.25, 5}, 2},
		{"", `{"ignore":["day","y"]}`, nil, []float32{2, 3, 1}, []float32{2, 3, 1}, 1},
		{"", `{"ignore":"y","weight":"day"}`, nil, []float32{3, 4, 1}, []float32{3, 4, 1}, 1},
	} {
		p, err := modeltest.PrepareToy(t, modeltest.ParseTable(table), c.target, c.options)
		if err != nil {
			t.Fatal(err)
		}
		pairs := &models.Pairs{Starts: []int32{0, 2, 3}, Items: []int32{0, 1, 0}, Values: c.values}
		want, got := []any{c.y, c.weights, pairs, pairs, c.skipped}, []any{p.Y, p.Weights, p.Pairs, p.Catalog.Unpack(), p.Skipped}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", c.options, diff)
		}
	}
}

func TestListsOfSettingsAreTried(t *testing.T) {
	table := "a y"
	for i := range 50 {
		table += fmt.Sprint("; ", i, " ", 6+i%3)
	}
	m := modeltest.TrainToy(t, modeltest.ParseTable(table), "y", `{"guess":[-1,2,7,20],"style":["plain","fancy"]}`)
	if m.Guess != 7 || len(m.Trials) != 8 || m.Rows != 50 {
		t.Fatalf("chose %v from %d trials, for %d rows", m.Guess, len(m.Trials), m.Rows)
	}
	if failed := m.Trials[0]; failed.Error != "it diverged" || !math.IsNaN(failed.Value) {
		t.Errorf("the failed trial is %+v", failed)
	}
	if best := m.Trials[4]; best.Metric != "rmse" || math.Abs(best.Value-math.Sqrt(2.0/3)) > 0.05 {
		t.Errorf("the best trial is %+v", best)
	}
}

func FuzzOptions(f *testing.F) {
	f.Add(`{"guess":[1,2],"user":"user","item":"item","context":"[\"day\"]","seed":1e3}`)
	f.Add(`{"history":{"x":5},"among":["x",1],"include_seen":true,"context":{"day":1},"profile":[1]}`)
	f.Add(`{"k":3,"liked":2}`)
	table := modeltest.ParseTable("user item day y; b x 1 5; a y 1 1; a x 2 4; b z 2 2")
	f.Fuzz(func(t *testing.T, options string) {
		if problem, err := modeltest.PrepareToy(t, table, "y", options); err == nil && problem.Rows+problem.Skipped != table.Rows {
			t.Errorf("%d rows and %d skipped", problem.Rows, problem.Skipped)
		}
		m := modeltest.TrainToy(t, table, "y", `{"context":"day"}`)
		if query, err := recommend.ParseQuery(m.Description, options); err == nil {
			var list recommend.Ranking
			if err := list.Start(m, 0, query); err != nil || len(list.Top(10)) > 3 {
				t.Error(err, list.Top(10))
			}
		}
		_, _ = evaluate.Measure(t.Context(), m, table, options)
	})
}

func BenchmarkPrepareAMillionRatings(b *testing.B) {
	options, _ := models.ParseOptions(modeltest.ToyFamily, "")
	for b.Loop() {
		random, table := rand.New(rand.NewPCG(1, 2)), features.NewTable("user", "item", "y")
		for i := range int64(1_000_000) {
			table.Append(value.Int(i/166), value.Int((i*7919)%3706), value.Int(random.Int64N(5)))
		}
		if _, err := train.Prepare(b.Context(), models.Request{Options: options, Table: table, Target: "y"}); err != nil {
			b.Fatal(err)
		}
	}
}
