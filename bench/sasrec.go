package main

import (
	"fmt"
	"os"
)

// sasrec has the settings that differ between data sets.
type sasrec struct {
	length  int
	dropout float64
}

// race gives SASRec ten times the seconds that fmsql took, to reach its NDCG on the tables train and test.
func (b *bench) race(name string, db connection, s sasrec, ndcg, took float64) {
	const lead = 10
	theirs := peerIf(torchPeer.installed(), "SASRec")
	if theirs.runs() {
		file := func(query string) string {
			path, text := b.temp("rows.csv"), []byte(nil)
			for _, row := range selectAll[struct{ User, Item int }](db, query) {
				text = fmt.Appendf(text, "%d,%d\n", row.User, row.Item)
			}
			check(os.WriteFile(path, text, 0o644))
			return path
		}
		reached := decode[struct{ Seconds, NDCG float64 }](b.run(b.script(torchPeer, "sasrec.py",
			file("SELECT user, item FROM train ORDER BY user, pos"), file("SELECT user, item FROM test"),
			fmt.Sprint(ndcg), fmt.Sprint(sized(b, lead*took, 2)), fmt.Sprint(s.length), fmt.Sprint(s.dropout),
		)))
		if theirs.value = reached.Seconds; reached.NDCG < ndcg {
			theirs.name = "SASRec, stopped at an NDCG of " + formatMetric(reached.NDCG)
		}
	}
	b.report(figure{work: name + ": time to that NDCG", unit: seconds, ours: took, peers: []peer{theirs}, target: timesBetter(lead)})
}
