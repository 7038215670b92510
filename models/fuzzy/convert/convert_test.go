package convert_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/models/fuzzy/convert"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
)

const fis = `% saved by hand
[System]
Name='fan'
Type='mamdani'
Version=2.0
NumInputs=2
NumOutputs=1
NumRules=2
AndMethod='min'
OrMethod='max'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'

[Input1]
Name='heat #1'
Range=[0 10]
NumMFs=2
MF1='mf':'trapmf',[-1 0 2 4]
MF2='mf':'trimf',[6 8 10 0]

[Input2]
Name='damp'
Range=[0 1]
NumMFs=1
MF1='wet':'gaussmf',[0.5 1]

[Output1]
Name='speed'
Range=[0 12]
NumMFs=1
MF1='slow':'trapmf',[0 0 4 4]

[Rules]
1 0, 1 (1) : 1
2 1, -1 (0.5) : 1
`

const fll = `Engine: fan
InputVariable: heat # in degrees
  range: 0 10
  lock-range: true
  term: hot Triangle 0 10 20
  term: some Constant 0.5
OutputVariable: speed
  range: 0 80
  lock-range: true
  defuzzifier: WeightedAverage TakagiSugeno
  aggregation: Maximum
  default: nan
  term: off Constant 0
  term: full Linear 10 50
RuleBlock: first
  activation: General
  rule: if heat is hot then speed is full
  rule: if heat is some then speed is off
  rule: if heat is some then speed is off with 0.5
RuleBlock: second
  enabled: false
  rule: if heat is hot then speed is off
`

func answer(document *fcl.Document, inputs ...float64) float64 {
	run := engine.Compile(document.Base).NewRun()
	for i := range document.Base.Inputs {
		run.Set(i, inputs[i%len(inputs)])
	}
	run.Fire()
	return run.Number(0)
}

func TestWhatTheToolsMean(t *testing.T) {
	for _, c := range []struct {
		why, text string
		x, want   float64
	}{
		{"a plain rule", fis, 1, 2}, {"NOT is the term's complement", fis, 8, 8}, {"the middle where no rule fires", fis, 5, 6},
		{"multiples of pi", strings.Replace(fis, "[0 12]", "[-pi/2 2.5*pi]", 1), 5, math.Pi},
		{"a repeated name is the first", strings.Replace(fll, "RuleBlock: first", "term: off Constant 9\nRuleBlock: first", 1), 5, 40},
		{"every rule counts", fll, 5, 40}, {"the input and the output are locked", fll, 30, 80},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			text := "\uFEFF" + strings.ReplaceAll(c.text, "\n", lineEnd)
			document, err := convert.Reader(text)(text)
			if err != nil {
				t.Fatal(err)
			}
			if got := answer(document, c.x, 1); !(math.Abs(got-c.want) < 1e-9) {
				t.Errorf("%s: got %v, want %v", c.why, got, c.want)
			}
		}
	}
}

func TestMistakesArePlacedInTheFile(t *testing.T) {
	for _, c := range []struct{ text, right, wrong, want string }{
		{fis, "'trimf'", "'trimff'", `line 20, column 11: expected a shape, found "trimff"; did you mean "trimf"?`},
		{fis, "[6 8 10 0]", "[6 8]", "line 20, column 19: expected 3 numbers for trimf, found 2"},
		{fis, "[6 8 10 0]", "[9 8 10]", "line 20, column 11: the term \"mf_2\" is not valid"},
		{fis, "[0 10]", "[0 ten]", `line 17, column 10: expected a number, found "ten"`},
		{fis, "'centroid'", "'centre'", "line 13, column 15: expected an operator or a method"},
		{fis, "1 0, 1", "3 0, 1", "line 35, column 1: 3 is not the number of a term of heat #1, which has 2"},
		{fis, "1 0, 1", "0 0, 1", "line 35, column 1: this rule has no condition"},
		{fis, "1 0, 1", "1, 1", "line 35, column 1: expected 2 numbers, found 1"},
		{fis, "2 1, -1 (0.5) : 1\n", "", "line 8, column 10: NumRules is 2, but there are 1"},
		{fis, "'damp'", "'speed'", `line 29, column 7: the variable "speed" is declared twice`},
		{fll, "is hot then speed is full", "is hott then speed is full", `line 17, column 20: expected a term of heat`},
		{fll, "0 10 20", "0 10", "line 5, column 26: expected 3 numbers for Triangle"},
		{fll, "range: 0 10", "rang: 0 10", `line 3, column 3: expected a key of InputVariable, found "rang"; did you mean`},
		{fll, "General", "Highest 1", "line 16, column 15: expected the activation General"},
		{fll, "default: nan", "default nan", "line 12, column 3: expected a key, a colon and a value"},
	} {
		_, err := convert.Reader(c.text)(strings.Replace(c.text, c.right, c.wrong, 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives: %v\nwant: %s", c.wrong, err, c.want)
		}
	}
}

// FuzzRead checks that a text is either refused with a place, or can be run, and written in both formats or refused.
func FuzzRead(f *testing.F) {
	f.Add(fis)
	f.Add(fll)
	f.Fuzz(func(t *testing.T, text string) {
		read := convert.Reader(text)
		if read == nil {
			return
		}
		document, err := read(text)
		if mistake, placed := errors.AsType[*fcl.Error](err); err != nil {
			if !placed || mistake.Line < 1 || mistake.Column < 1 {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		if len(document.Base.Outputs) > 0 {
			answer(document, 1, 2)
		}
		_, _ = convert.WriteFIS(document.Base)
		_, _ = convert.WriteFLL(document.Base)
	})
}
