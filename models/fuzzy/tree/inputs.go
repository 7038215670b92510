package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// memberInput is the input for one key of a set or object.
func memberInput(schema features.Schema, argument int, key int32) rules.Input {
	member := &rules.Member{Argument: argument, Key: schema[argument].Keys.Key(key).String()}
	return rules.Input{Variable: rules.Variable{Name: schema[argument].Name + "[" + member.Key + "]"}, Member: member}
}

// KeyTerms gives each key a singleton: at the key if it is a number, and otherwise past all of those.
func KeyTerms(keys *features.Dictionary) []rules.Term {
	terms, next := make([]rules.Term, keys.Len()), 1.0
	for key := range int32(len(terms)) {
		x := math.NaN()
		if k := features.Canonical(keys.Key(key)); k.IsNumber() && !math.IsInf(k.Float(), 0) {
			if x = k.Float(); x < 1e15 {
				next = max(next, math.Floor(x)+1)
			}
		}
		terms[key] = rules.Singleton(keys.Key(key).String(), x)
	}
	for _, term := range terms {
		if math.IsNaN(term.Params[0]) {
			term.Params[0], next = next, next+1
		}
	}
	return terms
}

// inputList gives the attributes that a tree tests their places among its inputs, and their terms.
type inputList struct {
	*binned
	inputs []rules.Input
	places map[int]int
}

func newInputList(data *binned) *inputList {
	inputs := make([]rules.Input, len(data.Inputs))
	for i := range inputs {
		inputs[i].Name = data.Inputs[i].Name
	}
	return &inputList{data, inputs, map[int]int{}}
}

func (l *inputList) placeOf(attribute int, borders []border) int {
	if place, known := l.places[attribute]; known {
		return place
	}
	a := &l.attributes[attribute]
	place := a.input
	if a.member != features.Unknown {
		place, l.inputs = len(l.inputs), append(l.inputs, memberInput(l.Inputs, a.input, a.member))
	}
	if in := &l.inputs[place]; a.isKey {
		in.Terms = KeyTerms(l.Inputs[a.input].Keys)
		for bin, key := range a.keys {
			in.Terms[key].Prior = roundPrior(a.bins[bin].share)
		}
	} else {
		in.Terms = termsBetween(borders, a.isFlag)
	}
	l.places[attribute] = place
	return place
}

// roundPrior keeps a prior readable, and above 0, which would mean that its term has none.
func roundPrior(share float64) float64 {
	return min(1, max(numeric.RoundTo(share, share/1000), negligible))
}

// setTerms names the bins of a key, or the terms of a measure, that lead to a node, or else the others.
func (n *Node) setTerms(a *attribute, leading []bool) {
	var sides [2][]int32
	for i, leads := range leading {
		term := int32(i)
		if a.isKey && i == len(a.keys) {
			continue
		} else if a.isKey {
			term = a.keys[i]
		}
		if leads {
			sides[0] = append(sides[0], term)
		} else {
			sides[1] = append(sides[1], term)
		}
	}
	n.Terms, n.Except = sides[0], len(sides[1]) < len(sides[0])
	if a.isKey && len(leading) > len(a.keys) {
		n.Except = leading[len(a.keys)] // the rare keys cannot be named
	}
	if n.Except {
		n.Terms = sides[1]
	}
	slices.Sort(n.Terms)
}
