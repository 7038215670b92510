package sqlext_test

import (
	"fmt"
	"testing"

	"github.com/fmsql/fmsql/internal/sqltext"
)

// ordersSQL has 120 customers, who each buy 8 products in the order of their numbers, a week apart, around a ring of 40.
// "old hit" sold most, long ago, and "new hit" sells now. The newest event is on 2024-06-29.
const ordersSQL = `
CREATE TABLE n AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 119) SELECT i FROM n;
CREATE TABLE orders AS
SELECT c.i AS customer, 'p' || ((7 * c.i + s.i) % 40) AS sku, datetime('2024-01-01', (c.i + 7 * s.i) || ' days') AS ordered_at
FROM n AS c, n AS s WHERE s.i < 8
UNION ALL SELECT 200 + i, 'old hit', datetime('2024-01-01', (i % 30) || ' days') FROM n
UNION ALL SELECT 400 + i, 'new hit', datetime('2024-06-29', -(i % 25) || ' days') FROM n WHERE i < 60;`

func openOrders(t *testing.T) *database {
	db := open(t)
	db.exec(ordersSQL)
	return db
}

// trainShop makes the model 'shop' from a query, and keeps its summary in the table made.
func (db *database) trainShop(source, options string) {
	db.t.Helper()
	db.exec("DROP TABLE IF EXISTS made; CREATE TABLE made AS " + shopTraining(source, options))
}

func shopTraining(source, options string) string {
	return fmt.Sprintf("SELECT fm_train('shop', %s, NULL, %s) AS summary", sqltext.Literal(source), sqltext.Literal(options))
}

func (db *database) wantNote(fragment string) {
	db.t.Helper()
	if db.one("SELECT count(*) FROM made, json_each(summary, '$.notes') WHERE instr(value, "+sqltext.Literal(fragment)+")") == "0" {
		db.t.Errorf("no note has %q in %s", fragment, db.one("SELECT summary FROM made"))
	}
}

const (
	timeInUse = "SELECT ifnull(summary ->> '$.settings.time', '') FROM made"
	trending  = "SELECT item FROM ml_recommend('shop', NULL, 1)"
	someLists = "SELECT item, score FROM n, ml_recommend('shop', nullif(i, 0), 3) WHERE i < 4"
)

func TestEverySpellingOfADateGivesTheSameLists(t *testing.T) {
	db := openOrders(t)
	db.trainShop("orders", "")
	db.want(timeInUse, "ordered_at")
	db.want(trending, "new hit")
	db.exec("CREATE TABLE lists AS " + someLists)
	const month = "substr('JanFebMarAprMayJun', 3 * strftime('%m', ordered_at) - 2, 3)"
	for _, spelled := range []string{
		"date(ordered_at) AS day", "unixepoch(ordered_at) AS ts", "1000 * unixepoch(ordered_at) AS created",
		"julianday(ordered_at) AS order_date", "strftime('%Y%m%d', ordered_at) + 0 AS order_date",
		"strftime('%d.%m.%Y', ordered_at) AS bought", "strftime('%m/%d/%Y 12:00 AM', ordered_at) AS InvoiceDate",
		"strftime('%Y-%m-%dT02:00+02:00', ordered_at) AS at", month + " || strftime(' %d, %Y', ordered_at) AS day",
		"iif(rowid % 2, ordered_at, unixepoch(ordered_at)) AS ts",
	} {
		db.trainShop("SELECT customer, sku, "+spelled+" FROM orders", "")
		if db.same(someLists, "SELECT * FROM lists"); t.Failed() {
			t.Fatal("with", spelled)
		}
	}
	db.wantNote("mixes 570 dates, 570 Unix seconds")
}

func TestWhichColumnIsTheTime(t *testing.T) {
	db := openOrders(t)
	for _, c := range []struct{ columns, options, time, note string }{
		{"ordered_at", `{"time":"none"}`, "none", `not used: "ordered_at"`},
		{"ordered_at, date(ordered_at, '+3 days') AS shipped_at", "", "ordered_at", `comes before "shipped_at"`},
		{"ordered_at, date(ordered_at, '+3 days') AS shipped_at", `{"time":"shipped_at"}`, "shipped_at", `not used: "ordered_at"`},
		{"date('2020-01-01', length(sku) || ' days') AS release_date", "", "", `not used: "release_date"`},
		{"date('1980-01-01', customer || ' days') AS birth_date, ordered_at", "", "ordered_at", `not used: "birth_date"`},
		{"rank() OVER (PARTITION BY customer ORDER BY ordered_at) AS pos", "", "pos", "taken as the order of events"},
		{"'week ' || strftime('%W', ordered_at) AS order_date", "", "", `1140 values of "order_date" do not read as dates`},
	} {
		db.trainShop("SELECT customer, sku, "+c.columns+" FROM orders", c.options)
		db.want(timeInUse, c.time)
		db.wantNote(c.note)
		if c.time == "none" {
			db.want(trending, "old hit")
		}
	}
}

