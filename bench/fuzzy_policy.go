package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

func init() {
	register(suite{name: "policy", title: "Policies", order: 51, measure: measurePolicies})
}

// application is a row that a policy decides.
type application struct {
	Age     int     `db:"age" expr:"age"`
	Months  int     `db:"months" expr:"months"`
	Score   int     `db:"score" expr:"score"`
	Amount  float64 `db:"amount" expr:"amount"`
	Income  float64 `db:"income" expr:"income"`
	Purpose string  `db:"purpose" expr:"purpose"`
	Region  string  `db:"region" expr:"region"`
	Housing string  `db:"housing" expr:"housing"`
}

const policyInputs = "age, months, score, amount, income, purpose, region, housing"

// policy is a first-hit table in three languages.
type policy struct {
	fcl, sql string
	programs []*vm.Program
	labels   []string
}

// randomPolicy has rules on three or four inputs, each of which takes about 1.5 / count of the rows. So a fair share of
// the rows has to be tried against every rule, at any count.
func randomPolicy(count int) (p policy) {
	random := rand.New(rand.NewPCG(1, uint64(count)))
	type column struct {
		name      string
		low, high float64
	}
	columns := []column{{"age", 18, 78}, {"months", 6, 72}, {"score", 300, 850}, {"amount", 0, 20_000}, {"income", 0, 90_000}}
	var fcl, sql strings.Builder
	for i := range count {
		var inSQL, inExpr []string
		add := func(sql, expr string) { inSQL, inExpr = append(inSQL, sql), append(inExpr, expr) }
		category := random.IntN(3)
		name, kinds, first := []string{"purpose", "region", "housing"}[category], []int{10, 20, 4}[category], random.IntN(20)
		listed := fmt.Sprintf("'%s %d', '%[1]s %[3]d'", name, first%kinds, (first+1)%kinds)
		add(name+" IN ("+listed+")", name+" in ["+listed+"]")
		chosen := random.Perm(len(columns))[:2+random.IntN(2)]
		share := math.Pow(1.5/float64(count)*float64(kinds)/2, 1/float64(len(chosen)))
		for _, j := range chosen {
			m := columns[j]
			width := max(1, math.Round(share*(m.high-m.low)))
			switch low := m.low + math.Floor(random.Float64()*(m.high-m.low-width)); random.IntN(4) {
			case 0:
				add(fmt.Sprint(m.name, " < ", m.low+width), fmt.Sprint(m.name, " < ", m.low+width))
			case 1:
				add(fmt.Sprint(m.name, " >= ", m.high-width), fmt.Sprint(m.name, " >= ", m.high-width))
			default:
				add(fmt.Sprintf("%s BETWEEN %v AND %v", m.name, low, low+width-1),
					fmt.Sprintf("%s >= %v && %[1]s <= %[3]v", m.name, low, low+width-1))
			}
		}
		label, condition := []string{"approve", "refer", "decline"}[random.IntN(3)], strings.Join(inSQL, " AND ")
		fmt.Fprintf(&fcl, "RULE R%d PRIORITY %[1]d : IF %s THEN decision IS %s;\n", i+1, condition, label)
		fmt.Fprintf(&sql, " WHEN %s THEN '%s'", condition, label)
		if count <= 100 {
			program := must(expr.Compile(strings.Join(inExpr, " && "), expr.Env(&application{}), expr.AsBool()))
			p.programs = append(p.programs, program)
			p.labels = append(p.labels, label)
		}
	}
	p.sql = "CASE" + sql.String() + " ELSE 'other' END"
	p.fcl = "FUNCTION_BLOCK VAR_INPUT age, months, score : INT; amount, income : REAL; purpose, region, housing : TEXT; END_VAR\n" +
		"VAR_OUTPUT decision : TEXT := 'other'; END_VAR RULEBLOCK\n" + fcl.String() + "END_RULEBLOCK END_FUNCTION_BLOCK"
	return p
}

// approvals runs the programs on each row, up to the first that holds.
func (p policy) approvals(rows []application) (count float64) {
	var machine vm.VM
	for i := range rows {
		for j, program := range p.programs {
			if must(machine.Run(program, &rows[i])).(bool) {
				if p.labels[j] == "approve" {
					count++
				}
				break
			}
		}
	}
	return count
}

