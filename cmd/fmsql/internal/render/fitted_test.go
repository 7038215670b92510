package render

import (
	"bufio"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/mattn/go-runewidth"
	"pgregory.net/rapid"

	"github.com/fmsql/fmsql/value"
)

func show(width, maxRows int, columns []string, rows ...[]value.Value) string {
	var text strings.Builder
	w, format := bufio.NewWriter(&text), Default()
	format.MaxRows = maxRows
	printer := New(w, format, &Screen{Width: width}, columns)
	for _, row := range rows {
		_ = printer.Row(row)
	}
	_ = printer.Close()
	w.Flush()
	return "\n" + text.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLongResultsKeepBothEnds(t *testing.T) {
	var rows [][]value.Value
	for i := range 1000 {
		rows = append(rows, []value.Value{value.Int(int64(i + 1)), {}})
	}
	expect(t, show(80, 5, []string{"n", "x"}, rows...), `
┌──────┬──────┐
│    n │ x    │
├──────┼──────┤
│    1 │ NULL │
│    2 │ NULL │
│    ⋮ │ ⋮    │
│  998 │ NULL │
│  999 │ NULL │
│ 1000 │ NULL │
└──────┴──────┘
1000 rows (5 shown; see .maxrows)
`)
}

func TestNarrowTablesWrapTextAndRoundReals(t *testing.T) {
	row := []value.Value{value.String("The quick brown fox jumps"), value.Float(1 / 3e20), value.Float(1234567.8912)}
	expect(t, show(46, 40, []string{"text", "tiny", "money"}, row), `
┌─────────────────┬─────────────┬────────────┐
│ text            │        tiny │      money │
├─────────────────┼─────────────┼────────────┤
│ The quick       │ 3.33333e-21 │ 1234567.89 │
│ brown fox jumps │             │            │
└─────────────────┴─────────────┴────────────┘
`)
}

func TestASummaryReadsAsOne(t *testing.T) {
	summary := `{"family":"fm","task":"ranking","inputs":["a","b"],
		"roles":{"a":"categorical","b":"numeric","c":"numeric","d":"set","e":"categorical","f":"numeric","g":"numeric"},
		"settings":{"factors":8,"rate":0.123456789},
		"trials":[{"settings":{"factors":4},"value":0.5},{"value":1}],
		"user_features":{},"notes":["One thing.","And another."]}`
	expect(t, show(80, 40, []string{"fm_train(…)"}, []value.Value{value.String(summary)}), `
family    fm
task      ranking
inputs    a, b
roles     set: d
          categorical: a, e
          numeric: the other 4 columns
settings  factors: 8, rate: 0.123457
trials    settings: (factors: 4), value: 0.5
          value: 1
notes     One thing.
          And another.
`)
}

func TestEveryTableFitsAndIsSquare(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab é東😀\t\n\r\x00\x1b\u009b\u202e")), 0, 60, -1)
	cell := rapid.OneOf(rapid.Just(value.Value{}), rapid.Map(rapid.Int64(), value.Int),
		rapid.Map(rapid.Float64(), value.Float), rapid.Map(text, value.String), rapid.Map(text, value.Bytes))
	rapid.Check(t, func(t *rapid.T) {
		width, columns := rapid.IntRange(46, 200).Draw(t, "width"), rapid.SliceOfN(text, 2, 20).Draw(t, "columns")
		rows := rapid.SliceOfN(rapid.SliceOfN(cell, len(columns), len(columns)), 0, 6).Draw(t, "rows")
		table := show(width, 3, columns, rows...)
		table = table[1 : strings.Index(table, "┘")+len("┘")]
		top, _, _ := strings.Cut(table, "\n")
		for line := range strings.SplitSeq(table, "\n") {
			used := runewidth.StringWidth(line)
			if used > width || used != runewidth.StringWidth(top) || Sanitize(line) != line {
				t.Fatalf("%q is %d wide in\n%s", line, used, table)
			}
		}
	})
}
