package events

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// ReadTime reads one time of a log, or NaN for a missing one.
func (t *Timeline) ReadTime(cell value.Value) (float64, error) {
	var err error
	moment, written := readTime(cell, t.Order)
	switch {
	case written == missing:
	case written == unreadable:
		err = fmt.Errorf("%s is no date or number", cell.Quoted())
	case t.Scale == Dates && written == plainNumber:
		err = fmt.Errorf("%s is no date, and the model's times are dates", cell.Quoted())
	case t.Scale != Dates && written == dateText:
		err = fmt.Errorf("%s is a date, and the model's times are plain numbers", cell.Quoted())
	case t.Scale != Dates:
		number, _ := cell.Number()
		moment = number.Float()
	}
	return moment, err
}

// ReadTimes is ReadTime for some rows. Its error counts those that it cannot read.
func (t *Timeline) ReadTimes(column *features.Column, rows []int32) ([]float64, error) {
	times, failures := make([]float64, len(rows)), 0
	var first error
	for i, row := range rows {
		var err error
		if times[i], err = t.ReadTime(column.At(row)); err != nil {
			if failures++; first == nil {
				first = column.ErrorAt(row, err)
			}
		}
	}
	if first != nil {
		return nil, fmt.Errorf("%w; %d of the %d times cannot be read. %s", first, failures, len(rows), advice)
	}
	return times, nil
}

// fitTimes reads the times to train on. One that is missing or far ahead of the rest becomes the oldest, so that it
// is neither now nor recent.
func (t *Timeline) fitTimes(column *features.Column, rows []int32, notef Notef) ([]float64, error) {
	times := make([]float64, len(rows))
	counts, order, err := countSpellings(column, rows, times)
	if t.Order = order; err != nil {
		return nil, err
	}
	// Order numbers may pass through the ranges of Julian days and compact dates.
	dated := len(rows) - counts[missing] - counts[unreadable] - counts[plainNumber]
	if t.TimeColumn, t.Scale = column.Name, Dates; counts[plainNumber] > 0 && counts[dateText] == 0 &&
		(counts[plainNumber] > dated || dated == counts[julianDay]+counts[compactDate]) {
		t.Scale = Counter
	}
	if order != features.YearFirst || counts[plainNumber]+counts[unreadable] > 0 { // or countSpellings has read them all
		times, err = t.ReadTimes(column, rows)
	}
	if err != nil {
		return nil, err
	} else if counts[missing] == len(rows) {
		return nil, errors.New(`option "time": column "` + column.Name + `" has no values`)
	}
	var forms []string
	for written := dateText; written < spellings; written++ {
		if counts[written] > 0 {
			forms = append(forms, fmt.Sprintf("%d %s", counts[written], spellingNames[written]))
		}
	}
	if len(forms) > 1 && t.Scale == Dates {
		notef("%q mixes %s; each was read as what it is, in UTC where it names no zone", column.Name, strings.Join(forms, ", "))
	}
	oldest, newest := t.plausibleRange(times)
	ahead := 0
	for i, moment := range times {
		if moment > newest {
			ahead++
		}
		if !(moment <= newest) {
			times[i] = oldest
		}
	}
	if ahead > 0 {
		notef("%q is far past %s, where the rest end, in %s; such rows count as the oldest", column.Name, t.Value(newest), someRows(ahead))
	}
	if counts[missing] > 0 {
		notef("%q is missing in %s; such rows count as the oldest", column.Name, someRows(counts[missing]))
	}
	return times, nil
}

// longGap is so long that the dates after it are more likely slips than right.
const longGap = 300 * day

// plausibleRange ends before a long gap that few dates follow, or a far longer one that less than half do.
func (t *Timeline) plausibleRange(times []float64) (oldest, newest float64) {
	const few, farLonger, overUsual = 0.05, 6, 10
	type period struct {
		last  float64
		count int
	}
	oldest, known := math.Inf(1), 0
	months := map[int64]*period{}
	var p *period
	var current int64 // the month of p, which in most logs is that of the next row too
	for _, moment := range times {
		if month := int64(moment / (30 * day)); !math.IsNaN(moment) {
			if p == nil || month != current {
				if p, current = months[month], month; p == nil {
					p = &period{last: moment}
					months[month] = p
				}
			}
			oldest, known, p.last, p.count = min(oldest, moment), known+1, max(p.last, moment), p.count+1
		}
	}
	before := 0
	for i, month := range slices.Sorted(maps.Keys(months)) {
		gap, after := float64(month)*30*day-newest, float64(known-before)/float64(known)
		if t.Scale == Dates && i > 0 && gap > overUsual*(newest-oldest)/float64(before) &&
			((after <= few && gap > longGap) || (after < 0.5 && gap > farLonger*longGap)) {
			break
		}
		newest, before = months[month].last, before+months[month].count
	}
	return oldest, newest
}

// LimitTimes makes new dates that lie far past the newest event count as old, as training does.
func (t *Timeline) LimitTimes(times []float64, notef Notef) {
	ahead := 0
	for i, moment := range times {
		if t.Scale == Dates && moment > t.Newest+longGap {
			times[i], ahead = t.Newest-t.Span, ahead+1
		}
	}
	if ahead > 0 {
		notef("%q is far past the model's newest event, %s, in %s; such rows count as old, so train again if their dates "+
			"are right", t.TimeColumn, t.Value(t.Newest), someRows(ahead))
	}
}

func someRows(count int) string {
	if count == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", count)
}
