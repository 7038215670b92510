package fcl_test

import (
	"errors"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models/fuzzy/check"
	"github.com/fmsql/fmsql/models/fuzzy/convert"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

const tipper = `FUNCTION_BLOCK tipper
VAR_INPUT
  service : REAL;
  food : REAL;
END_VAR
VAR_OUTPUT tip : REAL; END_VAR
FUZZIFY service
  TERM poor := (0, 1) (4, 0);
  TERM good := TRIAN 1 5 9;
END_FUZZIFY
FUZZIFY food TERM rancid := SIGM -2 3; END_FUZZIFY
DEFUZZIFY tip
  TERM cheap := TRAPE 0 4 6 10;
  TERM average := GAUSS 15 2;
  METHOD : COG;
  RANGE := (0 .. 30);
END_DEFUZZIFY
RULEBLOCK first
  AND : MIN;
  RULE 1 : IF service IS poor OR food IS rancid THEN tip IS cheap;
  RULE 2 : IF service IS good AND NOT (food IS rancid) THEN tip IS average WITH 0.5;
END_RULEBLOCK
END_FUNCTION_BLOCK
`

func parse(t *testing.T, text string) *fcl.Document {
	t.Helper()
	document, err := fcl.Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return document
}

func TestMistakesArePlacedAndNamed(t *testing.T) {
	for _, c := range []struct{ right, wrong, want string }{
		{"IF service IS poor", "IF servise IS poor",
			`line 20, column 15: expected a declared variable, found "servise"; did you mean "service"?`},
		{"IS poor", "IS pour", `line 20, column 26: expected a term of service, found "pour"; did you mean "poor"?`},
		{"IS good", "IS verry good", `line 21, column 26: expected a hedge, found "verry"; did you mean "very"?`},
		{"IS cheap", "IS 小", `line 20, column 61: expected a term of tip, found "小"; choose from cheap, average`},
		{"TRIAN", "TRAIN",
			`line 9, column 16: expected a shape, a list of points or a value, found "TRAIN"; did you mean "TRIAN"?`},
		{"1 5 9", "1 5", `line 9, column 25: expected 3 numbers for TRIAN, found ";"`},
		{"1 5 9", "1 9 5", `line 9, column 16: the term "good" is not valid: its points must go from left to right`},
		{"(4, 0);", "(4, 0)", `line 9, column 3: expected ";", found "TERM"`},
		{"(4, 0);", "(4, 7);", `line 8, column 16: the term "poor" is not valid: its degrees must be from 0 to 1`},
		{"TERM good", "TERM poor", `line 9, column 8: service has two terms named "poor"`},
		{"food : REAL", "food REAL", `line 4, column 8: expected ":", found "REAL"`},
		{"food : REAL", "service : REAL", `line 4, column 3: the variable "service" is declared twice`},
		{"END_VAR\nVAR_O", "VAR_O", `line 5, column 1: expected END_VAR, found "VAR_OUTPUT"`},
		{"COG;", "COGG;", `found "COGG"; did you mean COG?`},
		{"COG;", "COGS;",
			`line 13, column 8: expected a single value for COGS, found the shape "cheap"; use METHOD : COG`},
		{"GAUSS 15 2", "15", `line 14, column 8: expected a shape like that of "cheap"`},
		{"AND : MIN", "AND : MAX", `line 19, column 9: expected MIN, PROD, BDIF`},
		{"rancid THEN", "rancid THEM",
			`line 20, column 49: expected AND, OR or THEN, found "THEM"; did you mean THEN?`},
		{"THEN tip IS cheap", "THEN food IS rancid",
			`line 20, column 54: expected an output after THEN, found the input "food"`},
		{"(food IS rancid)", "(food IS rancid", `line 21, column 55: expected AND, OR or ")", found "THEN"`},
		{"WITH 0.5", "WITH -1", `line 21, column 81: expected a weight of 0 or more, found -1`},
		{"END_RULEBLOCK\n", "",
			`line 22, column 1: expected RULE, AND, OR, ACT, ACCU, DEFAULT or END_RULEBLOCK, found "END_FUNCTION_BLOCK"`},
		{"END_FUNCTION_BLOCK\n", "", `line 23, column 1: expected VAR_INPUT`},
		{"FUZZIFY food", "FUZIFY food", `did you mean FUZZIFY?`},
		{"(0 .. 30)", "(30 .. 0)", `line 16, column 12: expected a range from low to high`},
		{"METHOD", "(* METHOD", `line 15, column 3: expected "*)" to end this comment`},
		{"SIGM -2 3", "FUNCTION sine(x)", `did you mean sin?`},
		{"SIGM -2 3", "FUNCTION tip",
			`line 11, column 38: expected an input, or an output declared before food, found "tip"`},
		{"service IS poor", "service poor", `column 23: expected IS, found "poor"; write a term, as in service IS poor`},
		{"service IS poor", "service = poor", `column 25: expected a number, a text in single quotes such as 'poor'`},
		{"service IS poor", "service < fod", `found "fod"; did you mean "food"?`},
		{"service IS poor", "service = NULL", `column 25: nothing is equal to a missing value`},
		{"service IS poor", "service IN (1 2)", `column 29: expected "," or ")", found "2"`},
		{"service IS poor", "service BETWEEN 1 OR 2", `column 33: expected AND, found "OR"`},
		{"service IS poor", "service < ABOUT 0", `column 31: ABOUT needs a finite number, and WITHIN`},
		{"service IS poor", "service + 1 = 'a'", `column 15: expected a number to compare this with`},
		{"service IS poor", "1 < 2", `column 15: expected a comparison with an input`},
		{"service IS poor", "tip > 2", `column 15: expected an input, found the output "tip"`},
		{"service IS poor", "service = 'it''s", `line 20, column 25: expected a second single quote`},
		{"RULE 2", "RULE 2 PRIORITY 0", `line 21, column 19: expected a whole number from 1`},
		{"RULE 2", "RULE R-2", `line 21, column 9: expected ":", found "-"; a name that is not one word`},
		{"WITH 0.5", "BECAUSE so", `line 21, column 84: expected a reason in single quotes`},
		{"COG;", "COG; DEFAULT := chep;", `line 15, column 28: expected a number or a term of tip`},
		{"OR food IS rancid", "OR good",
			`column 34: expected a variable, found the term "good"; write service IS good`},
		{"RULE 2 : IF", "IF", `found "IF"; a rule begins "RULE 1 : IF"`},
		{"IS cheap", "IS cheap ELSE tip IS average", `found "ELSE"; write another rule with NOT`},
		{"IS poor", "IS 'bad'", `the condition service = 'bad'`},
		{"TERM poor", "TERM so poor", `column 11: expected ":=", found "poor"; a name that is not one word`},
		{"(4, 0)", "(4,5, 0)", `column 27: expected ")", found ","; points are (value, degree)`},
		{"TRIAN 1 5 9", "TRIAN 1,5 9", `column 23: expected a number, found ","`},
		{"1 5 9", "1 5 6 9", `column 28: expected 3 numbers for TRIAN, found one more`},
		{"GAUSS 15 2", "food * 2", `found "*"; a formula begins with FUNCTION`},
		{"(4, 0);", "(4, 0) MISSING 50;", `column 38: expected a degree from 0 to 1, found 50`},
		{"(0 .. 30)", "(0, 30)", `expected "..", found ","; write RANGE := (0 .. 10);`},
		{"FUZZIFY food TERM rancid := SIGM -2 3; END_FUZZIFY", "", `found "rancid"; food needs a FUZZIFY block`},
		{tipper, "rules/tipper.fcl", `found the name of a file`},
		{tipper, "", `line 1, column 1: expected FUNCTION_BLOCK, found the end of the text`},
	} {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			_, err := fcl.Parse("\uFEFF" + strings.ReplaceAll(strings.Replace(tipper, c.right, c.wrong, 1), "\n",
				lineEnd))
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q gives: %v\nwant: %s", c.wrong, err, c.want)
				break
			}
		}
	}
}

