package engine_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/value"
)

// small has two inputs whose term "up" is their value. Marking it as fuzzylite's changes its dialect.
func small(fuzzylite bool, output, block string) string {
	mark := ""
	if fuzzylite {
		mark = "RANGE := (0 .. 1);"
	}
	return `FUNCTION_BLOCK VAR_INPUT a : REAL; b : REAL; END_VAR VAR_OUTPUT y : REAL; END_VAR
FUZZIFY a ` + mark + ` TERM up := (0, 0) (1, 1); END_FUZZIFY FUZZIFY b TERM up := (0, 0) (1, 1); END_FUZZIFY
DEFUZZIFY y ` + output + " END_DEFUZZIFY RULEBLOCK " + block + "\nEND_RULEBLOCK END_FUNCTION_BLOCK"
}

func same(a, b float64) bool { return math.Abs(a-b) < 1e-12 || (math.IsNaN(a) && math.IsNaN(b)) }

func TestConditions(t *testing.T) {
	missing := math.NaN()
	for _, c := range []struct {
		operators, condition string
		a, b, want           float64
	}{
		{"", "a IS up OR a IS NOT up AND b IS up", 0.7, 0.2, 0.7},
		{"AND : PROD;", "a IS up OR b IS up", 0.5, 0.5, 0.75},
		{"OR : BSUM;", "a IS up AND b IS up", 0.5, 0.75, 0.25},
		{"AND : HAMACHER;", "a IS up OR b IS up", 0.5, 0.5, 0.8},
		{"AND : PROD; OR : MAX;", "(a IS up OR b IS up) AND a IS up", 0.5, 0.4, 0.25},
		{"", "a IS NOT very up", 0.5, 0, 0.75},
		{"", "a IS very NOT up", 0.5, 0, 0.25},
		{"", "a AND NOT b", 0.9, 0.25, 0.75},
		{"", "a IS up OR b IS up", missing, 0.4, 0.4},
		{"", "a IS NOT up", missing, 0, 0},
		{"", "NOT a IS up", missing, 0, 0},
		{"", "NOT (NOT (a IS up))", missing, 0, 0},
		{"", "NOT (a IS NOT up)", missing, 0, 0},
		{"", "NOT (a IS up OR b IS up)", missing, 0, 0},
		{"", "NOT (a IS up AND b IS up)", missing, 0.25, 0.75},
		{"", "a IS any", missing, 0, 0},
		{"", "a IS any AND TRUE", 7, 0, 1},
	} {
		run := compile(t, small(false, "TERM t := 1;", c.operators+"RULE 1 : IF "+c.condition+" THEN y IS t;"))
		if got := fire(run, c.a, c.b).Strengths()[0]; !same(got, c.want) {
			t.Errorf("%s %s at %v, %v is %v, want %v", c.operators, c.condition, c.a, c.b, got, c.want)
		}
	}
}

