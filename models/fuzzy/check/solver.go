package check

import (
	"context"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/regions"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// solver looks for a row within all of some predicates. It is the search of Davis, Logemann and Loveland (1962), with
// a set of cells for each axis in place of truth values.
type solver struct {
	ctx    context.Context
	base   *rules.Base
	space  *regions.Space
	run    *engine.Run
	random *rand.Rand
	// possible has the cells of each axis, but for Missing, that a value of its type can be in. They may be many runs, so a
	// search starts from the runs around them: present, or domain, which has Missing too.
	possible, present, domain []regions.Set
	// inFormula marks the inputs that a derived axis reads.
	inFormula []bool

	box   []regions.Set // what is left of the domain
	trail []narrowing   // how it came to that
	stack []*regions.Predicate
	// accept is asked about each box that lies within all the predicates.
	accept       func() bool
	steps, limit int
}

type narrowing struct {
	axis   int
	before regions.Set
}

type outcome uint8

const (
	none outcome = iota
	found
	gaveUp
)

func newSolver(ctx context.Context, e *engine.Engine) *solver {
	s := &solver{ctx: ctx, base: e.Base(), space: regions.NewSpace(e.Base()), run: e.NewRun()}
	s.random = rand.New(rand.NewPCG(1, 1))
	s.inFormula = make([]bool, len(s.base.Inputs))
	for _, derived := range s.space.Axes[len(s.base.Inputs):] {
		for _, input := range derived.Inputs {
			s.inFormula[input] = true
		}
	}
	for axis := range s.space.Axes {
		var possible regions.Set
		for cell := regions.Missing + 1; cell < s.space.Axes[axis].Cells(); cell++ {
			if !s.valueIn(axis, cell, false).IsMissing() {
				possible = possible.With(cell, cell+1)
			}
		}
		s.possible = append(s.possible, possible)
		present := s.trim(axis, regions.Set{{Low: regions.Missing + 1, High: s.space.Axes[axis].Cells()}})
		if s.present = append(s.present, present); axis >= len(s.base.Inputs) || s.base.Inputs[axis].Initial.IsMissing() {
			present = present.Union(regions.Set{{High: regions.Missing + 1}})
		}
		s.domain = append(s.domain, present)
	}
	return s
}

// exists reports whether the predicates have a box in common, which may hold no real row.
func (s *solver) exists(must []*regions.Predicate) outcome {
	return s.solve(s.domain, must, func() bool { return true })
}

// example finds a row within the predicates that the engine confirms, if possible with no missing input and no
// undefined formula.
func (s *solver) example(must []*regions.Predicate, confirm func(*engine.Run) bool) (row []value.Value, o outcome) {
	const mostBoxes = 50
	if o = s.exists(must); o != found {
		return nil, o
	}
	for pass, domain := range [][]regions.Set{s.present, s.domain} {
		boxes := 0
		o = s.solve(domain, must, func() bool {
			row = s.confirmed(func(run *engine.Run) bool { return confirm(run) && (pass > 0 || s.formulasAreDefined()) })
			boxes++
			return row != nil || boxes == mostBoxes
		})
		if row != nil {
			return row, found
		} else if o == found {
			o = gaveUp
		}
	}
	return nil, o
}

func (s *solver) solve(domain []regions.Set, must []*regions.Predicate, accept func() bool) outcome {
	// However long the others took, a search may go through its predicates a few times.
	s.limit = s.steps + max(20*len(must), min(stepsPerSearch, (stepsInAll-s.steps)/4))
	s.box, s.trail, s.stack, s.accept = append(s.box[:0], domain...), s.trail[:0], s.stack[:0], accept
	if s.ctx.Err() != nil {
		return gaveUp
	}
	return s.search(must)
}

func (s *solver) search(must []*regions.Predicate) outcome {
	if s.steps > s.limit {
		return gaveUp
	}
	bottom := len(s.stack)
	defer func() { s.stack = s.stack[:bottom] }()
	var branch *regions.Predicate
	for narrowed := true; narrowed; must = s.stack[bottom:] {
		s.stack, branch = s.stack[:bottom], nil
		before, fewest := len(s.trail), 0
		for _, p := range must {
			switch ways, test := s.require(p); {
			case ways == 0:
				return none
			case test != nil:
				if s.stack = append(s.stack, p); branch == nil || ways < fewest {
					branch, fewest = test, ways
				}
			}
		}
		narrowed = len(s.trail) > before
	}
	if branch == nil {
		if s.accept() {
			return found
		}
		return none
	}
	mark := len(s.trail)
	for _, cells := range []regions.Set{branch.Cells, branch.Cells.Complement(s.space.Axes[branch.Axis].Cells())} {
		if s.narrow(branch.Axis, cells); len(s.box[branch.Axis]) > 0 {
			if o := s.search(must); o != none {
				return o
			}
		}
		for _, n := range slices.Backward(s.trail[mark:]) {
			s.box[n.axis] = n.before
		}
		s.trail = s.trail[:mark]
	}
	return none
}

func (s *solver) narrow(axis int, cells regions.Set) {
	s.trail = append(s.trail, narrowing{axis, s.box[axis]})
	s.box[axis] = s.trim(axis, s.box[axis].Intersect(cells))
}

// trim shortens each run until it begins and ends with a cell that a value can be in.
func (s *solver) trim(axis int, cells regions.Set) (trimmed regions.Set) {
	possible := s.possible[axis]
	for _, run := range cells {
		if run.Low == regions.Missing {
			trimmed = trimmed.With(regions.Missing, regions.Missing+1)
		}
		first := sort.Search(len(possible), func(i int) bool { return possible[i].High > run.Low })
		last := sort.Search(len(possible), func(i int) bool { return possible[i].Low >= run.High }) - 1
		if first <= last {
			trimmed = trimmed.With(max(run.Low, possible[first].Low), min(run.High, possible[last].High))
		}
	}
	return trimmed
}

// require is status, but first narrows the box by all that a predicate leaves no choice about.
func (s *solver) require(p *regions.Predicate) (ways int, test *regions.Predicate) {
	if ways, test = s.status(p); ways != 1 || test == nil {
		return ways, test
	}
	if p.Kind == regions.Within {
		s.narrow(p.Axis, p.Cells)
	}
	for i := range p.Parts {
		if own, _ := s.status(&p.Parts[i]); own == 1 {
			s.require(&p.Parts[i])
		}
	}
	return s.status(p)
}

// status counts the ways in which a predicate could hold in the box, and gives a test that the box leaves open. With
// no such test it holds throughout, unless there is no way.
func (s *solver) status(p *regions.Predicate) (ways int, test *regions.Predicate) {
	s.steps++
	if p.Kind == regions.Within {
		switch some, all := s.box[p.Axis].Against(p.Cells); {
		case !some:
			return 0, nil
		case all:
			return 1, nil
		}
		return 1, p
	}
	for i := range p.Parts {
		switch own, open := s.status(&p.Parts[i]); {
		case p.Kind == regions.Any && own > 0 && open == nil:
			return 1, nil
		case p.Kind == regions.All && own == 0:
			return 0, nil
		case open == nil:
		case p.Kind == regions.Any:
			ways, test = ways+own, open
		case test == nil || own < ways:
			ways, test = own, open
		}
	}
	if p.Kind == regions.All && test == nil {
		return 1, nil
	}
	return ways, test
}