func answer(base *rules.Base, inputs ...float64) float64 {
	run := engine.Compile(base).NewRun()
	for i, x := range inputs {
		run.Set(i, x)
	}
	run.Fire()
	return run.Number(0)
}

func TestSpellingMakesNoDifference(t *testing.T) {
	want := answer(parse(t, tipper).Base, 3, 4)
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(tipper) }
	block := regexp.MustCompile(`(?s)RULEBLOCK.*END_RULEBLOCK`).FindString(tipper)
	for name, text := range map[string]string{
		"lower case": strings.ToLower(tipper),
		"mixed case": replace("IF service IS poor", "iF SERVICE is Poor"),
		"one line":   replace("\n", " "),
		"tight":      replace(" := ", ":=", " : ", ":", ", ", ",", " .. ", "..", ") (", ")("),
		"spaces":     replace(" ", "\u00a0\t"),
		"comments":   replace(";", "; // it's \"x\n (* a * ) *) /* END_VAR */ # RULE\n"),
		"names": replace("service", "обслуживание", "poor", "差", "food", "खाना", "cheap", "ΦΘΗΝΟΣ", "good",
			"d\xe9j\xe0"),
		"keywords": replace("service", "range", "poor", "very", "food", "not", "cheap", "1st", "good", "any",
			"rancid", "min"),
		"quotes":      replace("service", `"the ""service"""`, "poor", `"THEN"`),
		"no titles":   replace(" tipper", "", " first", ""),
		"long titles": replace("tipper", "Tip-Calculator v1.0 (new)", "first", "\n first"),
		"bare rules":  replace("cheap;", "cheap", "0.5;", "5e-1"),
		"as in SQL": replace("REAL;\n  food", "FLOAT; -- it's 0 to 10\n  food", "END_VAR", "END_VAR;",
			"END_FUNCTION_BLOCK", "END_FUNCTION_BLOCK;", "TRIAN 1 5 9", "TRIAN(1, 5, 9)",
			"COG;", "COG; DEFAULT := NULL;"),
		"minus signs": replace("SIGM -2 3", "FUNCTION 1 / (1 + exp(2 * (x\n-- -3)))", "\nRULEBLOCK first\n",
			"\nRULEBLOCK a--b ACT : PROD; ACT : MIN;"),
		"rules first": replace(block, "", "FUZZIFY service", block+" FUZZIFY service"),
	} {
		if got := answer(parse(t, text).Base, 3, 4); got != want {
			t.Errorf("%s gives %v, want %v", name, got, want)
		}
	}
}

