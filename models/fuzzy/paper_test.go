package fuzzy

import (
	"math"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/recommender"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/value"
)

// movie6 is the paper's Figure 1.
func movie6() *tree.Tree {
	neutral := tree.Node{Input: tree.Leaf, Outcome: []float64{0, 1, 0}}
	liked := tree.Node{Input: tree.Leaf, Outcome: []float64{0, 0, 1}}
	test := func(input int, children ...tree.Node) tree.Node {
		for term := range children {
			children[term].Terms = []int32{int32(term)}
		}
		return tree.Node{Input: input, Children: children, Outcome: liked.Outcome}
	}
	t := &tree.Tree{And: rules.Minimum,
		Root: test(0, neutral, test(1, liked, test(2, neutral, neutral, liked), liked), liked)}
	t.Output = rules.Output{Type: rules.Label, Default: math.NaN(), Variable: rules.Variable{Name: "movie 6"}}
	for i, name := range []string{"movie 5", "movie 3", "movie 1"} {
		terms := recommender.RatingTerms(1, 5)
		t.Inputs = append(t.Inputs, rules.Input{Variable: rules.Variable{Name: name, Terms: terms}})
		t.Output.Terms = append(t.Output.Terms, rules.Singleton(terms[i].Name, float64(i)))
	}
	return t
}

func TestThePapersMovie6(t *testing.T) {
	example := movie6()
	var texts []string
	for _, rule := range listRules(example) {
		texts = append(texts, rule.Text)
	}
	if !slices.Equal(texts, []string{
		"IF movie 5 IS disliked THEN movie 6 IS neutral",
		"IF movie 5 IS neutral AND movie 3 IS disliked THEN movie 6 IS liked",
		"IF movie 5 IS neutral AND movie 3 IS neutral AND movie 1 IS disliked THEN movie 6 IS neutral",
		"IF movie 5 IS neutral AND movie 3 IS neutral AND movie 1 IS neutral THEN movie 6 IS neutral",
		"IF movie 5 IS neutral AND movie 3 IS neutral AND movie 1 IS liked THEN movie 6 IS liked",
		"IF movie 5 IS neutral AND movie 3 IS liked THEN movie 6 IS liked",
		"IF movie 5 IS liked THEN movie 6 IS liked",
	}) {
		t.Errorf("got %q", texts)
	}
	defined, err := Define(exportTree(example, "fcl"))
	if err != nil {
		t.Fatal(err)
	}
	for _, run := range []*engine.Run{engine.Compile(example.Rules()).NewRun(), defined.engine.NewRun()} {
		for ratings, want := range map[[3]int64]string{
			{1, 5, 5}: "neutral", {3, 1, 1}: "liked", {3, 3, 1}: "neutral", {3, 3, 3}: "neutral",
			{3, 3, 5}: "liked", {3, 5, 1}: "liked", {5, 1, 1}: "liked",
		} {
			if err := run.Read([]value.Value{value.Int(ratings[0]), value.Int(ratings[1]),
				value.Int(ratings[2])}); err != nil {
				t.Fatal(err)
			}
			if run.Fire(); run.Answer(0).Text() != want {
				t.Errorf("%v gives %v, want %s", ratings, run.Answer(0), want)
			}
		}
		// Four stars for movie 5 are liked to 7/9 and neutral to exp(−8/9), so the case follows both branches.
		run.Set(0, 4)
		run.Set(1, 3)
		run.Set(2, 3)
		run.Fire()
		if got := run.Totals(0); math.Abs(got[1]-math.Exp(-8.0/9)) > 1e-12 || math.Abs(got[2]-7.0/9) > 1e-12 {
			t.Errorf("got the strengths %v", got)
		}
	}
}
