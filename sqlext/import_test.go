package sqlext_test

import (
	"math"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/internal/sqltext"
)

const libFMModel = `#global bias W0
0.5
#unary interactions Wj
1
-2
4e-1
#pairwise interactions Vj,f
1 2
3 -1
0.5 0.25
`

func importing(text string) string { return "SELECT ml_import('m', " + sqltext.Literal(text) + ")" }

func TestImportReadsLibFM(t *testing.T) {
	db := open(t)
	const predict = `SELECT round(ml_predict('m', '{"0":1,"1":2,"2":-4,"9":1}'), 4)`
	const linear, pairs = 1 - 4 - 1.6, 2*1 - 4*1 - 8*1.25
	_, onlyPairs, _ := strings.Cut(libFMModel, "4e-1\n")
	onlyLinear, _, _ := strings.Cut(libFMModel, "1 2\n")
	for text, want := range map[string]float64{
		libFMModel: 0.5 + linear + pairs, "\uFEFF" + strings.ReplaceAll(libFMModel, "\n", "\r\n"): 0.5 + linear + pairs,
		onlyPairs: pairs, onlyLinear + "\n\n\n": 0.5 + linear,
	} {
		db.exec(importing(text))
		if got := db.number(predict); math.Abs(got-want) > 1e-4 {
			t.Errorf("%s\npredicts %v, want %v", text, got, want)
		}
	}
	db.fails(importing(strings.Replace(libFMModel, "-2", "-nan", 1)), `line 5: "-nan" is not a number`)
	db.fails(importing(strings.TrimSuffix(libFMModel, " 0.25\n")), "line 10: it has 1 numbers")
	db.fails(importing(strings.TrimSuffix(libFMModel, "0.5 0.25\n")), "weights for 3 features, but factors for 2")
	db.fails(importing(libFMModel[:40]), "it ends before")
	db.fails(importing(libFMModel+libFMModel), "line 11")
	db.fails(importing(strings.Replace(libFMModel, "-2", "1e39", 1)), "too large")
}

func TestImportReadsWhatExportWrites(t *testing.T) {
	db := open(t)
	db.exec(`CREATE TABLE t (a, b, y);
		INSERT INTO t VALUES ('p', 'r', 1), ('p', 's', 5), ('q', 'r', 4), ('q', 's', 2),
			('p', 'r', 1.5), ('q', 's', 2.5);
		SELECT fm_train('fm', 't', 'y', '{"task":"regression"}'),
			fuzzy_train('tree', 't', 'y', '{"task":"regression"}');
		SELECT ml_import('numbered', ml_export('fm', 'libfm')),
			ml_import('rules', CAST(ml_export('tree', 'fcl') AS BLOB))`)
	db.same(`SELECT round(ml_predict('numbered', json_array(0 + (a = 'q'), 2 + (b = 's'))), 3) FROM t`,
		"SELECT round(ml_predict('fm', a, b), 3) FROM t")
	db.same("SELECT ml_predict('rules', a, b) FROM t", "SELECT ml_predict('tree', a, b) FROM t")
	db.fails("SELECT ml_import('m', ml_export('fm', 'sql'))", "a script to run")
	db.fails("SELECT ml_import('m', 'model.fmsql')", `"model.fmsql" is in none of the formats`)
	db.fails("SELECT ml_import('m', 'FUNCTION_BLOCK f oops')", "line 1, column 22")
	db.fails("SELECT ml_import('m', NULL)", "the data is NULL")
	db.fails("SELECT ml_export('fm', 'spark')", "fmsql export --to spark")
}
