package bridge_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
	_ "github.com/mattn/go-sqlite3"
)

var cells = []value.Value{
	{}, value.Int(math.MinInt64), value.Float(-0.5), value.Float(math.Inf(1)), value.String(""), value.Bytes(""),
	value.String("a\x00é"), value.Bytes("\xff\x00"), value.String(strings.Repeat("long", 1000)),
}

func connect(t *testing.T, functions ...bridge.Function) *bridge.Conn {
	t.Helper()
	conn, err := bridge.Open(":memory:", false)
	for _, function := range functions {
		err = errors.Join(err, conn.Define(function))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func query(t *testing.T, conn *bridge.Conn, sql string, args ...value.Value) (all []value.Value) {
	t.Helper()
	err := conn.Query(sql, args, func(row []value.Value) error {
		all = value.CloneAll(all, row)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func function(name string, call func(*bridge.Call, []value.Value) (value.Value, error)) bridge.Scalar {
	return bridge.Scalar{Name: name, MaxArgs: bridge.Many, Access: bridge.Reads, Call: call}
}

var (
	last = function("last", func(_ *bridge.Call, args []value.Value) (value.Value, error) { return args[len(args)-1], nil })
	echo = bridge.Table{
		Name: "echo", Columns: []string{"cell"}, Arguments: []string{"cell", "times"}, MinArgs: 2, Access: bridge.Reads,
		NewCursor: bridge.Rows(func(_ *bridge.Call, r *bridge.Request) ([]value.Value, error) {
			return slices.Repeat([]value.Value{r.Args[0].Clone()}, int(r.Args[1].Int())), nil
		}),
	}
)

func TestEveryKindOfValueCrossesUnchanged(t *testing.T) {
	conn := connect(t, last, echo)
	for _, cell := range cells {
		got := query(t, conn, "SELECT last(?1), last("+strings.Repeat("0,", 99)+"?1), cell, _cell FROM echo(?1, 700)", cell)
		if !slices.Equal(got, slices.Repeat([]value.Value{cell}, 4*700)) {
			t.Errorf("%s came back as %s", cell.Quoted(), got[0].Quoted())
		}
	}
}

func TestInsertRows(t *testing.T) {
	conn := connect(t)
	query(t, conn, `CREATE TABLE "a ""b"(x, "y z", w)`)
	for _, rows := range []int{0, 3, 192, 1005} {
		want := slices.Repeat(cells, rows/3)
		query(t, conn, `DELETE FROM "a ""b"`)
		if err := conn.InsertRowsIn("", `a "b`, []string{"x", "y z", "w"}, want); err != nil {
			t.Fatal(err)
		}
		if got := query(t, conn, `SELECT * FROM "a ""b"`); !slices.Equal(got, want) {
			t.Errorf("%d rows came back changed", rows)
		}
	}
}

func TestFailuresBecomeErrors(t *testing.T) {
	recurse := function("recurse", func(call *bridge.Call, _ []value.Value) (value.Value, error) {
		return value.Value{}, call.Conn.Exec("SELECT recurse()")
	})
	conn := connect(t, last, echo, recurse)
	for sql, want := range map[string]string{
		"SELECT last()":             "last: internal error",
		"SELECT * FROM echo(1, -1)": "echo: internal error",
		"SELECT * FROM echo(1)":     "wrong number of arguments (1)",
		"SELECT recurse()":          "more than 8 deep",
		"SELECT * FROM echo(1, t.n) CROSS JOIN (SELECT 1 AS n UNION SELECT 2) AS t": "put that table first",
	} {
		if err := conn.Exec(sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", sql, err, want)
		}
	}
	if got := query(t, conn, "SELECT last(7)"); got[0] != value.Int(7) {
		t.Errorf("after the failures, got %v", got)
	}
}

func TestMemoLastsForOneStatement(t *testing.T) {
	conn := connect(t, function("tick", func(call *bridge.Call, _ []value.Value) (value.Value, error) {
		ticks := bridge.Memo[int64](call)
		*ticks++
		return value.Int(*ticks), nil
	}))
	for range 2 {
		got := query(t, conn, "SELECT tick(column1), tick() FROM (VALUES (1), (2))")
		if !slices.Equal(got, []value.Value{value.Int(1), value.Int(2), value.Int(3), value.Int(4)}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestATablesMemoLastsThroughACorrelatedSubquery(t *testing.T) {
	conn := connect(t, bridge.Table{
		Name: "tick", Columns: []string{"ticks"}, Arguments: []string{"row"}, Access: bridge.Reads,
		NewCursor: bridge.Rows(func(call *bridge.Call, _ *bridge.Request) ([]value.Value, error) {
			ticks := bridge.Memo[int64](call)
			*ticks++
			return []value.Value{value.Int(*ticks)}, nil
		}),
	})
	for range 2 {
		got := query(t, conn, "SELECT (SELECT ticks FROM tick(column1)) FROM (VALUES (7), (8), (9))")
		if !slices.Equal(got, []value.Value{value.Int(1), value.Int(2), value.Int(3)}) {
			t.Errorf("got %v", got)
		}
	}
}

func TestRowsCostNoAllocation(t *testing.T) {
	conn := connect(t, last)
	const sql = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000) SELECT last(i, 'text') FROM n"
	if allocations := testing.AllocsPerRun(2, func() { _ = conn.Exec(sql) }); allocations > 100 {
		t.Errorf("10,000 rows took %v allocations", allocations)
	}
}

func TestMistakesHaveAnOffset(t *testing.T) {
	_, _, err := connect(t).Prepare("SELECT 1, nope")
	if failure, is := errors.AsType[*bridge.Error](err); !is || failure.Offset != 10 {
		t.Errorf("got %#v", err)
	}
}
