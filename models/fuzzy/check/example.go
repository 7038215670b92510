package check

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/regions"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
)

// fire runs a row that confirmed has accepted.
func (s *solver) fire(row []value.Value) *engine.Run {
	_ = s.run.Read(row)
	s.run.Fire()
	return s.run
}

// confirmed is a row in the box that the engine confirms, or nil. Where the box bounds a formula of inputs, the plainest
// row may miss it, so random ones are tried too.
func (s *solver) confirmed(confirm func(*engine.Run) bool) []value.Value {
	const mostRows = 400
	boundsFormula := slices.ContainsFunc(s.trail, func(n narrowing) bool { return n.axis >= len(s.base.Inputs) })
	for try := 0; try == 0 || (boundsFormula && try < mostRows && s.steps <= s.limit); try++ {
		row := s.row(try > 0)
		if try%2 == 1 {
			s.solveFormula(row, s.trail[s.random.IntN(len(s.trail))].axis)
		}
		if s.steps += 10 * len(row); s.run.Read(row) == nil && confirm(s.fire(row)) {
			return row
		}
	}
	return nil
}

// solveFormula changes one input so that an axis's formula, if it is linear in that, is in the box. Chance alone would
// miss a narrow range.
func (s *solver) solveFormula(row []value.Value, axis int) {
	a := &s.space.Axes[axis]
	if a.Comparison == nil || !a.Comparison.IsConstant() || len(a.Inputs) == 0 {
		return
	}
	input, goal := a.Inputs[s.random.IntN(len(a.Inputs))], s.choose(axis, false)
	if input >= len(row) || !row[input].IsNumber() || !goal.IsNumber() || s.run.Read(row) != nil {
		return
	}
	x, before := row[input].Float(), s.run.Evaluate(&a.Comparison.Left)
	s.run.Set(input, x+1)
	x += (goal.Float() - before) / (s.run.Evaluate(&a.Comparison.Left) - before)
	if x = numeric.RoundTo(x, math.Abs(x)/1e6); !(math.Abs(x) <= math.MaxFloat64) {
		return
	}
	cell := s.space.Axes[input].CellOf(x)
	if isPossible, _ := s.possible[input].Against(regions.Set{{Low: cell, High: cell + 1}}); isPossible &&
		(s.base.Inputs[input].Type != rules.Integer || x == math.Trunc(x)) {
		row[input] = features.Canonical(value.Float(x))
	}
}

// formulasAreDefined reports whether the last row gives a finite number to each formula that the box bounds, as 0 / 0 does not.
func (s *solver) formulasAreDefined() bool {
	isUndefined := func(f *rules.Formula) bool {
		return f != nil && len(f.Args) > 0 && !(math.Abs(s.run.Evaluate(f)) <= math.MaxFloat64)
	}
	return !slices.ContainsFunc(s.trail, func(n narrowing) bool {
		c := s.space.Axes[n.axis].Comparison
		return c != nil && (isUndefined(&c.Left) || slices.ContainsFunc(c.Right, func(o rules.Operand) bool { return isUndefined(o.Formula) }))
	})
}

func (s *solver) row(atRandom bool) []value.Value {
	row := make([]value.Value, s.base.Arguments())
	members := make([][]byte, len(row)) // each begins with a comma
	for axis, in := range s.base.Inputs {
		cell := s.choose(axis, atRandom && s.inFormula[axis])
		switch {
		case in.Member == nil:
			row[axis] = cell
		case !cell.IsMissing():
			object := &members[in.Member.Argument]
			*object = jsonvalue.Append(append(jsonvalue.AppendName(append(*object, ','), in.Member.Key), ':'), cell)
		default:
			row[in.Member.Argument] = value.Value{}
		}
	}
	for i, object := range members {
		isBounded := slices.ContainsFunc(s.trail, func(n narrowing) bool { return n.axis == i })
		if object != nil && !row[i].IsMissing() && !isBounded {
			row[i] = value.String("{" + string(object[1:]) + "}")
		}
	}
	return row
}

// choose is a value in the box. The plainest is at the first knot, since that is a value that the rules name.
func (s *solver) choose(axis int, atRandom bool) value.Value {
	runs := s.box[axis].Intersect(s.possible[axis])
	if len(runs) == 0 {
		return value.Value{}
	}
	if atRandom {
		run := runs[s.random.IntN(len(runs))]
		return s.valueIn(axis, run.Low+s.random.IntN(run.High-run.Low), true)
	}
	for _, run := range runs {
		if knot := run.Low + run.Low%2; knot < run.High {
			return s.valueIn(axis, knot, false)
		}
	}
	return s.valueIn(axis, runs[len(runs)-1].Low, false)
}

