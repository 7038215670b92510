package loaders_test

import (
	"strings"
	"testing"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

const orders = `id,name,day,price,zip,paid
1,Zoë,2024-01-15,1234.5,01234,true
2,"Bo ""B""
Lee",2024-02-03,,90210,false
3,Cy Young,2024-11-28,-3.25,10001,true
`

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := open(t)
	clean.mustLoadTable(orders, table.Options{})
	clean.want("SELECT * FROM t", `1 "Zoë" "2024-01-15" 1234.5 "01234" "true" / `+
		"2 \"Bo \"B\"\nLee\" \"2024-02-03\" NULL \"90210\" \"false\" / "+
		`3 "Cy Young" "2024-11-28" -3.25 "10001" "true"`)
	semicolons := replace(orders, ",", ";")
	lineEnds := func(end string) string { return replace(orders, "\"\nLee", "\"\nLee", "\n", end) }
	dates := func(a, b, c string) string { return replace(orders, "2024-01-15", a, "2024-02-03", b, "2024-11-28", c) }
	for name, variant := range map[string]struct{ text, note string }{
		"byte-order mark":      {text: "\ufeff" + orders},
		"UTF-16 with tabs":     {text: utf16(replace(orders, ",", "\t", "\n", "\r\n"))},
		"CRLF":                 {text: replace(orders, "\n", "\r\n")},
		"CR":                   {text: replace(orders, "\n", "\r")},
		"CR, and LF in a cell": {text: lineEnds("\r")},
		"no last line end":     {text: strings.TrimSpace(orders)},
		"gzip":                 {text: gzipped(t, orders)},
		"zip":                  {text: folder{"orders.csv": orders, "__MACOSX/._orders.csv": "x"}.zipped(t)},
		"bars":                 {text: replace(orders, ",", "|")},
		"decimal commas":       {text: replace(semicolons, ".", ","), note: "decimal comma"},
		"thousands points":     {text: replace(semicolons, "1234.5", "1.234,5", ".", ",")},
		"thousands spaces":     {text: replace(semicolons, "1234.5", "1\u00a0234,5", ".", ",")},
		"thousands commas":     {text: replace(orders, "1234.5", `"1,234.50"`)},
		"accounts":             {text: replace(orders, "1234.5", "$1234.5", "-3.25", "($3.25)"), note: "amounts in $"},
		"typography":           {text: replace(orders, "1234.5", "１２３４.５", "-3.25", "−3.25")},
		"padding":              {text: replace(orders, ",", " , ")},
		"empty rows":           {text: "\n" + replace(orders, "true\n", "true\n\n,,,,,\n  \n")},
		"separators at ends":   {text: lineEnds(",,\n")},
		"Excel's hint":         {text: "sep=;\n" + semicolons},
		"decomposed accents":   {text: replace(orders, "ë", "e\u0308")},
		"no-break spaces":      {text: replace(orders, "Cy Young", "\u200eCy\u00a0Young\u200b")},
		"formulas":             {text: replace(orders, "01234", `"=""01234"""`, "10001", `="10001"`, ",,", `,="",`)},
		"backslash quotes":     {text: replace(orders, `""B""`, `\"B\"`), note: "backslashes before quotes"},
		"capitals":             {text: replace(orders, "true", "TRUE", "false", "False")},
		"whole with a point":   {text: replace(orders, "\n1,", "\n1.0,")},
		"NA":                   {text: replace(orders, ",,", ",NA,"), note: `1 missing, written like "NA"`},
		"question mark":        {text: replace(orders, ",,", ",?,")},
		"day first":            {text: dates("15/01/2024", "03/02/2024", "28/11/2024"), note: "day first"},
		"month first":          {text: dates("1/15/24", "2/3/24", "11/28/24"), note: "two-digit years"},
		"dots":                 {text: dates("15.01.2024", "3.2.2024", "28.11.24")},
		"month names":          {text: dates("15 Jan 2024", `"Saturday, February 3rd, 2024"`, "28-NOV-2024")},
		"year first":           {text: dates("2024/01/15", "2024年2月3日", "2024.11.28")},
		"title": {text: "Orders, by day\n\n" + orders,
			note: "line 1 of standard input is above the table"},
		"padded title": {text: "Orders,,,,,\nYear,2024,,,,\n" + orders, note: `left out: "Year,2024"`},
		"totals":       {text: orders + "Total,,,1231.25,,\n\n", note: "line 6 of standard input holds totals"},
		"header again": {text: replace(orders, "\n3,", "\nid,name,day,price,zip,paid\n3,"),
			note: "repeats the header"},
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t)
			contains(t, db.mustLoadTable(variant.text, table.Options{}), variant.note)
			if got, want := db.dump(), clean.dump(); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		text        string
		options     table.Options
		names, rows string
	}{
		"numbers": {text: "1,2.5\n3,4\n", names: "c1,c2", rows: "1 2.5 / 3 4."},
		"label last": {text: "5.1,setosa\n4.9,virginica\n", names: "c1,c2",
			rows: `5.1 "setosa" / 4.9 "virginica"`},
		"missing in first row": {text: "a,?\nb,2\n", names: "c1,c2", rows: `"a" NULL / "b" 2`},
		"sparse first row":     {text: "1,,,\n2,3,4,5\n", names: "c1,c2,c3,c4", rows: "1 NULL NULL NULL / 2 3 4 5"},
		"text under a header":  {text: "who,what\nann,tea\n", names: "who,what", rows: `"ann" "tea"`},
		"text that recurs":     {text: "ann,tea\nann,jam\n", names: "c1,c2", rows: `"ann" "tea" / "ann" "jam"`},
		"text keys":            {text: "u1,i7\nu2,i8\n", names: "c1,c2", rows: `"u1" "i7" / "u2" "i8"`},
		"header above keys, again": {text: "Orders,\nwho,what\nu1,tea\nwho,what\nu2,jam\nu3,ale\n", names: "who,what",
			rows: `"u1" "tea" / "u2" "jam" / "u3" "ale"`},
		"digit in a name": {text: "sku,line1\nA1,5 High St\n", names: "sku,line1", rows: `"A1" "5 High St"`},
		"Markdown":        {text: "| a | b |\n|:--|---|\n| 1 | 2 |\n", names: "a,b", rows: "1 2"},
		"one column":      {text: "name\nAnn Lee\nBo Li\n", names: "name", rows: `"Ann Lee" / "Bo Li"`},
		"pandas index":    {text: ",x\n0,5\n1,6\n", names: "c1,x", rows: "0 5 / 1 6"},
		"repeated names":  {text: "a,A,a_2\n1,2,3\n", names: "a,A_2,a_2_3", rows: "1 2 3"},
		"quotes in names": {text: "\"a\"\"); DROP TABLE t; --\",b'c\n1,2\n", names: `a"); DROP TABLE t; --,b'c`,
			rows: "1 2"},
		"aligned numbers":      {text: " 1   2.5  x\n10  12.5 y\n", names: "c1,c2,c3", rows: `1 2.5 "x" / 10 12.5 "y"`},
		"decimal commas alone": {text: "1,5;2,5\n3,5;4,5\n", names: "c1,c2", rows: "1.5 2.5 / 3.5 4.5"},
		"lists between tabs":   {text: "1\t2,3,4\n5\t6,7,8\n", names: "c1,c2", rows: `1 "2,3,4" / 5 "6,7,8"`},
		"comma in the title": {text: "Sales, 2024\na;b;c\nx;y;1,5\nx;z;2,5\n", names: "a,b,c",
			rows: `"x" "y" 1.5 / "x" "z" 2.5`},
		"bars inside a field": {text: "1,a|b\n2,c|d\n", names: "c1,c2", rows: `1 "a|b" / 2 "c|d"`},
		"double colons":       {text: "1::7::5\n2::8::4\n", names: "c1,c2,c3", rows: "1 7 5 / 2 8 4"},
		"quotation in TSV": {text: "n\tq\n1\t\"Heat\" is long\n2\t5\" disk\n", names: "n,q",
			rows: `1 ""Heat" is long" / 2 "5" disk"`},
		"Total as a value": {text: "firm,n\nTotal,1\nShell,2\n", names: "firm,n", rows: `"Total" 1 / "Shell" 2`},
		"Total as the last value": {text: "firm,n\nBP,1\nShell,2\nTotal,4\n", names: "firm,n",
			rows: `"BP" 1 / "Shell" 2 / "Total" 4`},
		"totals with decimal commas": {text: "a;n\nx;1.000,5\ny;2,25\nSumme;1.002,75\n", names: "a,n",
			rows: `"x" 1000.5 / "y" 2.25`},
		"--totals": {text: "a,n\nx,1\nTotal,7\n", options: table.Options{Totals: table.Yes}, names: "a,n", rows: `"x" 1`},
		"--no-totals": {text: "a,n\nx,1\ny,1\nTotal,2\n", options: table.Options{Totals: table.No}, names: "a,n",
			rows: `"x" 1 / "y" 1 / "Total" 2`},
		"dashes as values": {text: "a,b\nx,1\n---,\n", names: "a,b", rows: `"x" 1 / "---" NULL`},
		"stray quotes in TSV": {text: "n\tq\tm\n1\t\"Open\t5\n2\tx\t6\n3\t12\"\t7\n", names: "n,q,m",
			rows: `1 ""Open" 5 / 2 "x" 6 / 3 "12"" 7`},
		"commas on both lines": {text: "n,a,m\n1,\"x, y\nz, w\",2\n", names: "n,a,m", rows: "1 \"x, y\nz, w\" 2"},
		"--quotes": {text: "n\tq\n1\t\"a\n2\tb\"\n", options: table.Options{Quotes: true}, names: "n,q",
			rows: "1 \"a\n2\tb\""},
		"a path in quotes": {text: "n,p\n1,\"C:\\\"\n", names: "n,p", rows: `1 "C:\"`},
		"R's write.table": {text: "\"u\" \"w\"\n\"1\" 7 \"a b\"\n\"2\" 8 \"c\"\n", names: "c1,u,w",
			rows: `1 7 "a b" / 2 8 "c"`},
		"--row-names": {text: "x\ty\ng1\t1\t2\ng2\t3\t4\n", options: table.Options{RowNames: true}, names: "c1,x,y",
			rows: `"g1" 1 2 / "g2" 3 4`},
		"named codes": {text: "sku,itemId,part_no,user_id\n7e1,1.1,2040-1-2,1e+05\n70,1.10,2040-01-02,7.0\n",
			names: "sku,itemId,part_no,user_id", rows: `"7e1" "1.1" "2040-1-2" 100000 / "70" "1.10" "2040-01-02" 7`},
		"libffm": {text: "1 0:3:1 1:3:.5\n", names: "label,features", rows: `1 "{"0:3":1,"1:3":0.5}"`},
		"several labels": {text: "2 1:1 2:1\n1,3 2:1\n 4:1\n", names: "label,features",
			rows: `"[2]" "{"1":1,"2":1}" / "[1,3]" "{"2":1}" / "[]" "{"4":1}"`},
		"comments": {text: "# from, a, tool\n# v2\n1,2\n3,4\n# end\n", names: "c1,c2", rows: "1 2 / 3 4"},
		"details, then a gap": {text: "Shop,North\n\nitem,n\ntea,2\njam,3\n", names: "item,n",
			rows: `"tea" 2 / "jam" 3`},
		"header alone": {text: "a,b\n", names: "a,b"},
		"libsvm": {text: "+1 3:1 07:.5 # why\n-1\n\n1 2:1e-9\n", names: "label,features",
			rows: `1 "{"3":1,"7":0.5}" / -1 "{}" / 1 "{"2":1e-09}"`},
		"libsvm fractions": {text: "1 0:-0.250 10:3.0 11:2. 12:1e2 13:007 14:5\r\n", names: "label,features",
			rows: `1 "{"0":-0.25,"10":3,"11":2,"12":100,"13":7,"14":5}"`},
		"libsvm with tabs": {text: "1\t3:1 4:2\n0\t5:1 6:1\n", names: "label,features",
			rows: `1 "{"3":1,"4":2}" / 0 "{"5":1,"6":1}"`},
		"libsvm with queries": {text: "2.5 qid:4 1:2\n", names: "label,features,query_id", rows: `2.5 "{"1":2}" 4`},
		"clock times":         {text: "n\tat\n1\t10:30\n", names: "n,at", rows: `1 "10:30"`},
		"--columns": {text: "x,y\nz,w\n", options: table.Options{Columns: []string{"a", "b"}}, names: "a,b",
			rows: `"x" "y" / "z" "w"`},
		"--columns and header": {text: "x,y\n1,2\n", options: table.Options{Columns: []string{"a", "b"}}, names: "a,b",
			rows: "1 2"},
		"--header": {text: "n,2020,2021\nx,1,2\n", options: table.Options{Header: table.WithHeader},
			names: "n,2020,2021", rows: `"x" 1 2`},
		"--skip": {text: "a \"title\n1,2,3\n4,5\n", options: table.Options{Skip: 2}, names: "c1,c2",
			rows: "4 5"},
		"--separator": {text: "a\n1,5\n", options: table.Options{Separator: ";"}, names: "a", rows: "1.5"},
		"--ragged": {text: "a,b,c\n1\n2,3\n4,5\n", options: table.Options{Ragged: true}, names: "a,b,c",
			rows: "1 NULL NULL / 2 3 NULL / 4 5 NULL"},
		"--no-quotes": {text: "a,b\n1,\"x\n", options: table.Options{NoQuotes: true}, names: "a,b", rows: `1 ""x"`},
		"--encoding": {text: "n,w\n1,\xc2\xdb\xce\xc4\n",
			options: table.Options{Options: loaders.Options{Encoding: "gbk"}}, names: "n,w", rows: `1 "论文"`},
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t)
			db.mustLoadTable(c.text, c.options)
			db.want("SELECT group_concat(name) FROM pragma_table_info('t')", `"`+c.names+`"`)
			db.want("SELECT * FROM t", c.rows)
		})
	}
}

