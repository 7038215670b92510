package main

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && workers[os.Args[1]] != nil {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestVerdicts(t *testing.T) {
	peers := []peer{{name: "a", value: 4}, {name: "b", value: 2}, absent("c")}
	for want, figures := range map[string][]figure{
		"met": {
			{unit: seconds, ours: 1, peers: peers, target: timesBetter(2)},
			{unit: perSecond, ours: 8, peers: peers, target: timesBetter(2)},
			{unit: seconds, ours: 8, peers: peers, target: withinTimes(4)},
			{unit: loss, ours: 0.89, target: reach(0.89)},
		},
		"**missed**": {
			{unit: seconds, ours: 1.01, peers: peers, target: timesBetter(2)},
			{unit: seconds, ours: 8.1, peers: peers, target: withinTimes(4)},
			{unit: loss, ours: 0.89004, target: reach(0.89)},
			{unit: score, ours: 0.31, target: reach(0.32)},
		},
		"met; peer wins":        {{unit: score, ours: 3, peers: peers, target: reach(1)}},
		"**missed**; peer wins": {{unit: seconds, ours: 3, peers: peers, target: timesBetter(1)}},
		"not judged":            {{unit: seconds, ours: 1, peers: peers[2:], target: timesBetter(2)}},
		"":                      {{unit: seconds, ours: 1, peers: peers}},
	} {
		for _, f := range figures {
			if got := f.verdict(); got != want {
				t.Errorf("%q: verdict %q, want %q", f.cells(), got, want)
			}
		}
	}
}

func TestRewritingOneSectionKeepsTheOthers(t *testing.T) {
	both := []suite{{name: "a", title: "Top 10"}, {name: "b", title: "B"}}
	sections := readSections(renderPage(both, map[string]string{"a": "| x | met |\n", "b": "old\n"}, nil))
	sections["b"] = "| y | **missed**; peer wins |\n"
	page := renderPage(both, sections, nil)
	for _, want := range []string{"| x | met |\n", sections["b"], "[Top 10](#top-10) | 1 | 0 |", "[B](#b) | 0 | 1 |"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q:\n%s", want, page)
		}
	}
	if strings.Contains(page, "old\n") {
		t.Errorf("the page keeps the replaced section:\n%s", page)
	}
}

func TestTheSurveyStaysOffThePage(t *testing.T) {
	page := renderPage(suites, map[string]string{"ratings": "for users\n", "survey": "gaps and floors\n"}, nil)
	if !strings.Contains(page, "for users") || strings.Contains(page, "gaps and floors") {
		t.Errorf("the page should have the ratings alone:\n%s", page)
	}
}

func TestPeakMemoryIsTheChildsOwn(t *testing.T) {
	ballast := strings.Repeat("x", 200e6)
	b := &bench{threads: 1}
	result := b.run(program{args: []string{"sh", "-c", "echo noise; echo $OMP_NUM_THREADS"}, threads: 3})
	if threads := decode[int](result); threads != 3 {
		t.Errorf("the child was given %d threads, want 3", threads)
	}
	if result.peak < 1e5 || result.peak > float64(len(ballast))/2 {
		t.Errorf("a shell peaked at %s", formatBytes(result.peak))
	}
}

func TestAFailingProgramStopsTheSuite(t *testing.T) {
	b := &bench{threads: 1}
	err := attempt(func() { b.run(program{args: []string{"sh", "-c", "cat >&2; exit 3"}, stdin: "the cause"}) })
	if err == nil || !strings.Contains(err.Error(), "the cause") {
		t.Errorf("got %v, want the program's message", err)
	}
}

func TestSurveyTimesEveryFunction(t *testing.T) {
	cases := surveyCases()
	if names := unsurveyed(cases); len(names) > 0 {
		t.Errorf("the survey has no case for %v", names)
	}
	cases = slices.DeleteFunc(cases, func(c surveyCase) bool { return c.subject == "ml_drop" })
	if names := unsurveyed(cases); !slices.Contains(names, "ml_drop") {
		t.Errorf("without its case, ml_drop is not among %v", names)
	}
}

func TestAccuracyMeasures(t *testing.T) {
	for name, test := range map[string]struct{ got, want float64 }{
		// Of the four pairs of a positive and a negative, three are in order and one is tied.
		"AUC":      {areaUnderROC([]float64{0.9, 0.5, 0.5, 0.1}, []bool{true, false, true, false}), 3.5 / 4},
		"accuracy": {shareCorrect([]float64{0.9, 0.6, 0.2, 0.1}, []bool{true, false, false, false}), 0.75},
		"RMSE":     {rootMeanSquaredError([]float64{1, 8}, []float64{2, 1}), 5},
		// One user's hit is third; the other gets no list.
		"NDCG": {ndcgAt10(itemsByUser{1: {7, 8, 9}}, itemsByUser{1: {9}, 2: {7}}), 0.25},
	} {
		if math.Abs(test.got-test.want) > 1e-12 {
			t.Errorf("%s is %v, want %v", name, test.got, test.want)
		}
	}
}

func TestAPartialRunKeepsTheVersionsOfOtherPeers(t *testing.T) {
	cache := t.TempDir()
	t.Setenv("FMSQL_BENCH_CACHE", cache)
	if err := os.MkdirAll(filepath.Join(cache, "peers", "conda-meta", "numpy-2.1.0-py311.json"), 0o755); err != nil {
		t.Fatal(err)
	}
	old := renderPage(nil, nil, []string{"numpy 1.26.4", "catboost 1.2.10"})
	if got, want := strings.Join(peerVersions(old), ", "), "numpy 2.1.0, catboost 1.2.10"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
