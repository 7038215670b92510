package loaders_test

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

const ordersAsJSON = `{"id":1,"name":"Zo\u00eb","day":"2024-01-15","price":1234.5,"zip":"01234","paid":true}
{"id": 2, "day": "2024-02-03", "name": "Bo \"B\"\nLee", "zip": "90210", "paid": false}

{"id": 3, "name": "Cy Young", "day": "2024-11-28", "price": -3.25, "zip": "10001", "paid": true}
`

func day(month time.Month, day int) time.Time {
	return time.Date(2024, month, day, 0, 0, 0, 0, time.UTC)
}

func asParquet[Row any](t *testing.T, rows ...Row) string {
	t.Helper()
	var stored bytes.Buffer
	check(t, parquet.Write(&stored, rows, parquet.MaxRowsPerRowGroup(2), parquet.Compression(&parquet.Snappy)))
	return stored.String()
}

func ordersAsParquet(t *testing.T) string {
	type order struct {
		ID    int32    `parquet:"id"`
		Name  string   `parquet:"name,dict"`
		Day   int32    `parquet:"day,date"`
		Price *float32 `parquet:"price,optional"`
		Zip   string   `parquet:"zip"`
		Paid  bool     `parquet:"paid"`
	}
	days := func(at time.Time) int32 { return int32(at.Unix() / 86400) }
	return asParquet(t, order{1, "Zoë", days(day(1, 15)), new(float32(1234.5)), "01234", true},
		order{2, "Bo \"B\"\nLee", days(day(2, 3)), nil, "90210", false},
		order{3, "Cy Young", days(day(11, 28)), new(float32(-3.25)), "10001", true})
}

// ordersAsWorkbook has a title, a margin, typed dates, rounded prices, padded codes and a row of totals.
func ordersAsWorkbook(t *testing.T, change func(*excelize.File)) string {
	t.Helper()
	book := excelize.NewFile()
	defer book.Close()
	for cell, row := range map[string][]any{
		"B1": {"Orders, by day"},
		"B3": {"id", "name", "day", "price", "zip", "paid"},
		"B4": {1, "Zoë", day(1, 15), 1234.5, 1234, true},
		"B5": {2, "Bo \"B\"\nLee", day(2, 3), nil, 90210, false},
		"B6": {3, "Cy Young", day(11, 28), -3.25, 10001, true},
		"B7": {"Total", nil, nil, 1231.25},
	} {
		check(t, book.SetSheetRow("Sheet1", cell, &row))
	}
	for column, code := range map[string]string{"D": "d/m/yy", "E": `#,##0 "USD";[Red]-0`, "F": "00000"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		check(t, err)
		check(t, book.SetCellStyle("Sheet1", column+"4", column+"7", style))
	}
	_, err := book.NewSheet("Notes")
	check(t, err)
	change(book)
	stored, err := book.WriteToBuffer()
	check(t, err)
	return stored.String()
}

func asZstd(t *testing.T, text string) string {
	t.Helper()
	writer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	check(t, err)
	return string(writer.EncodeAll([]byte(text), nil))
}

func TestEveryFormatGivesTheSameTable(t *testing.T) {
	clean := open(t)
	clean.mustLoadTable(orders, table.Options{})
	for name, content := range map[string]string{
		"Parquet":           ordersAsParquet(t),
		"Parquet in gzip":   gzipped(t, ordersAsParquet(t)),
		"workbook":          ordersAsWorkbook(t, func(*excelize.File) {}),
		"JSON":              ordersAsJSON,
		"JSON from Windows": "\ufeff" + replace(ordersAsJSON, "\n", "\r\n"),
		"zstd":              asZstd(t, orders),
		"JSON in zstd":      asZstd(t, ordersAsJSON),
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t)
			if db.mustLoadTable(content, table.Options{}); db.dump() != clean.dump() {
				t.Errorf("got\n%s\nwant\n%s", db.dump(), clean.dump())
			}
			db.refuses(content[:len(content)-9], existing(loaders.Replace), "standard input")
		})
	}
}

