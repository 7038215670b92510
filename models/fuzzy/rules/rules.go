// Package rules describes a fuzzy rule base as plain data: what FCL says, and what a tree has learned.
// Package engine evaluates it.
package rules

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/fmsql/fmsql/value"
)

// Base is a whole rule base.
type Base struct {
	Name    string
	Inputs  []Input // the arguments in order, then the members that are read out of them
	Outputs []Output
	Blocks  []Block
	// Threshold is the strength that a rule must exceed to fire.
	Threshold float64
}

// Arguments is the number of inputs that a caller passes.
func (b *Base) Arguments() int {
	count := len(b.Inputs)
	for count > 0 && b.Inputs[count-1].Member != nil {
		count--
	}
	return count
}

// Rules yields every rule as it is written, with its block.
func (b *Base) Rules() iter.Seq2[*Block, *Rule] {
	return func(yield func(*Block, *Rule) bool) {
		for i := range b.Blocks {
			for j := range b.Blocks[i].Rules {
				if !yield(&b.Blocks[i], &b.Blocks[i].Rules[j]) {
					return
				}
			}
		}
	}
}

// Labels lists the name of every rule.
func (b *Base) Labels() (labels []string) {
	for _, rule := range b.Rules() {
		labels = append(labels, rule.Name)
	}
	return labels
}

// Variable finds the input or output that ref means.
func (b *Base) Variable(ref Ref) *Variable {
	if ref.Output {
		return &b.Outputs[ref.Index].Variable
	}
	return &b.Inputs[ref.Index].Variable
}

// Ref points into Base.Inputs or Base.Outputs.
type Ref struct {
	Output bool
	Index  int
}

// Variable is what inputs and outputs have in common.
type Variable struct {
	Name    string
	Terms   []Term
	Range   *Interval // nil if none is stated; it bounds an output's area
	Clamped bool      // its value is held within the Range
}

// Interval is a closed range of numbers.
type Interval struct{ Low, High float64 }

// Input is a variable that conditions test. Text belongs fully to the term of that name, and to no other.
type Input struct {
	Variable
	Type    Type
	Member  *Member     // nil for an argument
	Initial value.Value // stands in for a missing value
}

// IsCategory reports whether the input is a category whose terms say how to go on without it. A value that is none of
// them then counts as missing, as does a key that a tree has not seen.
func (in *Input) IsCategory() bool {
	shaped := func(t Term) bool { return t.Shape != Singletons || len(t.Params) > 2 || len(t.Bound) > 0 }
	hasPrior := func(t Term) bool { return t.Prior > 0 }
	return in.Member == nil && !slices.ContainsFunc(in.Terms, shaped) && slices.ContainsFunc(in.Terms, hasPrior)
}

// Member is one key of an argument that is a JSON object or array. Its value is the key's number in an object,
// 1 in an array, and 0 where the key is absent.
type Member struct {
	Argument int
	Key      string
}

// Output is a variable that rules conclude on.
type Output struct {
	Variable
	Type         Type
	Method       Method
	Accumulation Norm    // how conclusions on it add up, in blocks that do not say
	Default      float64 // the answer where no rule fires; NaN for NULL
}

// IsWeighted reports whether the output's method takes each conclusion for one value, with no accumulation.
func (o *Output) IsWeighted() bool { return o.Method == WeightedAverage || o.Method == WeightedSum }

// PicksTerm reports whether the answer is simply the strongest term.
func (o *Output) PicksTerm() bool { return o.Type == Label || o.Method == Softmax }

// DefaultTerm is the first singleton whose value is the Default, or -1.
func (o *Output) DefaultTerm() int {
	return slices.IndexFunc(o.Terms, func(t Term) bool { return t.Shape == Singletons && t.Params[0] == o.Default })
}

// Type is the form of an output's answer. Of an input it says what values there can be.
type Type uint8

// The types.
const (
	Real    Type = iota
	Integer      // the number, rounded
	Label        // the name of the term with the greatest accumulated strength, the first of equals
	Boolean      // only of an input
)

// Method turns an output's accumulated conclusions into one number.
type Method uint8

// The methods. The first six read the accumulated shape or, where the terms are Crisp, the accumulated singletons.
const (
	Centroid     Method = iota
	Bisector            // the point that halves the area
	LeftMax             // the least point of greatest membership
	RightMax            // the greatest such point
	MeanMax             // the mean of all such points
	FirstPlateau        // the middle of the leftmost run of such points
	// WeightedAverage is Σ strength × value / Σ strength over all conclusions, with no accumulation.
	// A term that is not Crisp gives its Inverse.
	WeightedAverage
	WeightedSum // the same, not divided
	// Softmax chooses the term with the greatest accumulated strength, the first of equals. Strengths are log-odds
	// here, so that their softmax gives each term's probability. Under the other methods that is its share of them.
	Softmax
	Degree // the strength that has accumulated on the one term, up to 1
)

// Block is a list of rules that share their operators. Rules of one priority fire in the order of the text.
type Block struct {
	Name         string
	And, Or      Norm
	Activation   Norm // how a rule's strength cuts or scales its conclusion
	Accumulation Norm // Unstated leaves it to each output
	Rules        []Rule
}

// AccumulationOn is how the block's conclusions are added to an output.
func (b *Block) AccumulationOn(output *Output) Norm {
	if b.Accumulation == Unstated {
		return output.Accumulation
	}
	return b.Accumulation
}

// Rule is one IF-THEN rule. Its strength is the degree of its condition times its weight.
type Rule struct {
	Name string // its label
	// Priority 1 fires first, and 0, for none, last. On each output, a priority whose strongest conclusion has the
	// strength s leaves 1 − s to those after it.
	Priority int
	Reason   string
	If       Condition
	Then     []Conclusion
	Weight   float64
	WeightBy *Ref // an input that multiplies the weight, or nil
}

// Level orders the priorities.
func (r *Rule) Level() int { return cmp.Or(r.Priority, math.MaxInt) }

// Connective is the kind of a Condition.
type Connective uint8

// The kinds of condition.
const (
	Is  Connective = iota // Variable IS Hedges Term
	And                   // of Parts, from left to right; true if there are none
	Or
	Not // of the one part
	Compares
)

// AnyTerm stands for a term in "x IS any", which every value satisfies.
const AnyTerm = -1

// TruthTerm names the term of a condition or a conclusion that is only a variable, whose value is then the degree.
const TruthTerm = "(true)"

// Condition is a rule's IF, or a part of it.
//
// On an output, Is reads the strength that earlier rules have accumulated on the term. On a missing input it takes
// the term's Prior if there is one. Otherwise it counts against the rule: 0, or 1 inside an odd number of Nots.
type Condition struct {
	Connective Connective
	Parts      []Condition
	Variable   Ref
	Hedges     []Hedge // as written: the last applies first
	Term       int
	Comparison *Comparison
}

// Conclusion is one part of a rule's THEN. Its strength is the rule's, hedged, times Weight.
// As in fuzzylite, a conclusion's hedges also act on the conclusions after it.
type Conclusion struct {
	Output   int
	Hedges   []Hedge
	Term     int
	Weight   float64
	WeightBy *Ref
}

// EachTest visits the parts of a condition that are an Is or a comparison, from left to right.
func (c *Condition) EachTest(visit func(test *Condition)) {
	if c.Connective == Is || c.Connective == Compares {
		visit(c)
	}
	for i := range c.Parts {
		c.Parts[i].EachTest(visit)
	}
}
