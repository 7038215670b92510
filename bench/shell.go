package main

import (
	"fmt"
	"os"
)

func init() {
	register(suite{
		name: "shell", title: "Printing results", order: 80,
		prepare: func(b *bench) { rowsToPrint(b) },
		measure: measurePrinting,
	})
}

func printedRows(b *bench) int { return sized(b, 1_000_000, 10_000) }

func rowsToPrint(b *bench) string {
	return b.input("printing.db", func(path string) {
		b.fmsql(path, fmt.Sprintf(`CREATE TABLE t AS
			SELECT value AS id, value * 7919 %% 6040 AS user_id, 'Title, part ' || (value %% 3900) AS title,
				5 * ml_random(1, value) AS score, nullif(value %% 10, 0) / 2.0 AS rating
			FROM generate_series(1, %d)`, printedRows(b)))
	})
}

func measurePrinting(b *bench) {
	b.paragraph(fmt.Sprintf("Each command prints %s generated rows of two integers, a text and two reals to a file. "+
		"The time is the whole process's, the best of three.", formatCount(float64(printedRows(b)))))
	database, file := rowsToPrint(b), b.temp("printed")
	printAll := func(command, mode, query string) (best outcome) {
		for run := range 3 {
			printed := b.run(program{args: []string{command, mode, database, ".once " + quote(file), query}})
			check(os.Remove(file))
			if run == 0 || printed.seconds < best.seconds {
				best = printed
			}
		}
		return best
	}
	const all = "SELECT * FROM t"
	for _, mode := range []string{"-list", "-csv", "-json", "-box"} {
		theirs := absent("sqlite3")
		if onPath("sqlite3") {
			theirs = peer{name: "sqlite3", value: printAll("sqlite3", mode, all).seconds}
		}
		b.report(figure{
			work: "`" + mode + "`", unit: seconds, ours: printAll(b.command, mode, all).seconds,
			peers: []peer{theirs}, target: timesBetter(1),
		})
	}
	tenth := printAll(b.command, "-csv", fmt.Sprintf("%s LIMIT %d", all, printedRows(b)/10))
	b.report(figure{
		work: "Peak memory with `-csv`", unit: memory, ours: printAll(b.command, "-csv", all).peak,
		peers: []peer{{name: "a tenth of the rows", value: tenth.peak}}, target: withinTimes(1.25),
	})
}
