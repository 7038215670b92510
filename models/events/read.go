package events

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
)

// Notef takes a note for the user.
type Notef func(format string, args ...any)

// Source is where the events to train on are. Time and Kind may be nil.
type Source struct {
	Time, Kind *features.Column
	Kinds      Kinds
	// Rows are those of the columns, and Users and Items the numbers of their keys.
	Rows, Users, Items []int32
}

// Progress gives each row a number that grows with its time, and can be compared between users. A position becomes its
// share of the way through its user's.
func (s Source) Progress(users, threads int) ([]float64, error) {
	log, rows, err := NewLog(s, users, threads, func(string, ...any) {})
	if err != nil {
		return nil, err
	}
	for row := 0; row < len(rows.Users) && !log.Shared(); row++ {
		user := rows.Users[row]
		whole := float64(log.ages[log.Starts[user]])
		rows.Times[row] = (whole - (log.latest[user] - rows.Times[row])) / cmp.Or(whole, 1)
	}
	return rows.Times, nil
}

// NewLog reads a log of so many users. It also returns the events row by row.
func NewLog(s Source, users, threads int, notef Notef) (log *Log, rows *Rows, err error) {
	log, rows = &Log{Kinds: s.Kinds, Starts: []int32{0}}, &Rows{Users: s.Users, Items: s.Items}
	if s.Time != nil {
		if rows.Times, err = log.fitTimes(s.Time, s.Rows, notef); err != nil {
			return nil, nil, err
		}
	}
	if s.Kind != nil {
		if rows.Kinds, err = log.ReadKinds(s.Kind, s.Rows); err != nil {
			return nil, nil, err
		}
	}
	log = log.With(rows, users, threads)
	log.fitTimeline()
	return log, rows, nil
}

// Read finds the times and the kinds of some new rows. Without those columns, they are goals that happen now.
func (l *Log) Read(table *features.Table, rows []int32, dst *Rows) (err error) {
	dst.Times, dst.Kinds = slices.Repeat([]float64{math.NaN()}, len(rows)), slices.Repeat([]uint8{l.Goal()}, len(rows))
	if column, _ := table.Column(l.TimeColumn); column != nil && l.Scale != Timeless {
		if dst.Times, err = l.ReadTimes(column, rows); err != nil {
			return err
		}
	}
	if column, _ := table.Column(l.KindColumn); column != nil && l.Goals != nil {
		dst.Kinds, err = l.ReadKinds(column, rows)
	}
	return err
}