func TestBadDatesNeverBecomeNow(t *testing.T) {
	db := openOrders(t)
	const slips = "SELECT * FROM orders UNION ALL SELECT 600 + i, 'slip', %s FROM n WHERE i < 50"
	for when, note := range map[string]string{"NULL": "is missing in 50 rows", "'2099-01-01'": "in 50 rows; such rows count as the oldest"} {
		db.trainShop(fmt.Sprintf(slips, when), "")
		db.wantNote(note)
		db.want(trending, "new hit")
	}
	db.fails(shopTraining(fmt.Sprintf(slips, "'last week'"), ""), "last week", "row 1141", "50 of the 1190 times")
	db.fails(shopTraining("SELECT customer, sku, strftime('0%w/%m/%Y', ordered_at) AS day FROM orders "+
		"WHERE strftime('%w', ordered_at) > '0'", ""), "do not tell the day from the month")
	db.trainShop("orders", "")
	db.want(`SELECT instr(ml_update('shop', 'SELECT 600 + i AS customer, ''slip'' AS sku, ''2099-01-01'' AS ordered_at FROM n
		WHERE i < 100') ->> 'update', 'in 100 rows') > 0`, "1")
	db.want(trending, "new hit")
	db.exec(`SELECT ml_update('shop', 'SELECT 800 + i AS customer, ''newer hit'' AS sku, ''2024-07-20'' AS ordered_at FROM n')`)
	db.want(trending, "newer hit")
}

func TestTheLatestItemCountsMost(t *testing.T) {
	db := openOrders(t)
	db.trainShop("orders", "")
	for _, c := range []struct{ user, options, next string }{
		{"NULL", `{"history":["p5","p20"]}`, "p21"},
		{"NULL", `{"history":["p20","p5"]}`, "p6"},
		{"NULL", `{"history":[{"sku":"p5","ordered_at":"2024-06-02"},{"sku":"p20","ordered_at":"2024-06-01"}]}`, "p6"},
		{"0", `{}`, "p8"},
		{"0", `{"history":["p20"]}`, "p21"},
	} {
		db.want(fmt.Sprintf(`SELECT item FROM ml_recommend('shop', %s, 9, '%s') WHERE item GLOB 'p*' ORDER BY rank LIMIT 1`,
			c.user, c.options), c.next)
		db.want(fmt.Sprintf(`SELECT DISTINCT abs(score - (SELECT sum(weight) FROM ml_explain('shop', json_array(%[1]s, r.item), '%[2]s'))) < 1e-4
			FROM ml_recommend('shop', %[1]s, 50, '%[2]s') AS r`, c.user, c.options), "1")
	}
	db.want(`SELECT reason FROM ml_explain('shop', '[null,"p21"]', '{"history":["p5","p20"]}') WHERE kind = 'sequence'
		ORDER BY weight DESC LIMIT 1`, "often follows p20")
	db.fails(`SELECT * FROM ml_recommend('shop', NULL, 1, '{"history":[{"sku":"p5","orderd_at":1}]}')`, "ordered_at")
	db.same(`SELECT item FROM ml_recommend('shop', 0, 5, '{"exclude":["p8","nothing"]}')`,
		`SELECT item FROM ml_recommend('shop', 0) WHERE item <> 'p8' ORDER BY rank LIMIT 5`)
	db.exec(`SELECT ml_update('shop', 'SELECT 0 AS customer, ''p30'' AS sku, ''2024-06-30'' AS ordered_at')`)
	db.want(`SELECT item FROM ml_recommend('shop', 0) WHERE item GLOB 'p*' ORDER BY rank LIMIT 1`, "p31")
}

