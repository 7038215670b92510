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
	// doublingGain is the share of the loss that twice the landmarks must gain.
	doublingGain = 0.015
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
	system, f, short := t.climb(c, base, mayBeExact)
	if short && mayBeExact {
		return t.fitExact(t.refine(c, 2*secondRows))
	}
	if count := len(system.landmarks.rows); len(system.rows) < n {
		count = min(2*count, mostLandmarks, max(int(math.Sqrt(passBudget/float64(n))), fewestLandmarks))
		system = t.newLandmarks(c.space, t.order, count, base)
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
func (t *trainer) climb(c candidate, base [][]float64, mayBeExact bool) (system *landmarkSystem, best *fit, short bool) {
	rows, most := t.sample(ladderRows), mostLandmarks
	if mayBeExact || len(rows) < len(t.order) {
		most = 4 * fewestLandmarks
	}
	for count := fewestLandmarks; ; count *= 2 {
		start, before := c.setting, math.Inf(1)
		if best != nil {
			start, before = best.setting, best.loss
		}
		system = t.newLandmarks(c.space, rows, count, base)
		moves := gammaMoves
		if passCost(len(rows), count) <= trialBudget && count > fewestLandmarks {
			moves = allMoves
		}
		best = t.descend(system, t.try(system, start), moves, 0.5)
		short = best.loss < before*(1-doublingGain)
		if !short || count >= most || passCost(len(rows), 2*count) > passBudget {
			return system, best, short
		}
	}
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
	system, moves := t.newLandmarks(c.space, t.order, count, nil), gammaMoves
	if passCost(len(t.order), count) <= trialBudget {
		moves = allMoves
	}
	return t.finishLandmarks(system, t.descend(system, t.try(system, c.setting), moves, 0.5))
}

// finishLandmarks applies the method, and finds what each landmark's own row counts for.
func (t *trainer) finishLandmarks(system *landmarkSystem, f *fit) *fit {
	if t.method != standard && f.err == nil {
		floats.Mul(system.weights, t.degrees(system.multipliers(f, 0)))
		system.sigma = 0 // so that the sums are made again
		f = t.try(system, f.setting)
	}
	if t.method == pruned {
		t.Notef("no rows were pruned, because only the landmarks are kept")
	}
	if f.err == nil {
		f.multipliers = system.multipliers(f, len(system.rows)-len(f.support))
	}
	t.Record("landmarks", value.Int(int64(len(f.support))))
	return f
}
