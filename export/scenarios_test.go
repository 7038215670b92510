package export_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/value"
)

// scenario is a model with rows to score.
type scenario struct {
	title, model string
	rows         *probe
	// top is how many recommendations to compare for each user.
	top int
	// failure is what the engine must say instead of answering.
	failure string
	// brief marks the cases that between them take every path on which dialects differ. Slow engines run only those.
	brief bool
	// hasReasons says that the predictions name the deciding rule.
	hasReasons bool
}

const (
	hostileName = "it's \"a\" `b` \\n;\n\t-- ${env:HOME} :x %s $1 é"
	hostileKey  = "o'k \"q\" \\ \\N\t;\r\n\\.\n${env:HOME} :x 😀"
)

func jsonText(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

// things gives columns to train on, and the same in the types and spellings that rows to score may come in.
func things() (training, scoring []column) {
	tags := cells(`["a","b"]`, `["b",1,2.5]`, jsonText([]string{hostileKey, "a"}), "[]", `["c"]`, nil)
	words := cells(`{"x":1,"y":3}`, `{"y":0.5,"z":7,"7":2}`, jsonText(map[string]int{hostileKey: 2, "x": 4}),
		`{"colour":"red","x":-2}`, nil)
	training = []column{
		{hostileName, text, cells("plain", hostileKey, "01", "1", " ", "NULL", "v1.0", nil)},
		{"shop_id", whole, cells(1, 2, -3, 0, 12345678, 1<<62, 1<<62+1)},
		{"code", text, cells(1, 2, "01", "1.5", 1e-7, "x")},
		{"grade", double, cells("1", "2", 1.5, 1e-7, 0.1+0.2, 123456789012.0, "x")},
		{"member", boolean, cells("yes", "no")},
		{"size", double, steps(-3, 40, 22)},
		{"weight", text, steps(0, 1e4, 6)},
		{"flag", boolean, cells(0, 1)},
		{"tags", text, tags},
		{"genres", list, cells(`["drama"]`, `["drama","war"]`, jsonText([]string{hostileKey}), "[]")},
		{"words", text, words},
		{"counts", text, words},
		{"seen", text, cells("2024-02-29 08:05:00", "2024-03-04T23:59:10Z", "2023-12-31", "2024-01-06 14:00", nil)},
		{"paid", text, cells("1/31/2024 8:05", "12/1/2023", "2/3/2024 23:10+02:00", "10/15/2023 14:00:30-05:00")},
		{"cast", text, cells("a|b", "b|c", "a|c", `a|b|"q`, `c|"q`, "b", nil)},
		{"shape", text, cells("[0.5,-1,0]", "[0.25,2,1.5]", "[-1,0.125,1]", nil)},
		{"active", text, cells("TRUE", "false", "true")},
	}
	scoring = slices.Clone(training)
	more := func(i int, choices ...any) { scoring[i].choices = append(cells(choices...), scoring[i].choices...) }
	more(0, "unseen", "", "PLAIN", "plain ", "1.0", "01.0", "v1", "12e45678")
	more(1, 99, nil)
	scoring[2].choices = cells("1", "1.0", "2", "01", "1.00", "1.5", "1.50", "0.0000001", "1e-07", "x", nil)
	scoring[3].choices = cells(1.0, 2.0, 1.5, 1e-7, 0.1+0.2, 0.3, 123456789012.0, 1e30, nil)
	more(5, 500.0)
	scoring[6].choices = cells("0", " 12.5\t", "1e3", "+.5", "-7.", "", nil)
	more(7, nil)
	more(8, "a", "1", "", ` ["a","a","new",null,1.0,"2.5",true] `, `{"a":3,"b":0,"c":true}`)
	more(9, `["war","new"]`, nil)
	for _, i := range []int{10, 11} {
		more(i, `{"x":"2","y":null,"z":true,"new":1,"7.0":1e1}`, `["x","x","y",7]`, `{"colour":"red","z":""}`, "{}",
			"y", `{"x":1e-200,"y":1e-30}`)
	}
	more(12, "2024-01-05 23:30:00-02:00", "2024-01-05 01:30:00+0530", "2024-01-05 01:30:00+05", "2024/1/5 7:00", "1704412800",
		"2300-03-01", "1704412800000", "")
	more(13, "2024-01-05", "11-30-2023", nil)
	more(14, " a | new|", `["a","c"]`, "")
	more(15, "[100,0,-3e-1]", "[]")
	more(16, "1", "0", "False", "no", nil)
	return training, scoring
}

// addTargets adds a number, two labels and three, which depend on every column.
func addTargets(p *probe) {
	p.columns = append(p.columns, column{name: "amount"}, column{name: "verdict"}, column{name: "class"})
	for i, row := range p.rows {
		sum := 0.0
		for _, cell := range row[1:] {
			sum += float64(crc32.ChecksumIEEE([]byte(cell.String()))%7) - 3
		}
		if sum += row[6].Float()/3 - 6; i%9 == 0 { // missing values that predict
			row[2], row[7], row[13], row[16], sum = value.Value{}, value.Value{}, value.Value{}, value.Value{}, sum+20
		}
		class := int(max(0, min(2, sum/5+1.5)))
		p.rows[i] = append(row, value.Float(sum), cells(hostileKey, "no")[min(class, 1)], cells(10, 20, 30)[class])
	}
}

// tabularScenarios trains each family on inputs of every role.
func tabularScenarios(db *database) (cases []scenario) {
	training, scoring := things()
	table := draw(300, training...)
	addTargets(table)
	db.store("things", table)
	rows := draw(60, scoring...).withBlank()
	var inputs []string
	for _, c := range training {
		inputs = append(inputs, sqltext.Identifier(c.name))
	}
	for _, c := range []struct {
		title, family, target, options string
		brief                          bool
	}{
		{"fm_number", "fm", "amount", `"iterations":10,"factors":4`, false},
		{"fm_linear", "fm", "amount", `"iterations":10,"factors":0`, false},
		{"fm_two_classes", "fm", "verdict", `"iterations":10,"factors":60,"solver":"als","tfidf":["words"]`, false},
		{"fm_triples", "fm", "class",
			`"iterations":10,"factors":2,"degree":3,"task":"classification","tfidf":["words"],"ignore":["seen","paid"]`, true},
		{"lssvm_number", "lssvm", "amount", `"kernel":"polynomial","landmarks":40`, false},
		{"lssvm_linear", "lssvm", "class", `"kernel":"linear","task":"classification"`, false},
		{"lssvm_two_classes", "lssvm", "verdict", `"kernel":"rbf","tfidf":["words"],"landmarks":60`, true},
		{"lssvm_classes", "lssvm", "class", `"kernel":"rbf","task":"classification","method":"pruned"`, false},
		{"tree_number", "fuzzy", "amount", `"softness":0.3,"max_rules":40`, false},
		{"tree_two_classes", "fuzzy", "verdict", `"softness":0.3`, false},
		{"tree_classes", "fuzzy", "class", `"softness":0.2,"task":"classification","ignore":["seen","paid"]`, true},
		{"boosted_number", "fuzzy", "amount", `"trees":6,"max_rules":8`, false},
		{"boosted_two_classes", "fuzzy", "verdict", `"trees":4,"max_rules":6,"softness":0`, false},
		{"boosted_classes", "fuzzy", "class", `"trees":4,"max_rules":8,"task":"classification"`, true},
		{"tree_paper", "fuzzy", "verdict", `"preset":"paper"`, false},
	} {
		name := c.title
		if c.brief {
			name += hostileName
		}
		db.text("SELECT "+c.family+"_train(?, ?, ?, ?)", cells(name,
			fmt.Sprintf("SELECT %s, %s FROM things", strings.Join(inputs, ", "), c.target), c.target,
			`{"categorical":["code","grade"],`+c.options+"}")...)
		cases = append(cases, scenario{title: c.title, model: name, rows: rows, brief: c.brief})
	}
	for _, target := range []string{"amount", "verdict"} {
		name := "blend_" + target
		db.text("SELECT ml_train(?, ?, ?)",
			cells(name, "SELECT member, size, tags, "+target+" FROM things WHERE row_id <= 80", target)...)
		cases = append(cases, scenario{title: name, model: name, rows: rows, brief: target == "verdict"})
	}
	// A skewed measure, a curved one and a long-tailed target.
	db.text(`SELECT fm_train('fm_curves', 'SELECT size, 100.0 / (301 - row_id) AS flag,
		(1 + coalesce(abs(size - 20), 5)) * (10 + row_id) AS y FROM things', 'y', '{"iterations":10,"target_scale":"log"}')`)
	cases = append(cases, scenario{title: "fm_curves", model: "fm_curves", rows: rows, brief: true})
	// Small tables call for neither knees nor a direction beside the support vectors, so borrow some.
	db.text(`SELECT ml_import('lssvm_bent', json_set(kernel, '$.model.direction', line -> '$.model.direction',
		  '$.model.knees', line -> '$.model.stretches'))
		FROM (SELECT ml_export('lssvm_classes', 'json') AS kernel, ml_export('lssvm_linear', 'json') AS line)`)
	cases = append(cases, scenario{title: "lssvm_bent", model: "lssvm_bent", rows: rows})
	// As written rules, a tree names keys by terms and reads members by name.
	db.text(`SELECT fuzzy_train('plain', 'SELECT shop_id % 7 AS shop_id, member, size, tags, counts, class FROM things
		WHERE size NOT NULL',
		'class', '{"task":"classification","softness":0.2,"max_rules":40}')`)
	db.text("SELECT ml_import('rewritten', ml_export('plain', 'fcl'))")
	training[1].choices, training[4].columnType = cells(0, 1, 2, -3, 99, nil), text
	training[4].choices = cells("yes", "no", "unseen", nil)
	rows = draw(60, training[1], training[4], training[5], training[8], training[11]).withBlank()
	return append(cases, scenario{title: "rewritten", model: "rewritten", rows: rows})
}

// recommenderScenarios trains on ratings and on bare interactions, with side features and context.
func recommenderScenarios(db *database) (cases []scenario) {
	users, items := cells(hostileKey, "ann", "007"), cells(1<<62+1)
	for i := range 24 {
		users, items = append(users, value.Int(int64(i))), append(items, value.Int(int64(3*i)))
	}
	columns := []column{
		{"who", text, users}, {"what", whole, items}, {"day", text, cells("work", "rest", hostileKey, nil)},
		{"hour", double, steps(0, 23, 23)}, {"company", text, cells(`["kids"]`, `["kids","dog"]`, `["dog"]`, nil)},
	}
	table := draw(900, columns...)
	table.columns = append(table.columns, column{name: "stars"})
	for i, row := range table.rows {
		taste := int(crc32.ChecksumIEEE([]byte(row[1].String())) % 5)
		// Tastes and contexts steer the choice, so that the model has something to learn of each.
		pick := []int{taste*5 + i%5, len(row[3].Text()) + i%2, int(row[4].Float()), len(row[5].Text()) + i%3}[i/7%4]
		row[2] = items[pick%len(items)]
		table.rows[i] = append(row, value.Int(int64(1+(taste+pick)%5)))
	}
	db.store("visits", table)
	db.text("CREATE TABLE people AS SELECT DISTINCT who, length(who) AS age FROM visits UNION ALL SELECT 'new', 2")

	columns[0].choices = cells("new", "unseen", "1.0", nil)
	for _, user := range users {
		columns[0].choices = append(columns[0].choices, value.String(user.String()))
	}
	columns[1].choices = append(cells(1, nil), items...)
	columns[2].choices = append(cells("unseen"), columns[2].choices...)
	rows := draw(90, columns...).withBlank()
	const pair, context = `"user":"who","item":"what","iterations":5`, `,"context":["day","hour","company"]`
	for _, c := range []struct {
		title   string
		target  any
		options string
	}{
		{"ratings", "stars", `,"users":"people"`},
		{"ratings_in_context", "stars", context + `,"users":"people","factors":4`},
		{"ratings_of_triples", "stars", context + `,"degree":3,"factors":3`},
		{"choices", nil, ""},
		{"choices_in_context", nil, context},
	} {
		db.text("SELECT fm_train(?, 'visits', ?, ?)", cells(c.title, c.target, "{"+pair+c.options+"}")...)
		cases = append(cases, scenario{title: c.title, model: c.title, rows: rows, top: 3,
			brief: c.title == "ratings_in_context"})
	}
	db.text(`CREATE VIEW log AS SELECT who, what, day, stars, date('2024-01-01', (rowid / 5) || ' days') AS happened_at,
		CASE rowid % 9 WHEN 0 THEN 'return' WHEN 1 THEN 'wish' ELSE 'buy' END AS event FROM visits`)
	rows = draw(90, columns[:3]...).withBlank()
	for _, c := range []struct{ title, target, options string }{
		{"timed_choices", "", `,"event":"none"`},
		{"timed_ratings", "stars", ""},
		{"kinds_in_context", "", `,"context":["day"]`},
	} {
		db.text("SELECT fm_train(?, 'log', nullif(?, ''), ?)", cells(c.title, c.target, "{"+pair+c.options+"}")...)
		cases = append(cases, scenario{title: c.title, model: c.title, rows: rows, top: 3})
	}
	return cases
}

// oddScenarios are small models that meet odd or bad rows.
func oddScenarios(db *database) []scenario {
	db.store("small", draw(40, column{"row_id_", whole, cells(1, 2, 3)},
		column{"x", double, steps(0, 9, 9)}, column{"y", double, steps(0, 5, 6)[1:]}))
	for _, name := range []string{"word", "twice"} {
		db.text("SELECT fm_train(?, 'SELECT x, y FROM small', 'y', '{\"factors\":0,\"iterations\":2}')",
			value.String(name))
	}
	db.text(`SELECT fm_train('own_id', 'SELECT row_id_ AS row_id, y FROM small', 'y', '{"iterations":2}')`)
	ownID := draw(6, column{"row_id", double, cells(1.0, 2.0, 3.0)})
	ownID.columns[0].name = "row_id_"
	twice := draw(3, column{"x", double, steps(0, 1, 1)})
	twice.rows[2][0] = value.Int(2)
	return []scenario{
		{title: "own_id", model: "own_id", rows: ownID},
		{title: "word", model: "word", rows: draw(2, column{"x", text, cells("1", "many")}),
			failure: "input x: many is not a number", brief: true},
		{title: "twice", model: "twice", rows: twice, failure: "row_id must be unique and not NULL, but found 2"},
	}
}

func allScenarios(db *database) []scenario {
	return slices.Concat(tabularScenarios(db), recommenderScenarios(db), writtenScenarios(db), oddScenarios(db))
}
