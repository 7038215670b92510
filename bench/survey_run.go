package main

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A surveyCase is one piece of work. In its SQL, $N is the size, and 'm:NAME' a model of surveyModels.
type surveyCase struct {
	subject string // a SQL function, or a subcommand
	shape   string
	needs   string                      // a model that it uses, but does not name in SQL
	setup   string                      // SQL to run before each timing
	query   string                      // statements, of which none gives more than one row
	command func(r *surveyRun) []string // in place of a query
	// long marks work of seconds, which at the large size goes through the command alone.
	long     bool
	baseline surveyBaseline
	// peer does the same work, where the baseline is a floor.
	peer surveyBaseline
}

func (c surveyCase) title() string { return "`" + c.subject + "`: " + c.shape }

// surveyTimes is one case at one size, through the command, Go and the loadable library; zero where not run.
type surveyTimes [3]outcome

// A surveyRun is the survey at one size.
type surveyRun struct {
	*bench
	size     int
	folder   string // of the inputs
	database string // a copy, to hold the models
	trained  map[string]bool
}

func init() {
	workers["--sql"] = func(args []string) {
		db := connect(args[0])
		db.exec(args[1])
		check(db.Close())
	}
}

func newSurveyRun(b *bench, size int) *surveyRun {
	folder := surveyInputs(b, size)
	database := b.tempCopy(filepath.Join(folder, "tables.db"))
	return &surveyRun{bench: b, size: size, folder: folder, database: database, trained: map[string]bool{}}
}

func (r *surveyRun) file(name string) string { return filepath.Join(r.folder, name) }

// expand fills in the size, and trains the models that the SQL uses if no case has yet.
func (r *surveyRun) expand(sql string) string {
	for _, match := range regexp.MustCompile(`'m:(\w+)'`).FindAllStringSubmatch(sql, -1) {
		if sql == surveyModels[match[1]] {
			r.trained[match[1]] = true // by this very case
		}
		r.need(match[1])
	}
	return withSize(sql, r.size)
}

func (r *surveyRun) need(model string) {
	if model != "" && !r.trained[model] {
		r.fmsql(r.database, withSize(surveyModels[model], r.size))
		r.trained[model] = true
	}
}

func withSize(sql string, size int) string {
	return strings.ReplaceAll(sql, "$N", strconv.Itoa(size))
}

// programs describes a case through the command, Go and the loadable library, or through as many as it can take.
func (r *surveyRun) programs(c surveyCase) []program {
	if c.command != nil {
		return []program{{args: append([]string{r.command}, c.command(r)...)}}
	}
	query := r.expand(c.query)
	programs := []program{{args: []string{r.command, r.database, query}}, worker("--sql", r.database, query)}
	if onPath("sqlite3") {
		shell := []string{"sqlite3", "-bail", r.database, ".load " + quote(r.library), query}
		programs = append(programs, program{args: shell})
	}
	return programs
}

// once runs a case by one route, of which 0 is the command. The outcome is zero if it cannot take that route.
func (r *surveyRun) once(c surveyCase, route int) outcome {
	r.need(c.needs)
	programs := r.programs(c)
	if route >= len(programs) {
		return outcome{}
	}
	if c.setup != "" {
		r.fmsql(r.database, r.expand(c.setup))
	}
	return r.run(programs[route])
}

// time runs a case by the first few routes: three times where it is so short that noise could matter.
func (r *surveyRun) time(c surveyCase, routes int) (times surveyTimes) {
	const runs, short = 3, 0.5
	for route := range routes {
		times[route] = r.once(c, route)
		for run := 1; run < runs && times[route].seconds < short; run++ {
			if next := r.once(c, route); next.seconds < times[route].seconds {
				times[route] = next
			}
		}
	}
	return times
}
