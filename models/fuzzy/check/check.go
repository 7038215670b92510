// Package check finds the faults of a rule base: from its text, by a search of the regions where its conditions hold
// (Calvanese and others, "Semantics and Analysis of DMN Decision Tables", 2016), and from the rows that it is run on.
package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/regions"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// The kinds of finding. The first four come from the text alone.
const (
	Conflict   = "conflict"
	Dead       = "dead"
	Gap        = "gap"
	Undecided  = "undecided"
	Hits       = "hits"
	Tie        = "tie"
	Uncovered  = "uncovered"
	Missing    = "missing"
	Unreadable = "unreadable"
	Unseen     = "unseen"
)

// Finding is one thing that a rule base's writer should know.
type Finding struct {
	Kind    string
	Label   string // of a rule or, where none is to blame, the name of a variable
	Detail  string
	Rows    int    // -1 where it does not come from rows
	Example string // a JSON object of inputs, or empty
}

const (
	// mostConflicts bounds the findings for one rule.
	mostConflicts = 10
	// A search stops after so many tests of a predicate, and all of them together after a few seconds' worth.
	stepsPerSearch, stepsInAll = 20_000_000, 150_000_000
)

// checked is a rule with the rows on which it holds.
type checked struct {
	*rules.Rule
	number                            int32
	partly, notAtAll, fully, notFully regions.Predicate
	bounds                            []bound // around the rows on which it holds at all
}

type bound struct{ axis, low, high int }

func newChecked(space *regions.Space, rule *rules.Rule, number int) checked {
	where := func(extent regions.Extent) regions.Predicate { return space.Where(&rule.If, extent) }
	r := checked{
		Rule: rule, number: int32(number), partly: where(regions.Partly), notAtAll: where(regions.NotAtAll),
		fully: where(regions.Fully), notFully: where(regions.NotFully),
	}
	for _, box := range r.partly.Boxes(1) {
		for axis, cells := range box {
			if len(cells) > 0 {
				r.bounds = append(r.bounds, bound{axis, cells[0].Low, cells[len(cells)-1].High})
			}
		}
	}
	return r
}

// isApartFrom is a quick proof that two rules never hold together, which spares most searches.
func (r *checked) isApartFrom(other *checked) bool {
	for _, a := range r.bounds {
		for _, b := range other.bounds {
			if a.axis == b.axis && (a.high <= b.low || b.high <= a.low) {
				return true
			}
		}
	}
	return false
}

type checker struct {
	*solver
	rules     []checked // in the order of firing
	labels    []string  // in the order of the text
	findings  []Finding
	undecided []string
}

// Text finds the conflicts, dead rules and gaps of a rule base.
func Text(ctx context.Context, e *engine.Engine) ([]Finding, error) {
	return fromText(ctx, e, nil), ctx.Err()
}

// Rows is Text, and then what the rules do on so many rows, which have a column for each argument.
func Rows(ctx context.Context, e *engine.Engine, inputs []*features.Column, rows int) ([]Finding, error) {
	hits := count(ctx, e, inputs, rows)
	return append(fromText(ctx, e, hits), hits.findings()...), ctx.Err()
}

// fromText need not search for a row on which a rule fires, if hits, which may be nil, has one.
func fromText(ctx context.Context, e *engine.Engine, hits *tally) []Finding {
	c := checker{solver: newSolver(ctx, e), labels: e.Base().Labels()}
	for _, rule := range e.Base().Rules() {
		c.rules = append(c.rules, newChecked(c.space, rule, len(c.rules)))
	}
	slices.SortStableFunc(c.rules, func(a, b checked) int { return a.Level() - b.Level() })
	for output := range e.Base().Outputs {
		c.gaps(output)
	}
	for output := range e.Base().Outputs {
		c.conflicts(output)
	}
	for i := range c.rules {
		if ctx.Err() == nil && (hits == nil || hits.fired[c.rules[i].number] == 0) {
			c.dead(i)
		}
	}
	if count := len(c.undecided); count > 0 {
		c.findings = append(c.findings, Finding{Kind: Undecided, Rows: -1, Detail: fmt.Sprintf(
			"the search was too long for %d questions, such as whether %s", count, c.undecided[0])})
	}
	return c.findings
}

func (c *checker) report(kind, label string, example []value.Value, format string, args ...any) {
	finding := Finding{Kind: kind, Label: label, Detail: fmt.Sprintf(format, args...), Rows: -1}
	if example != nil {
		finding.Example = asJSON(c.base, example)
		finding.Detail += "; for example " + c.describe(example)
	}
	c.findings = append(c.findings, finding)
}

// conclusionOn is a rule's first conclusion on an output, or nil if it has none that weighs anything.
func (r *checked) conclusionOn(output int) *rules.Conclusion {
	for i := range r.Then {
		if then := &r.Then[i]; then.Output == output && then.Weight*r.Weight > 0 {
			return then
		}
	}
	return nil
}