func TestFaultsAreNamed(t *testing.T) {
	many := strings.Repeat("1,2\n", 40_000)
	for name, c := range map[string]struct {
		text    string
		options table.Options
		want    string
	}{
		"empty": {text: " \n\n", want: "it is empty"},
		"short row": {text: "a,b\n1,2\n3\n4,5\n",
			want: "line 3: expected 2 fields, found 1; to fill short rows"},
		"long row":            {text: "a,b\n1,2\n3,4,5\n6,7\n", want: "line 3: expected 2 fields, found 3"},
		"all rows long":       {text: "a,b\n1,2,3\n4,5,6\n", want: "line 1: expected 3 fields, found 2"},
		"short header":        {text: "a,b\nx,2,3\ny,5,6\n", want: "pass --row-names"},
		"some sums":           {text: "a,n,m\nx,1,5\ny,2,6\nTotal,3,4\n", want: "line 4: this line could be totals or data"},
		"stray quotes":        {text: "n,a,m\n1,\"x,5\n2,y\",6\n", want: "line 2: a quoted field runs over lines"},
		"codes or numbers":    {text: many + "1,1.1\n1,1.10\n", want: `line 40002: column c2: "1.1" and "1.10" could be`},
		"a code like a power": {text: "room,n\n1000,1\n1E3,2\n", want: `"1000" and "1E3" could be two codes`},
		"a gap in the data":   {text: "a,n\nx,1\n\ny,absent\nz,3\n", want: "pass --skip 3 to start here, or --header"},
		"Vowpal Wabbit":       {text: "1 |f a:1 b:2\n0 |f a:2\n", want: "as libsvm format needs"},
		"short first row":     {text: "1,2\n3,4,5\n6,7,8\n", want: "line 1: expected 3 fields, found 2"},
		"late fault":          {text: many + "3\n", want: "line 40001: expected 2 fields"},
		"after a line break":  {text: "a,b\n1,\"x\ny\"\n2\n3,z\n", want: "line 4: expected"},
		"open quote": {text: "a,b\n1,\"x\n2,y\n",
			want: "line 2: a quoted field has no closing quote; if quotes"},
		"stray quote":            {text: "a,b\n1,\"x\"y\n", want: "line 2: a quoted field goes on"},
		"commas in a column":     {text: "price\n1,5\n2,5\n", want: "--separator"},
		"a guessed header again": {text: "ann,tea\nbo,jam\nann,tea\n", want: "line 1: this line could be a header or data"},
		"a guessed header's cells again": {text: "ann,tea\n" + strings.Repeat("bo,jam\n", 300) + "ann,jam\nbo,tea\n",
			want: "each of its cells has come again by line 303; pass --header or --no-header"},
		"a row above a guessed header": {text: "ann,,\nbo,jam,x\ncy,tea,y\n", want: "could be a title or a row"},
		"years":                        {text: "n,2020,2021\nx,5,7\n", want: "pass --header or --no-header"},
		"day or month": {text: "d\n01/01/2024\n01/02/2024\n",
			want: `line 3: column d: "01/02/2024" is ambiguous; ` +
				`pass --date-order dmy to read it as 2024-02-01, or --date-order mdy`},
		"point or thousands": {text: "a;b\n1;1.234\n", want: "--decimal point to read it as 1.234"},
		"comma or thousands": {text: "a\tb\n1\t1,234\n", want: "--decimal comma to read it as 1.234"},
		"Latin-1": {text: "a,b\n1,caf\xe9\n",
			want: `line 2: column b: "caf\xe9" is not UTF-8; name the file's encoding`},
		"Latin-1 header":      {text: "a,caf\xe9\n1,2\n", want: "--encoding"},
		"UTF-16 without mark": {text: utf16(orders)[2:], want: "--encoding utf-16le"},
		"cut gzip":            {text: gzipped(t, many)[:100], want: "truncated"},
		"cut zip":             {text: folder{"a.csv": orders}.zipped(t)[:50], want: "truncated or damaged"},
		"JSON":                {text: "[{\"a\": 1, \"b\": 2},\n{\"a\": 3, \"b\": 4}]\n", want: "JSON array"},
		"bad pair":            {text: "1 1:1\n1 2:x\n", want: `line 2: "2:x" is not index:number`},
		"bad first pair":      {text: "1 1:1 2:x\n1 2:1\n", want: `line 1: "2:x" is not index:number`},
		"too wide":            {text: strings.Repeat("1,", 2000) + "1\n", want: "2001 columns"},
		"wrong --columns": {text: many, options: table.Options{Columns: []string{"a"}},
			want: "2 columns, but --columns names 1"},
		"wrong --types": {text: orders, options: table.Options{Types: map[string]string{"prize": "real"}},
			want: `did you mean "price"`},
		"value against type": {text: many + "1,x\n", options: table.Options{Types: map[string]string{"c2": "integer"}},
			want: `line 40001: column c2: "x" is not a whole number`},
	} {
		t.Run(name, func(t *testing.T) {
			db := open(t)
			db.fails(func() (loaders.Report, error) { return db.loadTable(c.text, c.options) }, c.want)
		})
	}
}

func TestLateBackslashQuote(t *testing.T) {
	db := open(t)
	db.mustLoadTable("n,a\n"+strings.Repeat(`1,"x\\y"`+"\n", 30_000)+`2,"12\""`+"\n", table.Options{})
	db.want("SELECT DISTINCT * FROM t", `1 "x\y" / 2 "12""`)
}
