package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"gonum.org/v1/gonum/stat"
)

// randomTerm has its knots on multiples of 1/16, so that a fine grid meets every jump at the edge of a cell.
func randomTerm(random *rand.Rand, straight bool) rules.Term {
	var p []float64
	for range 4 {
		p = append(p, float64(random.IntN(20)-2)/16)
	}
	slices.Sort(p)
	centre, width := random.Float64(), 0.03+random.Float64()/4
	terms := []rules.Term{
		rules.NewTerm("", rules.Triangle, p[0], p[1], p[3]), rules.NewTerm("", rules.Trapezoid, p...),
		rules.NewTerm("", rules.Rectangle, p[0], p[2]), rules.NewTerm("", rules.Ramp, p[2], p[0]),
		rules.NewTerm("", rules.Points, p[0], 0.2, p[1], 1, p[2], 0.4, p[3], 0.7),
	}
	if !straight {
		terms = []rules.Term{
			rules.NewTerm("", rules.Gaussian, centre, width), rules.NewTerm("", rules.Bell, centre, width, 2.5),
			rules.NewTerm("", rules.Sigmoid, centre, 2/width), rules.NewTerm("", rules.PiShape, p...),
			rules.NewTerm("", rules.Cosine, centre, width), rules.NewTerm("", rules.Spike, centre, 3*width), terms[0],
		}
	}
	return terms[random.IntN(len(terms))]
}

// randomBase has four terms on [0, 1], and four rules that always fire with the strengths that weigh gives.
func randomBase(random *rand.Rand, straight bool, act, accu rules.Norm, weigh func() float64) *rules.Base {
	output := rules.Output{Variable: rules.Variable{Range: &rules.Interval{High: 1}}}
	block := rules.Block{Activation: act, Accumulation: accu}
	for range 4 {
		output.Terms = append(output.Terms, randomTerm(random, straight))
		block.Rules = append(block.Rules, rules.Rule{
			If: rules.Condition{Connective: rules.And}, Weight: weigh(),
			Then: []rules.Conclusion{{Term: random.IntN(4), Weight: 1}},
		})
	}
	return &rules.Base{Outputs: []rules.Output{output}, Blocks: []rules.Block{block}}
}

func defuzzify(base *rules.Base, method rules.Method) float64 {
	base.Outputs[0].Method = method
	return fire(engine.Compile(base).NewRun()).Number(0)
}

const cells = 1 << 12

func middleOf(cell int) float64 { return (float64(cell) + 0.5) / cells }

// outline is the accumulated shape on a fine grid, straight from the definitions.
func outline(base *rules.Base) []float64 {
	block, heights := &base.Blocks[0], make([]float64, cells)
	for _, rule := range block.Rules {
		term := &base.Outputs[0].Terms[rule.Then[0].Term]
		for i, y := range heights {
			heights[i] = block.Accumulation.Apply(y, block.Activation.Apply(rule.Weight, term.Membership(middleOf(i))))
		}
	}
	return heights
}

func bruteForce(base *rules.Base) (centroid, bisector, area float64) {
	sums := outline(base)
	for i, y := range sums {
		area, centroid = area+y, centroid+middleOf(i)*y
		sums[i] = area
	}
	before, _ := slices.BinarySearch(sums, area/2-1e-9)
	after, _ := slices.BinarySearch(sums, area/2+1e-9)
	return centroid / area, float64(before+after+1) / 2 / cells, area / cells
}

func TestAreasMatchBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	weigh := func() float64 { return min(1, 0.05+random.Float64()) }
	for act := rules.Minimum; act < rules.Sum; act += 2 {
		for _, accu := range []rules.Norm{
			rules.Maximum, rules.AlgebraicSum, rules.BoundedSum, rules.DrasticSum, rules.EinsteinSum,
			rules.HamacherSum, rules.NilpotentMaximum, rules.Sum,
		} {
			trials := 6
			if act == rules.Minimum && (accu == rules.Maximum || accu == rules.Sum) {
				trials = 60 // what most rule bases use
			}
			for trial := range trials {
				straight := trial%2 == 0 || act == rules.DrasticProduct // which leaves only slivers of a curve
				base := randomBase(random, straight, act, accu, weigh)
				centroid, bisector, area := bruteForce(base)
				tolerance := 0.003
				if straight && act <= rules.BoundedDifference && (accu <= rules.BoundedSum || accu == rules.Sum) {
					tolerance = 1e-6 // the grid's own error
				}
				gotCentroid, gotBisector := defuzzify(base, rules.Centroid), defuzzify(base, rules.Bisector)
				// A bisector is less sure than a centroid: in a valley, a little area moves it far.
				near := math.Abs(gotCentroid-centroid) <= tolerance && math.Abs(gotBisector-bisector) <= 0.01
				if area > 0.02 && !near {
					t.Errorf("ACT %d, ACCU %d, straight %v: got %v and %v, want %v and %v",
						act, accu, straight, gotCentroid, gotBisector, centroid, bisector)
				}
			}
		}
	}
}

func TestPlateausOfWeakRulesMatchBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		accu := []rules.Norm{rules.Maximum, rules.Sum}[trial%2]
		scale := math.Pow(10, -float64(2+trial%11))
		base := randomBase(random, true, rules.Minimum, accu, func() float64 { return scale * random.Float64() })
		heights := outline(base)
		top := slices.Max(heights)
		var places []float64
		for i, y := range heights {
			if y == top {
				places = append(places, middleOf(i))
			}
		}
		for method, want := range map[rules.Method]float64{
			rules.LeftMax: places[0], rules.RightMax: places[len(places)-1], rules.MeanMax: stat.Mean(places, nil),
		} {
			if got := defuzzify(base, method); top > 0 && !(math.Abs(got-want) <= 4.0/cells) {
				t.Errorf("trial %d, method %d: got %v, want %v", trial, method, got, want)
			}
		}
	}
}

func TestWhatAGridCouldMiss(t *testing.T) {
	const (
		first = "RULE 1 : IF a IS up THEN y IS t;"
		both  = first + "RULE 2 : IF b IS up THEN y IS u;"
	)
	for _, c := range []struct {
		name, output, block string
		a, b, want          float64
	}{
		{"a peak where a term is clipped", "TERM t := TRIAN 2 2 9; TERM u := GAUSS 7 0.5; METHOD : LM;",
			"ACCU : PROBOR;" + both, 0.496792618, 0.12755102, 5.9855},
		{"the tip that BDIF leaves", "TERM t := TRIAN 1.7 6.217 8.5; TERM u := GAUSS 9 1;",
			"ACT : BDIF;" + first, 0.001, 0, 6.217},
		{"the tip that DPROD leaves", "TERM t := TRIAN 3 4.685 9; METHOD : LM;",
			"ACT : DPROD;" + first, 0.7, 0, 4.685},
		{"a tip beside a block", "TERM t := TRIAN 4 8 10; TERM u := Rectangle 1 3; METHOD : COA;",
			"ACT : DPROD; ACCU : PROBOR;" + both, 0.9, 0.001, 2},
		{"heights whose squares are 0", "TERM t := TRAPE 1 1 3 3; METHOD : COA;", first, 1e-200, 0, 2},
		{"a strength without digits", "TERM t := 0.3; METHOD : COGS; DEFAULT := 7;", first, 5e-324, 0, 7},
	} {
		run := compile(t, small(false, c.output+"RANGE := (0 .. 10);", c.block))
		if got := fire(run, c.a, c.b).Number(0); !(math.Abs(got-c.want) <= 0.025) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestCentroidHasNoStrayDigits(t *testing.T) {
	run := compile(t, small(false, "TERM t := TRIAN 0 5 10; TERM u := TRIAN 7 20 30;",
		"RULE 1 : IF a IS up THEN y IS t;"))
	for _, strength := range []float64{0.1, 0.37, 0.9, 1} {
		if got := fire(run, strength).Number(0); got != 5 {
			t.Errorf("got %v at %v", got, strength)
		}
	}
}

func TestCentroidIsExactFarFromZero(t *testing.T) {
	// A right triangle of base 4, cut at half its height, has the area 3/2 and the moment 7/3.
	run := compile(t, small(false, "TERM t := TRIAN 1e9 1e9 1000000004;", "RULE 1 : IF a IS up THEN y IS t;"))
	if got := fire(run, 0.5).Number(0) - 1e9; math.Abs(got-14.0/9) > 1e-7 {
		t.Errorf("got %v", got)
	}
}
