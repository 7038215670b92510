package main

import (
	"github.com/jmoiron/sqlx"

	"github.com/fmsql/fmsql/sqlext"
)

// A connection runs SQL in this process, for work too short to time as a process.
type connection struct{ *sqlx.DB }

func connect(database string) connection {
	db := must(sqlext.Open(database))
	db.SetMaxOpenConns(1)
	return connection{db}
}

func selectAll[Row any](c connection, query string) []Row {
	var rows []Row
	if err := c.Select(&rows, query); err != nil {
		failf("run %.300s: %w", query, err)
	}
	return rows
}

func (c connection) number(query string) float64 {
	return selectAll[float64](c, query)[0]
}

func (c connection) exec(statements string) {
	if _, err := c.Exec(statements); err != nil {
		failf("run %.300s: %w", statements, err)
	}
}

// time is the fastest of several runs of a query that has one column.
func (c connection) time(runs int, query string) float64 {
	return fastest(runs, func() float64 { return stopwatch(func() { selectAll[string](c, query) }) })
}