// valueIn is a value that the cell's input can have, by its type and its RANGE, or NULL if there is none.
func (s *solver) valueIn(axis, cell int, atRandom bool) value.Value {
	a, below, atKnot := &s.space.Axes[axis], (cell-1)/2, cell%2 == 0
	if a.IsText {
		return s.textIn(a, cell, atRandom)
	}
	in := &rules.Input{}
	if axis < len(s.base.Inputs) {
		in = &s.base.Inputs[axis]
	}
	low, high := math.Inf(-1), math.Inf(1)
	if below > 0 {
		low = a.Numbers[below-1]
	}
	if below < len(a.Numbers) {
		high = a.Numbers[below]
	}
	x := high
	if !atKnot {
		x = roundestBetween(low, high)
	}
	isFlag := a.IsBinary || in.Type == rules.Boolean || (in.Member != nil && slices.Equal(a.Numbers, []float64{0, 1}))
	isKey := in.Type == rules.Label && len(in.Terms) > 0 &&
		!slices.ContainsFunc(in.Terms, func(t rules.Term) bool { return t.Shape != rules.Singletons })
	switch {
	case !atKnot && !(x > low && x < high), isFlag && x != 0 && x != 1, in.Type == rules.Integer && x != math.Trunc(x),
		in.Range != nil && (x < in.Range.Low || x > in.Range.High):
		return value.Value{}
	case isKey:
		if term := slices.IndexFunc(in.Terms, func(t rules.Term) bool { return t.Params[0] == x }); term >= 0 {
			return value.String(in.Terms[term].Name)
		}
		return value.Value{}
	case atRandom && !atKnot && !isFlag:
		// Small whole numbers make equalities likely, and those of any size reach the rest.
		other := math.Round(math.Pow(10, 7*s.random.Float64()*s.random.Float64())) - 1
		switch s.random.IntN(8) {
		case 0:
			other = -other
		case 1:
			if in.Type != rules.Integer {
				other /= 100
			}
		}
		if width := high - low; !math.IsInf(width, 0) && in.Type != rules.Integer {
			other = width * (s.random.Float64() - (x-low)/width)
		}
		if x+other > low && x+other < high {
			x += other
		}
	}
	return features.Canonical(value.Float(x))
}

// roundestBetween is a number strictly between two, if there is one: 0, else a whole number, else one of few digits.
func roundestBetween(low, high float64) float64 {
	switch {
	case low < 0 && high > 0:
		return 0
	case high <= 0:
		return -roundestBetween(-high, -low)
	case math.IsInf(high, 0):
		return max(math.Floor(low)+1, math.Nextafter(low, high))
	}
	for scale := 1.0; scale < 1e16; scale *= 10 {
		if x := (math.Floor(low*scale) + 1) / scale; x > low && x < high {
			return x
		}
	}
	return low/2 + high/2
}

func (s *solver) textIn(a *regions.Axis, cell int, atRandom bool) value.Value {
	below := (cell - 1) / 2
	if cell%2 == 0 {
		return value.String(a.Texts[below])
	}
	candidates := []string{"other", "another", "A", "0", " "}
	if below > 0 {
		candidates = append(candidates, a.Texts[below-1]+" or other", a.Texts[below-1]+" ")
	}
	if atRandom && s.random.IntN(2) == 0 {
		candidates[0], candidates[1] = candidates[1], candidates[0]
	}
	for _, text := range candidates {
		if a.CellOfText(text) == cell {
			return value.String(text)
		}
	}
	return value.Value{}
}

// describe names the inputs of the last example that the search had to choose.
func (s *solver) describe(row []value.Value) string {
	chosen := make([]bool, len(row))
	for _, n := range s.trail {
		for _, input := range s.space.Axes[n.axis].Inputs {
			if member := s.base.Inputs[input].Member; member != nil {
				input = member.Argument
			}
			chosen[input] = true
		}
	}
	var parts []string
	for i, cell := range row {
		switch name := s.base.Inputs[i].Name; {
		case !chosen[i]:
		case cell.IsMissing():
			parts = append(parts, name+" IS NULL")
		case cell.IsNumber():
			parts = append(parts, name+" = "+cell.String())
		default:
			parts = append(parts, name+" = "+rules.QuoteText(cell.Text()))
		}
	}
	return cmp.Or(strings.Join(parts, " AND "), "any row")
}
