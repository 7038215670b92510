package tree

import (
	"math"
	"math/bits"

	"github.com/fmsql/fmsql/models/features"
)

// Run puts rows through a Predictor, on one goroutine.
type Run struct {
	*Predictor
	// Fired lists the rules that fired on the last row, in their order.
	Fired []Firing
	// Totals is the sum of their outcomes, each times its strength, and Strength the sum of their strengths.
	Totals   []float64
	Strength float64

	readings []reading // for each tested input
	possible []uint64
}

// Firing is a rule's place among the tree's Paths, and its strength.
type Firing struct {
	Rule     int
	Strength float64
}

type reading struct {
	lines  []line  // of the present row's span
	across float64 // how far across it the row lies
}

// NewRun returns a Run that has seen no row.
func (p *Predictor) NewRun() *Run {
	return &Run{
		Predictor: p, Totals: make([]float64, len(p.outcomes)),
		readings: make([]reading, len(p.inputs)), possible: make([]uint64, (len(p.conditions)+63)/64),
	}
}

// Fire runs the rules on a row.
func (r *Run) Fire(cells []features.Cell) {
	r.read(cells)
	fired, total := r.Fired[:0], 0.0
	for word, possible := range r.possible {
		for ; possible != 0; possible &= possible - 1 {
			rule := word*64 + bits.TrailingZeros64(possible)
			if strength := r.strength(r.conditions[rule]); strength > 0 {
				fired, total = append(fired, Firing{rule, strength}), total+strength
			}
		}
	}
	for i, outcomes := range r.outcomes {
		sum := 0.0
		for _, f := range fired {
			sum += f.Strength * outcomes[f.Rule]
		}
		r.Totals[i] = sum
	}
	r.Fired, r.Strength = fired, total
}

func (r *Run) read(cells []features.Cell) {
	possible := r.possible
	for word := range possible {
		possible[word] = math.MaxUint64 >> max(0, (word+1)*64-len(r.conditions))
	}
	for i := range r.inputs {
		in, reading := &r.inputs[i], &r.readings[i]
		place, x := in.locate(&cells[in.cell])
		s := in.spans[place].Load()
		if s == nil {
			s = r.addSpan(in, place)
		}
		reading.lines, reading.across = s.lines, (x-s.start)/s.width
		for word, rules := range s.possible {
			possible[word] &= rules
		}
	}
}

func (r *Run) strength(conditions []condition) float64 {
	strength, multiplies, readings := 1.0, r.multiplies, r.readings
	for _, c := range conditions {
		reading := &readings[c.input]
		line := &reading.lines[c.branch]
		switch degree := line.start + line.rise*reading.across; {
		case degree <= 0:
			return 0
		case degree > 1:
		case multiplies:
			strength *= degree
		default:
			strength = min(strength, degree)
		}
	}
	return strength
}
