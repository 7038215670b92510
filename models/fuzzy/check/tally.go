package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// tally counts what rules do on rows.
type tally struct {
	base *rules.Base
	run  *engine.Run
	// For each rule: the rows on which it fires, those that it decides, and the last row that it fired on.
	fired, decided, last []int
	missing              []int // for each argument
	// seen holds, for each argument that has categories, those of the rules, and some more, that a row has had.
	seen   []map[string]bool
	others []int // how many more there are
	events map[event]*occurrence
}

// event is a tie between two rules, an output without an answer, or a row that cannot be read.
type event struct {
	kind          string
	output        int
	first, second int32
}

// occurrence counts an event, and keeps its first row.
type occurrence struct {
	rows, number    int
	detail, example string
}

// mostOthers bounds the values of an input that are kept to suggest a spelling from.
const mostOthers = 1000

// count runs every row. The parts are fixed, so that the findings do not depend on the number of threads.
func count(ctx context.Context, e *engine.Engine, inputs []*features.Column, rows int) *tally {
	const parts = 8
	total, tallies := newTally(e), [parts]*tally{}
	grain := rows/parts + 1
	parallel.For(runtime.GOMAXPROCS(0), rows, grain, func(_, low, high int) {
		t, cells := newTally(e), make([]value.Value, len(inputs))
		for row := low; row < high && (row%1024 > 0 || ctx.Err() == nil); row++ {
			for i, column := range inputs {
				cells[i] = column.At(int32(row))
			}
			t.add(row+1, cells)
		}
		tallies[low/grain] = t
	})
	for _, t := range tallies {
		if t != nil {
			total.merge(t)
		}
	}
	return total
}

func newTally(e *engine.Engine) *tally {
	base, count := e.Base(), len(e.Base().Labels())
	t := &tally{
		base: base, run: e.NewRun(), fired: make([]int, count), decided: make([]int, count), last: make([]int, count),
		missing: make([]int, base.Arguments()), others: make([]int, base.Arguments()),
		seen: make([]map[string]bool, base.Arguments()), events: map[event]*occurrence{},
	}
	t.eachCategory(func(_ *rules.Rule, argument int, category string) {
		if t.seen[argument] == nil {
			t.seen[argument] = map[string]bool{}
		}
		t.seen[argument][category] = false
	})
	return t
}

// eachCategory visits the texts and keys that rules ask an argument for.
func (t *tally) eachCategory(visit func(rule *rules.Rule, argument int, category string)) {
	for _, rule := range t.base.Rules() {
		rule.If.EachTest(func(test *rules.Condition) {
			for _, ref := range test.Variables() {
				if !ref.Output && t.base.Inputs[ref.Index].Member != nil {
					member := t.base.Inputs[ref.Index].Member
					visit(rule, member.Argument, member.Key)
				}
			}
			if c := test.Comparison; c != nil && (c.Relation == rules.IsEqual || c.Relation == rules.IsIn) {
				for _, o := range c.Right {
					if o.Text != "" {
						visit(rule, c.Left.Variable.Index, o.Text)
					}
				}
			}
		})
	}
}

// add counts a row, whose number is from 1 and greater than that of the last.
func (t *tally) add(number int, row []value.Value) {
	if err := t.run.Read(row); err != nil {
		t.note(event{kind: Unreadable}, number, row, func() string { return "the rules cannot read them: " + err.Error() })
		return
	}
	for i := range row {
		if row[i].IsMissing() {
			t.missing[i]++
		} else if t.seen[i] != nil {
			t.see(i, cmp.Or(t.run.Text(i), row[i].Text()))
		}
	}
	for i := len(row); i < len(t.base.Inputs); i++ {
		if member := t.base.Inputs[i].Member; t.run.Input(i) > 0 {
			t.see(member.Argument, member.Key)
		}
	}
	t.run.Fire()
	for output := range t.base.Outputs {
		t.addOutput(output, number, row)
	}
}

func (t *tally) see(argument int, text string) {
	if seen, known := t.seen[argument][text]; !seen && t.seen[argument] != nil && (known || t.others[argument] < mostOthers) {
		t.seen[argument][strings.Clone(text)] = true
		t.others[argument]++
	}
}

