package main

import (
	"errors"
	"os"
)

// A surveyBaseline is what a case is set against.
type surveyBaseline struct {
	name    string
	seconds func(r *surveyRun) float64 // 0 if the peer is absent
	// isFloor says that it does only a part of the case's work, so that nothing can beat it.
	isFloor bool
}

func floor(baseline surveyBaseline) surveyBaseline {
	baseline.isFloor = true
	return baseline
}

func inSQL(name, query string) surveyBaseline {
	return surveyBaseline{name: name, seconds: func(r *surveyRun) float64 {
		return r.fmsql(r.database, r.expand(query)).seconds
	}}
}

func bareScan(query string) surveyBaseline { return floor(inSQL("bare scan", query)) }
func plainSQL(query string) surveyBaseline { return inSQL("plain SQL", query) }

// inPython times a method of peers/survey.py: fitting the rows of one query, or scoring those of a second.
func inPython(name, module, method string, queries ...string) surveyBaseline {
	return surveyBaseline{name: name, seconds: func(r *surveyRun) float64 {
		if !importable(module) {
			return 0
		}
		args := []string{method, r.database}
		for _, query := range queries {
			args = append(args, r.expand(query))
		}
		return decode[float64](r.python(r.threads, "survey.py", args...))
	}}
}

// numpyFunction times a query whose function "score" is a method of peers/functions.py. keys lists the rows that
// it makes its factors for, beforehand.
func numpyFunction(method, keys, query string) surveyBaseline {
	return surveyBaseline{name: "a numpy function in Python's sqlite3", seconds: func(r *surveyRun) float64 {
		if !importable("numpy") {
			return 0
		}
		return decode[float64](r.python(r.threads, "functions.py", method, r.database, keys, r.expand(query)))
	}}
}

// inFuzzylite is the time that its C++ library takes to put one in so many rows of points through tipRules.
func inFuzzylite(oneIn int) surveyBaseline {
	return surveyBaseline{name: "fuzzylite, from memory", seconds: func(r *surveyRun) float64 {
		if fuzzyliteRate(r.bench) == "" {
			return 0
		}
		rules, rows := r.temp("tip.fcl"), r.temp("tip.fld")
		points := r.fmsql("-header", "-separator", " ", r.database, "SELECT x, y FROM points LIMIT 1000").stdout
		check(errors.Join(os.WriteFile(rules, []byte(tipRules), 0o644), os.WriteFile(rows, []byte(points), 0o644)))
		return float64(r.size/oneIn) / decode[float64](r.run(program{args: []string{fuzzyliteRate(r.bench), rules, rows}}))
	}}
}

// inSQLiteShell gives the sqlite3 shell its arguments.
func inSQLiteShell(name string, args func(r *surveyRun) []string) surveyBaseline {
	return surveyBaseline{name: name, seconds: func(r *surveyRun) float64 {
		if !onPath("sqlite3") {
			return 0
		}
		return r.run(program{args: append([]string{"sqlite3", "-bail"}, args(r)...)}).seconds
	}}
}