func TestAudienceVectorsAndDiversity(t *testing.T) {
	db := openOrders(t)
	db.trainShop("orders", "")
	db.want(`SELECT count(*) FROM ml_audience('shop', 'p10') JOIN orders ON customer = user AND sku = 'p10'`, "0")
	db.want(`SELECT DISTINCT user IN (SELECT customer FROM orders WHERE sku IN ('p8', 'p9', 'p11', 'p12'))
		FROM ml_audience('shop', 'p10', 5)`, "1")
	db.want(`SELECT abs(a.score - sum(x.value * y.value)) < 0.01
		FROM ml_audience('shop', 'p10', 1) AS a, ml_vectors('shop', 'customer') AS u, ml_vectors('shop', 'sku') AS i,
		  json_each(u.vector) AS x, json_each(i.vector) AS y WHERE CAST(u.key AS NUMERIC) = CAST(a.user AS NUMERIC) AND CAST(i.key AS TEXT) = 'p10' AND x.key = y.key`, "1")
	const near = `SELECT count(*) FROM ml_recommend('shop', NULL, 6, '{"history":["p20"],"diversity":%g}')
		WHERE substr(item, 2) + 0 BETWEEN 15 AND 25`
	if plain, diverse := db.number(fmt.Sprintf(near, 0.0)), db.number(fmt.Sprintf(near, 1.0)); diverse >= plain || diverse == 0 {
		t.Errorf("diversity takes the near items from %g to %g", plain, diverse)
	}
}

func TestAWishHidesNothingAndAReturnCountsAgainst(t *testing.T) {
	db := openOrders(t)
	// Customers 1000 and 1001 differ only in what they did with p9 and p30.
	db.exec(`CREATE TABLE events AS SELECT *, iif(customer % 2, 'Buy', 'order') AS event FROM orders
		UNION ALL SELECT 1000 + i, 'p9', '2024-06-01', 'buy' FROM n WHERE i < 2
		UNION ALL VALUES (1000, 'p30', '2024-06-02', 'wish'), (1000, 'p9', '2024-06-03', 'return')`)
	const against = `SELECT ml_score('shop', 1000, 'p9') < ml_score('shop', 1001, 'p9')`
	db.trainShop("events", "")
	db.wantNote("with the goal buy, order")
	db.want(`SELECT item FROM ml_recommend('shop', 1000) WHERE item IN ('p9', 'p30')`, "p30")
	db.want(`SELECT reason, weight > 0 FROM ml_explain('shop', '[1000,"p30"]') WHERE kind = 'repeat'`, `your "wish" of this item|1`)
	db.want(against, "1")
	db.want(`SELECT count(*) FROM ml_explain('shop', '[1000,"p31"]') WHERE reason = 'because you chose p30'`, "0")
	db.want(`SELECT item FROM ml_recommend('shop', NULL, 99, '{"history":[{"sku":"p3","event":"wish"},"p4"]}')
		WHERE item IN ('p3', 'p4')`, "p3")
	settings := db.one("SELECT summary -> 'settings' FROM made")
	db.trainShop("events", settings)
	db.want("SELECT summary ->> '$.settings.goal' FROM made", "buy, order")
	db.fails(shopTraining("events", `{"event":"event","goal":"by"}`), `"by"`, "wish")

	const signed = "SELECT customer, sku, ordered_at, iif(event = 'return', -2, 2) AS quantity FROM events WHERE event <> 'wish'"
	for _, options := range []string{"", `{"weight":"quantity"}`} {
		db.trainShop(signed, options)
		db.wantNote(`"quantity" is below 0 in 1 of the rows`)
		db.want(against, "1")
		db.want(`SELECT kind FROM ml_explain('shop', '[1001,"p9"]', '{"history":[{"sku":"p9","quantity":-1}]}')
			WHERE reason = 'your "return" of this item' AND weight < 0`, "repeat")
		db.exec("SELECT * FROM ml_evaluate('shop', " + sqltext.Literal(signed) + ")")
		db.exec(`SELECT ml_update('shop', 'SELECT 1001 AS customer, ''p2'' AS sku, -1 AS quantity')`)
		db.want(`SELECT item FROM ml_recommend('shop', 1001) WHERE item IN ('p2', 'p9')`, "p2")
	}
	db.fails(shopTraining(signed, `{"weight":"quantity","event":"none"}`), "the weight -2")
}

