package engine

import "github.com/fmsql/fmsql/models/fuzzy/rules"

// Survey is how the engine accumulates and integrates an output, for SQL that must come to the same answer.
// Positions count from Low.
type Survey struct {
	Activation, Accumulation rules.Norm
	Mixed                    bool // the norms differ from block to block
	Crisp                    bool
	rules.Interval
	// The terms of a fixed output with an area are either Lines or Samples.
	Lines   []Line
	Samples []Sample
}

// Line is a term within one span between knots.
type Line struct {
	Term, Span     int
	X0, X1, Y0, Y1 float64
}

// Sample is a term's height at one node of a quadrature.
type Sample struct {
	Term, Node        int
	X, Weight, Height float64
}

// Survey describes one output.
func (e *Engine) Survey(output int) Survey {
	o := &e.outputs[output]
	s := Survey{
		Activation: o.act, Accumulation: o.accu, Mixed: o.mixed, Crisp: o.crisp, Interval: o.extent,
	}
	l := o.landscape
	if l == nil || !(o.extent.Low < o.extent.High) {
		return s
	}
	if l.surveyed.Do(l.survey); l.spans != nil {
		for term, t := range l.spans.terms {
			for i, edge := range t.heights {
				span := t.first + i
				s.Lines = append(s.Lines,
					Line{term, span, l.spans.knots[span], l.spans.knots[span+1], edge.left, edge.right})
			}
		}
		return s
	}
	l.sampled.Do(l.sample)
	for term, t := range l.samples.terms {
		for i, height := range t.heights {
			node := t.first + i
			s.Samples = append(s.Samples, Sample{term, node, l.samples.places[node], l.samples.weights[node], height})
		}
	}
	return s
}

// Quadrature calls visit with the positions and weights of a rule on [0, 1] that is exact up to the degree 7.
func Quadrature(visit func(position, weight float64)) {
	for _, node := range fourPoints {
		visit(node.x, node.y)
	}
}
