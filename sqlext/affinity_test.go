package sqlext_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// shop has the same items under three types of key, each with a model, and other tables with other spellings of them.
func shop(t *testing.T) *database {
	db := open(t)
	db.exec(cinemaSQL + `
		CREATE TABLE whole(user_id INTEGER, item INTEGER); CREATE TABLE code(user_id INTEGER, item TEXT);
		CREATE TABLE word(user_id INTEGER, item TEXT);
		INSERT INTO whole SELECT user_id, movie_id FROM ratings WHERE movie_id <= 24;
		INSERT INTO code SELECT user_id, iif(item % 2, '00', '') || ((item + 1) / 2) FROM whole;
		INSERT INTO word SELECT user_id, 'sku' || item FROM whole;
		CREATE TABLE numbers(k INTEGER PRIMARY KEY); CREATE TABLE texts(k TEXT PRIMARY KEY); CREATE TABLE untyped(k);
		INSERT INTO numbers VALUES (1), (2), (5), (8), (99);
		INSERT INTO texts VALUES ('1'), ('002'), ('3'), ('003'), ('4.0'), ('sku5'), ('GIFT');
		INSERT INTO untyped VALUES (1), ('2'), ('003'), (4.0), ('sku6')`)
	for _, name := range []string{"whole", "code", "word"} {
		db.exec(fmt.Sprintf("SELECT fm_train('%s', '%[1]s', NULL, %s)", name, quickly))
	}
	return db
}

// randomQuery reads %[1]s as r, whose key column is %[2]s, in one of many plans.
func randomQuery(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	literal := func() string {
		return pick("1", "3", "'3'", "'003'", "'002'", "4.0", "'4.0'", "'sku5'", "' 5'", "NULL")
	}
	other, key := pick("numbers", "texts", "untyped"), "r.%[2]s"
	condition := func() string {
		return pick(key+pick(" = ", " <> ", " < ", " IS ")+literal(), key+pick(" IN (", " NOT IN (")+literal()+", "+literal()+")",
			key+pick(" IN ", " NOT IN ")+"(SELECT k FROM "+other+")", "EXISTS (SELECT 1 FROM "+other+" WHERE k = "+key+")")
	}
	where := " WHERE " + pick("1", condition(), condition()+" OR "+condition()) + " ORDER BY 1, 2"
	if random.IntN(2) == 0 {
		return "SELECT quote(" + key + "), 0 FROM %[1]s AS r" + where
	}
	join := pick(" JOIN ", " CROSS JOIN ", " LEFT JOIN ", " RIGHT JOIN ")
	return "SELECT quote(" + key + "), quote(o.k) FROM " + pick("%[1]s AS r"+join+other+" AS o", other+" AS o"+join+"%[1]s AS r") +
		" ON o.k = " + key + where
}

func TestTableFunctionsAnswerAsRealTablesInEveryPlan(t *testing.T) {
	db, random := shop(t), rand.New(rand.NewPCG(1, 2))
	type function struct{ call, key, table string }
	var functions []function
	for model, declared := range map[string]string{"whole": "INTEGER", "code": "TEXT", "word": "TEXT"} {
		item := db.one("SELECT quote(min(item)) FROM " + model)
		for i, f := range []function{
			{call: "ml_recommend('" + model + "', NULL)", key: "item"},
			{call: "ml_recommend('" + model + "', 7, 9)", key: "item"},
			{call: "ml_similar('" + model + "', 'item', " + item + ")", key: "value"},
			{call: "ml_predict_rows('" + model + "', 'SELECT * FROM " + model + " WHERE user_id < 9', 'item')", key: "id"},
			{call: "ml_explain('" + model + "', json_array(7, " + item + "))", key: "item"},
		} {
			f.table = fmt.Sprint(model, i)
			db.exec(fmt.Sprintf("CREATE TABLE %s(%s %s); INSERT INTO %[1]s SELECT %[2]s FROM %[4]s", f.table, f.key, declared, f.call))
			functions = append(functions, f)
		}
	}
	for range 150 {
		query := randomQuery(random)
		for _, f := range functions {
			db.want(fmt.Sprintf(query, f.call, f.key), db.rows(fmt.Sprintf(query, f.table, f.key))...)
		}
	}
}

func TestTwoTypesOfKeyInOneStatementAreRightOrAnError(t *testing.T) {
	db, random, answered := shop(t), rand.New(rand.NewPCG(3, 4)), 0
	models := []string{"whole", "code", "word"}
	for _, model := range models {
		db.exec(fmt.Sprintf("CREATE TABLE all_%s AS SELECT item FROM ml_recommend('%[1]s', NULL)", model))
	}
	for range 150 {
		var ours, stored []string
		for _, model := range random.Perm(len(models))[:2] {
			query := "SELECT * FROM (" + randomQuery(random) + ")"
			ours = append(ours, fmt.Sprintf(query, "ml_recommend('"+models[model]+"', NULL)", "item"))
			stored = append(stored, fmt.Sprintf(query, "all_"+models[model], "item"))
		}
		query := strings.Join(ours, " UNION ALL ") + " ORDER BY 1, 2"
		if db.Exec(query) != nil {
			db.fails(query, "CAST(item AS")
			continue
		}
		db.want(query, db.rows(strings.Join(stored, " UNION ALL ")+" ORDER BY 1, 2")...)
		answered++
	}
	if answered < 75 {
		t.Errorf("only %d were answered", answered)
	}
}