func TestADislikeDoesNotBringUpSimilarItems(t *testing.T) {
	db := openOrders(t)
	db.trainShop(`SELECT customer, sku, 'buy' AS event FROM orders
		UNION ALL VALUES (1000, 'p5', 'buy'), (1000, 'p24', 'dislike'), (1000, 'p25', 'dislike'), (1000, 'p26', 'dislike')`, "")
	const history = `{"history":["p5",{"sku":"p24","event":"dislike"},{"sku":"p25","event":"dislike"},{"sku":"p26","event":"dislike"}]}`
	for _, asked := range []string{"1000, 4", "NULL, 4, '" + history + "'"} {
		db.want("SELECT count(*) FROM ml_recommend('shop', "+asked+") WHERE substr(item, 2) + 0 BETWEEN 1 AND 9", "4")
	}
}

func TestReplayAndTheNoteOnEarlyRows(t *testing.T) {
	db := openOrders(t)
	db.exec(`CREATE VIEW later AS SELECT * FROM orders WHERE ordered_at >= '2024-04-15' AND sku GLOB 'p*'`)
	db.trainShop("SELECT * FROM orders WHERE ordered_at < '2024-04-15' AND sku GLOB 'p*'", "")
	const figure = `SELECT value FROM ml_evaluate('shop', '%s', '{"k":1,"replay":%t}') WHERE metric = '%s'`
	if once, replayed := db.number(fmt.Sprintf(figure, "later", false, "recall@1")),
		db.number(fmt.Sprintf(figure, "later", true, "recall@1")); once > 0.5 || replayed < 0.9 {
		t.Errorf("one list finds %g, and a replay %g", once, replayed)
	}
	db.want(fmt.Sprintf(figure, "later", true, "note"))
	db.want("SELECT instr(("+fmt.Sprintf(figure, "orders", false, "note")+"), 'before the model''s newest event, 2024-04-14') > 0", "1")
}

func TestListsOfSettingsAreTriedOnTheLatestRows(t *testing.T) {
	db := openOrders(t)
	const source = "SELECT * FROM orders WHERE sku GLOB 'p*'"
	db.trainShop(source, `{"factors":[4,8]}`)
	tried := db.number("SELECT summary ->> '$.trials[0].value' FROM made")
	// With so few rows, each of the last four fifths is predicted from those before it.
	db.exec(`CREATE TABLE periods AS SELECT *, (rank() OVER (ORDER BY ordered_at) - 1) * 5 / 960 AS period FROM (` + source + ")")
	want, rows := 0.0, db.number("SELECT count(*) FROM periods WHERE period > 0")
	for period := 1; period < 5; period++ {
		db.trainShop(fmt.Sprint("SELECT customer, sku, ordered_at FROM periods WHERE period < ", period), `{"factors":4}`)
		want += db.number(fmt.Sprintf(`SELECT value * (SELECT count(*) FROM periods WHERE period = %d)
			FROM ml_evaluate('shop', 'SELECT * FROM periods WHERE period = %[1]d') WHERE metric = 'ndcg@10'`, period)) / rows
	}
	if tried < want-1e-3 || tried > want+1e-3 {
		t.Errorf("the trial has %g, and a split by time gives %g", tried, want)
	}
}

func TestRatingsAndContextGoWithDates(t *testing.T) {
	db := openOrders(t)
	db.exec(`SELECT fm_train('shop', 'SELECT *, 3 + customer % 3 AS stars, length(sku) % 2 AS device FROM orders', 'stars',
		'{"context":["device"],"iterations":10}')`)
	db.want(trending, "new hit")
	db.want(`SELECT item, prediction BETWEEN 3 AND 5 FROM ml_recommend('shop', NULL, 9, '{"history":["p5","p20"],"context":{"device":1}}')
		WHERE item GLOB 'p*' ORDER BY rank LIMIT 1`, "p21|1")
}

func TestMLTrainReadsALogAsFMTrainDoes(t *testing.T) {
	db := cinema(t)
	db.exec(`CREATE VIEW orders AS SELECT user_id, movie_id, iif(rating = 1, -1, 1) AS quantity,
			datetime(1.7e9 + 1e7 * ml_random(4, user_id, movie_id), 'unixepoch') AS ordered_at FROM ratings;
		SELECT fm_train('direct', 'orders', NULL)`)
	db.want("SELECT ml_train('best', 'orders', NULL) ->> '$.settings.time'", "ordered_at")
	db.want("SELECT count(*) FROM ratings WHERE ml_score('best', user_id, movie_id) <> ml_score('direct', user_id, movie_id)", "0")
}