func TestSurprisesAreNoted(t *testing.T) {
	if notes := parse(t, tipper).Notes; notes != nil {
		t.Errorf("got %q", notes)
	}
	for _, c := range []struct{ from, to, want string }{
		{"tip : REAL;", "fee, tip : REAL;", "no rule concludes on fee"},
		{"(0 .. 30)", "(10 .. 30)", "the term cheap lies outside the RANGE of tip"},
		{"tip IS cheap", "tip IS NOT cheap", "NOT after THEN"},
	} {
		notes := parse(t, strings.Replace(tipper, c.from, c.to, 1)).Notes
		if len(notes) != 1 || !strings.Contains(notes[0], c.want) {
			t.Errorf("%s gives %q", c.to, notes)
		}
	}
}

func TestWrittenTextReadsTheSame(t *testing.T) {
	base := parse(t, strings.NewReplacer("  RANGE := (0 .. 30);", "", "AND : MIN;",
		"ACCU : BSUM;").Replace(tipper)).Base
	base.Outputs[0].Default, base.Inputs[0].Terms[0].Prior, base.Inputs[0].Terms[1].Prior = 3, 0.25, 0.75
	if again := parse(t, fcl.Write(base, func(int) string { return "a\nb" })).Base; !reflect.DeepEqual(base, again) {
		t.Errorf("got %+v\nwant %+v", again, base)
	}
}

const policy = `FUNCTION_BLOCK Bob's policy
VAR_INPUT age : INT; income, debt : REAL; "home town" : TEXT := 'Bonn'; work : TEXT; tags : TEXT; END_VAR
VAR_OUTPUT decision : TEXT; limit : REAL; END_VAR
DEFUZZIFY decision TERM refer; TERM decline; TERM "go on"; DEFAULT := refer; END_DEFUZZIFY
RULEBLOCK a
RULE K PRIORITY 1 : IF age < 21 OR age IS NULL OR NOT tags[new] MISSING 0.5 THEN decision IS decline BECAUSE 'It''s so';
RULE K : IF (debt + 1) / (income - (1 - age)) >= ABOUT 0.4 WITHIN 0.1 MISSING 0.2 THEN decision = 'go on', limit = -income * 3;
END_RULEBLOCK RULEBLOCK b
RULE K : IF "home town" NOT IN ('Rome', 7, TRUE) AND work <> "home town" AND age NOT BETWEEN -1 AND debt ^ 2 THEN limit IS -5.5;
END_RULEBLOCK END_FUNCTION_BLOCK`