func TestFilesKeepTheirOwnTypes(t *testing.T) {
	type row struct {
		Code   string    `parquet:"text"`
		Whole  float64   `parquet:"whole"`
		Cents  int64     `parquet:"cents,decimal(2:10)"`
		Big    uint64    `parquet:"big"`
		At     time.Time `parquet:"at,timestamp(millisecond)"`
		Bytes  []byte    `parquet:"bytes"`
		Vector []float32 `parquet:"vector,list"`
		Place  struct {
			City string `parquet:"city"`
		} `parquet:"place"`
	}
	one := row{Code: "12", Whole: 3, Cents: -1999, Big: 1 << 63, At: day(1, 2).Add(time.Second / 4), Bytes: []byte{0xff}}
	two := one
	two.Vector, two.Place.City = []float32{0.1, 2}, "NA"
	db := open(t)
	db.mustLoadTable(asParquet(t, one, two), table.Options{})
	db.want("SELECT text, whole, cents, big, at, quote(bytes) FROM t LIMIT 1",
		`"12" 3. -19.99 "9223372036854775808" "2024-01-02 00:00:00.25" "X'FF'"`)
	db.want(`SELECT vector, "place.city" FROM t`, `"[]" NULL / "[0.1,2.0]" "NA"`)

	db = open(t)
	one.Vector, two.Vector = make([]float32, 256), make([]float32, 700)
	db.mustLoadTable(asParquet(t, one, two, one), table.Options{})
	db.want("SELECT json_array_length(vector) FROM t", "256 / 700 / 256")

	db = open(t)
	db.mustLoadTable(asParquet(t, one), table.Options{Types: map[string]string{"text": "integer", "cents": "text"}})
	db.want("SELECT text, cents FROM t", `12 "-19.99"`)

	db = open(t)
	db.mustLoadTable(`{"a": "NaN", "n": NaN}`+"\n"+`{"a": "b", "n": -Infinity}`, table.Options{})
	db.want("SELECT * FROM t", `"NaN" NULL / "b" -Inf`)

	db = open(t)
	late := `{"a":"7","n":2.5,"tags":["x", {"y":1}]}` + "\n"
	db.mustLoadTable(strings.Repeat(`{"a":"1.10","n":1}`+"\n", 20_000)+late, table.Options{})
	db.want("SELECT DISTINCT * FROM t", `"1.10" 1. NULL / "7" 2.5 "["x", {"y":1}]"`)

	db = open(t)
	db.mustLoadTable(ordersAsWorkbook(t, func(book *excelize.File) {
		check(t, book.SetCellInt("Sheet1", "B6", 1234567890123457))
	}), table.Options{})
	db.want("SELECT max(id) FROM t", "1234567890123457")
}

func TestWorkbookWithSeveralSheets(t *testing.T) {
	book := ordersAsWorkbook(t, func(book *excelize.File) {
		check(t, book.SetSheetCol("Notes", "A1", &[]any{"n", 5}))
	})
	db := open(t)
	db.refuses(book, table.Options{}, `["Sheet1" "Notes"]; choose one with --sheet`)
	db.refuses(book, table.Options{Sheet: "Note"}, `did you mean "Notes"`)
	db.refuses(book, table.Options{Sheet: "notes", Options: loaders.Options{Decimal: "comma"}}, "would misread")
	db.mustLoadTable(book, table.Options{Sheet: "notes"})
	db.want("SELECT n FROM t", "5")
}

func TestEndlessFilesAreRefused(t *testing.T) {
	rows := asZstd(t, "1,"+strings.Repeat("x", 1<<20)+"\n")
	open(t).refuses(strings.Repeat(rows, 1000), table.Options{}, "unpacks to more than 500 times its size")
}

func TestSeveralFiles(t *testing.T) {
	days := folder{
		"log/day-1.csv": "user,n\n7,1\n", "log/day-2.csv.gz": gzipped(t, "N;User;note\n2.5;007;x\n"), "log/day-3.csv": "",
		"log/_SUCCESS": "", "log/old/day-4.zip": folder{"day-4.csv": "user,n\n8,3\n"}.zipped(t),
	}
	load := func(db database, paths ...string) func() (loaders.Report, error) {
		return func() (loaders.Report, error) { return table.LoadAll(t.Context(), db, paths, table.Options{}) }
	}
	rows := func(query, want string, paths ...string) {
		t.Helper()
		db := open(t)
		db.must(load(db, paths...)).want(query, want)
	}
	root := filepath.Join(days.write(t), "log")
	rows("SELECT * FROM log", `"7" 1. NULL / "007" 2.5 "x" / "8" 3. NULL`, root)
	rows("SELECT * FROM day", "7 1", filepath.Join(root, "day-*.csv"))
	rows("SELECT * FROM day", "7 1 / 8 3", filepath.Join(root, "day-1.csv"), filepath.Join(root, "old"))
	rows("SELECT city, count(*) FROM sales GROUP BY 1", `NULL 3 / "San José" 3`, filepath.Join(folder{
		"sales/city=San%20José/part-0.parquet":                 ordersAsParquet(t),
		"sales/city=__HIVE_DEFAULT_PARTITION__/part-0.parquet": ordersAsParquet(t),
	}.write(t), "sales"))

	for want, files := range map[string]folder{
		"day-5.csv, line 3: expected 2 fields": days.with("log/day-5.csv", "user,n\n1,2\n3\n4,5\n"),
		"so it is another table":               days.with("log/items.csv", "item,n\n1,2\n"),
		"are of different kinds":               days.with("log/README.md", "# Logs\n"),
		"line 1: it is not one whole JSON":     {"a.jsonl": "# made today\n" + ordersAsJSON},
		"not laid out like":                    days.with("log/day-5.csv", "1,2\n"),
	} {
		db := open(t)
		db.fails(load(db, files.write(t)), want)
	}
	db := open(t)
	db.fails(load(db, filepath.Join(root, "*.tsv")), "no file matches")
}
