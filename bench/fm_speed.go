package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm"
	"github.com/fmsql/fmsql/value"
)

func init() {
	register(suite{
		name: "speed", title: "Speed of factorization machines", order: 40, credit: movieLensCredit,
		prepare: func(b *bench) { movieLens1M(b); largeCatalogue(b); timedCatalogue(b) },
		measure: measureSpeed,
	})
}

// quickFit is the cheapest setting known to reach libMFError.
const quickFit = `{"task":"regression", "factors":15, "iterations":8}`

func measureSpeed(b *bench) {
	s := movieLens1M(b)
	database := b.tempCopy(s.database)
	db := connect(database)
	defer db.Close()

	b.heading("Training")
	b.paragraph("On the 900,189 training ratings of MovieLens 1M. One sweep or pass is the difference between a " +
		"longer and a shorter training, over the difference in `iterations`; libFM's is found the same way, and " +
		"`implicit` reports its own. The quick fit is `" + quickFit + "`; LIBMF makes the fewest passes that reach " +
		"the same error, from memory. Each time is the best of three.")
	b.measureSweep(db)
	b.measureRankingPass(db, s)
	b.measureQuickFit(db, s)

	b.heading("Scoring")
	b.paragraph("The top 10 is through SQL, on one thread, from a model of 32 factors trained on generated " +
		"interactions; the peers are called from Python. fmsql's item vectors are 8-bit numbers, on which its " +
		"accuracy is measured too, and the peers' are 32-bit. `ml_predict` and the start use the default model of " +
		"MovieLens 1M. The start is the median of 31 runs of the command.")
	b.measureTopOfMany()
	b.measureTimedTop()
	db.exec(trainFM(trainRatings, "rating", "{}"))
	b.measurePredict(db)
	b.measureStart(database)
}

// perIteration cancels the costs that come once in a training.
func perIteration(few, many int, seconds func(iterations int) float64) float64 {
	return (seconds(many) - seconds(few)) / float64(many-few)
}

func (b *bench) measureSweep(db connection) {
	ours := perIteration(10, 30, func(sweeps int) float64 {
		return db.time(3, trainFM(trainRatings, "rating", fmt.Sprintf(
			`{"task":"regression", "solver":"bayes", "factors":32, "threads":1, "iterations":%d}`, sweeps)))
	})
	libFM := peerIf(onPath("libFM"), "libFM").measured(func() float64 {
		train, test := b.libFMRatings(db, "train"), b.libFMRatings(db, "(SELECT * FROM test LIMIT 1)")
		return perIteration(1, 4, func(sweeps int) float64 {
			return fastest(3, func() float64 { _, cost := b.libFM("r", train, test, 32, sweeps); return cost.seconds })
		})
	})
	b.report(figure{
		work: "One Bayesian sweep, 32 factors, one thread", unit: seconds, ours: ours,
		peers: []peer{libFM}, target: timesBetter(10),
	})
}

func (b *bench) measureRankingPass(db connection, s split) {
	ours := perIteration(5, 25, func(passes int) float64 {
		return db.time(3, trainFM(trainInteractions, "", fmt.Sprintf(
			`{"factors":32, "threads":1, "iterations":%d}`, passes)))
	})
	implicit := peerIf(importable("implicit"), "`implicit`").measured(func() float64 {
		return decode[float64](b.python(1, "implicit_pass.py", s.trainFile))
	})
	b.report(figure{
		work: "One ranking pass, 32 factors, one thread", unit: seconds, ours: ours,
		peers: []peer{implicit}, target: timesBetter(2),
	})
}

func (b *bench) measureQuickFit(db connection, s split) {
	table := features.NewTable("user_id", "movie_id", "rating")
	for _, row := range selectAll[struct{ User, Item, Rating int64 }](db,
		"SELECT user_id AS user, movie_id AS item, rating FROM train") {
		table.Append(value.Int(row.User), value.Int(row.Item), value.Int(row.Rating))
	}
	request := models.Request{Options: must(models.ParseOptions(fm.Family, quickFit)), Table: table, Target: "rating"}
	fromMemory := fastest(3, func() float64 {
		return stopwatch(func() { must(models.Train(context.Background(), request)) })
	})
	throughSQL := db.time(3, trainFM(trainRatings, "rating", quickFit))

	libMF := b.libMF(s)
	theirs := meanOf(libMF.fits)
	b.report(figure{
		work: "Quick fit, RMSE", unit: loss, ours: testError(db, "user_id, movie_id"),
		peers: []peer{libMF.with(theirs.RMSE)}, target: reach(libMFError),
	})
	b.report(figure{
		work: "Quick fit, from memory", unit: seconds, ours: fromMemory,
		peers: []peer{libMF.with(theirs.Seconds)}, target: timesBetter(2),
	})
	b.report(figure{
		work: "Quick fit, with the SQL read and the store", unit: seconds, ours: throughSQL,
		peers: []peer{libMF.with(theirs.Seconds)}, target: timesBetter(1),
	})
}

func catalogueItems(b *bench) int { return sized(b, 100_000, 10_000) }