func TestRulesAreSpelledAsTheyRead(t *testing.T) {
	base, labels := parse(t, policy).Base, ""
	for _, rule := range base.Rules() {
		text := base.RuleText(rule, rules.Exact)
		head, _, _ := strings.Cut(policy, "RULEBLOCK")
		again := parse(t, head+"RULEBLOCK RULE 1 : "+text+"; END_RULEBLOCK END_FUNCTION_BLOCK").Base
		if own := &again.Blocks[0].Rules[0]; !reflect.DeepEqual(own.If, rule.If) || again.RuleText(own, rules.Exact) != text {
			t.Errorf("%s reads as %s", text, again.RuleText(own, rules.Exact))
		}
		labels += rule.Name + " "
	}
	if labels != "K K_2 b.K " {
		t.Errorf("the labels are %s", labels)
	}
}

func TestLimitsAreRefused(t *testing.T) {
	const deep = 20_000
	for want, text := range map[string]string{
		"bytes long":          strings.Repeat(" ", 8<<20+1),
		"21, column":          strings.Replace(tipper, "NOT (", strings.Repeat("NOT ", deep)+"(", 1),
		"more than 200 deep":  strings.Replace(tipper, "NOT (", strings.Repeat("(", deep), 1),
		"nested more than":    strings.Replace(tipper, "SIGM -2 3", "FUNCTION "+strings.Repeat("x+", deep)+"x", 1),
		"11, column":          strings.Replace(tipper, "SIGM -2 3", "FUNCTION "+strings.Repeat("-sin(", deep), 1),
		"more than 200 hedge": strings.Replace(tipper, "IS good", "IS "+strings.Repeat("very ", deep)+"good", 1),
		"10000 points":        strings.Replace(tipper, "SIGM -2 3", strings.Repeat("(1,1)", deep), 1),
	} {
		if _, err := fcl.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzParse checks that a text is either refused with a place, or can be run and put in words.
func FuzzParse(f *testing.F) {
	f.Add(tipper, 3.0)
	f.Add(tipper+strings.Replace(tipper, "COG", "MM", 1), math.Inf(1))
	f.Add(`FUNCTION_BLOCK VAR_INPUT a, b : REAL; END_VAR VAR_OUTPUT y : INT; z : STRING; w : REAL; END_VAR
FUZZIFY a RANGE := (-inf .. inf); TERM t := Bell 0 b 2 0.5; TERM u := Function gt(x, b[k]) ^ ~2; END_FUZZIFY
DEFUZZIFY y TERM l := Linear 1 2 3; TERM r := Ramp 0 1; METHOD : COGS; DEFAULT := nan | NC; END_DEFUZZIFY
DEFUZZIFY z TERM s := SINGLETONS (1, 1) (a, 0.5); METHOD : COA; END_DEFUZZIFY
DEFUZZIFY w TERM p := (y, 0) (a, 1); TERM q := Discrete 0 0 1 1 0.5; METHOD : COA; ACCU : NMAX; END_DEFUZZIFY
RULEBLOCK ACT : BDIF; RULE 1 : if a is not very t or b then y is seldom l and z is s and w is p with 0.5
RULE 2 : if a is any and y is l then y is r and w is q END_RULEBLOCK END_FUNCTION_BLOCK`, 0.5)
	f.Add(policy, 21.0)
	f.Fuzz(func(t *testing.T, text string, x float64) {
		document, err := fcl.Parse(text)
		if mistake, placed := errors.AsType[*fcl.Error](err); err != nil {
			if !placed || mistake.Line < 1 || mistake.Column < 1 {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		base := document.Base
		run := engine.Compile(base).NewRun()
		for i := range base.Inputs {
			run.Set(i, x+float64(i))
		}
		run.Fire()
		for output := range base.Outputs {
			run.Answer(output)
		}
		for _, rule := range base.Rules() {
			base.RuleText(rule, rules.Unquoted)
		}
		if _, err := check.Text(t.Context(), run.Engine); err != nil {
			t.Fatal(err)
		}
		_, _ = convert.WriteFIS(base)
		_, _ = convert.WriteFLL(base)
		_, _ = fcl.ParseWithRows(text, []fcl.Row{{Label: "row", Rule: text[len(text)/2:]}})
	})
}
