package main

import (
	"math/rand/v2"

	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

// writeEvents makes the table events, in the order of time, with a user for each 100 events.
// Users differ in how often they visit, and each likes two genres. An event follows on from the one before, goes back
// to an earlier item, picks from a liked genre, or picks what is in fashion.
func writeEvents(path string, count, items int) {
	const batch, genreSize, start, year = 1 << 14, 250, 1_700_000_000, 365 * 24 * 60 * 60
	users, items := count/100, max(items, genreSize)
	conn := must(direct.Open(path, direct.ReadWrite))
	defer conn.Close()
	check(conn.Exec("PRAGMA journal_mode = OFF; CREATE TABLE events(user_id INT, item_id INT, at INT); BEGIN"))
	random := rand.New(rand.NewPCG(1, 0))
	skewed := func(n int) int { return int(float64(n) * random.Float64() * random.Float64()) }
	scatter := func(number, n int) int { return number * 2_654_435_761 % n } // so that ids say nothing
	last, earlier := make([]int32, users), make([]int32, users)
	var cells []value.Value
	for event := 0; event < count; {
		user := skewed(users)
		if event/4 < users {
			user = event / 4
		}
		for end := min(event+4, count); event < end; event++ {
			var item int
			switch draw := random.Float64(); {
			case draw < 0.25 && last[user] > 0:
				item = int(last[user]) + 1 + skewed(6)
			case draw < 0.35 && earlier[user] > 0:
				item = int(earlier[user])
			case draw < 0.85:
				item = rand.New(rand.NewPCG(uint64(user), random.Uint64()%2)).IntN(items/genreSize)*genreSize + skewed(genreSize)
			default:
				item = event/(count/(items/10)) + skewed(skewed(skewed(items)))
			}
			if last[user] = int32(item % items); random.IntN(4) == 0 {
				earlier[user] = last[user]
			}
			// The events of a visit are a minute apart.
			at := start + event/4*4*year/count + event%4*60
			cells = append(cells, value.Int(int64(1+scatter(user, users))), value.Int(int64(1+scatter(item%items, items))), value.Int(int64(at)))
		}
		if len(cells) >= 3*batch || event == count {
			check(conn.InsertRowsIn("main", "events", []string{"user_id", "item_id", "at"}, cells))
			cells = cells[:0]
		}
	}
	check(conn.Exec("COMMIT"))
}
