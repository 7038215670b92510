package loaders_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

// column makes a table of row numbers and the given cells.
func column(separator string, cells ...string) string {
	text := []string{"n" + separator + "x"}
	for i, cell := range cells {
		text = append(text, fmt.Sprintf(`%d%s"%s"`, i, separator, cell))
	}
	return strings.Join(text, "\n")
}

func TestTypes(t *testing.T) {
	for _, c := range []struct{ cells, want string }{
		{"1|-2|+3|0", "1 / -2 / 3 / 0"},
		{"1|2.5|.5|1e3|-inf", "1. / 2.5 / 0.5 / 1000. / -Inf"},
		{"007|12|NA", `"007" / "12" / NULL`},
		{"+4917612345678|+12025550123", `"+4917612345678" / "+12025550123"`},
		{"9223372036854775807|1.0", "9223372036854775807 / 1"},
		{"9223372036854775808|1", `"9223372036854775808" / "1"`},
		{"9007199254740993|0.5", `"9007199254740993" / "0.5"`},
		{"NA|DE||null", `"NA" / "DE" / NULL / "null"`},
		{"NA|NA", `"NA" / "NA"`},
		{"7.1%|50 %", "0.071 / 0.5"},
		{"7%|50", `"7%" / "50"`},
		{"$5|€5", `"$5" / "€5"`},
		{"1,234|5", "1234 / 5"},
		{"1.234|5", "1.234 / 5."},
		{"1,2|1,2,3", `"1,2" / "1,2,3"`},
		{"7137e1|71370", `"7137e1" / "71370"`},
		{"1001-1-2|1001-01-02", `"1001-1-2" / "1001-01-02"`},
		{"1.23457E+12|5", "1.23457e+12 / 5."},
		{"1.5|1.50|2.05", "1.5 / 1.5 / 2.05"},
		{"0x1F|1_000", `"0x1F" / "1_000"`},
		{"1.2.10|1.3.11", `"1.2.10" / "1.3.11"`},
		{"2024-02-30|2024-02-29", `"2024-02-30" / "2024-02-29"`},
		{"2024-01-15T23:30:00-02:00|2024-01-15 1:05 PM|2024-01-15T10:00:00.250Z",
			`"2024-01-16 01:30:00" / "2024-01-15 13:05:00" / "2024-01-15 10:00:00.25"`},
		{"1/31/2024 12:00 AM|2/1/2024 9:05", `"2024-01-31 00:00:00" / "2024-02-01 09:05:00"`},
		{"13/1/2024|1/13/2024", `"13/1/2024" / "1/13/2024"`},
	} {
		db := open(t)
		db.mustLoadTable(column(",", strings.Split(c.cells, "|")...), table.Options{})
		db.want("SELECT x FROM t -- "+c.cells, c.want)
	}
}

func TestWhatSettlesADoubt(t *testing.T) {
	for _, c := range []struct {
		text    string
		options table.Options
		want    string
	}{
		{"a;b\n1.234;2,5\n", table.Options{}, "1234 2.5"},
		{"a;b\n1.234;2.5\n", table.Options{}, "1.234 2.5"},
		{"a,b\n\"1,2\",2.5\n", table.Options{}, `"1,2" 2.5`},
		{"a;b\n1.234;2\n", table.Options{Options: loaders.Options{Decimal: "comma"}}, "1234 2"},
		{"a,b\n01/02/2024,01/31/2024\n", table.Options{}, `"2024-01-02" "2024-01-31"`},
		{"a\n01/02/2024\n", table.Options{Options: loaders.Options{DateOrder: "dmy"}}, `"2024-02-01"`},
		{"a\n24/02/01\n", table.Options{Options: loaders.Options{DateOrder: "ymd"}}, `"2024-02-01"`},
		{"a\n20240131\n", table.Options{Types: map[string]string{"a": "date"}}, `"2024-01-31"`},
		{"a,b,c,d\n1.10,007,3,45306.5\n",
			table.Options{Types: map[string]string{"a": "text", "B": "integer", "c": "real", "d": "date"}},
			`"1.10" 7 3. "2024-01-15 12:00:00"`},
	} {
		db := open(t)
		db.mustLoadTable(c.text, c.options)
		db.want("SELECT * FROM t", c.want)
	}
}

