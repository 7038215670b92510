package export_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/export"
	"github.com/fmsql/fmsql/export/sqlgen"
	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

func (db *database) refuses(cause string) {
	db.t.Helper()
	err := db.Exec("SELECT ml_export('m', 'sql')")
	if err == nil || !strings.Contains(err.Error(), "cannot be written as SQL: "+cause) {
		db.t.Errorf("got %v, want a refusal because %s", err, cause)
	}
}

func TestRulesThatCannotBeExportedAreRefusedByName(t *testing.T) {
	db := open(t)
	const cog = "METHOD : COG;"
	rule := func(text string) string {
		return strings.Replace(ruleBase("REAL", crispTerms+cog, "AND : HPROD;"), "END_RULEBLOCK",
			text+" END_RULEBLOCK", 1)
	}
	for _, c := range []struct{ cause, fcl string }{
		{`"y" has terms with an area, and a METHOD other than COG`, ruleBase("REAL", straightTerms+"METHOD : COA;", "")},
		{`"y" has an ACCU other than`, ruleBase("REAL", curvedTerms+cog, "ACCU : DSUM;")},
		{`"y" has straight terms, and an ACT other than`, ruleBase("REAL", straightTerms+cog, "ACT : BDIF;")},
		{`the terms of "y" have an area and depend`,
			ruleBase("REAL", straightTerms+"TERM own := TRIAN 0 b 20;"+cog, "")},
		{`"y" answers with a term, but`, ruleBase("STRING", straightTerms+cog, "")},
		{`the DEFAULT of "y" is none of its labels`, ruleBase("INT", crispTerms+"METHOD : LM; DEFAULT := 1;", "")},
		{`a rule's condition reads the output "y"`, rule("RULE 5 : IF y IS low THEN y IS mid;")},
		{`the rule blocks that conclude on "y" differ`,
			rule("END_RULEBLOCK RULEBLOCK s ACT : PROD; ACCU : SUM; RULE 1 : IF a IS cold THEN y IS mid;")},
		{"a rule or a formula nests so deeply",
			rule("RULE 5 : IF a IS cold" + strings.Repeat(" AND b IS wet", 30) + " THEN y IS mid;")},
	} {
		db.text("SELECT fuzzy_define('m', ?)", value.String(c.fcl))
		db.refuses(c.cause)
	}
}

func TestKeysThatEnginesCannotHoldAreRefusedByName(t *testing.T) {
	db := open(t)
	for cause, key := range map[string]string{
		`"k" has a value that is neither text nor a finite number: a blob of 1 bytes`: "x'01'",
		`"k" has the text "a\x00b"`: "'a' || char(0) || 'b'",
		`"k" has the text "\xff"`:   "CAST(x'ff' AS TEXT)",
	} {
		db.text(`SELECT fm_train('m', ?, 'y', '{"categorical":["k"]}')`, value.String(
			"SELECT column1 AS k, column2 AS y FROM (VALUES ('a', 1), ('a', 2), ("+key+", 3))"))
		db.refuses(cause)
	}
}

func TestNamesStayApartAndWritingStopsWhenAsked(t *testing.T) {
	db := open(t)
	db.text("SELECT fuzzy_define('m', ?)", value.String(ruleBase("REAL", crispTerms+"METHOD : COGS;", "")))
	model, _, _ := direct.Model(db.Conn, "m")
	stopped, stop := context.WithCancel(t.Context())
	stop()
	taken, long := map[string]bool{}, strings.Repeat("x", 100)
	for _, name := range []string{"a b", "a_b", "a-b", "é", "ü", long + "1", long + "2"} {
		plan, err := export.Plan(model, name, sqlgen.SQLite)
		if err != nil {
			t.Fatal(err)
		}
		const longestInPostgres = 63
		if view := plan.Recommendations(); taken[view] || len(view) > longestInPostgres {
			t.Errorf("%q has the view %s", name, view)
		}
		taken[plan.Recommendations()] = true
		if _, err := plan.Script(stopped); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v after a stop", err)
		}
	}
}

func TestNamesThatPostgresWouldMergeAreRefused(t *testing.T) {
	db, long := open(t), strings.Repeat("é", 31)+"x"
	db.text("SELECT lssvm_train('m', ?, 'y')", value.String(
		"SELECT column1 AS "+long+"a, -column1 AS "+long+"b, column1 * 1.5 AS y FROM (VALUES (1.5), (2), (3), (4))"))
	model, _, _ := direct.Model(db.Conn, "m")
	if _, err := export.Plan(model, "m", sqlgen.Postgres); err == nil || !strings.Contains(err.Error(), "one column") {
		t.Errorf("got %v", err)
	}
	if _, err := export.Plan(model, "m", sqlgen.DuckDB); err != nil {
		t.Error(err)
	}
}