func measurePolicies(b *bench) {
	b.paragraph("Decisions a second on one thread, by first-hit tables whose rules test three or four of eight columns. " +
		"fmsql's figure and that of `CASE` are whole queries over a " +
		"table. `expr` has a compiled program for each rule, and runs them on structs in memory. All give the same decisions.")
	db := connect(":memory:")
	defer db.Close()
	million := sized(b, 1_000_000, 20_000)
	db.exec(fmt.Sprintf(`CREATE TABLE applications AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT %d)
		SELECT 18 + abs(random() %% 60) AS age, 6 + abs(random() %% 66) AS months, 300 + abs(random() %% 550) AS score,
			abs(random() %% 2000000) / 100.0 AS amount, abs(random() %% 9000000) / 100.0 AS income,
			'purpose ' || abs(random() %% 10) AS purpose, 'region ' || abs(random() %% 20) AS region,
			'housing ' || abs(random() %% 4) AS housing FROM n;
		CREATE TABLE some AS SELECT * FROM applications LIMIT %d`, million, million/10))
	rows := selectAll[application](db, "SELECT * FROM some")
	approvals := func(decision string) string { return "SELECT total(" + decision + " = 'approve') FROM some" }
	ours, count := approvals("ml_predict('policy', "+policyInputs+")"), float64(len(rows))
	define := func(rules int) policy {
		p := randomPolicy(rules)
		db.exec("SELECT fuzzy_define('policy', " + quote(p.fcl) + ")")
		return p
	}
	named := func(rules string) string {
		others := db.number("SELECT avg(ml_predict('policy', " + policyInputs + ") = 'other') FROM some")
		return fmt.Sprintf("%s rules, none of which holds for %.0f%% of the rows", rules, 100*others)
	}

	p := define(100)
	var approved float64
	inExpr := min(stopwatch(func() { approved = p.approvals(rows) }), stopwatch(func() { p.approvals(rows) }))
	if db.number(ours) != approved || db.number(approvals(p.sql)) != approved {
		failf("the policies decide differently")
	}
	short := db.time(5, ours)
	b.report(figure{work: named("100"), unit: perSecond, ours: count / short, target: timesBetter(2), peers: []peer{
		{name: "SQL `CASE`", value: count / db.time(3, approvals(p.sql))}, {name: "expr", value: count / inExpr},
	}})
	define(10_000)
	b.report(figure{work: named("10,000"), unit: perSecond, ours: count / db.time(5, ours), target: withinTimes(10),
		peers: []peer{{name: "fmsql, 100 rules", value: count / short}}})
	define(1000)
	b.report(figure{work: "`fuzzy_check` of 1,000 rules on a million rows", unit: seconds, target: reach(5),
		ours: db.time(2, "SELECT count(*) FROM fuzzy_check('policy', 'applications')")})
	measureMackeyGlass(b, db)
}

// mackeyGlass solves the delay equation with τ = 17 from x(0) = 1.2, by Runge–Kutta steps of 0.1. The series is chaotic,
// so details count: with the delayed value held through each step as here, it is that of MATLAB's mgdata.dat.
func mackeyGlass(until int) (series []float64) {
	const steps, delay = 10, 170
	x, history := 1.2, make([]float64, delay)
	for i := range until*steps + 1 {
		if i%steps == 0 {
			series = append(series, x)
		}
		slope := func(x float64) float64 { return 0.2*history[i]/(1+math.Pow(history[i], 10)) - 0.1*x }
		k1 := slope(x)
		k2 := slope(x + k1/2/steps)
		k3 := slope(x + k2/2/steps)
		x += (k1 + 2*k2 + 2*k3 + slope(x+k3/steps)) / 6 / steps
		history = append(history, x)
	}
	return series
}

func measureMackeyGlass(b *bench, db connection) {
	b.heading("Tuning")
	b.paragraph("Jang's experiment on the Mackey–Glass series: x(t + 6) from x(t − 18), x(t − 12), x(t − 6) and x(t), for " +
		"t from 118 to 1117. The first 500 rows are fitted, and the rest judged. There are two bell terms for each input, " +
		"and 16 rules whose linear outputs start at 0. The series is that of MATLAB's `mgdata.dat`; on other stretches " +
		"of 1,000 steps the same tuning gives 0.0015 to 0.0028.")
	x := mackeyGlass(1123)
	var rows []string
	for t := 118; t < 1118; t++ {
		rows = append(rows, fmt.Sprintf("(%v, %v, %v, %v, %v)", x[t-18], x[t-12], x[t-6], x[t], x[t+6]))
	}
	db.exec("CREATE TABLE series(a, b, c, d, y); INSERT INTO series VALUES " + strings.Join(rows, ","))
	text, values, rules := "FUNCTION_BLOCK VAR_INPUT a, b, c, d : REAL; END_VAR VAR_OUTPUT y : REAL; END_VAR\n", "", ""
	for _, input := range "abcd" {
		text += fmt.Sprintf("FUZZIFY %c TERM t0 := GBELL 0.45 2 0.42; TERM t1 := GBELL 0.45 2 1.32; END_FUZZIFY\n", input)
	}
	for i := range 16 {
		values += fmt.Sprintf("TERM v%d := Linear 0;\n", i)
		rules += fmt.Sprintf("RULE %d : IF a IS t%d AND b IS t%d AND c IS t%d AND d IS t%d THEN y IS v%[1]d;\n",
			i, i/8, i/4%2, i/2%2, i%2)
	}
	db.exec("SELECT fuzzy_define('anfis', " + quote(text+"DEFUZZIFY y "+values+"METHOD : COGS; END_DEFUZZIFY RULEBLOCK AND : PROD;\n"+
		rules+"END_RULEBLOCK END_FUNCTION_BLOCK") + ")")
	took := db.time(3, "SELECT length(fuzzy_tune('tuned', 'anfis', 'SELECT * FROM series LIMIT 500', 'y'))")
	b.report(figure{work: "RMSE", unit: unit{format: func(x float64) string { return significant(x, 3) }}, target: reach(0.0015),
		ours: db.number("SELECT value FROM ml_evaluate('tuned', 'SELECT * FROM series WHERE rowid > 500') WHERE metric = 'rmse'")})
	b.report(figure{work: "`fuzzy_tune`", unit: seconds, ours: took, target: reach(1)})
}
