package engine_test

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/internal/shareddata"
	"github.com/fmsql/fmsql/models/fuzzy/convert"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

func compile(t testing.TB, text string) *engine.Run {
	t.Helper()
	document, err := fcl.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return engine.Compile(document.Base).NewRun()
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// readNumbers returns the rows of a table of numbers, divided by scale, without its header.
func readNumbers(t testing.TB, path string, scale float64) (rows [][]float64) {
	t.Helper()
	for line := range strings.Lines(readFile(t, path)) {
		var row []float64
		for _, field := range strings.Fields(line) {
			if x, err := strconv.ParseFloat(strings.Replace(field, "-nan", "nan", 1), 64); err == nil {
				row = append(row, x/scale)
			}
		}
		if len(row) > 0 {
			rows = append(rows, row)
		}
	}
	if len(rows) < 100 {
		t.Fatalf("%s has only %d rows", path, len(rows))
	}
	return rows
}

func fire(run *engine.Run, inputs ...float64) *engine.Run {
	for i, x := range inputs {
		run.Set(i, x)
	}
	run.Fire()
	return run
}

// checkOutputs compares rows of inputs and expected outputs, within 1% of each output's range.
func checkOutputs(t *testing.T, run *engine.Run, rows [][]float64, keepsPrevious bool) {
	t.Helper()
	base, worst := run.Base(), 0.0
	for r, row := range rows {
		fire(run, row[:len(base.Inputs)]...)
		for o, want := range row[len(base.Inputs):] {
			got := run.Number(o)
			extent, _ := base.Outputs[o].Extent()
			if math.IsNaN(got) && (math.IsNaN(want) || keepsPrevious && r == len(rows)-1) {
				continue
			}
			miss := math.Abs(got-want) / (extent.High - extent.Low)
			if worst = max(worst, miss); !(miss <= 0.01) {
				t.Errorf("%v: %s is %v, want %v", row[:len(base.Inputs)], base.Outputs[o].Name, got, want)
			}
		}
	}
	t.Logf("at worst %.3f%% of the range", 100*worst)
}

func fuzzyliteExamples(t testing.TB) (paths []string) {
	t.Helper()
	err := filepath.WalkDir("/usr/share/doc/fuzzylite/examples", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".fcl" {
			paths = append(paths, strings.TrimSuffix(path, ".fcl"))
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		shareddata.Unavailable(t, "the examples of Debian's fuzzylite package are not installed")
	}
	return paths
}

func TestFuzzyliteExamples(t *testing.T) {
	for _, path := range fuzzyliteExamples(t) {
		text, rows := readFile(t, path+".fcl"), readNumbers(t, path+".fld", 1)
		t.Run(filepath.Base(path), func(t *testing.T) {
			keepsPrevious := strings.Contains(text, "| NC")
			checkOutputs(t, compile(t, text), rows, keepsPrevious)
			checkOutputs(t, compile(t, strings.ToUpper(strings.ReplaceAll(text, "\n", "\r\n"))), rows, keepsPrevious)
		})
	}
}

// fuzzylite cannot put a condition on an output into FIS, so its three files with such rules are refused.
func TestFuzzyliteExamplesInOtherFormats(t *testing.T) {
	written := 0
	for _, path := range fuzzyliteExamples(t) {
		rows, keepsPrevious := readNumbers(t, path+".fld", 1), strings.Contains(readFile(t, path+".fcl"), "| NC")
		check := func(name, text string) {
			t.Run(filepath.Base(path)+name, func(t *testing.T) {
				document, err := convert.Reader(text)(text)
				chained := []string{"Laundry", "SimpleDimmerChained", "SimpleDimmerInverse"}
				if refused := name == ".fis" && slices.Contains(chained, filepath.Base(path)); refused != (err != nil) {
					t.Fatalf("got the error %v", err)
				} else if !refused {
					checkOutputs(t, compile(t, document.Text), rows, keepsPrevious)
				}
			})
		}
		check(".fll", readFile(t, path+".fll"))
		check(".fis", readFile(t, path+".fis"))
		base := compile(t, readFile(t, path+".fcl")).Base()
		for name, write := range map[string]func(*rules.Base) (string, error){"fll": convert.WriteFLL, "fis": convert.WriteFIS} {
			if text, err := write(base); err == nil {
				check(" written as "+name, text)
				written++
			} else if name == "fll" {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
	if written < 30 {
		t.Errorf("only %d were written", written)
	}
}

func TestJFuzzyLogicOutputs(t *testing.T) {
	dir := shareddata.Path(t, "fcl")
	for name, scale := range map[string]float64{"tipper": 1, "junit_tipper": 100} {
		path := filepath.Join(dir, name)
		checkOutputs(t, compile(t, readFile(t, path+".fcl")), readNumbers(t, path+".txt", scale), false)
	}
	run := compile(t, readFile(t, filepath.Join(dir, "junit_functions.fcl")))
	for _, row := range readNumbers(t, filepath.Join(dir, "junit_functions.txt"), 100) {
		if got := fire(run, row[0]).Number(0); !(math.Abs(got-row[4]) <= 0.01) {
			t.Errorf("junit_functions at %v gives %v, want %v", row[0], got, row[4])
		}
	}
	all, _ := filepath.Glob(filepath.Join(dir, "*.fcl"))
	for _, path := range all {
		t.Run(filepath.Base(path), func(t *testing.T) {
			run := fire(compile(t, readFile(t, path)))
			for o, output := range run.Base().Outputs {
				if got := run.Number(o); got != output.Default && !(math.IsNaN(got) && math.IsNaN(output.Default)) {
					t.Errorf("with no inputs %s is %v, want the default", output.Name, got)
				}
			}
		})
	}
}

// withProbes gives a rule base that only has terms a rule for each term of inVar, whose strength is its membership.
func withProbes(text string) string {
	return strings.Replace(text, "END_FUNCTION_BLOCK",
		`VAR_OUTPUT y : REAL; END_VAR DEFUZZIFY y TERM t := 1; END_DEFUZZIFY
		RULEBLOCK RULE 1 : IF inVar IS poor THEN y IS t; RULE 2 : IF inVar IS good THEN y IS t;
		RULE 3 : IF inVar IS excellent THEN y IS t; END_RULEBLOCK END_FUNCTION_BLOCK`, 1)
}

func TestJFuzzyLogicMemberships(t *testing.T) {
	dir := shareddata.Path(t, "fcl")
	check := func(name, table string, parameters ...float64) {
		run := compile(t, withProbes(readFile(t, filepath.Join(dir, name+".fcl"))))
		for _, row := range readNumbers(t, filepath.Join(dir, table+".txt"), 100) {
			for term, got := range fire(run, append(parameters, row[0])...).Strengths() {
				if !(math.Abs(got-row[1+term]) <= 0.0101) {
					t.Errorf("%s: term %d at %v is %v, want %v", table, term, row[0], got, row[1+term])
				}
			}
		}
	}
	for _, shape := range strings.Fields("cosine dsigm gauss gbell piecewise_linear sigmoid singletons trape triang") {
		check("junit_"+shape, "junit_"+shape)
	}
	for _, middle := range []float64{4, 5, 6} {
		check("on_line_variable", "on_line_variable_"+strconv.Itoa(int(middle)), middle-1, middle, middle+1)
	}
}

func BenchmarkFuzzyliteExamples(b *testing.B) {
	for _, path := range fuzzyliteExamples(b) {
		run, rows := compile(b, readFile(b, path+".fcl")), readNumbers(b, path+".fld", 1)
		base := run.Base()
		b.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				fire(run, rows[i%len(rows)][:len(base.Inputs)]...).Number(len(base.Outputs) - 1)
			}
		})
	}
}
