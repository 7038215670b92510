package engine

import (
	"math"
	"math/bits"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// Run evaluates one row at a time: Set or Read its inputs, Fire, then ask for outputs. It allocates nothing once
// it is warm, unless an output's terms vary.
type Run struct {
	*Engine
	values      rules.Values
	named       []int // for each input, the term that it names, or byNumber
	degrees     []float64
	activations [][]Activation // on each output
	answered    int            // how many outputs are in values

	// For each output, the strength that earlier priorities have left, and the greatest that this one has concluded.
	left, peaks []float64

	// Scratch space.
	located   []int      // see locate
	bound     rules.Term // a term with its parameters filled in
	merged    []Activation
	aggregate aggregate
	cell      features.Cell // an argument's members
	spelled   []byte        // the numbers that are compared with text
}

const byNumber = -2

// NewRun returns a Run with every input missing.
func (e *Engine) NewRun() *Run {
	inputs, outputs := len(e.inputs), len(e.outputs)
	numbers := make([]float64, inputs+3*outputs+e.slots)
	take := func(count int) (taken []float64) {
		taken, numbers = numbers[:count:count], numbers[count:]
		return taken
	}
	r := &Run{
		Engine: e, values: rules.Values{Inputs: take(inputs), Outputs: take(outputs), Texts: make([]string, inputs)},
		named: make([]int, inputs), degrees: take(e.slots), activations: make([][]Activation, outputs),
		left: take(outputs), peaks: take(outputs), located: make([]int, len(e.index.axes)),
	}
	for i := range inputs {
		r.Set(i, math.NaN())
	}
	return r
}

// Set gives an input a number, or NaN if it is missing.
func (r *Run) Set(input int, x float64) {
	if in := &r.inputs[input]; in.clamped {
		x = min(max(x, in.Range.Low), in.Range.High)
	}
	r.values.Inputs[input], r.values.Texts[input], r.named[input] = x, "", byNumber
}

// Input is the number that an input was given, or NaN.
func (r *Run) Input(input int) float64 { return r.values.Inputs[input] }

// Text is the text that comparisons see in an input.
func (r *Run) Text(input int) string { return r.values.Texts[input] }

// Evaluate computes a formula of the inputs.
func (r *Run) Evaluate(f *rules.Formula) float64 { return f.Evaluate(0, &r.values) }

// Fire runs the rules on the inputs.
func (r *Run) Fire() {
	for i, list := range r.activations {
		totals := r.degrees[r.outputs[i].firstTotal:]
		for j := range list {
			totals[list[j].Term] = 0
		}
		r.activations[i], r.left[i], r.peaks[i] = list[:0], 1, 0
	}
	r.answered = 0
	for _, i := range r.fuzzified {
		r.fuzzify(i)
	}
	if len(r.located) > 0 {
		r.locate()
	}
	vectors, tried, level := r.index.vectors, int32(-1), 0
	for word, candidates := range vectors[:r.index.words] {
		for _, first := range r.located {
			candidates &= vectors[first+word]
		}
		for ; candidates != 0; candidates &= candidates - 1 {
			next := r.index.ruleOf[word*64+bits.TrailingZeros64(candidates)]
			this := &r.rules[next]
			if next == tried || (len(this.tests) > 0 && r.degrees[this.tests[0]] == 0) {
				continue
			}
			tried = next
			if r.prioritized && this.Priority != level && r.closeLevel() {
				return
			}
			if level = this.Priority; r.try(this) && r.prioritized && this.endsLevel && r.closeLevel() {
				return
			}
		}
	}
}

// closeLevel ends a priority, and reports whether it leaves nothing to the later ones.
func (r *Run) closeLevel() (decided bool) {
	decided = true
	for i, peak := range r.peaks {
		r.left[i], r.peaks[i] = r.left[i]*(1-min(1, peak)), 0
		decided = decided && r.left[i] == 0
	}
	return decided
}

// try reports whether a rule fires.
func (r *Run) try(this *rule) bool {
	degree := 1.0
	for j, slot := range this.tests {
		switch next := r.degrees[slot]; {
		case next == 0:
			return false
		case j == 0:
			degree = next
		case this.and == rules.Minimum:
			degree = min(degree, next)
		case this.and == rules.Product:
			degree *= next
		default:
			degree = this.and.Apply(degree, next)
		}
	}
	for j := 0; j < len(this.rest) && degree > 0; j++ {
		if next := r.degree(&this.rest[j]); degree == 1 && next <= 1 {
			degree = next
		} else {
			degree = this.and.Apply(degree, next)
		}
	}
	if this.WeightBy != nil {
		degree *= r.values.Of(*this.WeightBy)
	}
	strength := degree * this.Weight
	if strength > r.base.Threshold {
		r.conclude(this, strength)
	}
	return strength > r.base.Threshold
}

func (r *Run) degree(c *condition) float64 {
	degree := 0.0
	switch {
	case c.connective == rules.Compares:
		return c.comparison.Degree(&r.values, c.negated)
	case c.connective == rules.Is:
		return rules.Hedged(c.hedges, r.degrees[c.slot])
	case c.connective == rules.Not:
		return 1 - r.degree(&c.parts[0])
	case len(c.parts) == 0 && c.connective == rules.And:
		return 1
	}
	for i := range c.parts {
		var next float64
		if part := &c.parts[i]; part.connective == rules.Is && part.hedges == nil {
			next = r.degrees[part.slot]
		} else {
			next = r.degree(part)
		}
		switch {
		case i == 0:
			degree = next
		case c.norm == rules.Maximum:
			degree = max(degree, next)
		case next != 0 || c.connective == rules.And:
			degree = c.norm.Apply(degree, next)
		}
	}
	return degree
}

func (r *Run) conclude(fired *rule, strength float64) {
	hedged := strength
	for i := range fired.then {
		then := &fired.then[i]
		if len(then.hedges) > 0 {
			hedged = rules.Hedged(then.hedges, hedged)
		}
		own, left := then.weight*hedged, r.left[then.output]
		if then.weightBy != nil {
			own *= r.values.Of(*then.weightBy)
		}
		if !(own*left > 0) {
			continue
		}
		if r.prioritized {
			r.peaks[then.output], own = max(r.peaks[then.output], own), own*left
		}
		if total := &r.degrees[then.total]; then.accu == rules.Sum || *total == 0 && own <= 1 {
			*total += own
		} else {
			*total = then.accu.Apply(*total, own)
		}
		list := &r.activations[then.output]
		*list = append(*list, Activation{then.Source, then.norms, own, strength * left})
	}
}

// Activations lists what the rules concluded on an output, in the order of firing.
func (r *Run) Activations(output int) []Activation { return r.activations[output] }

// Strengths has each rule's strength, counting through the blocks; 0 if it concluded nothing.
func (r *Run) Strengths() []float64 {
	strengths := make([]float64, len(r.rules))
	for _, list := range r.activations {
		for _, a := range list {
			strengths[a.Rule] = max(strengths[a.Rule], a.RuleStrength)
		}
	}
	return strengths
}

// Totals holds the strength that has accumulated on each term of an output.
func (r *Run) Totals(output int) []float64 {
	return r.degrees[r.outputs[output].firstTotal:][:len(r.outputs[output].Terms)]
}
