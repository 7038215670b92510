package loaders_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
)

// workbookOf packs a sheet's rows and the shared texts. Styles 1 to 5 are a date, a date with a time, a time, a
// duration and a time with milliseconds.
func workbookOf(t testing.TB, properties, rows, texts string) string {
	t.Helper()
	var stored bytes.Buffer
	archive := zip.NewWriter(&stored)
	for name, content := range map[string]string{
		"xl/workbook.xml": `<workbook xmlns:r="r">` + properties + `<sheets><sheet name="Old" state="hidden" r:id="a"/>` +
			`<sheet name="New" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="x/worksheet" Target="/xl/a.xml"/>` +
			`<Relationship Id="b" Type="x/sharedStrings" Target="b.xml"/><Relationship Id="c" Type="x/styles" Target="c.xml"/>` +
			`</Relationships>`,
		"xl/a.xml": "<?xml version='1.0'?>\n<worksheet><sheetData>" + rows + "</sheetData></worksheet>",
		"xl/B.xml": "<sst>" + texts + "</sst>",
		"xl/c.xml": `<styleSheet><numFmts><numFmt numFmtId="170" formatCode="hh:mm:ss.000"/></numFmts><cellXfs><xf/>` +
			`<xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="20"/><xf numFmtId="46"/><xf numFmtId="170"/></cellXfs></styleSheet>`,
	} {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		check(t, err)
		fmt.Fprint(member, content)
	}
	check(t, archive.Close())
	return stored.String()
}

const sharedTexts = `<si/><si><r><t>a, </t></r><r><rPr><b/></rPr><t>"b"</t></r><rPh><t>reading</t></rPh></si>` +
	`<si><t>x_x000D_` + "\n" + `y_x005F_x0041_</t></si>`

func TestCellsOfAWorkbook(t *testing.T) {
	for _, c := range []struct{ properties, cells, want string }{
		{"", `<c t="s"><v>1</v></c><c t="s"><v>0</v></c><c t='s'><v>2</v></c>`, "\"a, \"b\"\" NULL \"x\ny_x0041_\""},
		{"", `<x:c r = "B2" t="inlineStr"><x:is><x:t>R&amp;D &#233;<!-- <v> --><![CDATA[<&amp;>]]></x:t></x:is></x:c>`,
			`NULL "R&D é<&amp;>"`},
		{"", `<c t="b"><v>1</v></c><c t="str"><f>A1&gt;0</f><v>ok</v></c><c><v/></c><c t="inlineStr"><is/></c><c><v>7</v></c>`,
			`"true" "ok" NULL NULL 7`},
		{"", `<c><v>0.30000000000000004</v></c><c><v>1.0000000000000001E-5</v></c><c><v>12345678901234567</v></c>`,
			"0.3 1e-05 12345678901234567"},
		{"", `<c s="1"><v>45306</v></c><c s="1"><v>45306.5</v></c><c s="2"><v>45306</v></c><c s="1"><v>1</v></c>`,
			`"2024-01-15" "2024-01-15 12:00:00" "2024-01-15 00:00:00" "1900-01-01"`},
		{"", `<c s="3"><v>0.333333</v></c><c s="4"><v>1.25</v></c><c s="5"><v>0.500002893518</v></c><c s="9"><v>5</v></c>`,
			`"08:00:00" "30:00:00" "12:00:00.25" 5`},
		{"", `<c><v>1,2,3</v></c><c><v>4</v></c>`, `"1,2,3" 4`},
		{`<workbookPr date1904="1"/>`, `<c s="1"><v>43844</v></c>`, `"2024-01-15"`},
	} {
		db := open(t)
		db.mustLoadTable(workbookOf(t, c.properties, "<row/>\n<row>"+c.cells+"</row>", sharedTexts), table.Options{Header: table.No})
		db.want("SELECT * FROM t", c.want)
	}
}

func TestDecimalCommaInAWorkbook(t *testing.T) {
	db := open(t)
	db.mustLoadTable(workbookOf(t, "", `<row><c t="str"><v>1.234</v></c><c><v>1.234</v></c></row>`, ""),
		table.Options{Options: loaders.Options{Decimal: "comma"}})
	db.want("SELECT * FROM t", "1234 1.234")
}

func TestDamagedWorkbooks(t *testing.T) {
	const cell = "<c><v>1</v></c>"
	for want, rows := range map[string]string{
		"row 1: it has no text number 3":      `<row><c t="s"><v>3</v></c></row>`,
		"row 2: the next row is out of order": `<row r="2">` + cell + `</row><row r="1">` + cell + `</row>`,
		"row 1: a cell is out of order":       `<row>` + cell + `<c r="A1"><v>2</v></c></row>`,
		"row 1: unexpected EOF":               `<row>` + cell + `</row><!--`,
		"line 7: column c1":                   `<row r="5">` + cell + `</row><row r="7"><c t="s"><v>1</v></c></row>`,
	} {
		open(t).refuses(workbookOf(t, "", rows, sharedTexts), table.Options{Types: map[string]string{"c1": "real"}}, want)
	}
}

func TestTextsBeyondMemory(t *testing.T) {
	texts := strings.Repeat("<si><t>"+strings.Repeat("x", 1<<20)+"</t></si>", 33) + "<si><t>last</t></si>"
	db := open(t)
	db.mustLoadTable(workbookOf(t, "", `<row><c><v>1</v></c><c t="s"><v>33</v></c></row>`, texts), table.Options{})
	db.want("SELECT * FROM t", `1 "last"`)
}

func FuzzWorkbook(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" s="2"><v>1.5</v></c><c t="s"><v>1</v></c><c t="inlineStr"><is><t>a</t></is></c></row>`, sharedTexts)
	f.Fuzz(func(t *testing.T, rows, texts string) {
		db := open(t)
		db.survives(func() (loaders.Report, error) { return db.loadTable(workbookOf(t, "", rows, texts), table.Options{}) })
	})
}
