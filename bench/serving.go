package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
)

func init() {
	register(suite{name: "serving", title: "Live events", order: 46, measure: measureUpdates})
}

// writtenBytes is what this process has handed to the system to write.
func writtenBytes() (written float64) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/self/io"))), "wchar:")
	must(fmt.Sscan(rest, &written))
	return written
}

func measureUpdates(b *bench) {
	users, items := sized(b, 420_000, 20_000), 20_000
	database := b.input("live-events.db", func(path string) {
		b.fmsql(path, fmt.Sprintf(`CREATE TABLE events AS SELECT value %% %d AS user,
			CAST(%d * ml_random(1, value) * ml_random(2, value) AS INT) AS item FROM generate_series(1, 4 * %[1]d)`, users, items))
	})
	database = b.tempCopy(database)
	b.fmsql(database, `SELECT fm_train('m', 'events', NULL, '{"factors":192,"iterations":1}')`)
	db := connect(database + "?_journal_mode=WAL")
	defer db.Close()
	size := db.number("SELECT bytes FROM ml_models")
	calls := int(size/1024) + 1000
	b.paragraph(fmt.Sprintf("%s single events, each in a transaction of its own, into a generated model of %s, which "+
		"takes in one fold of the model. Statements are prepared, through `sqlext.Open` in WAL mode with its default of "+
		"`synchronous=NORMAL`. The two sides take turns, a thousand events at a time.", formatCount(float64(calls)), formatBytes(size)))

	insert, update := must(db.Prepare("INSERT INTO events VALUES (?, ?)")), must(db.Prepare("SELECT ml_update('m', ?)"))
	random := rand.New(rand.NewPCG(1, 2))
	var inserting, updating, folding, written float64
	for range calls / 1000 {
		inserting += stopwatch(func() {
			for range 1000 {
				must(insert.Exec(random.IntN(users), random.IntN(1000)))
			}
		})
		before := writtenBytes()
		took := stopwatch(func() {
			for range 1000 {
				must(update.Exec(fmt.Sprintf(`[{"user":%d,"item":%d}]`, random.IntN(users+users/10), random.IntN(1000))))
			}
		})
		updating, folding, written = updating+took, max(folding, took), written+writtenBytes()-before
	}
	done := float64(calls / 1000 * 1000)
	if pending := db.number("SELECT count(*) FROM fmsql_updates"); pending >= done {
		failf("%v events were not folded", pending)
	}
	b.report(figure{work: "`ml_update` of one event", unit: seconds, ours: updating / done,
		peers: []peer{{name: "`INSERT`", value: inserting / done}}, target: withinTimes(3)})
	b.report(figure{work: "The same without the thousand that took in the fold", unit: seconds,
		ours: (updating - folding) / (done - 1000), peers: []peer{{name: "`INSERT`", value: inserting / done}}})
	b.report(figure{work: "Written for one event", unit: memory, ours: written / done, target: reach(64e3)})

	const open = "SELECT count(*) FROM ml_recommend('m', 1, 10)"
	db.exec("SELECT ml_update('m', NULL)")
	folded := fastest(3, func() float64 { return b.fmsql(database, open).seconds })
	tx := must(db.Begin())
	for range int(size/1024) - 1 {
		must(tx.Stmt(update).Exec(fmt.Sprintf("[[%d,%d]]", random.IntN(users), random.IntN(1000))))
	}
	check(tx.Commit())
	b.report(figure{work: "Start, open the model with the most pending events, answer one top 10", unit: seconds,
		ours: fastest(3, func() float64 { return b.fmsql(database, open).seconds }), peers: []peer{{name: "with none", value: folded}},
		target: withinTimes(3)})
}
