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

func (r *surveyRun) time(c surveyCase, everyRoute bool) (times surveyTimes) {
	r.need(c.needs)
	setup, query := r.expand(c.setup), r.expand(c.query)
	measure := func(describe func() program) outcome {
		return r.repeated(func() program {
			if setup != "" {
				r.fmsql(r.database, setup)
			}
			return describe()
		})
	}
	if c.command != nil {
		times[0] = measure(func() program { return program{args: append([]string{r.command}, c.command(r)...)} })
	} else {
		times[0] = measure(func() program { return program{args: []string{r.command, r.database, query}} })
	}
	if c.command == nil && everyRoute {
		times[1] = measure(func() program { return worker("--sql", r.database, query) })
		if onPath("sqlite3") {
			times[2] = measure(func() program {
				return program{args: []string{"sqlite3", "-bail", r.database, ".load " + quote(r.library), query}}
			})
		}
	}
	return times
}

// repeated runs a program three times if it is so short that noise could matter, and keeps the fastest run.
func (r *surveyRun) repeated(describe func() program) outcome {
	const runs, short = 3, 0.5
	best := r.run(describe())
	for run := 1; run < runs && best.seconds < short; run++ {
		if next := r.run(describe()); next.seconds < best.seconds {
			best = next
		}
	}
	return best
}
