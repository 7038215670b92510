package engine

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// input lists what the rules ask of one input. Each distinct question is answered once for a row.
type input struct {
	readings  []reading
	depends   bool // a formula or a parameter reads it
	listsKeys bool

	// An ordinary number takes a shorter way, for which the readings are sorted into four kinds.
	straight               chart
	curved, hedged, others []reading
}

// reading is the question "input IS hedges term".
type reading struct {
	term      *rules.Term // nil for "any"
	position  int         // of the input's first term of that name
	hedges    []rules.Hedge
	ifMissing float64
	slot      int32 // in Run.degrees
	unhedged  int32 // the slot of the same question without hedges, if the term is fixed
	fixed     bool  // its term has no formula, and no parameter that varies
}

// chart gives the degrees of all of an input's straight terms by one look-up. Its knots cut the numbers into
// zones: below the first knot, at it, between it and the next, and so on.
type chart struct {
	knots []float64   // ascending, and ending with +Inf
	zones [][]segment // the terms that are above 0 in each zone
}

// segment is a term within one zone.
type segment struct {
	rules.Line
	height float64
	slot   int32
}

// prepare sorts the readings. A chart takes knots × terms from the budget, or is not made.
func (in *input) prepare(budget *int) {
	var straight []reading
	var knots []float64
	for _, asked := range in.readings {
		switch {
		case !asked.fixed:
			in.others = append(in.others, asked)
		case len(asked.hedges) > 0:
			in.hedged = append(in.hedged, asked)
		case asked.term.Shape.Straight():
			straight, knots = append(straight, asked), asked.term.Knots(knots)
		default:
			in.curved = append(in.curved, asked)
		}
	}
	if len(straight) == 0 {
		return
	}
	knots = slices.DeleteFunc(knots, func(x float64) bool { return math.IsInf(x, 0) })
	slices.Sort(knots)
	knots = append(slices.Compact(knots), math.Inf(1))
	if zero := slices.Index(knots, 0); zero >= 0 {
		knots[zero] = 0 // and not −0, which 0 passes
	}
	if size := len(knots) * len(straight); len(knots) <= mostChartKnots && size <= *budget {
		in.straight, *budget = newChart(straight, knots), *budget-size
	} else {
		in.curved = append(in.curved, straight...)
	}
}

const (
	mostChartKnots = 64
	chartBudget    = 1 << 14 // for all inputs, so that a large rule base still opens quickly
)

func newChart(readings []reading, knots []float64) chart {
	c := chart{knots: knots, zones: make([][]segment, 2*len(knots)-1)}
	var all []segment
	for zone := range c.zones {
		x, first := knots[zone/2], len(all)
		if zone%2 == 0 {
			x = math.Nextafter(x, math.Inf(-1))
		}
		for _, asked := range readings {
			if line := asked.term.LineAt(x); line.Y != 0 || line.Rise != 0 {
				all = append(all, segment{line, asked.term.Height, asked.slot})
			}
		}
		c.zones[zone] = all[first:]
	}
	return c
}

// passes is 1 if x is above the mark, and else 0. Counting so has no branch to mispredict, as a search has.
func passes(x, mark float64) int { return int(math.Float64bits(mark-x) >> 63) }

// fuzzify answers an input's readings, whose slots hold 0.
func (r *Run) fuzzify(index int) {
	in, x, degrees := &r.inputs[index], r.values.Inputs[index], r.degrees
	if r.named[index] != byNumber || !(math.Abs(x) <= math.MaxFloat64) {
		r.answer(index, in.readings)
		return
	}
	if knots := in.straight.knots; knots != nil {
		zone := 0
		for _, knot := range knots {
			zone += 2 * passes(x, knot)
		}
		if x == knots[zone/2] {
			zone++
		}
		segments := in.straight.zones[zone]
		for i := range segments {
			degrees[segments[i].slot] = segments[i].height * segments[i].At(x)
		}
	}
	for i := range in.curved {
		term := in.curved[i].term
		degrees[in.curved[i].slot] = term.Height * term.Shape.Membership(term.Params, x)
	}
	for i := range in.hedged {
		degrees[in.hedged[i].slot] = rules.Hedged(in.hedged[i].hedges, degrees[in.hedged[i].unhedged])
	}
	if len(in.others) > 0 {
		r.answer(index, in.others)
	}
}

// answer takes any reading of any value.
func (r *Run) answer(index int, readings []reading) {
	x, named := r.values.Inputs[index], r.named[index]
	for i := range readings {
		asked := &readings[i]
		var degree float64
		switch {
		case named != byNumber:
			if asked.position == named || asked.term == nil {
				degree = 1
			}
		case math.IsNaN(x):
			degree = x
		case asked.term == nil:
			degree = 1
		default:
			degree = math.NaN()
			if term := r.resolve(asked.term); term != nil {
				degree = min(1, max(0, term.MembershipGiven(x, &r.values)))
			}
		}
		if math.IsNaN(degree) {
			degree = asked.ifMissing
		} else if len(asked.hedges) > 0 {
			degree = rules.Hedged(asked.hedges, degree)
		}
		r.degrees[asked.slot] = degree
	}
}

// resolve returns a term with fixed parameters, or nil if one is missing. It lasts until the next call.
func (r *Run) resolve(term *rules.Term) *rules.Term {
	switch {
	case len(term.Bound) == 0:
		return term
	case r.bind(term, &r.bound):
		return &r.bound
	default:
		return nil
	}
}

// bind copies a term with its variable parameters filled in. It is false if one of them is missing.
func (r *Run) bind(term, into *rules.Term) bool {
	params := into.Params[:0]
	params = append(params, term.Params...)
	*into = *term
	into.Params, into.Bound = params, nil
	for _, binding := range term.Bound {
		if params[binding.Param] = r.values.Of(binding.Variable); math.IsNaN(params[binding.Param]) {
			return false
		}
	}
	return true
}
