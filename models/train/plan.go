package train

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/source"
)

// plan is what the options and the whole source decide: the task, each column's part, and the usable rows.
type plan struct {
	options  *parsed
	progress models.Progress
	table    *features.Table
	task     models.Task

	target, weight, user, item *features.Column
	uncapped                   *features.Column // the target as it was given, if its outliers were capped
	distribution               distribution     // of a target that holds numbers
	thumbs                     bool             // the target is words for 0 and 1
	keys                       *userItem        // as found, also where the task does not recommend
	time, event                *features.Column
	kinds                      events.Kinds
	group                      *features.Column
	weights                    []float32 // of every row of the table
	rows                       []int32
	stats                      map[*features.Column]features.Stats
	inputs                     []features.Assignment
	users, items               *sidePlan
	notes                      []string
}

func newPlan(request models.Request) (*plan, error) {
	o, err := parseOptions(request.Options.Family, request.Options.JSON)
	if err != nil {
		return nil, err
	}
	p := &plan{options: o, progress: request.Progress, table: request.Table, notes: slices.Clone(o.notes)}
	if p.progress == nil {
		p.progress = func(string, int, int) {}
	}
	if err := p.findColumns(request); err != nil {
		return nil, err
	}
	for _, step := range []func() error{p.findRows, p.summarize, p.readTarget, p.chooseTask, p.assignRoles} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, p.planSides(request)
}

func (p *plan) findColumns(request models.Request) (err error) {
	o := p.options
	parts := []struct {
		what, name string
		column     **features.Column
	}{
		{"the target", request.Target, &p.target}, {`option "weight"`, o.weight, &p.weight},
		{`option "user"`, o.user, &p.user}, {`option "item"`, o.item, &p.item},
		{`option "group"`, o.group, &p.group}, {`option "time"`, o.time, &p.time}, {`option "event"`, o.event, &p.event},
	}
	optional := []**features.Column{&p.group, &p.time, &p.event}
	taken := map[*features.Column]string{}
	for _, part := range parts {
		if part.name == "" || (part.name == noColumn && slices.Contains(optional, part.column)) {
			continue
		}
		if *part.column, err = p.table.Column(part.name); err != nil {
			return fmt.Errorf("%s: %w", part.what, err)
		}
		if other, clash := taken[*part.column]; clash {
			return fmt.Errorf("column %q cannot be both %s and %s", part.name, other, part.what)
		}
		taken[*part.column] = part.what
	}
	return p.checkLists(request)
}

// checkLists makes sure that options name columns that exist, in the source or among the side features.
func (p *plan) checkLists(request models.Request) error {
	o, known := p.options, p.table.Names()
	for _, side := range []*features.Table{request.Users, request.Items} {
		if side != nil {
			known = append(known, side.Names()...)
		}
	}
	if len(o.tfidf) == 1 && features.IndexFold(known, o.tfidf[0]) < 0 {
		o.tfidf = strings.Split(o.tfidf[0], ", ") // as a summary lists them
	}
	lists := [][]string{o.categorical, o.numeric, o.ignore, o.tfidf, o.context}
	for i, option := range []string{"categorical", "numeric", "ignore", "tfidf", "context"} {
		for _, name := range lists[i] {
			if features.IndexFold(known, name) < 0 {
				return fmt.Errorf("option %q: the source has no column %q%s", option, name, suggest.Hint(name, known))
			}
		}
	}
	for _, name := range o.numeric {
		if features.IndexFold(o.categorical, name) >= 0 {
			return fmt.Errorf("column %q cannot be both categorical and numeric", name)
		}
	}
	return nil
}

func (p *plan) findRows() (err error) {
	if p.table.Rows == 0 {
		return source.ErrNoRows
	}
	if p.options.task == models.Ranking && p.target != nil {
		return p.targetAsWeight()
	}
	if p.rows, p.weights, err = source.WeightedRows(p.table, p.weight, p.mayHaveReturns()); err != nil {
		return err
	}
	p.rows, err = source.RowsWith(p.rows, p.target)
	return err
}

// others are the columns that may be inputs.
func (p *plan) others() []*features.Column {
	return slices.DeleteFunc(slices.Clone(p.table.Columns), func(c *features.Column) bool {
		named := c == p.user || c == p.item
		return c == p.target || c == p.weight || c == p.group || c == p.time || c == p.event ||
			(!named && features.IndexFold(p.options.ignore, c.Name) >= 0)
	})
}

func (p *plan) summarize() error {
	columns := p.others()
	if p.target != nil {
		columns = append(columns, p.target)
	}
	all, failures := make([]features.Stats, len(columns)), make([]error, len(columns))
	parallel.For(p.options.threads, len(columns), 1, func(_, i, _ int) {
		all[i], failures[i] = features.Summarize(columns[i], p.rows)
	})
	p.stats = map[*features.Column]features.Stats{}
	for i, column := range columns {
		p.stats[column] = all[i]
	}
	return cmp.Or(failures...)
}

func (o *parsed) hint(column *features.Column) features.Hint {
	switch {
	case features.IndexFold(o.numeric, column.Name) >= 0:
		return features.AsNumeric
	case features.IndexFold(o.categorical, column.Name) >= 0:
		return features.AsCategorical
	}
	return features.NoHint
}

// hint adds what the task says of a column to what the user said.
func (p *plan) hint(column *features.Column) features.Hint {
	hint := p.options.hint(column)
	switch {
	case column == p.user || column == p.item:
		return features.AsIdentity
	case hint == features.NoHint && p.keys != nil && (column == p.keys.user || column == p.keys.item) &&
		p.isWholeInput(column) && (p.options.Family.TwoWholeInputsAreKeys || !p.isBareNumber(column)):
		return features.AsCategorical
	}
	return hint
}

func (p *plan) isWholeInput(column *features.Column) bool {
	return p.stats[column].AllWhole() && p.options.hint(column) != features.AsNumeric
}

func (p *plan) sampleRows() []int32 { return numeric.Sample(p.rows, sampleSize) }

func (p *plan) note(text string) {
	if text != "" {
		p.notes = append(p.notes, text)
	}
}

// recommenderInputs are the user, the item and the context.
func (p *plan) recommenderInputs(others []*features.Column) (inputs []*features.Column, err error) {
	inputs = []*features.Column{p.user, p.item}
	if p.stats[p.user].Values < len(p.rows) || p.stats[p.item].Values < len(p.rows) {
		all := len(p.rows)
		if p.rows, err = source.RowsWith(p.rows, inputs...); err != nil {
			return nil, err
		}
		p.note(fmt.Sprintf("%q or %q is missing in %d of the rows, which are skipped", p.user.Name, p.item.Name, all-len(p.rows)))
	}
	for _, name := range p.options.context {
		column, err := p.table.Column(name)
		if err != nil {
			return nil, fmt.Errorf(`option "context": %w`, err)
		}
		if slices.Contains(inputs, column) || !slices.Contains(others, column) {
			return nil, fmt.Errorf(`option "context": column %q already has another part`, name)
		}
		inputs = append(inputs, column)
	}
	spare := slices.DeleteFunc(others, func(c *features.Column) bool { return slices.Contains(inputs, c) })
	if p.options.Family.Logs {
		if err := p.findLog(spare); err != nil {
			return nil, err
		}
	}
	var unused []string
	for _, column := range spare {
		if column != p.time && column != p.event {
			unused = append(unused, strconv.Quote(column.Name))
		}
	}
	if unused != nil {
		p.note("not used: " + strings.Join(unused, ", ") + `. A recommender reads a further column as "weight", "time", "event" or "context"`)
	}
	return inputs, nil
}
