package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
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

// bruteForce sums the accumulated shape over a fine grid, straight from the definitions.
func bruteForce(base *rules.Base) (centroid, bisector, area float64) {
	const cells = 1 << 12
	block, sums := &base.Blocks[0], make([]float64, cells)
	for i := range sums {
		x, y := (float64(i)+0.5)/cells, 0.0
		for _, rule := range block.Rules {
			y = block.Accumulation.Apply(y,
				block.Activation.Apply(rule.Weight, base.Outputs[0].Terms[rule.Then[0].Term].Membership(x)))
		}
		area, centroid = area+y, centroid+x*y
		sums[i] = area
	}
	before, _ := slices.BinarySearch(sums, area/2-1e-9)
	after, _ := slices.BinarySearch(sums, area/2+1e-9)
	return centroid / area, float64(before+after+1) / 2 / cells, area / cells
}

func TestAreasMatchBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for act := rules.Minimum; act < rules.Sum; act += 2 {
		for _, accu := range []rules.Norm{rules.Maximum, rules.AlgebraicSum, rules.BoundedSum, rules.DrasticSum,
			rules.EinsteinSum, rules.HamacherSum, rules.NilpotentMaximum, rules.Sum} {
			for trial := range 8 {
				straight := trial%2 == 0 || act == rules.DrasticProduct // which leaves only slivers of a curve
				output := rules.Output{Variable: rules.Variable{Range: &rules.Interval{High: 1}}}
				block := rules.Block{Activation: act, Accumulation: accu}
				for range 4 {
					output.Terms = append(output.Terms, randomTerm(random, straight))
					block.Rules = append(block.Rules, rules.Rule{If: rules.Condition{Connective: rules.And},
						Weight: min(1, 0.05+random.Float64()),
						Then:   []rules.Conclusion{{Term: random.IntN(4), Weight: 1}}})
				}
				base := &rules.Base{Outputs: []rules.Output{output}, Blocks: []rules.Block{block}}
				centroid, bisector, area := bruteForce(base)
				tolerance := 0.003
				if straight && act <= rules.BoundedDifference && (accu <= rules.BoundedSum || accu == rules.Sum) {
					tolerance = 1e-6 // the grid's own error
				}
				for method, want := range map[rules.Method][2]float64{rules.Centroid: {centroid, tolerance},
					rules.Bisector: {bisector, 0.006}} {
					base.Outputs[0].Method = method
					if got := fire(engine.Compile(base).NewRun()).Number(0); area > 0.02 &&
						(act != rules.DrasticProduct || method != rules.Bisector) &&
						!(math.Abs(got-want[0]) <= want[1]) {
						t.Errorf("ACT %d, ACCU %d, method %d, straight %v: got %v, want %v", act, accu, method,
							straight, got, want[0])
					}
				}
			}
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
