package features_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/value"
	"github.com/google/go-cmp/cmp"
)

func cell(x any) value.Value {
	switch x := x.(type) {
	case int:
		return value.Int(int64(x))
	case float64:
		return value.Float(x)
	case string:
		return value.String(x)
	case []byte:
		return value.Bytes(string(x))
	}
	return value.Value{}
}

func assign(name string, hint features.Hint, cells ...any) (features.Assignment, []int32, error) {
	table := features.NewTable(name)
	for _, x := range cells {
		table.Append(cell(x))
	}
	stats, err := features.Summarize(table.Columns[0], table.AllRows())
	if err != nil {
		return features.Assignment{}, nil, err
	}
	assigned, err := features.Assign(stats, table.AllRows(), hint)
	return assigned, table.AllRows(), err
}

func fit(t *testing.T, cells ...any) (features.Schema, *features.Data) {
	t.Helper()
	assigned, rows, err := assign("x", features.NoHint, cells...)
	if err != nil {
		t.Fatal(err)
	}
	schema, data, err := features.Fit(t.Context(), []features.Assignment{assigned}, rows, 1)
	if err != nil {
		t.Fatal(err)
	}
	return schema, data
}

func TestRoles(t *testing.T) {
	for _, c := range []struct {
		name  string
		hint  features.Hint
		cells []any
		want  features.Role
	}{
		{"city", 0, []any{"a", "b", "a"}, features.Categorical},
		{"user", 0, []any{1, 2, 1}, features.Categorical},
		{"shop_id", 0, []any{1, 2.0, "1"}, features.Categorical},
		{"movieId", 0, []any{1, 2, 1}, features.Categorical},
		{"Customer ID", 0, []any{1, 2, 1}, features.Categorical},
		{"PAID", 0, []any{1, 2, 1}, features.Numeric},
		{"shop_id", 0, []any{1.5, 2, 1.5}, features.Numeric},
		{"shop_id", 0, []any{1, 2, 1, "A7"}, features.Categorical},
		{"age", 0, []any{30, nil, "", 41}, features.Numeric},
		{"price", 0, []any{"0.5", "12", " 3e2 ", "-1"}, features.Numeric},
		{"zip", 0, []any{"05201", "55105", "55105", "T8H1N"}, features.Categorical},
		{"card", 0, []any{"12345678901234567890123", "12345678901234567890123"}, features.Categorical},
		{"genres", 0, []any{`["a"]`, `[]`, "b"}, features.Set},
		{"tags", 0, []any{`{"a":2}`, `["b"]`}, features.Bag},
		{"title", 0, []any{"[REC]", "[REC]", "[1]"}, features.Categorical},
		{"uuid", 0, []any{[]byte{0, 1}, []byte{0, 1}}, features.Categorical},
		{"id", 0, []any{1, 2, 3}, features.Unused},
		{"blank", 0, []any{nil, ""}, features.Unused},
		{"age", features.AsCategorical, []any{30, 30, 41}, features.Categorical},
		{"age", features.AsNumeric, []any{30, "n/a", 41}, features.Numeric},
		{"who", features.AsIdentity, []any{1.5, `["a"]`}, features.Categorical},
	} {
		if got, _, err := assign(c.name, c.hint, c.cells...); err != nil || got.Role != c.want {
			t.Errorf("%s %v: got %v, %v; want %v", c.name, c.cells, got.Role, err, c.want)
		}
	}
}