// largeCatalogue has clicks in which every item occurs, low numbers more often, and each user prefers one of 50 kinds.
func largeCatalogue(b *bench) string {
	return b.input("catalogue.db", func(path string) {
		b.fmsql(path, fmt.Sprintf(`
			CREATE TABLE clicks AS
			WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < 10 * %[1]d),
			drawn AS (
				SELECT i, CAST(%[1]d / 5 * ml_random(4, i) AS INT) AS user,
					iif(i < %[1]d, i, CAST(%[1]d * ml_random(1, i) * ml_random(2, i) * ml_random(3, i) AS INT)) AS item
				FROM n)
			SELECT iif(ml_random(5, i) < 0.7, user - user %% 50 + item %% 50, user) AS user_id, item AS item_id
			FROM drawn`, catalogueItems(b)))
	})
}

func (b *bench) measureTopOfMany() {
	const users = 1000
	db := connect(b.tempCopy(largeCatalogue(b)))
	defer db.Close()
	db.exec(trainFM("clicks", "", `{"factors":32, "iterations":4}`))
	db.exec(fmt.Sprintf("CREATE TABLE asking AS SELECT DISTINCT user_id FROM clicks LIMIT %d", users))

	asking := selectAll[int](db, "SELECT user_id FROM asking")
	statement := must(db.Preparex("SELECT item FROM ml_recommend('m', ?, 10)"))
	defer statement.Close()
	oneByOne := fastest(3, func() float64 {
		return stopwatch(func() {
			for _, user := range asking {
				var items []int
				check(statement.Select(&items, user))
			}
		})
	})
	batch := db.time(3, "SELECT sum(item) FROM asking, ml_recommend('m', user_id, 10)")

	theirs := func(module, name, method string) peer {
		return peerIf(importable(module), name).measured(func() float64 {
			return decode[float64](b.python(1, "top_of_many.py", method, "500", fmt.Sprint(catalogueItems(b)), "32"))
		})
	}
	implicit, goal := theirs("implicit", "`implicit`", "implicit"), timesBetter(2)
	if !implicit.runs() {
		goal = timesBetter(7) // the same bar, set against numpy
	}
	work := "Exact top 10 of " + formatCount(float64(catalogueItems(b))) + " items, "
	b.report(figure{
		work: work + "one user a call", unit: seconds, ours: oneByOne / users, target: goal,
		peers: []peer{implicit, theirs("scipy", "numpy", "numpy")},
	})
	b.report(figure{
		work: work + "for each user of a batch", unit: seconds, ours: batch / users,
		peers: []peer{theirs("implicit", "`implicit`", "implicit-batch")},
	})
}

func timedCatalogue(b *bench) string {
	return b.input("timed-catalogue.db", func(path string) { writeEvents(path, 20*catalogueItems(b), catalogueItems(b)) })
}

// measureTimedTop shows what the parts that follow time add to a list's cost.
func (b *bench) measureTimedTop() {
	const users = 1000
	db := connect(b.tempCopy(timedCatalogue(b)))
	defer db.Close()
	db.exec(fmt.Sprintf("CREATE TABLE asking AS SELECT DISTINCT user_id FROM events ORDER BY ml_random(1, user_id) LIMIT %d", users))
	db.exec(`SELECT fm_train('blend', 'events', NULL), fm_train('als', 'SELECT user_id, item_id FROM events', NULL, '{"iterations":2}')`)
	lists := func(model string) func() float64 {
		return func() float64 {
			return db.time(1, "SELECT sum(item) FROM asking, ml_recommend("+quote(model)+", user_id, 10)") / users
		}
	}
	blend, als := inTurns(sized(b, 3.0, 0), lists("blend"), lists("als"))
	b.report(figure{
		work: "The same from the default model of a log with times", unit: seconds, ours: blend,
		peers: []peer{{name: "implicit ALS alone, with the default factors", value: als}}, target: withinTimes(2),
	})
}

func (b *bench) measurePredict(db connection) {
	rows := db.number("SELECT count(*) FROM train")
	ours, scan := inTurns(sized(b, 5.0, 0),
		func() float64 { return db.time(1, "SELECT sum(ml_predict('m', user_id, movie_id)) FROM train") },
		func() float64 { return db.time(1, "SELECT sum(user_id + movie_id) FROM train") })
	b.report(figure{
		work: "`sum(ml_predict('m', user_id, movie_id))`, a row", unit: seconds,
		ours:  ours / rows,
		peers: []peer{{name: "`sum(user_id + movie_id)`", value: scan / rows}}, target: withinTimes(4),
	})
}

func (b *bench) measureStart(database string) {
	median := func(program, query string) float64 {
		times := make([]float64, 31)
		for run := range times {
			times[run] = stopwatch(func() { must(exec.Command(program, database, query).Output()) })
		}
		slices.Sort(times)
		return times[len(times)/2]
	}
	sqlite := peerIf(onPath("sqlite3"), "`sqlite3 db 'SELECT 1'`").measured(func() float64 {
		return median("sqlite3", "SELECT 1")
	})
	b.report(figure{
		work: "Start, open the model, answer one top 10", unit: seconds,
		ours:  median(b.command, "SELECT * FROM ml_recommend('m', 10, 10)"),
		peers: []peer{sqlite}, target: withinTimes(10),
	})
}
