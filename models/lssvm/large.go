package lssvm

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/value"
)

const (
	// Up to alwaysExact rows the solve is exact, and up to mostExact also where landmarks keep falling short.
	alwaysExact, mostExact = 8000, 24000
	// The number of landmarks doubles from fewestLandmarks, with their fit to ladderRows rows as the guide.
	fewestLandmarks, mostLandmarks, ladderRows = 384, 6144, 100_000
	// The floating-point operations that one pass over the rows may take: in the last fit, and to try another σ.
	passBudget, trialBudget = 4e12, 1.2e11
	// Twice the landmarks must gain so great a share of the loss, and so much besides.
	doublingShare, doublingGain = 0.01, 0.001
	// widePlaces: landmarks cannot span more places than this, so a linear part goes first.
	widePlaces = 3000
)

func passCost(rows, landmarks int) float64 {
	return float64(rows) * float64(landmarks) * float64(landmarks)
}

// fitLarge fits more rows than are always solved exactly.
func (t *trainer) fitLarge(c candidate) *fit {
	n := len(t.order)
	mayBeExact, wide := n <= mostExact && t.method != pruned, c.space.Scaling.Width > widePlaces
	switch {
	case t.kernel.Kind == Linear && t.method == standard:
		_, f := t.fitLinear(c.space, c.setting)
		return f
	case wide && mayBeExact:
		return t.fitExact(c)
	}
	var base [][]float64
	var linear *fit
	if wide {
		var system *linearSystem
		system, linear = t.fitLinear(c.space, setting{1, 1})
		base = system.crossOutputs(linear.setting)
	}
	most := min(mostLandmarks, int(math.Sqrt(passBudget/float64(n))), n-landmarkJudged)
	if mayBeExact {
		most = 2 * fewestLandmarks
	} else if n > ladderRows {
		most /= 2 // the last doubling comes with all the rows
	}
	system, f, short := t.climb(c, base, most)
	if short && mayBeExact {
		return t.fitExact(c)
	}
	if len(system.rows) < n && f.err == nil {
		count := max(len(f.support), min(2*len(f.support), int(math.Sqrt(passBudget/float64(n)))))
		system = t.newLandmarks(c.space, t.order, system.grown(f, count), base)
		f = t.descend(system, t.try(system, f.setting), gammaMoves, 1)
	}
	t.Notef("an exact solve of %d rows would take %.1f GB, so all of them were fitted through %d landmarks",
		n, exactBytes[float32](n, t.outputs)/gigabyte, len(system.landmarks.rows))
	if f = t.finishLandmarks(system, f); wide && f.err == nil {
		t.Notef("the inputs have more keys than landmarks can span, so the model also has a linear part")
		f.direction = linear.direction
		floats.Add(f.biases, linear.biases)
	}
	return f
}

// climb doubles the landmarks while that pays. short says that it stopped for another reason.
func (t *trainer) climb(c candidate, base [][]float64, most int) (system *landmarkSystem, best *fit, short bool) {
	rows := t.sample(ladderRows)
	system = t.newLandmarks(c.space, rows, t.sample(fewestLandmarks), base)
	best = t.descend(system, t.try(system, c.setting), allMoves, 0.5)
	for count := 2 * fewestLandmarks; count <= most && best.err == nil; count *= 2 {
		fewer := best
		system = t.newLandmarks(c.space, rows, system.grown(fewer, count), base)
		best = t.try(system, fewer.setting)
		if best.loss > fewer.loss*(1-doublingShare)-doublingGain {
			return system, best, false
		}
		moves := gammaMoves
		if passCost(len(rows), count) <= trialBudget {
			moves = refiningMoves
		}
		best = t.descend(system, best, moves, 0.5)
	}
	return system, best, true
}

// fitLinear fits all rows with a linear kernel, and judges that by a fit to most of them.
func (t *trainer) fitLinear(space *Space, start setting) (*linearSystem, *fit) {
	t.Progress("fitting the linear part", 0, 0)
	system := t.newLinear(space)
	f := t.descend(system, t.try(system, t.pinned(start)), gammaMoves, 1)
	whole := system.fitWithout(f.setting, 0, 0)
	f.direction, f.biases = whole.direction, whole.biases
	return system, f
}

// fitLandmarks fits the number of landmarks that the user asked for.
func (t *trainer) fitLandmarks(c candidate, count int) *fit {
	system, moves := t.newLandmarks(c.space, t.order, t.sample(count), nil), gammaMoves
	if passCost(len(t.order), count) <= trialBudget {
		moves = allMoves
	}
	return t.finishLandmarks(system, t.descend(system, t.try(system, c.setting), moves, 0.5))
}

// finishLandmarks applies the method, and finds what each landmark's own row counts for.
func (t *trainer) finishLandmarks(system *landmarkSystem, f *fit) *fit {
	if t.method != standard && f.err == nil {
		floats.Mul(system.weights, t.degrees(system.sizes(f)))
		system.sigma = 0 // so that the sums are made again
		f = t.try(system, f.setting)
	}
	if t.method == pruned {
		t.Notef("no rows were pruned, because only the landmarks are kept")
	}
	if f.err == nil {
		f.multipliers = system.multipliers(f)
	}
	t.Record("landmarks", value.Int(int64(len(f.support))))
	return f
}
