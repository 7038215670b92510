package tree

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// Predictor is a tree's rules, made ready for rows of the schema that it was grown on. Goroutines may share it.
//
// Each tested input falls into a few spans: its missing value, each key that a test names, and each stretch between
// the corners of its terms. Within a span the degree of every branch is a straight line, and most rules cannot fire.
type Predictor struct {
	inputs     []testedInput
	conditions [][]condition // of each rule
	multiplies bool          // or else takes the least of their degrees
	outcomes   [][]float64   // for each class, or for the one number, that of each rule
	kept       atomic.Int64  // bytes of spans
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
	spans   []atomic.Pointer[span] // each is worked out when a row first falls in it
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
		in := &p.inputs[place]
		in.findSpans(&t.Inputs[input], input, schema)
		in.spans = make([]atomic.Pointer[span], in.missing+1)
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
