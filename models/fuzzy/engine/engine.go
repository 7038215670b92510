// Package engine evaluates rule bases, written or learned.
package engine

import (
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// Engine is a compiled rule base. It never changes, so goroutines may share it, each with a Run of its own.
type Engine struct {
	base    *rules.Base
	inputs  []input
	degrees int // how many readings the inputs have in all
	rules   []rule
	outputs []output
	index   lazyIndex
}

// input lists what the rules ask of one input. Each distinct question is answered once for a row.
type input struct {
	readings []reading
	depends  bool // a formula or a parameter reads it
}

type reading struct {
	term      *rules.Term // nil for "any"
	hedges    []rules.Hedge
	ifMissing float64
	slot      int32 // in Run.degrees
	plain     bool  // its term is fixed, and has no formula
}

type rule struct {
	all       []int32     // the slots that the condition begins with, joined by AND
	rest      []condition // its other parts
	and, or   rules.Norm
	weight    float64
	then      []conclusion
	nextGroup int // the next rule that begins with another slot
}

type condition struct {
	connective rules.Connective
	parts      []condition
	slot       int32
	hedges     []rules.Hedge // only on an output: an input's reading is already hedged
}

type conclusion struct {
	activation
	output int32
	total  int32 // the slot of its term's accumulated strength
	listed bool  // the total is not enough for the output
	hedges []rules.Hedge
}

// activation is a conclusion that a rule has drawn, or will: strength then holds its weight.
type activation struct {
	strength  float64
	term      int32
	act, accu rules.Norm
}

// Compile prepares a rule base, which must be consistent and must not change afterwards.
func Compile(base *rules.Base) *Engine {
	c := compiler{
		Engine: &Engine{base: base, inputs: make([]input, len(base.Inputs)), outputs: make([]output, len(base.Outputs))},
		slots:  map[question]int32{},
	}
	// Run.degrees begins with the accumulated strengths of the outputs' terms, which conditions may read.
	for i := range c.outputs {
		c.outputs[i] = output{Output: &base.Outputs[i], firstTotal: c.degrees}
		c.degrees += len(base.Outputs[i].Terms)
		c.markDependencies(base.Outputs[i].Terms)
	}
	for i := range base.Inputs {
		c.markDependencies(base.Inputs[i].Terms)
	}
	for i := range base.Blocks {
		for j := range base.Blocks[i].Rules {
			c.rules = append(c.rules, c.rule(&base.Blocks[i], &base.Blocks[i].Rules[j]))
		}
	}
	for i := range c.outputs {
		c.outputs[i].prepare(base.Threshold)
	}
	c.link()
	return c.Engine
}

// Base is the rule base that was compiled.
func (e *Engine) Base() *rules.Base { return e.base }

type compiler struct {
	*Engine
	slots map[question]int32
}

type question struct {
	input, term int
	hedges      string
	negated     bool
}

func (c *compiler) markDependencies(terms []rules.Term) {
	for i := range terms {
		for _, ref := range terms[i].Dependencies() {
			if !ref.Output {
				c.inputs[ref.Index].depends = true
			}
		}
	}
}

func (c *compiler) rule(block *rules.Block, from *rules.Rule) rule {
	compiled := rule{and: block.And, or: block.Or, weight: from.Weight}
	parts := []rules.Condition{from.If}
	if from.If.Connective == rules.And {
		parts = from.If.Parts
	}
	compiled.all = make([]int32, 0, len(parts))
	for i := range parts {
		part := c.condition(&parts[i], false)
		if part.connective == rules.Is && len(part.hedges) == 0 && compiled.rest == nil {
			compiled.all = append(compiled.all, part.slot)
		} else {
			compiled.rest = append(compiled.rest, part)
		}
	}
	for _, then := range from.Then {
		out := &c.outputs[then.Output]
		drawn := activation{then.Weight, int32(then.Term), block.Activation, block.AccumulationOn(out.Output)}
		out.use(drawn)
		compiled.then = append(compiled.then, conclusion{
			activation: drawn, output: int32(then.Output), total: int32(out.firstTotal + then.Term), hedges: then.Hedges})
	}
	return compiled
}

func (c *compiler) condition(from *rules.Condition, negated bool) condition {
	switch {
	case from.Connective != rules.Is:
		parts := make([]condition, len(from.Parts))
		for i := range parts {
			parts[i] = c.condition(&from.Parts[i], negated != (from.Connective == rules.Not))
		}
		return condition{connective: from.Connective, parts: parts}
	case !from.Variable.Output:
		return condition{slot: c.slot(from, negated)}
	case from.Term != rules.AnyTerm:
		return condition{slot: int32(c.outputs[from.Variable.Index].firstTotal + from.Term), hedges: from.Hedges}
	case rules.Hedged(from.Hedges, 1) == 1:
		return condition{connective: rules.And}
	default:
		return condition{connective: rules.Or}
	}
}

func (c *compiler) slot(from *rules.Condition, negated bool) int32 {
	asked := question{from.Variable.Index, from.Term, string(from.Hedges), negated}
	if slot, known := c.slots[asked]; known {
		return slot
	}
	r := reading{hedges: from.Hedges, slot: int32(c.degrees)}
	if negated {
		r.ifMissing = 1
	}
	if from.Term != rules.AnyTerm {
		r.term = &c.base.Inputs[asked.input].Terms[from.Term]
		r.plain = r.term.Formula == nil && len(r.term.Bound) == 0
		if r.term.Prior > 0 {
			r.ifMissing = rules.Hedged(r.hedges, r.term.Prior)
		}
	}
	c.inputs[asked.input].readings = append(c.inputs[asked.input].readings, r)
	c.slots[asked] = r.slot
	c.degrees++
	return r.slot
}

// link fills in what depends on all the rules.
func (c *compiler) link() {
	for i := range slices.Backward(c.rules) {
		this := &c.rules[i]
		this.nextGroup = i + 1
		if i+1 < len(c.rules) && len(this.all) > 0 && len(c.rules[i+1].all) > 0 && this.all[0] == c.rules[i+1].all[0] {
			this.nextGroup = c.rules[i+1].nextGroup
		}
		for j := range this.then {
			this.then[j].listed = !c.outputs[this.then[j].output].merges
		}
	}
}
