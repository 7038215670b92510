package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// Predictor is a tree's rules, made ready for rows of the schema that it was grown on. It never changes.
//
// Each tested input falls into a few spans: its missing value, each key that a test names, and each stretch between
// the corners of its terms. Within a span the degree of every branch is a straight line, and most rules cannot fire.
type Predictor struct {
	inputs     []testedInput
	conditions [][]condition // of each rule
	multiplies bool          // or else takes the least of their degrees
	outcomes   [][]float64   // for each class, or for the one number, that of each rule
}

// condition is one of the branches of one of the tested inputs.
type condition struct{ input, branch int32 }

type testedInput struct {
	terms    []rules.Term
	branches []*Node
	rulesOf  [][]int32 // each branch

	cell   int   // of the schema
	member int32 // the key of a set or object that it reads, or Unknown
	// A number lies in the span that ends at its next corner. A key has spanOf[key], of which the first stands for all
	// the keys that no test names. The span of a missing value comes last.
	corners []float64
	spanOf  []int32
	keys    []int32 // of each span of a key
	missing int
}

// NewPredictor prepares a tree, which must not change afterwards.
func NewPredictor(t *Tree, schema features.Schema) *Predictor {
	p := &Predictor{multiplies: t.And == rules.Product, outcomes: make([][]float64, len(t.Root.Outcome))}
	places, known := map[int]int{}, map[*Node]condition{}
	t.eachLeaf(&t.Root, nil, func(leaf *Node, steps []step) {
		conditions := make([]condition, len(steps))
		for i, s := range steps {
			c, found := known[s.to]
			if !found {
				if _, found := places[s.input]; !found {
					places[s.input], p.inputs = len(p.inputs), append(p.inputs, testedInput{})
				}
				in := &p.inputs[places[s.input]]
				c = condition{int32(places[s.input]), int32(len(in.branches))}
				known[s.to], in.branches, in.rulesOf = c, append(in.branches, s.to), append(in.rulesOf, nil)
			}
			rulesOf := &p.inputs[c.input].rulesOf[c.branch]
			conditions[i], *rulesOf = c, append(*rulesOf, int32(len(p.conditions)))
		}
		p.conditions = append(p.conditions, conditions)
		for i, x := range leaf.Outcome {
			p.outcomes[i] = append(p.outcomes[i], x)
		}
	})
	for input, place := range places {
		p.inputs[place].findSpans(&t.Inputs[input], input, schema)
	}
	return p
}

func (in *testedInput) findSpans(from *rules.Input, position int, schema features.Schema) {
	in.terms, in.cell, in.member = from.Terms, position, features.Unknown
	if member := from.Member; member != nil {
		in.cell, in.member = member.Argument, schema[member.Argument].Keys.Find(value.String(member.Key))
	} else if schema[position].Role == features.Key {
		in.spanOf, in.keys = make([]int32, len(in.terms)), []int32{features.Unknown}
		for _, branch := range in.branches {
			for _, key := range branch.Terms {
				if in.spanOf[key] == 0 {
					in.spanOf[key], in.keys = int32(len(in.keys)), append(in.keys, key)
				}
			}
		}
		in.missing = len(in.keys)
		return
	}
	for _, term := range in.terms {
		for i := 0; i < len(term.Params); i += 2 {
			in.corners = append(in.corners, term.Params[i])
		}
	}
	slices.Sort(in.corners)
	in.corners = slices.Compact(in.corners)
	in.missing = len(in.corners) + 1
}

// locate returns the span of a cell, and its number if it has one. An unseen key is missing.
func (in *testedInput) locate(cell *features.Cell) (place int, x float64) {
	switch {
	case in.spanOf != nil && cell.Key == features.Unknown:
		return in.missing, 0
	case in.spanOf != nil:
		return int(in.spanOf[cell.Key]), 0
	case in.member != features.Unknown:
		if i, found := slices.BinarySearch(cell.Terms, in.member); found {
			x = float64(cell.Weights[i])
		}
	case math.IsNaN(cell.Number):
		return in.missing, 0
	default:
		x = cell.Number
	}
	for _, corner := range in.corners {
		place += oneIf(x > corner)
	}
	return place, x
}

// span is what holds in one span of an input.
type span struct {
	start, width float64
	lines        []line   // of the branches
	possible     []uint64 // a bit for each rule that this input does not rule out
}

// line is a degree at the start of a span, and how much it rises across it.
type line struct{ start, rise float64 }

func (in *testedInput) newSpan(place, rules int) *span {
	s := &span{width: math.Inf(1), lines: make([]line, len(in.branches))}
	s.possible = slices.Repeat([]uint64{math.MaxUint64}, (rules+63)/64)
	var low, high float64
	if last := len(in.corners) - 1; last >= 0 && place != in.missing {
		// A crisp term jumps just after its corner.
		low, high = math.Nextafter(in.corners[max(place-1, 0)], math.Inf(1)), in.corners[min(place, last)]
		if place == 0 {
			low = high
		} else if place > last {
			high = low
		} else if low < high {
			s.start, s.width = low, high-low
		}
	}
	for i, branch := range in.branches {
		start, end := in.degree(branch, place, low), in.degree(branch, place, high)
		if s.lines[i] = (line{start, end - start}); start <= 0 && end <= 0 {
			for _, rule := range in.rulesOf[i] {
				s.possible[rule/64] &^= 1 << (rule % 64)
			}
		}
	}
	return s
}

// degree adds up a branch's terms. Rounding may take it just beyond 0 or 1.
func (in *testedInput) degree(branch *Node, place int, x float64) (sum float64) {
	for _, term := range branch.Terms {
		switch {
		case place == in.missing:
			sum += in.terms[term].Prior
		case in.spanOf == nil:
			sum += in.terms[term].Membership(x)
		case term == in.keys[place]:
			sum = 1
		}
	}
	if branch.Except {
		return 1 - sum
	}
	return sum
}