func TestNumericColumnsCompareWithText(t *testing.T) {
	db := cinema(t)
	db.want("SELECT count(*) FROM ml_recommend('taste', 7) WHERE rank <= '3'", "3")
	db.want("SELECT count(*) FROM ml_recommend('taste', 7) WHERE prediction > '5' OR score > '1e9'", "0")
	db.want("SELECT count(*) FROM ml_similar('taste', 'movie_id', 7) WHERE rank = '2'", "1")
	db.want("SELECT count(*) FROM ml_evaluate('taste', 'ratings') WHERE metric = 'rmse' AND value > '0'", "1")
	db.want("SELECT count(*) FROM ml_models WHERE rows > '5'", "1")
}

func TestTermsOfAnOrKeepTheirOwnRows(t *testing.T) {
	cinema(t).want(`SELECT _user, count(*) FROM ml_recommend
		WHERE (_name = 'taste' AND _user = 7 AND _k = 3) OR (_name = 'taste' AND _user = 8 AND _k = 3) GROUP BY 1`, "7|3", "8|3")
}

func TestAnOrKeepsTheRowsOfANullArgument(t *testing.T) {
	shop(t).want(`SELECT 0 UNION ALL SELECT * FROM (SELECT item FROM untyped LEFT JOIN ml_recommend('whole', NULL) ON k = item
		WHERE item IN (NULL, 2) OR item IN (5, 1) ORDER BY 1) ORDER BY 1`, "0", "1", "2")
}

func TestAJoinOnTextKeysUsesTheirIndex(t *testing.T) {
	db := shop(t)
	const join = "SELECT k FROM ml_recommend('word', NULL) CROSS JOIN texts ON k = item"
	db.exec("SELECT item FROM ml_recommend('whole', 7)")
	db.want(join, "sku5")
	if plan := strings.Join(db.rows("EXPLAIN QUERY PLAN "+join), "\n"); !strings.Contains(plan, "SEARCH texts") {
		t.Errorf("the plan is\n%s", plan)
	}
}

func TestAStatementThatCannotStartAgainIsRightOrNamesTheCast(t *testing.T) {
	db := shop(t)
	const both = "SELECT count(*) FROM ml_recommend('whole', NULL) AS a, ml_recommend('code', NULL) AS b, texts WHERE "
	db.fails(both+"a.item = k AND b.item = k", "CAST(item AS TEXT)")
	db.fails(both+"a.item > 0 AND b.item NOT IN (SELECT k FROM texts)", "CAST(item AS TEXT)")
	db.exec("CREATE VIEW codes AS SELECT item FROM ml_recommend('code', NULL)")
	db.fails("SELECT 1 FROM ml_recommend('whole', 7) AS a, codes WHERE a.item > 0 AND codes.item NOT IN ('3')", "CAST(item AS")
	db.exec(`CREATE TABLE joined(user); CREATE TABLE offers(item); CREATE TRIGGER welcome AFTER INSERT ON joined
		BEGIN INSERT INTO offers SELECT item FROM ml_recommend('whole', new.user, 2); END;
		SELECT item FROM ml_recommend('word', 7); BEGIN; INSERT INTO joined VALUES (7), (8); COMMIT`)
	db.want("SELECT typeof(item), count(*) FROM offers", "integer|4")
	db.exec("SELECT item FROM ml_recommend('whole', 7); BEGIN")
	db.fails("CREATE TABLE converted AS SELECT item FROM ml_recommend('code', 7)", "CAST(item AS TEXT)")
	db.exec("CREATE TABLE copied AS SELECT item FROM ml_recommend('code', NULL); COMMIT") // prepared again
	db.same("SELECT item FROM copied", "SELECT item FROM codes")
	db.want(both+"CAST(a.item AS NUMERIC) = k AND CAST(b.item AS TEXT) = k", "4")

	db.exec("SELECT item FROM ml_recommend('word', 7)")
	db.want("SELECT 'first' UNION ALL SELECT typeof(item) FROM ml_recommend('whole', 7, 1)", "first", "integer")
	db.exec("CREATE TABLE log(x); BEGIN; INSERT INTO log SELECT 0 UNION ALL SELECT item FROM ml_recommend('whole', 7, 1); COMMIT")
	db.want("SELECT count(*) FROM log", "2")

	// A new connection starts from its newest recommender.
	db.exec("SELECT fm_train('whole', 'whole', NULL, " + quickly + ")")
	fresh := openAt(t, db.path)
	fresh.exec(`BEGIN; DELETE FROM log;
		INSERT INTO log SELECT item FROM ml_recommend('whole', NULL) WHERE item IN (SELECT k FROM texts); COMMIT`)
	fresh.want("SELECT count(*) FROM log", "4")
}