func (t *tally) addOutput(output, number int, row []value.Value) {
	out, deciding, totals := &t.base.Outputs[output], t.run.Deciding(output), t.run.Totals(output)
	if deciding == nil {
		t.note(event{kind: Uncovered, output: output}, number, row, func() string {
			return fmt.Sprintf("no rule applies, so %s is %s", out.Name, t.run.Answer(output).Quoted())
		})
		return
	}
	if output == 0 {
		t.decided[deciding.Rule]++
	}
	tied := !out.PicksTerm()
	for _, a := range t.run.Activations(output) {
		if t.last[a.Rule] != number {
			t.last[a.Rule] = number
			t.fired[a.Rule]++
		}
		if !tied && a.Term != deciding.Term && totals[a.Term] == totals[deciding.Term] {
			tied = true
			t.note(event{Tie, output, deciding.Rule, a.Rule}, number, row, func() string {
				return fmt.Sprintf("%s and %s are level, and %[1]s wins only because it is written first",
					out.Terms[deciding.Term].Name, out.Terms[a.Term].Name)
			})
		}
	}
}

func (t *tally) note(e event, number int, row []value.Value, detail func() string) {
	if o := t.events[e]; o != nil {
		o.rows++
	} else {
		t.events[e] = &occurrence{1, number, detail(), asJSON(t.base, row)}
	}
}

// merge adds the counts of other rows.
func (t *tally) merge(other *tally) {
	for i := range t.fired {
		t.fired[i], t.decided[i] = t.fired[i]+other.fired[i], t.decided[i]+other.decided[i]
	}
	for i := range t.missing {
		t.missing[i] += other.missing[i]
		for text, seen := range other.seen[i] {
			t.seen[i][text] = t.seen[i][text] || seen
		}
	}
	for e, o := range other.events {
		if own := t.events[e]; own == nil {
			t.events[e] = o
		} else if own.rows += o.rows; o.number < own.number {
			own.number, own.detail, own.example = o.number, o.detail, o.example
		}
	}
}

// findings lists the faults that the rows showed, and then the hits of every rule.
func (t *tally) findings() (findings []Finding) {
	names := t.base.Labels()
	for _, e := range slices.SortedFunc(maps.Keys(t.events), func(a, b event) int {
		return cmp.Or(cmp.Compare(b.kind, a.kind), t.events[a].number-t.events[b].number, a.output-b.output)
	}) {
		o := t.events[e]
		finding := Finding{e.kind, "", fmt.Sprintf("%s; the first is row %d", o.detail, o.number), o.rows, o.example}
		switch e.kind {
		case Tie:
			finding.Label, finding.Detail = names[e.first], names[e.first]+" against "+names[e.second]+": "+finding.Detail
		case Uncovered:
			finding.Label = t.base.Outputs[e.output].Name
		}
		findings = append(findings, finding)
	}
	for i, rows := range t.missing {
		if name := t.base.Inputs[i].Name; rows > 0 {
			findings = append(findings, Finding{Kind: Missing, Label: name, Detail: name + " is missing", Rows: rows})
		}
	}
	findings = append(findings, t.unseen()...)
	for i, name := range names {
		detail := fmt.Sprintf("fires on %d rows, and decides %d", t.fired[i], t.decided[i])
		findings = append(findings, Finding{Kind: Hits, Label: name, Detail: detail, Rows: t.fired[i]})
	}
	return findings
}

func (t *tally) unseen() (findings []Finding) {
	values := make([][]string, len(t.seen))
	for i, seen := range t.seen {
		values[i] = slices.DeleteFunc(slices.Sorted(maps.Keys(seen)), func(text string) bool { return !seen[text] })
	}
	t.eachCategory(func(rule *rules.Rule, argument int, category string) {
		if t.seen[argument][category] {
			return
		}
		detail := fmt.Sprintf("%s is never %s", t.base.Inputs[argument].Name, rules.QuoteText(category))
		if len(findings) < mostOthers {
			if nearest, isClose := suggest.Nearest(category, values[argument]); isClose {
				detail += "; did you mean " + rules.QuoteText(nearest) + "?"
			}
		}
		findings = append(findings, Finding{Kind: Unseen, Label: rule.Name, Detail: detail})
	})
	return slices.Compact(findings)
}
