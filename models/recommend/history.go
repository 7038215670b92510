package recommend

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/options"
	"github.com/fmsql/fmsql/models/internal/source"
	"github.com/fmsql/fmsql/value"
	"github.com/tidwall/gjson"
)

// readHistory reads an array from the oldest entry to the newest, or an object of items and their ratings.
func (q *Query) readHistory(d *models.Description, given gjson.Result) error {
	if given.Type != gjson.JSON {
		return options.MustBe("history", "an array of items, or an object of items and ratings", given)
	}
	var brought []events.Event
	var numbers []float64
	for name, element := range given.ForEach {
		e := entry{Event: events.Event{Time: math.NaN()}, number: math.NaN()}
		if d.Catalog.Log != nil {
			e.Kind = d.Catalog.Log.Goal()
		}
		var err error
		switch {
		case given.IsObject():
			e.key = value.String(name.Str)
			err = e.readNumber(d, element)
		case element.IsObject():
			err = e.readColumns(d, element)
		default:
			e.key, err = jsonvalue.Cell(element)
		}
		if err != nil {
			return fmt.Errorf(`option "history": %w`, err)
		}
		if e.Item = d.Catalog.Items.Find(e.key); e.Item != features.Unknown {
			brought, numbers = append(brought, e.Event), append(numbers, e.number)
		}
	}
	q.Bring(d, brought, numbers)
	return nil
}

// entry is one element of a history.
type entry struct {
	events.Event
	key    value.Value
	number float64
}

func (e *entry) readNumber(d *models.Description, given gjson.Result) error {
	cell, err := jsonvalue.Cell(given)
	if err == nil {
		e.number, err = new(source.TargetReader).Read(cell)
	}
	if log := d.Catalog.Log; e.number < 0 && d.HasReturns() && (log.Signed || !log.IsGoal(e.Kind)) {
		if e.number = -e.number; log.Signed {
			e.Kind, err = log.ReadKind(cell)
		}
	}
	if d.Task == models.Ranking && e.number < 0 {
		return fmt.Errorf("item %s has the quantity %g, which is below 0", e.key.Quoted(), e.number)
	}
	return err
}

// readColumns reads an object with some of the source's columns.
func (e *entry) readColumns(d *models.Description, object gjson.Result) error {
	log, item := cmp.Or(d.Catalog.Log, &events.Log{}), d.Inputs[models.ItemInput].Name
	columns := []string{item, log.TimeColumn, log.KindColumn, cmp.Or(d.Target.Name, d.Weight), d.Inputs[models.UserInput].Name}
	for name, given := range object.ForEach {
		cell, err := jsonvalue.Cell(given)
		switch column := features.IndexFold(columns, name.Str); {
		case column < 0 || name.Str == "":
			known := slices.DeleteFunc(columns, func(name string) bool { return name == "" })
			return fmt.Errorf("there is no column %q%s", name.Str, suggest.Hint(name.Str, known))
		case err != nil:
		case column == 0:
			e.key = cell
		case column == 1:
			e.Time, err = log.ReadTime(cell)
		case column == 2 && log.KindColumn != d.Weight:
			e.Kind, err = log.ReadKind(cell)
		case column <= 3:
			err = e.readNumber(d, given)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", name.Str, err)
		}
	}
	if e.key.IsMissing() {
		return fmt.Errorf("an entry lacks the item, %q", item)
	}
	return nil
}

// Bring adds events of known items to the query. Each has a rating or a weight, or NaN for the usual one.
func (q *Query) Bring(d *models.Description, brought []events.Event, numbers []float64) {
	log := d.Catalog.Log
	q.History, q.Events, q.seen = slices.Clip(q.History), slices.Clip(q.Events), slices.Clip(q.seen)
	for i, event := range brought {
		rated := models.Rated{Item: event.Item, Value: historyValue(d, numbers[i])}
		if log == nil || log.IsGoal(event.Kind) {
			q.seen = append(q.seen, rated)
		}
		if d.Task == models.Ranking && rated.Value == 0 {
			continue
		}
		rated.Value *= log.Weight(event.Kind)
		if q.History = append(q.History, rated); log != nil {
			q.Events = append(q.Events, event)
		}
	}
	slices.SortStableFunc(q.History, models.ByItem)
	q.History = models.JoinHistory(q.History, d.Task)
}

// historyValue is the rating or the weight of an item in a history; without a number, it counts as liked.
func historyValue(d *models.Description, number float64) float32 {
	switch {
	case d.Task == models.Ranking && math.IsNaN(number):
		return 1
	case d.Task == models.Ranking:
		return float32(min(number, source.MaxWeight))
	case math.IsNaN(number):
		return float32((d.Target.Liked() + d.Target.High) / 2)
	}
	return float32(d.Target.Clamp(number))
}
