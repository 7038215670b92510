package train

import (
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/validation"
	"github.com/fmsql/fmsql/value"
)

// noColumn is the value of an option that says to look for no such column.
const noColumn = "none"

// groupRows joins the copies among a table model's rows, and finds the groups of those that are left.
func (p *plan) groupRows(problem *models.Problem, rows []int32) error {
	if p.group == nil && p.options.group == noColumn {
		return nil
	}
	if p.group != nil {
		problem.Groups = firstRows(p.group, rows)
	}
	if firsts := validation.Copies(problem.Data, problem.Targets()); firsts != nil {
		joinCopies(problem, firsts)
	}
	targets := problem.Targets()
	if p.group == nil {
		problem.Groups = validation.Repeats(problem.Data, targets, problem.Threads)
	}
	if problem.Groups == nil {
		return nil
	}
	var firsts []int32
	problem.Groups, firsts = numeric.Renumber(problem.Groups)
	problem.Repeats = true
	for row, group := range problem.Groups {
		problem.Repeats = problem.Repeats && targets[row] == targets[firsts[group]]
	}
	switch {
	case len(firsts) == problem.Data.Rows:
		problem.Groups, problem.Repeats = nil, false
	case p.group == nil:
		problem.Notef(`the rows repeat %d cases, as after a join, so each case was held out as a whole; `+
			`"group" names a column that says which belong together, or "none"`, len(firsts))
	case len(firsts) == 1:
		return fmt.Errorf(`option "group": column %q has only one value, so no rows could be held out`, p.group.Name)
	}
	return nil
}

// firstRows returns, for each of some rows, the first of them with the same value. A missing value equals no other.
func firstRows(column *features.Column, rows []int32) []int32 {
	var keys features.Dictionary
	firsts, firstOf := numeric.Upto(len(rows)), []int32(nil)
	for i, key := range keys.AddColumn(column, rows) {
		if int(key) == len(firstOf) {
			firstOf = append(firstOf, int32(i))
		} else if key != features.Unknown {
			firsts[i] = firstOf[key]
		}
	}
	return firsts
}

// joinCopies lets the first of some identical rows in one group stand for them all, with their weight.
func joinCopies(p *models.Problem, firsts []int32) {
	if p.Groups != nil {
		inGroup := map[[2]int32]int32{}
		for row, first := range slices.Backward(firsts) {
			inGroup[[2]int32{first, p.Groups[row]}] = int32(row)
		}
		for row, first := range firsts {
			firsts[row] = inGroup[[2]int32{first, p.Groups[row]}]
		}
	}
	var kept []int32
	p.JoinedTo, kept = numeric.Renumber(firsts)
	weights := make([]float32, len(kept))
	for row, to := range p.JoinedTo {
		weights[to] += float32(numeric.WeightOf(p.Weights, int32(row)))
	}
	if copies := p.Data.Rows - len(kept); copies*10 > p.Data.Rows {
		p.Notef(`%d rows are copies of others, so they add weight and were held out together; `+
			`{"group":"none"} makes each a case of its own`, copies)
	}
	p.Data, p.Weights, p.Groups = p.Data.Select(kept), weights, features.Gather(p.Groups, kept, 0)
	p.Y, p.Classes = features.Gather(p.Y, kept, 0), features.Gather(p.Classes, kept, 0)
	name, arguments := p.RowName, p.Arguments
	p.Arguments = func(row int, dst []value.Value) { arguments(int(kept[row]), dst) }
	p.RowName = func(row int) (string, value.Value) { return name(int(kept[row])) }
}