func TestBadColumnsAreNamed(t *testing.T) {
	for want, cells := range map[string][]any{
		`column "age", row 2: found "n/a" among numbers; pass {"numeric":["age"]}`: {30, "n/a", 41},
		`column "age", row 3: found "NaN" among numbers`:                           {30, 31, "NaN"},
		`column "age", row 2: the number is infinite`:                              {30, math.Inf(-1)},
	} {
		if _, _, err := assign("age", features.NoHint, cells...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSpellingsOfAKey(t *testing.T) {
	groups := [][]any{
		{1, 1.0, "1", "1.0"}, {"01"}, {"+1"}, {" 1"}, {[]byte("1")}, {-7, "-7"}, {1.1, "1.1"}, {"1.10"}, {"1e5"}, {100000},
		{1<<53 + 1, "9007199254740993"}, {1 << 53, float64(1 << 53)}, {math.MaxInt64}, {float64(1 << 63)}, {"1.1.0"},
	}
	var keys features.Dictionary
	for number, group := range groups {
		for _, x := range group {
			if got := keys.Add(cell(x)); got != int32(number) {
				t.Errorf("%#v is key %d, want %d", x, got, number)
			}
		}
	}
	keys.Sort()
	for _, group := range groups {
		if got := keys.Key(keys.Find(cell(group[len(group)-1]))); got != cell(group[0]) {
			t.Errorf("%#v came back as %#v", group[0], got)
		}
	}
	if keys.Find(value.Value{}) != features.Unknown || keys.Find(value.Int(2)) != features.Unknown {
		t.Error("found a key that was never added")
	}
}

func TestScoringEncodesAsTrainingDid(t *testing.T) {
	cells := []any{`{"b":2,"a":1,"b":1}`, nil, `{"size":"L","a":"0.5","off":false}`, `["c","a"]`, "b"}
	schema, data := fit(t, cells...)
	want := features.Encoded{
		Sparse: linalg.Sparse{
			Starts: []int64{0, 2, 2, 4, 6, 7}, Indices: []int32{0, 1, 0, 3, 0, 2, 1}, Values: []float32{1, 3, 0.5, 1, 1, 1, 1},
		},
	}
	if diff := cmp.Diff(want, data.Columns[0]); diff != "" {
		t.Fatal(diff)
	}
	encoded := make([]features.Cell, 1)
	for row, x := range cells {
		members := want.Row(row)
		terms, weights := members.Indices, members.Values
		err := schema.Encode([]value.Value{cell(x)}, encoded)
		if err != nil || !slices.Equal(encoded[0].Terms, terms) || !slices.Equal(encoded[0].Weights, weights) {
			t.Errorf("%v: got %+v, %v", x, encoded[0], err)
		}
	}
	row := []value.Value{cell(`{"a":1,"unseen":2}`)}
	if allocations := testing.AllocsPerRun(10, func() { _ = schema.Encode(row, encoded) }); allocations > 0 {
		t.Errorf("encoding allocates %v times", allocations)
	}
	for _, bad := range []string{`["a"`, `[["a"]]`, `{"a":1e99}`, "a b", strings.Repeat("[", 1<<20)} {
		if schema.Encode([]value.Value{cell(bad)}, encoded) == nil {
			t.Errorf("%.20s was accepted", bad)
		}
	}
}

func TestSideFeaturesGatherRepeatedKeys(t *testing.T) {
	schema, data := fit(t, "drama", "comedy", "drama")
	side := features.NewSide(schema, data, []int32{2, 2, 0}, 3)
	want := features.Encoded{Sparse: linalg.Sparse{Starts: []int64{0, 1, 1, 3}, Indices: []int32{1, 0, 1}, Values: []float32{1, 1, 1}}}
	if diff := cmp.Diff(want, side.Data.Columns[0]); diff != "" || side.Schema[0].Role != features.Set {
		t.Error(side.Schema[0].Role, diff)
	}
	if !side.Has(0) || side.Has(1) || side.Grown(4).Has(3) {
		t.Error("Has is wrong")
	}
	schema, data = fit(t, 1, 4, nil)
	if mean := features.NewSide(schema, data, []int32{0, 0, 0}, 1).Data.Columns[0].Numbers[0]; mean != 2.5 {
		t.Errorf("the mean is %v", mean)
	}
}

func TestLongColumnsSpanBlocks(t *testing.T) {
	table := features.NewTable("n")
	for i := range int64(150_000) {
		table.Append(value.Int(i))
	}
	for _, row := range table.AllRows() {
		if got := table.Columns[0].At(row); got != value.Int(int64(row)) {
			t.Fatalf("row %d holds %v", row, got)
		}
	}
}

func TestDictionaryAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var keys features.Dictionary
	numbers := map[value.Value]int32{}
	for range 50_000 {
		n := random.IntN(9000)
		key := cell([]any{n, -n, n << 40, float64(n) + 0.5, "k" + strconv.Itoa(n), strconv.Itoa(n)}[random.IntN(6)])
		if _, known := numbers[features.Canonical(key)]; !known {
			numbers[features.Canonical(key)] = int32(len(numbers))
		}
		if got := keys.Add(key); got != numbers[features.Canonical(key)] {
			t.Fatalf("%v is key %d", key, got)
		}
	}
	clone := keys.Clone()
	for key, number := range numbers {
		if got := clone.Find(key); got != number {
			t.Fatalf("%v is key %d, want %d", key, got, number)
		}
	}
}

func TestKeysThatCountUpMayBeFollowedByAnyOthers(t *testing.T) {
	for _, first := range []int64{-2, 0, 1000, math.MaxInt64 - 1} {
		list := []value.Value{
			value.Int(first), value.String(strconv.FormatInt(first+1, 10)), value.Int(first + 2), value.Int(first - 1),
			value.Int(first + 3), value.String("x"), value.Bytes("x"), value.Bytes(""), value.Float(0.5),
		}
		var keys features.Dictionary
		for _, key := range list {
			keys.Add(key)
		}
		clone, other := keys.Clone(), keys.Clone()
		if clone.Add(value.String("mine")) != other.Add(value.String("ours")) || clone.Key(9).Text() != "mine" {
			t.Error("clones do not grow apart")
		}
		for number, key := range list {
			if got := keys.Find(key); got != int32(number) || keys.Key(got) != key {
				t.Errorf("from %d, %v is key %d, want %d", first, key, got, number)
			}
		}
		for _, absent := range []value.Value{value.Int(first + 4), value.Int(first - 2), value.String("mine"), {}} {
			if got := keys.Find(absent); got != features.Unknown {
				t.Errorf("from %d, %v is key %d", first, absent, got)
			}
		}
	}
}

func TestMeasuresOfAnySizeScaleAlike(t *testing.T) {
	for _, unit := range []float64{1, 1e300, 1e-300} {
		schema, data := fit(t, 1.5*unit, nil, 3.5*unit)
		var scaled linalg.Vector
		features.FitScaling(schema, data, nil).Apply([]features.Cell{{Number: 4.5 * unit}}, &scaled)
		if !slices.Equal(scaled.Values, []float32{2}) {
			t.Errorf("in units of %g, two deviations are %v", unit, scaled.Values)
		}
	}
}

func TestTextThatOnlyLooksLikeAListOrASentenceStaysAKey(t *testing.T) {
	for _, cells := range [][]any{
		{"Austin, TX", "Dallas, TX", "Waco, TX", "Reno, NV", "Waco, TX"},
		{"1,5", "2,5", "1,2", "2,1", "5,1", "1,5"},
		{"bank transfer (automatic)", "credit card (automatic)", "bank transfer (automatic)", "credit card (automatic)"},
	} {
		if assigned, _, err := assign("x", features.NoHint, cells...); err != nil || assigned.Role != features.Categorical {
			t.Errorf("%v: %+v, %v", cells, assigned, err)
		}
	}
}

func TestALongTailIsNoOutlier(t *testing.T) {
	numbers := make([]float64, 1000)
	for i := range 300 {
		numbers[i] = math.Pow(1.05, float64(i))
	}
	if got := features.FitRange(numbers); got.Low != 0 || got.High != numbers[299] {
		t.Errorf("the range is %v", got)
	}
}

func TestTimesAreKnownHoweverTheyAreStored(t *testing.T) {
	for _, cell := range []value.Value{value.Int(1700000000), value.String("1700000000"), value.String("2023-11-14")} {
		table := features.NewTable("when")
		table.Append(cell)
		if stats, err := features.Summarize(table.Columns[0], table.AllRows()); err != nil || !stats.IsTime() {
			t.Errorf("%s is no time: %v", cell.Quoted(), err)
		}
	}
}

func TestCollectionsAreTheSameHoweverThreadsPartThem(t *testing.T) {
	random, cells := rand.New(rand.NewPCG(3, 4)), []any{}
	for row := range 1000 {
		// One key comes first as text and later as a number, and may repeat within a row.
		key := random.IntN(row/10 + 1)
		cells = append(cells, []any{
			nil, fmt.Sprintf(`{"%d":2,"w%d":-1.5,"%[1]d":0.25}`, key, row%7), fmt.Sprintf(`[%d,"x"]`, key),
		}[random.IntN(3)])
	}
	schema, data := fit(t, cells...)
	assigned, rows, _ := assign("x", features.NoHint, cells...)
	parted, partedData, err := features.Fit(t.Context(), []features.Assignment{assigned}, rows, 3)
	if err != nil || !reflect.DeepEqual(data, partedData) || !reflect.DeepEqual(schema, parted) {
		t.Fatalf("three threads give other rows or keys: %v", err)
	}
	got, want := make([]features.Cell, 1), make([]features.Cell, 1)
	for row, x := range cells {
		data.Row(row, got)
		if err := schema.Encode([]value.Value{cell(x)}, want); err != nil ||
			!slices.Equal(got[0].Terms, want[0].Terms) || !slices.Equal(got[0].Weights, want[0].Weights) {
			t.Fatalf("%v was fitted as %v, and is encoded as %v: %v", x, got, want, err)
		}
	}
	cells[900], cells[500] = "{late", "{early"
	assigned, rows, _ = assign("x", features.NoHint, cells...)
	if _, _, err = features.Fit(t.Context(), []features.Assignment{assigned}, rows, 3); !strings.Contains(fmt.Sprint(err), "row 501") {
		t.Errorf("got %v", err)
	}
}