func TestDoubtsAreNoted(t *testing.T) {
	contains(t, open(t).mustLoadTable(column(",", "1", "2.5", "about 3", "4"), table.Options{}),
		`x is read as text, although most of it is numbers or dates: line 4 holds "about 3"`)
	if report := open(t).mustLoadTable("sku,n\n71053,1\n85123A,2\n22423,3\n", table.Options{}); strings.Contains(report, "Note") {
		t.Errorf("a code with a letter gets a note:\n%s", report)
	}
	contains(t, open(t).mustLoadTable("ann,tea\nbo,jam\n", table.Options{}), "if it is data, pass --no-header")
}

// A late row must give the types, and the early values, that it would give in the second line.
func TestLateContradictions(t *testing.T) {
	const rows = 12_000
	for _, c := range []struct{ early, late, want string }{
		{"1", "2.5", "1. / 2.5"},
		{"10", "007", `"10" / "007"`},
		{"1.50", "x", `"1.50" / "x"`},
		{"NA", "5", "NULL / 5"},
		{"", "5", "NULL / 5"},
		{"1.234", "2,5", "1234. / 2.5"},
		{"5", "€6", "5 / 6"},
		{"01/02/2024", "01/31/2024", `"2024-01-02" / "2024-01-31"`},
		{"31/01/2024", "soon", `"31/01/2024" / "soon"`},
		{"TRUE", "maybe", `"TRUE" / "maybe"`},
	} {
		db := open(t)
		db.mustLoadTable("n;x\n"+strings.Repeat("1;"+c.early+"\n", rows)+"2;"+c.late+"\n",
			table.Options{Header: table.WithHeader})
		db.want("SELECT x FROM t GROUP BY n, x", c.want)
		db.want("SELECT count(*) FROM t", strconv.Itoa(rows+1))
	}
	db := open(t)
	db.fails(func() (loaders.Report, error) {
		return db.loadTable("n;x\n"+strings.Repeat("1;5\n", rows)+"2;1.234\n", table.Options{})
	}, "line 12002", "--decimal")
}

func TestRemarksCoverTheWholeFile(t *testing.T) {
	rows := strings.Repeat("1,2024-01-31 10:00\n", 20_000)
	report := open(t).mustLoadTable("n,at\n"+rows+"NA,2024-01-31 10:00Z\n"+rows+"?,\n"+rows+"-,\n", table.Options{})
	contains(t, report, `3 missing, written like "NA"`, "in UTC")
}

// What encoding/csv, strconv and time write comes back as it was, also across the reader's blocks.
func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	layouts := []string{
		time.RFC3339, "2 Jan 2006 15:04:05", "January 2, 2006 3:04:05 PM", "02.01.2006 15:04:05",
		"2006/1/2 15:04:05 -0700",
	}
	letters := []rune("a1 ,;|\t\n\"\\é中")
	for round := range 60 {
		var file bytes.Buffer
		writer := csv.NewWriter(&file)
		writer.Comma, writer.UseCRLF = rune(",;\t|"[round%4]), round%3 == 0
		check(t, writer.Write([]string{"id", "text", "number", "at"}))
		var want []string
		for range 1 + random.IntN(6) {
			text := ""
			for range random.IntN(9) {
				text += string(letters[random.IntN(len(letters))])
			}
			if random.IntN(30) == 0 {
				text = strings.Repeat(text, 20_000)
			}
			text = "<" + text + ">"
			id := int64(random.Uint64()) >> random.IntN(64)
			number := float64(10*random.Int64N(1e12)-5e12+5) / math.Pow10(4+random.IntN(9))
			at := time.Unix(random.Int64N(4e9), 0).UTC()
			check(t, writer.Write([]string{
				fmt.Sprint(id), text, strconv.FormatFloat(number, 'f', -1, 64), at.Format(layouts[round%len(layouts)]),
			}))
			want = append(want, fmt.Sprintf(`%d "%s" %v "%s"`, id, text, number, at.Format(time.DateTime)))
		}
		writer.Flush()
		db := open(t)
		db.mustLoadTable(file.String(), table.Options{})
		db.want("SELECT * FROM t", strings.Join(want, " / "))
	}
}
