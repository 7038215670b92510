package check_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models/fuzzy/check"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/value"
)

func compile(t *testing.T, rules string) *engine.Engine {
	t.Helper()
	document, err := fcl.Parse(`FUNCTION_BLOCK VAR_INPUT n : INT; x : REAL; c : TEXT; f : BOOL; END_VAR
		VAR_OUTPUT y : TEXT; END_VAR FUZZIFY x TERM low := (1, 1) (3, 0); END_FUZZIFY
		RULEBLOCK ` + rules + " END_RULEBLOCK END_FUNCTION_BLOCK")
	if err != nil {
		t.Fatal(err, rules)
	}
	return engine.Compile(document.Base)
}

// findings lists them as "kind label", with the other rule of a conflict.
func findings(t *testing.T, e *engine.Engine) (list []string) {
	t.Helper()
	found, err := check.Text(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range found {
		if other, _, _ := strings.Cut(f.Detail, " "); f.Kind == check.Conflict {
			f.Label += " " + other
		}
		list = append(list, f.Kind+" "+f.Label)
	}
	slices.Sort(list)
	return list
}

func condition(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	switch random.IntN(5 + 3*depth) {
	case 0, 1:
		return pick("n", "x") + pick(" < ", " <= ", " = ", " <> ", " >= ", " > ") + pick("1", "2", "3")
	case 2:
		return "c " + pick("= 'a'", "<> 'b'", "IN ('a', 'b')", "NOT IN ('a', 'c')")
	case 3:
		return pick("n", "x", "c", "f") + pick(" IS NULL", " IS NOT NULL")
	case 4:
		return pick("f", "NOT f", "x IS low", "x IS NOT very low", "x > ABOUT 2 WITHIN 1", "n BETWEEN 2 AND 3")
	case 5:
		return "NOT (" + condition(random, depth-1) + ")"
	default:
		return "(" + condition(random, depth-1) + pick(" AND ", " OR ") + condition(random, depth-1) + ")"
	}
}

func everyRow() (rows [][]value.Value) {
	null := value.Value{}
	for _, n := range []value.Value{null, value.Int(0), value.Int(1), value.Int(2), value.Int(3), value.Int(4)} {
		for x := range 8 {
			for _, c := range []string{"", "a", "b", "c", "d"} {
				for _, f := range []value.Value{null, value.Int(0), value.Int(1)} {
					if rows = append(rows, []value.Value{n, value.Float(float64(x) / 2), value.String(c), f}); x == 0 {
						rows[len(rows)-1][1] = null
					}
				}
			}
		}
	}
	return rows
}

func TestFindingsAgreeWithTryingEveryRow(t *testing.T) {
	random, rows, kinds := rand.New(rand.NewPCG(1, 2)), everyRow(), map[string]int{}
	for range 300 {
		var plain, prioritized string
		priorities, labels := make([]int, 2+random.IntN(7)), []int{}
		for i := range priorities {
			priorities[i], labels = 1+random.IntN(3), append(labels, random.IntN(2))
			rule := fmt.Sprintf(": IF %s THEN y IS l%d;", condition(random, 2), labels[i])
			plain += fmt.Sprintf("RULE %d %s", i, rule)
			prioritized += fmt.Sprintf("RULE %d PRIORITY %d %s", i, priorities[i], rule)
		}
		e, want := compile(t, prioritized), map[string]bool{}
		for i := range priorities {
			want[fmt.Sprint("dead ", i)] = true
		}
		run, alone := e.NewRun(), compile(t, plain).NewRun()
		for _, row := range rows {
			if run.Read(row) != nil || alone.Read(row) != nil {
				t.Fatal(row)
			}
			run.Fire()
			alone.Fire()
			if degrees := alone.Strengths(); len(run.Activations(0)) == 0 {
				want["gap y"] = true
			} else {
				for _, a := range run.Activations(0) {
					delete(want, fmt.Sprint("dead ", a.Rule))
					for j := range a.Rule {
						if degrees[j] == 1 && degrees[a.Rule] == 1 && priorities[j] == priorities[a.Rule] && labels[j] != labels[a.Rule] {
							want[fmt.Sprint("conflict ", a.Rule, " ", j)] = true
						}
					}
				}
			}
		}
		got := findings(t, e)
		if !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("%s\ngot  %q\nwant %q", prioritized, got, slices.Sorted(maps.Keys(want)))
		}
		for _, finding := range got {
			kinds[finding[:3]]++
		}
	}
	if len(kinds) != 3 || kinds["gap"] == 300 {
		t.Errorf("the policies were too alike: %v", kinds)
	}
}

func TestArithmeticAndKeys(t *testing.T) {
	const rest = "RULE z PRIORITY 9 : IF TRUE THEN y IS c;"
	for rules, want := range map[string]string{
		"RULE 1 : IF x / n > 500 THEN y IS a; RULE 2 : IF n > 12 AND x < 9000 THEN y IS b;":                  "conflict 2 1,gap y",
		"RULE 1 PRIORITY 1 : IF x < n THEN y IS a; RULE 2 PRIORITY 1 : IF n <= x THEN y IS b;" + rest:        "",
		"RULE 1 PRIORITY 1 : IF x / n > 5 THEN y IS a; RULE 2 PRIORITY 2 : IF x / n > 6 THEN y IS b;" + rest: "dead 2",
		"RULE 1 PRIORITY 1 : IF c[a] THEN y IS a; RULE 2 PRIORITY 1 : IF c[b] THEN y IS b;" + rest:           "conflict 2 1",
		"RULE 1 PRIORITY 1 : IF n > 1 AND n < 2 THEN y IS a;" + rest:                                         "dead 1",
		"RULE 1 PRIORITY 1 : IF TRUE THEN y IS a WITH 0.9;" + rest:                                           "",
	} {
		if got := strings.Join(findings(t, compile(t, rules)), ","); got != want {
			t.Errorf("%s gives %q, want %q", rules, got, want)
		}
	}
}

func TestAGapsExampleDividesByZeroOnlyIfItMust(t *testing.T) {
	for _, c := range []struct {
		low, high string
		isWanted  func(x, n float64) bool
	}{
		{"x / n < ABOUT 0.3 WITHIN 0.05", "x / n > ABOUT 0.5 WITHIN 0.1", func(x, n float64) bool { return x/n >= 0.35 && x/n <= 0.4 }},
		{"x / n < 0.35", "x / n > 0.35", func(x, n float64) bool { return x/n == 0.35 }},
		{"x / n < 431", "x / n > 432", func(x, n float64) bool { return x/n >= 431 && x/n <= 432 }},
		{"n < 21 OR 1 / x < 2", "1 / x > 4", func(x, n float64) bool { return n == 21 && x >= 0.25 && x <= 0.5 }},
		{"1 < x / n", "1 > x / n", func(x, n float64) bool { return x/n == 1 }},
		{"x / n < 1 OR x IS NULL", "x / n >= 1 OR n IS NULL", func(_, n float64) bool { return n == 0 }},
	} {
		found, err := check.Text(t.Context(), compile(t, "RULE 1 : IF "+c.low+" THEN y IS a; RULE 2 : IF "+c.high+" THEN y IS b;"))
		if err != nil || len(found) == 0 || found[0].Kind != check.Gap {
			t.Fatal(c.low, found, err)
		}
		var row struct{ X, N float64 }
		if err := json.Unmarshal([]byte(found[0].Example), &row); err != nil || !c.isWanted(row.X, row.N) {
			t.Errorf("between %s and %s: %s", c.low, c.high, found[0].Detail)
		}
	}
}