func TestOutputsInBothDialects(t *testing.T) {
	const (
		both   = "RULE 1 : IF a IS up THEN y IS t; RULE 2 : IF b IS up THEN y IS u;"
		thrice = both + "RULE 3 : IF b IS up THEN y IS u;"
		first  = "RULE 1 : IF a IS up THEN y IS t;"
		values = "TERM t := 0; TERM u := 12;"
		hills  = "TERM t := (0, 0) (1, 1) (2, 0); TERM u := (4, 0) (5, 1) (6, 0);"
	)
	null := math.NaN()
	for _, c := range []struct {
		output, block       string
		a, b                float64
		standard, fuzzylite float64
	}{
		{values + "METHOD : COGS;", thrice, 0.5, 0.5, 8, 8},
		{values + "METHOD : COGS;", "ACCU : MAX;" + thrice, 0.5, 0.5, 6, 6},
		{values + "METHOD : COGS; ACCU : MAX;", thrice, 0.5, 0.5, 6, 8},
		{"TERM t := TRAPE 1 1 1 1; TERM u := (9, 0) (9, 1) (9, 0);", both, 0.75, 0.25, 3, 3},
		{"TERM t := TRIAN 1 1 1; TERM u := 9; METHOD : COGS;", both, 0.75, 0.25, 3, 3},
		{"TERM t := TRIAN 1 1 1; TERM u := TRIAN 4 5 6; RANGE := (0 .. 9);", both, 0.5, 0, 1, 1},
		{"TERM t := TRIAN 1 1 1; TERM u := GAUSS 5 1; RANGE := (0 .. 9);", both, 0.5, 0, 1, 1},
		{values + "METHOD : COGSS;", thrice, 0.5, 0.25, 6, 6},
		{values + "METHOD : RM;", both, 0.5, 0.5, 12, 12},
		{values + "METHOD : COA;", both, 0.4, 0.5, 12, 12},
		{values, "RULE 1 : IF a IS up THEN y IS t WITH 0.75, y IS u WITH 0.25;", 1, 0, 3, 3},
		{values + "DEFAULT := 5;", both, 1e-7, 0, 0, 5},
		{values + "DEFAULT := NC;", both, 0, 0, null, null},
		{"TERM t := FUNCTION a; TERM u := FUNCTION b; TERM v := 2;",
			"ACCU : MAX;" + both + "RULE 3 : IF a IS up THEN y IS v;",
			1, 1, 1.5, 1.5},
		{"TERM t := SINGLETONS (2, 1) (8, 0.5);", first, 1, 0, 4, 4},
		{hills + "METHOD : MM;", "ACCU : MAX;" + both, 0.5, 0.5, 3, 1},
		{hills + "METHOD : COA;", both, 0.5, 0.5, 3, 3},
		{hills + "METHOD : LM;", both, 0.25, 0.5, 4.5, 4.5},
		{hills, "ACCU : MAX;" + both + "END_RULEBLOCK RULEBLOCK ACCU : SUM;" + first, 1, 1, 7.0 / 3, 7.0 / 3},
		{"TERM t := (0, 0) (b, 1) (9, 0);", first, 1, 3, 4, 4},
		{"TERM t := (0, 0) (b, 1) (9, 0);", first, 1, null, null, null},
		{"TERM t := COSINE 2 6; METHOD : LM;", first, 1, 0, 6, 2},
		{"TERM t := FUNCTION log(100 * a);", first, 1, 0, 2, math.Log(100)},
		{"TERM t := FUNCTION 2 ^ 3 ^ 2;", first, 1, 0, 64, 512},
		{"TERM t := FUNCTION 2 * 5 % 3;", first, 1, 0, 4, 1},
		{"TERM t := FUNCTION -b ^ 2 - 1 + max(a, 3) / 2 * (gt(b, a) and !0);", first, 1, 2, -3.5, -3.5},
		{"TERM t := Linear 2 0 5; METHOD : COGS;", first, 1, null, 7, 7},
		{"TERM t := Linear 2 1; METHOD : COGS;", first, 1, null, null, null},
	} {
		for fuzzylite, want := range map[bool]float64{false: c.standard, true: c.fuzzylite} {
			if got := fire(compile(t, small(fuzzylite, c.output, c.block)), c.a, c.b).Number(0); !same(got, want) {
				t.Errorf("%s %s at %v, %v (fuzzylite: %v) is %v, want %v", c.output, c.block, c.a, c.b, fuzzylite, got,
					want)
			}
		}
	}
}

func TestMembersAndFunctionBlocks(t *testing.T) {
	block := strings.NewReplacer("FUZZIFY b", `FUZZIFY b["a key"]`).Replace(
		small(false, "TERM t := 1; METHOD : COGSS;", `RULE 1 : IF b["a key"] IS NOT up THEN y IS t;`))
	run := compile(t, block+" "+strings.Replace(block, "(0, 0) (1, 1); END_FUZZIFY\n", "(0, 0) (2, 1); END_FUZZIFY\n",
		1))
	for members, want := range map[string][2]float64{
		`{"a key":0.5}`: {0.5, 0.75}, `["other","a key"]`: {math.NaN(), 0.5}, `[]`: {1, 1},
		`a key`: {math.NaN(), 0.5}, `another key`: {1, 1},
		``: {math.NaN(), math.NaN()},
	} {
		if err := run.Read([]value.Value{{}, value.String(members)}); err != nil {
			t.Fatal(err)
		}
		if run.Fire(); !same(run.Number(0), want[0]) || !same(run.Number(1), want[1]) {
			t.Errorf("%s gives %v and %v, want %v", members, run.Number(0), run.Number(1), want)
		}
	}
}

func TestAnInputMayHaveBothTermsAndMembers(t *testing.T) {
	const rules = "RULE 1 : IF a IS up THEN y IS t; RULE 2 : IF a[sale] THEN y IS t;"
	run := compile(t, small(false, "TERM t := 1;", rules))
	for _, c := range []struct {
		a    value.Value
		want []float64
	}{
		{value.Float(0.25), []float64{0.25, 0}}, {value.String("sale"), []float64{0, 1}},
		{value.String("up"), []float64{1, 0}}, {value.String(`{"sale":0.5}`), []float64{0, 0.5}},
		{value.String("neither"), []float64{0, 0}},
	} {
		err := run.Read([]value.Value{c.a, {}})
		if run.Fire(); err != nil || !slices.Equal(run.Strengths(), c.want) {
			t.Errorf("%s gives %v, want %v: %v", c.a.Quoted(), run.Strengths(), c.want, err)
		}
	}
}

