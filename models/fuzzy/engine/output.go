package engine

import (
	"math"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// output is the plan for defuzzifying one output.
type output struct {
	*rules.Output
	firstTotal int
	norms           // of its conclusions
	mixed      bool // they differ from block to block
	cutsOff    bool // some activation leaves nothing of a term below a height
	byTotals   bool // the conclusions on a term can be taken as one, with their total strength
	crisp      bool
	varies     bool
	extent     rules.Interval
	tolerance  float64 // heights this close count as the same maximum

	constants   []float64    // of each term, if the answer is their weighted sum
	defuzzifier *defuzzifier // if its terms are fixed and have an area
}

func (o *output) use(act, accu rules.Norm) {
	o.mixed = o.mixed || (o.act != rules.Unstated && (o.act != act || o.accu != accu))
	o.act, o.accu = act, accu
	o.cutsOff = o.cutsOff || act == rules.BoundedDifference || act == rules.NilpotentMinimum || act == rules.DrasticProduct
}

func (o *output) prepare(tolerance float64) {
	o.tolerance, o.crisp = tolerance, true
	var constants []float64
	for _, term := range o.Terms {
		o.crisp, o.varies = o.crisp && term.Shape.Crisp(), o.varies || term.Varies()
		if term.Shape == rules.Singletons && !term.Varies() {
			constants = append(constants, term.Params[0])
		}
	}
	o.extent, _ = o.Extent()
	switch {
	case o.PicksTerm() || o.Method == rules.Degree:
	case !o.IsWeighted():
		o.byTotals = !o.mixed && (o.accu == rules.Maximum || (o.accu == rules.Sum && o.act == rules.Product)) &&
			(!o.crisp || len(constants) < len(o.Terms))
		if !o.crisp && !o.varies {
			o.defuzzifier = &defuzzifier{output: o, terms: o.Terms, extent: o.extent}
		}
	case len(constants) == len(o.Terms):
		o.constants = constants
	}
}

// Answer is an output in its declared type, or NULL.
func (r *Run) Answer(output int) value.Value {
	switch o := &r.outputs[output]; o.Type {
	case rules.Real:
		return value.Float(r.Number(output))
	case rules.Integer:
		return features.Canonical(value.Float(math.Round(r.Number(output))))
	default:
		term := r.strongest(output)
		if term < 0 {
			if term = o.DefaultTerm(); term < 0 {
				return value.Value{}
			}
		}
		return value.String(o.Terms[term].Name)
	}
}

// strongest is the output's term with the greatest total, the first of equals, or -1 if no rule concluded on it.
func (r *Run) strongest(output int) int {
	strongest, totals := -1, r.Totals(output)
	for i := range r.activations[output] {
		term := int(r.activations[output][i].Term)
		if strongest < 0 || totals[term] > totals[strongest] || (totals[term] == totals[strongest] && term < strongest) {
			strongest = term
		}
	}
	return strongest
}

// Deciding is the activation that does most for an output's answer, the first of equals. It is nil if there is none.
func (r *Run) Deciding(output int) (deciding *Activation) {
	picksTerm, strongest := r.outputs[output].PicksTerm(), int32(r.strongest(output))
	for i := range r.activations[output] {
		a := &r.activations[output][i]
		if (!picksTerm || a.Term == strongest) && (deciding == nil || a.Strength > deciding.Strength) {
			deciding = a
		}
	}
	return deciding
}

// Number defuzzifies an output. It is NaN where the answer is NULL.
func (r *Run) Number(output int) float64 {
	// The terms of an output may read those before it.
	for ; r.answered <= output; r.answered++ {
		answer, found := r.defuzzify(r.answered)
		o := &r.outputs[r.answered]
		if !found {
			answer = o.Default
		}
		if o.Clamped && o.Range != nil {
			answer = min(max(answer, o.Range.Low), o.Range.High)
		}
		r.values.Outputs[r.answered] = answer
	}
	return r.values.Outputs[output]
}

func (r *Run) defuzzify(index int) (answer float64, found bool) {
	var sum, strengths float64
	switch o := &r.outputs[index]; {
	case o.constants != nil:
		for i := range r.activations[index] {
			a := &r.activations[index][i]
			sum, strengths = sum+a.Strength*o.constants[a.Term], strengths+a.Strength
		}
		return o.average(sum, strengths)
	case o.defuzzifier != nil:
		return o.defuzzifier.defuzzify(r, index)
	case o.Method == rules.Degree:
		return min(1, r.Totals(index)[0]), r.Totals(index)[0] > 0
	case o.PicksTerm():
		if term := r.strongest(index); term >= 0 {
			return r.valueOf(&o.Terms[term], r.Totals(index)[term], o), true
		}
		return 0, false
	case o.IsWeighted():
		for _, a := range r.activations[index] {
			sum, strengths = sum+a.Strength*r.valueOf(&o.Terms[a.Term], a.Strength, o), strengths+a.Strength
		}
		return o.average(sum, strengths)
	case o.crisp:
		return r.amongSingletons(o, r.activated(index))
	default:
		return r.onVaryingTerms(index)
	}
}

// activated lists what was concluded on an output.
func (r *Run) activated(index int) []Activation {
	o := &r.outputs[index]
	if !o.byTotals {
		return r.activations[index]
	}
	r.merged = r.merged[:0]
	for term, total := range r.Totals(index) {
		if total > 0 {
			r.merged = append(r.merged, Activation{Source: Source{Term: int32(term)}, norms: o.norms, Strength: total})
		}
	}
	return r.merged
}

func (o *output) average(sum, strengths float64) (float64, bool) {
	if o.Method == rules.WeightedSum {
		return sum, strengths > 0
	}
	return sum / strengths, strengths > 0
}

// valueOf is the number that an output's term stands for, at a strength.
func (r *Run) valueOf(term *rules.Term, strength float64, o *output) float64 {
	if term.Formula != nil {
		return term.Compute(strength, &r.values)
	}
	switch term = r.resolve(term); {
	case term == nil:
		return math.NaN()
	case term.Shape == rules.Singletons:
		return term.Params[0]
	default:
		return term.Inverse(strength, o.extent)
	}
}

func (r *Run) amongSingletons(o *output, activations []Activation) (float64, bool) {
	g := &r.aggregate
	g.points = g.points[:0]
	for _, a := range activations {
		switch term := r.resolve(&o.Terms[a.Term]); {
		case term == nil:
			return math.NaN(), true
		case term.Formula != nil:
			g.addPoint(term.Compute(a.Strength, &r.values), 1, a)
		default:
			for p := term.Params; len(p) > 0; p = p[2:] {
				g.addPoint(p[0], p[1], a)
			}
		}
	}
	return o.choosePoint(g.points)
}

// onVaryingTerms makes a defuzzifier anew, with the terms that this row gives it.
func (r *Run) onVaryingTerms(index int) (float64, bool) {
	o := &r.outputs[index]
	if len(r.activated(index)) == 0 {
		return 0, false
	}
	variable := rules.Variable{Range: o.Range, Terms: make([]rules.Term, len(o.Terms))}
	for i := range o.Terms {
		if !r.bind(&o.Terms[i], &variable.Terms[i]) {
			return math.NaN(), true
		}
	}
	extent, known := variable.Extent()
	if !known {
		return 0, false
	}
	return (&defuzzifier{output: o, terms: variable.Terms, extent: extent, values: &r.values}).defuzzify(r, index)
}