// settles reports whether the rule leaves nothing of an output to later priorities, where it holds fully.
func (r *checked) settles(output int) bool {
	then := r.conclusionOn(output)
	return then != nil && then.Weight*r.Weight >= 1 && r.WeightBy == nil && then.WeightBy == nil &&
		!slices.ContainsFunc(r.Then, func(c rules.Conclusion) bool { return len(c.Hedges) > 0 })
}

// reaching appends what must hold for an output to be left to a rule, where that holds.
func (c *checker) reaching(must []*regions.Predicate, rule *checked, output int) []*regions.Predicate {
	for i := 0; c.rules[i].Level() < rule.Level(); i++ {
		if !c.rules[i].isApartFrom(rule) && c.rules[i].settles(output) {
			must = append(must, &c.rules[i].notFully)
		}
	}
	return must
}

func (c *checker) gaps(output int) {
	var must []*regions.Predicate
	for i := range c.rules {
		if c.rules[i].conclusionOn(output) != nil {
			must = append(must, &c.rules[i].notAtAll)
		}
	}
	out := &c.base.Outputs[output]
	example, outcome := c.example(must, func(run *engine.Run) bool { return len(run.Activations(output)) == 0 })
	switch outcome {
	case gaveUp:
		c.undecided = append(c.undecided, "the rules for "+out.Name+" have a gap")
	case found:
		c.report(Gap, out.Name, example, "no rule applies to some rows, whose %s is then %s",
			out.Name, c.fire(example).Answer(output).Quoted())
	}
}

// conflicts finds rules of one priority that hold fully together, and disagree.
func (c *checker) conflicts(output int) {
	out := &c.base.Outputs[output]
	if out.Method == rules.WeightedSum || out.Method == rules.Softmax { // which are meant to add up
		return
	}
	for i, first := 0, 0; i < len(c.rules) && c.ctx.Err() == nil; i++ {
		later, count := &c.rules[i], 0
		if later.Level() != c.rules[first].Level() || i == 0 {
			first = i
			continue
		}
		own, must := later.conclusionOn(output), c.reaching(make([]*regions.Predicate, 2), later, output)
		for j := first; j < i && own != nil && count < mostConflicts; j++ {
			earlier := &c.rules[j]
			if earlier.isApartFrom(later) {
				continue
			}
			other := earlier.conclusionOn(output)
			if other == nil || other.Term == own.Term {
				continue
			}
			must[0], must[1] = &earlier.fully, &later.fully
			example, outcome := c.example(must, func(run *engine.Run) bool {
				return fires(run, output, earlier.number) && fires(run, output, later.number)
			})
			switch outcome {
			case gaveUp:
				c.undecided = append(c.undecided, earlier.Name+" and "+later.Name+" conflict")
			case found:
				count++
				c.report(Conflict, later.Name, example, "%s says %s and %s says %s, with the same priority",
					earlier.Name, out.Terms[other.Term].Name, later.Name, out.Terms[own.Term].Name)
			}
		}
	}
}

func fires(run *engine.Run, output int, rule int32) bool {
	return slices.ContainsFunc(run.Activations(output), func(a engine.Activation) bool { return a.Rule == rule })
}

// dead reports a rule that adds nothing to any output on any row.
func (c *checker) dead(i int) {
	rule, weighs := &c.rules[i], false
	for _, then := range rule.Then {
		if rule.conclusionOn(then.Output) == nil {
			continue
		}
		switch weighs = true; c.exists(c.reaching([]*regions.Predicate{&rule.partly}, rule, then.Output)) {
		case gaveUp:
			c.undecided = append(c.undecided, rule.Name+" can ever decide")
			return
		case found:
			return
		}
	}
	alone, output := []*regions.Predicate{&rule.partly}, rule.Then[0].Output
	isDecided := func(run *engine.Run) bool { return run.Deciding(output) != nil }
	if !weighs {
		c.report(Dead, rule.Name, nil, "its weight is 0")
	} else if c.exists(alone) == none {
		c.report(Dead, rule.Name, nil, "its condition can never hold")
	} else if example, _ := c.example(alone, isDecided); example == nil {
		c.report(Dead, rule.Name, nil, "wherever it holds, an earlier priority decides")
	} else {
		name := c.labels[c.fire(example).Deciding(output).Rule]
		c.report(Dead, rule.Name, example, "wherever it holds, an earlier priority decides, such as that of %s", name)
	}
}

// asJSON spells a row as an object by name.
func asJSON(base *rules.Base, row []value.Value) string {
	members := make([]string, len(row))
	for i, cell := range row {
		members[i] = string(jsonvalue.Append(append(jsonvalue.AppendName(nil, base.Inputs[i].Name), ':'), cell))
	}
	return "{" + strings.Join(members, ",") + "}"
}
