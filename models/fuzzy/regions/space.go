// Package regions describes where the conditions of a rule base hold. It cuts each input's values into cells that no
// condition tells apart, so that a rule is a union of boxes, as in Calvanese and others, "Semantics and Analysis of DMN
// Decision Tables" (2016). The engine's index and the checker both work on those.
package regions

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// Space has an axis for each input, then one for each other thing that conditions read, such as a ratio of inputs.
// Those are taken to be independent, so some of its boxes hold no real row.
type Space struct {
	Axes    []Axis
	base    *rules.Base
	derived map[string]int
}

// Axis is cut at ascending knots, which are numbers or texts. After the cell Missing come the values below the first
// knot, that knot, those up to the next, and so on.
type Axis struct {
	Inputs  []int // those that it is made of
	IsText  bool
	Numbers []float64
	Texts   []string
	// IsBinary is set on a derived axis that is only ever 0 or 1.
	IsBinary bool
	// Comparison is the first that reads a derived axis, if any does.
	Comparison *rules.Comparison
}

// Missing is the cell of a missing value.
const Missing = 0

// Cells counts the axis's cells.
func (a *Axis) Cells() int { return 2*(len(a.Numbers)+len(a.Texts)) + 2 }

// CellOf finds a number that is not NaN.
func (a *Axis) CellOf(x float64) int {
	// The halving has no branch to mispredict.
	knots, below := a.Numbers, 0
	for n := len(knots); n > 1; n -= n / 2 {
		below += n / 2 & int(int64(math.Float64bits(knots[below+n/2-1]-x))>>63)
	}
	if below < len(knots) && knots[below] < x {
		below++
	}
	return cell(below, below < len(knots) && knots[below] == x)
}

// CellOfText finds a text that is not empty.
func (a *Axis) CellOfText(text string) int { return cell(slices.BinarySearch(a.Texts, text)) }

func cell(knotsBelow int, atKnot bool) int {
	if atKnot {
		return 2*knotsBelow + 2
	}
	return 2*knotsBelow + 1
}

// NewSpace cuts the axes at the knots of every condition.
func NewSpace(base *rules.Base) *Space {
	s := &Space{Axes: make([]Axis, len(base.Inputs)), base: base, derived: map[string]int{}}
	for i, usage := range base.Usages() {
		in, axis := &base.Inputs[i], &s.Axes[i]
		axis.Inputs = []int{i}
		if axis.IsText = usage.Text; !axis.IsText && in.Range != nil {
			axis.Numbers = []float64{in.Range.Low, in.Range.High}
		}
	}
	for _, rule := range base.Rules() {
		rule.If.EachTest(func(test *rules.Condition) {
			a := s.atom(test, false)
			axis := &s.Axes[a.axis]
			if axis.Inputs == nil {
				axis.Comparison = test.Comparison
				for _, ref := range test.Variables() {
					if !ref.Output {
						axis.Inputs = append(axis.Inputs, ref.Index)
					}
				}
			}
			axis.Numbers, axis.Texts = append(axis.Numbers, a.numbers...), append(axis.Texts, a.texts...)
		})
	}
	for i := range s.Axes {
		s.Axes[i].Numbers, s.Axes[i].Texts = finite(s.Axes[i].Numbers), distinct(s.Axes[i].Texts)
	}
	return s
}

// Extent is how far a condition is asked to hold.
type Extent uint8

// The extents. A predicate for Partly or NotFully may have rows too many, and one for Fully or NotAtAll too few.
const (
	Partly Extent = iota // to a degree above 0
	NotAtAll
	Fully
	NotFully
)

// Where is the rows on which a condition of the base holds to an extent.
func (s *Space) Where(c *rules.Condition, extent Extent) Predicate { return s.where(c, extent, false) }

func (s *Space) where(c *rules.Condition, extent Extent, negated bool) Predicate {
	switch c.Connective {
	case rules.Is, rules.Compares:
		a := s.atom(c, negated)
		return Predicate{Kind: Within, Axis: a.axis, Cells: a.cells(&s.Axes[a.axis], extent)}
	case rules.Not:
		return s.where(&c.Parts[0], NotFully-extent, !negated)
	}
	p := Predicate{Parts: make([]Predicate, len(c.Parts))}
	if (c.Connective == rules.Or) == (extent == Partly || extent == Fully) {
		p.Kind = Any
	}
	for i := range p.Parts {
		p.Parts[i] = s.where(&c.Parts[i], extent, negated)
	}
	return p
}
