package sqlext_test

import (
	"testing"
	"time"
)

func TestSummaryAndCatalogue(t *testing.T) {
	db := cinema(t)
	db.exec("INSERT INTO ratings VALUES (1, 1, NULL)")
	db.want(
		`SELECT s ->> 'task', s ->> 'skipped', s ->> 'rows' = (SELECT count(rating) FROM ratings), s ->> 'roles', s ->> '$.settings.factors'
		FROM (`+trainTaste+` AS s LIMIT 1)`,
		`recommendation|1|1|{"user_id":"categorical","movie_id":"categorical"}|4`,
	)
	db.want(`SELECT schema, name, family, task, inputs, options, bytes + 24 = length(ml_export(name, 'fmsql')),
		abs(trained_at - unixepoch()) < 600, summary ->> 'name' FROM ml_models`,
		`main|taste|fm|recommendation|["user_id","movie_id"]|{"iterations":8,"factors":4}|1|1|taste`)
	db.want("SELECT ml_drop('taste'), ml_drop('taste'), (SELECT count(*) FROM ml_models)", "1|0|0")
	db.want("SELECT count(*) FROM fmsql_chunks", "0")
}

func TestFormsOfASource(t *testing.T) {
	db := cinema(t)
	db.exec(`CREATE VIEW "my ""ratings""" AS SELECT * FROM ratings; CREATE TEMP TABLE "select" AS SELECT * FROM ratings`)
	for _, source := range []string{
		`my "ratings"`, `"my ""ratings"""`, "main.ratings", "[ratings]", "select", "RATINGS",
		"SELECT * FROM ratings; -- all\n", "/* ; */ WITH r AS (SELECT * FROM ratings WHERE '';'' != '''') SELECT * FROM r -- end",
		"(SELECT * FROM ratings ORDER BY movie_id DESC)",
	} {
		db.exec("SELECT fm_train('again', '" + source + "', 'rating', " + quickly + ")")
		db.want("SELECT count(DISTINCT digest) FROM fmsql_models", "1")
	}
}

func TestFailedTrainingChangesNothing(t *testing.T) {
	db := cinema(t)
	before := db.state()
	for arguments, cause := range map[string]string{
		`'rating', 'rating'`:                                                          `no such table: rating; did you mean "ratings"?`,
		`'SELECT nope FROM ratings', 'rating'`:                                        "no such column: nope",
		`'ratings', 'stars'`:                                                          `no column "stars"`,
		`'ratings', 'rating', '{"factor":8}'`:                                         `did you mean "factors"?`,
		`'ratings', 'rating', '{"items":"films"}'`:                                    `option "items": read the source: no such table: films`,
		`'ratings', 'rating', '{"items":"SELECT title, year FROM movies"}'`:           "must be the key",
		`'DELETE FROM ratings RETURNING *', 'rating'`:                                 "may write",
		`'WITH x AS (SELECT 1) DELETE FROM ratings RETURNING *', 'rating'`:            "may write",
		`'PRAGMA user_version = 5', 'rating'`:                                         "may write",
		`'ATTACH '':memory:'' AS x', 'rating'`:                                        "may write",
		`'SELECT * FROM ratings; DELETE FROM ratings', 'rating'`:                      "two statements",
		`'ratings; DELETE FROM ratings', 'rating'`:                                    "two statements",
		`'SELECT *, ml_drop(''taste'') FROM ratings', 'rating'`:                       "must only read",
		`'SELECT * FROM ratings WHERE user_id = ?', 'rating'`:                         "parameters",
		`'SELECT * FROM ratings WHERE 0', 'rating'`:                                   "no rows",
		`'SELECT user_id, movie_id, 3 AS rating FROM ratings', 'rating'`:              "only one value",
		`'SELECT user_id, movie_id, rating * 1e308 AS rating FROM ratings', 'rating'`: "infinite",
		`NULL, 'rating'`: "the source must be a text",
	} {
		db.fails("SELECT fm_train('taste', "+arguments+")", cause)
	}
	db.fails("SELECT fm_train('nowhere.taste', 'ratings', 'rating')", `no database "nowhere"`)
	if db.state() != before {
		t.Error("the database changed")
	}

	fresh := open(t)
	fresh.fails("SELECT fm_train('m', 'SELECT 1 AS x, 2 AS y', 'y')", "only one value")
	fresh.want("SELECT ml_drop('m'), count(*) FROM ml_models", "0|0")
	fresh.want("SELECT count(*) FROM sqlite_master", "0")
}

func TestSameModelOnAnyThreads(t *testing.T) {
	db := cinema(t)
	db.exec(
		`SELECT fm_train('one', 'ratings', 'rating', '{"threads":1}'), fm_train('five', 'ratings', 'rating', '{"threads":5}'),
		fm_train('seeded', 'ratings', 'rating', '{"seed":2}')`,
	)
	db.want(
		"SELECT (SELECT count(DISTINCT digest) FROM fmsql_models WHERE name IN ('one', 'five')), ml_predict('one', 7, 3) = ml_predict('seeded', 7, 3)",
		"1|0",
	)
}

func TestListsOfSettingsAreTuned(t *testing.T) {
	db := cinema(t)
	db.exec(`SELECT fm_train('tuned', 'ratings', 'rating', '{"factors":[2,4],"iterations":[3,9]}')`)
	db.want(
		"SELECT summary ->> '$.trials[#-1].metric', json_array_length(summary, '$.trials') FROM ml_models WHERE name = 'tuned'",
		"rmse|4",
	)
	db.same(
		"SELECT summary ->> '$.settings.factors', summary ->> '$.settings.iterations' FROM ml_models WHERE name = 'tuned'",
		`SELECT value ->> '$.settings.factors', value ->> '$.settings.iterations' FROM ml_models, json_each(summary, '$.trials')
		WHERE name = 'tuned' ORDER BY value ->> 'value' LIMIT 1`,
	)
}

const endlessTraining = `SELECT fm_train('taste', 'ratings', 'rating', '{"iterations":10000,"factors":128}')`

func TestInterruptLeavesTheOldModel(t *testing.T) {
	db := cinema(t)
	before := db.state()
	finished, stopped := make(chan bool), make(chan bool)
	go func() {
		defer close(stopped)
		for {
			select {
			case <-finished:
				return
			case <-time.After(50 * time.Millisecond):
				db.Interrupt()
			}
		}
	}()
	db.fails(endlessTraining, "interrupted")
	close(finished)
	<-stopped
	if db.state() != before || db.InTransaction() {
		t.Error("the interrupted training changed the database")
	}
}
