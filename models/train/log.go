package train

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// The words that name a column of positions, of durations, of a person's own dates, or of kinds of event.
var (
	positionWords = strings.Fields("pos position step seq sequence basket visit")
	durationWords = strings.Fields("watch play dwell listen read view elapsed response spent")
	personalWords = strings.Fields("birth birthday birthdate born dob signup signed joined join registered registration since member")
	kindWords     = strings.Fields("event kind action type behavior behaviour activity interaction")
)

// findLog looks among a recommender's spare columns for the time and the kind of event, unless options name them.
func (p *plan) findLog(spare []*features.Column) (err error) {
	o := p.options
	if o.time == "" {
		p.findTime(spare)
	}
	if p.event != nil {
		p.kinds, err = events.FindKinds(p.event, p.rows, o.goals)
	}
	for _, column := range spare {
		if o.event == "" && p.event == nil && p.task == models.Ranking && nameHas(column, kindWords) && column != p.time &&
			distinctValues(column, p.rows, events.MaxKinds+1) <= events.MaxKinds && p.stats[column].Values >= len(p.rows) {
			if kinds, err := events.FindKinds(column, p.rows, o.goals); err == nil && len(kinds.Names) > 1 {
				p.event, p.kinds = column, kinds
				p.note(fmt.Sprintf(`%q is taken as the kind of event, with the goal %s; the options "event" and "goal" `+
					`say otherwise`, column.Name, goalNames(kinds)))
			}
		}
	}
	switch {
	case err != nil:
		return err
	case p.event == nil && o.goals != nil:
		return errors.New(`option "goal" needs the option "event", a column that holds those kinds`)
	case p.event != nil && p.task != models.Ranking:
		return errors.New(`option "event" is for a NULL target; ratings already say what a row is worth`)
	}
	return p.findReturns(spare)
}

func (p *plan) mayHaveReturns() bool {
	return p.target == nil && p.options.Family.Logs && p.options.event != noColumn
}

// findReturns takes a quantity below 0 for a return. Where a column has the kinds, that must be no goal.
func (p *plan) findReturns(spare []*features.Column) error {
	for _, column := range slices.Concat([]*features.Column{p.weight}, spare) {
		if column == nil || !p.mayHaveReturns() || (column != p.weight && (p.event != nil || !nameHas(column, quantityWords))) {
			continue
		}
		quantities, err := features.ReadNumbers(column, p.rows, false)
		returns := 0
		for i, quantity := range quantities {
			if !(quantity < 0) {
				continue
			} else if returns++; p.event == nil {
				continue
			}
			if kind, err := p.kinds.ReadKind(p.event.At(p.rows[i])); err == nil && p.kinds.IsGoal(kind) {
				return column.ErrorAt(p.rows[i], fmt.Errorf("the quantity %g is below 0, but the row's kind is the goal %q; give "+
					"returns a kind of their own", quantity, p.kinds.Names[kind]))
			}
		}
		if err != nil && column == p.weight && slices.ContainsFunc(p.rows, func(row int32) bool {
			amount, _, _ := column.At(row).Amount()
			return amount < 0
		}) {
			return fmt.Errorf("%w; quantities below 0 must be plain numbers", err)
		}
		if returns > 0 && returns < len(p.rows) && p.event == nil {
			p.event, p.kinds = column, events.SignedKinds(column.Name)
			p.note(fmt.Sprintf(`%q is below 0 in %d of the rows, which count as returns`, column.Name, returns))
		} else if returns == len(p.rows) && column == p.weight {
			return fmt.Errorf("the weight %q is below 0 in every row, and such rows are returns", column.Name)
		}
	}
	return nil
}

// findTime prefers dates to positions.
func (p *plan) findTime(spare []*features.Column) {
	var dates, positions []*features.Column
	for _, column := range spare {
		stats, held := p.stats[column], events.CountContents(column, p.sampleRows())
		switch {
		case distinctValues(column, p.rows, 2) < 2 || p.describes(column, p.item):
		case nameHas(column, personalWords) && p.describes(column, p.user): // by name, as a user's only basket has one date too
		case held.Texts > held.Numbers+held.Unreadable || (stats.IsTime() && held.Dates > held.Numbers):
			dates = append(dates, column)
		case stats.NamesTime() && held.Unreadable > held.Numbers:
			p.note(fmt.Sprintf("the %d values of %q do not read as dates; write them as 2024-01-31 09:30:00 to use it as "+
				"the time", stats.Values, column.Name))
		case stats.Numbers == stats.Values &&
			(nameEndsWith(column, positionWords) || (stats.IsTime() && !nameHas(column, quantityWords, durationWords))):
			positions = append(positions, column)
		}
	}
	times := dates
	if dates == nil {
		times = positions
	}
	if times == nil {
		return
	}
	switch p.time = times[0]; {
	case len(times) > 1:
		// The first is usually when it happened, and the others when it was shipped or last edited.
		p.note(fmt.Sprintf(`%q is taken as the time, since it comes before %q; the option "time" says otherwise`,
			times[0].Name, times[1].Name))
	case dates == nil || (p.stats[p.time].Numbers > 0 && !p.stats[p.time].NamesTime()):
		p.note(fmt.Sprintf(`%q is taken as the order of events; {"time":"none"} leaves it out`, p.time.Name))
	}
}

// describes reports whether a column has one value for each key, as a date of release has for each product.
func (p *plan) describes(column, keys *features.Column) bool {
	const fewestRepeats = 30
	first := map[value.Value]value.Value{}
	for _, row := range p.rows {
		key, cell := keys.At(row), column.At(row)
		if known, met := first[key]; !met {
			first[key] = cell
		} else if known != cell {
			return false
		}
	}
	return len(p.rows)-len(first) >= fewestRepeats
}

// timesOfRows orders the usable rows, for a split. It is nil without a time.
func (p *plan) timesOfRows() ([]float64, error) {
	if p.time == nil {
		return nil, nil
	}
	var users, items features.Dictionary
	s := events.Source{Time: p.time, Rows: p.rows, Users: users.AddColumn(p.user, p.rows), Items: items.AddColumn(p.item, p.rows)}
	return s.Progress(users.Len(), p.options.threads)
}

func goalNames(kinds events.Kinds) string {
	var names []string
	for kind, name := range kinds.Names {
		if kinds.Goals[kind] {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// fitLog gives the catalog its log, if there is a time or a kind of event.
func (p *plan) fitLog(problem *models.Problem, catalog *models.Catalog, rows []int32) error {
	if p.options.time == noColumn {
		problem.Record("time", value.String(noColumn))
	}
	if p.options.event == noColumn {
		problem.Record("event", value.String(noColumn))
	}
	if p.time == nil && p.event == nil {
		return nil
	}
	log, read, err := events.NewLog(events.Source{
		Time: p.time, Kind: p.event, Kinds: p.kinds, Rows: rows,
		Users: problem.Data.Columns[models.UserInput].Keys, Items: problem.Data.Columns[models.ItemInput].Keys,
	}, catalog.Users.Len(), problem.Threads, problem.Notef)
	if err != nil {
		return err
	}
	catalog.Log, problem.Weights = log, log.Weigh(problem.Weights, read.Kinds)
	if p.time != nil {
		problem.Record("time", value.String(p.time.Name))
	}
	if p.event != nil && !p.kinds.Signed {
		problem.Record("event", value.String(p.event.Name))
		problem.Record("goal", value.String(goalNames(p.kinds)))
	}
	return nil
}