func TestTextMatchesItsTermInEveryFunctionBlock(t *testing.T) {
	block := small(false, "TERM t := 1;", "RULE 1 : IF a IS up THEN y IS t;")
	run := compile(t, block+" "+block)
	if err := run.Read([]value.Value{value.String("UP"), {}}); err != nil {
		t.Fatal(err)
	}
	if run.Fire(); run.Number(0) != 1 || run.Number(1) != 1 || run.Base().Outputs[1].Name != "y_2" {
		t.Errorf("got %v", run.Strengths())
	}
}

func TestTermsMaySayWhatMissingMeans(t *testing.T) {
	run := compile(t, strings.NewReplacer(
		"FUZZIFY a  TERM up := (0, 0) (1, 1);", "FUZZIFY a TERM up := (0, 0) (1, 1) MISSING 0.25;",
		"FUZZIFY b TERM up := (0, 0) (1, 1);", "FUZZIFY b TERM red := 1 MISSING 0.4; TERM blue := 2 missing 0.6;",
	).Replace(small(false, "TERM t := 1;", "RULE 1 : IF a IS NOT up THEN y IS t; RULE 2 : IF b IS red THEN y IS t;")))
	for b, want := range map[value.Value]float64{
		{}: 0.4, value.String("green"): 0.4, value.Int(7): 0.4, value.String("7"): 0.4,
		value.String("red"): 1, value.Int(1): 1, value.String("blue"): 0, value.Int(2): 0,
	} {
		if err := run.Read([]value.Value{{}, b}); err != nil {
			t.Fatal(err)
		}
		if run.Fire(); run.Strengths()[0] != 0.75 || run.Strengths()[1] != want {
			t.Errorf("%s gives %v, want 0.75 and %v", b.Quoted(), run.Strengths(), want)
		}
	}
	if run.Read([]value.Value{value.String("dwn"), {}}) == nil {
		t.Error("stray text in a numeric input was taken for missing")
	}
}

func TestRowsAllocateNothing(t *testing.T) {
	for _, path := range fuzzyliteExamples(t) {
		run, row := compile(t, readFile(t, path+".fcl")), readNumbers(t, path+".fld", 1)[400]
		base := run.Base()
		if testing.AllocsPerRun(5, func() { fire(run, row[:len(base.Inputs)]...).Answer(len(base.Outputs) - 1) }) > 0 {
			t.Errorf("%s allocates", path)
		}
	}
}

func TestFormsOfTheStandard(t *testing.T) {
	base := small(false, "TERM t := 0; TERM u := 100; METHOD : COGS;",
		"RULE 1 : IF a IS up THEN y IS t; RULE 2 : IF a IS up THEN y IS u WITH 0.25;")
	const local = "VAR w : REAL := 0.25; END_VAR VAR_OUTPUT"
	for _, c := range []struct {
		changes []string
		b       value.Value
		want    float64
	}{
		{[]string{"0.25", "b"}, value.Float(0.25), 20},
		{[]string{"0.25", "b"}, value.Value{}, 0},
		{[]string{"0.25", "b", "b : REAL", "b : REAL := 0.25"}, value.Value{}, 20},
		{[]string{"0.25", "b", "b : REAL", "b : REAL := 0.25"}, value.Int(1), 50},
		{[]string{"y IS t;", "y IS t WITH b, y IS t WITH 0.5;"}, value.Float(0.25), 25},
		{[]string{"0.25", "w", "VAR_OUTPUT", local}, value.Value{}, 20},
		{[]string{"100", "w", "VAR_OUTPUT", local}, value.Value{}, 0.05},
		{[]string{"END_FUNCTION_BLOCK", "OPTION cycle : 5; END_OPTION END_FUNCTION_BLOCK"}, value.Value{}, 20},
		{[]string{"METHOD", "RANGE(0..100); METHOD"}, value.Value{}, 20},
		{[]string{"100", "1_00"}, value.Value{}, 20},
		{[]string{"100", "16#64"}, value.Value{}, 20},
		{[]string{"100", "2#0110_0100"}, value.Value{}, 20},
		{[]string{"100", "16#sixteen\n"}, value.Value{}, 3.2},
		{[]string{"IF a", "IF b", "y : REAL", "y : REAL := 7"}, value.Value{}, 7},
		{[]string{"y :", "z, y :", "y IS t", "z WITH 0.5", "y IS u", "z"}, value.Value{}, 0.5},
		{[]string{"y :", "z, y :", "a IS up THEN y IS t", "b THEN z"}, value.Value{}, 0},
		{[]string{"IF a IS up THEN y IS t", "IF b THEN y IS t"}, value.String("true"), 20},
		{[]string{"IF a IS up THEN y IS t", "IF NOT b THEN y IS t"}, value.String("FALSE"), 20},
	} {
		run := compile(t, strings.NewReplacer(c.changes...).Replace(base))
		err := run.Read([]value.Value{value.Int(1), c.b})
		if run.Fire(); err != nil || !same(run.Number(0), c.want) {
			t.Errorf("%q at %s gives %v, want %v: %v", c.changes, c.b, run.Number(0), c.want, err)
		}
	}
}
