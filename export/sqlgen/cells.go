package sqlgen

import (
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// cells adds a step (row_id, input, name, lenient, cell, kind), with a row for each of some inputs in each row.
// format makes the cell from its column.
func (p *Plan) cells(name string, inputs []int, format string) string {
	schema := p.description.Inputs
	var cells, kinds []string
	for _, input := range inputs {
		column := p.column(schema[schema.Argument(input)].Name)
		cells, kinds = append(cells, fmt.Sprintf(format, column)), append(kinds, fmt.Sprintf(p.kind, column))
	}
	table := p.Table(name, "slot", "input lenient name:text", func(add Add) {
		for slot, input := range inputs {
			add(Int(slot), Int(input), value.Bool(schema[input].Lenient), value.String(schema[input].Name))
		}
	})
	return p.Step(name+"_cells", `SELECT s.%s AS row_id, i.input, i.name, i.lenient,
	  %s AS cell,
	  %s AS kind
	FROM %s AS s CROSS JOIN %s AS i`,
		p.InputColumns()[0], Choose("i.slot", cells), Choose("i.slot", kinds), p.Input(), table)
}

// Rows is a step (row_id) with every row once. It fails on rows that would be mistaken for each other.
func (p *Plan) Rows() string {
	const name = "row_ids"
	if slices.ContainsFunc(p.steps, func(s step) bool { return s.name == name+p.member.tag }) {
		return name + p.member.tag
	}
	id := p.InputColumns()[0]
	message := fmt.Sprintf("'%s must be unique and not NULL, but found ' || coalesce(%s, 'NULL')", id,
		p.asText("s."+id))
	return p.Step(name, `SELECT s.%[1]s AS row_id FROM %[2]s AS s GROUP BY s.%[1]s
	HAVING CASE WHEN count(s.%[1]s) = 1 THEN 1e0 ELSE %[3]s END = 1`, id, p.Input(), p.Fail(message))
}

func (d *Dialect) asText(x string) string { return "CAST(" + x + " AS " + d.text + ")" }

// Conditions on the column kind.
const (
	isBoolean = "kind = 'boolean'"
	isReal    = "(kind IN ('real', 'float', 'double', 'double precision', 'numeric', 'number') OR kind LIKE 'decimal%')"
	isText    = "(kind IN ('text', 'string') OR kind LIKE '%char%')"
)

// numberIn is the number in a trimmed cell, or NULL.
func (d *Dialect) numberIn(cell string) string {
	return fmt.Sprintf("CASE WHEN %s THEN CASE %s WHEN 'true' THEN 1e0 WHEN 'false' THEN 0e0 END ELSE %s END",
		isBoolean, cell, fmt.Sprintf(d.number, cell))
}

// Numbers adds a step (row_id, input, name, lenient, x, printed, word) that reads some inputs as numbers. x is the number
// that a value is or spells, and word is the value if it is text or no number. A missing value has neither, and NaN
// is missing, as SQLite stores it as NULL.
func (p *Plan) Numbers(inputs []int) string {
	trimmed := p.Step("trimmed", "SELECT row_id, input, name, lenient, kind, cell, %s AS bare FROM %s",
		fmt.Sprintf(p.trim, "cell"), p.cells("numerics", inputs, p.cell))
	parsed := p.Step("parsed", "SELECT row_id, input, name, lenient, kind, %s AS word,\n\t  %s AS x\n\tFROM %s",
		p.asText("cell"), p.numberIn("bare"), trimmed)
	return p.Step("numbers", `SELECT row_id, input, name, lenient, x, word AS printed,
	  CASE WHEN %s AND lower(word) = 'nan' THEN NULL WHEN x IS NULL OR %s THEN nullif(word, '') END AS word
	FROM %s`, isReal, isText, parsed)
}

// Bytewise makes a text compare by its bytes, whatever the database's collation.
func (d *Dialect) Bytewise(text string) string { return text + d.bytewise }

// Trim takes the white space off both ends of a text.
func (d *Dialect) Trim(text string) string { return fmt.Sprintf(d.trim, text) }

// Complain fails on a row of Numbers, and names its input and its word.
func (d *Dialect) Complain(table, complaint string) string {
	return d.Fail(fmt.Sprintf("'input ' || %[1]s.name || ': ' || %[1]s.word || ' %[2]s'", table, complaint))
}

// readMembers adds a step (row_id, input, cell, kind, x) with the keys and weights in JSON arrays and objects, as
// features.Input.Encode reads them.
func (p *Plan) readMembers(inputs []int) string {
	documents := p.documents(inputs)
	members := p.Step("members",
		`SELECT d.row_id, d.input, d.name,
	  CASE WHEN d.document LIKE '{%%' THEN %s WHEN d.input IN (%s) THEN %s END AS title,
	  CASE WHEN d.split = 1 THEN %s ELSE %s END AS cell, %s AS kind
	FROM (SELECT row_id, input, name, split, document FROM %s WHERE document IS NOT NULL) AS d%s`,
		p.asText("m.key"), p.inFormat(features.Embedding), p.asText(p.memberIndex), p.Trim(p.memberCell),
		p.memberCell, p.memberKind, documents, fmt.Sprintf(p.members, "d.document"))
	weighed := p.Step("weighed", `SELECT row_id, input, title, cell, kind, CASE
	    WHEN kind LIKE 'array%%' OR kind LIKE 'object%%' THEN %s
	    WHEN title IS NULL AND NOT %s THEN NULL
	    WHEN cell IS NULL OR cell = '' THEN 0e0
	    ELSE %s END AS amount
	FROM %s`, p.Fail("'input ' || name || ': found ' || cell || ' where a number or a text belongs'"), isBoolean,
		p.numberIn(p.Trim("cell")), members)
	return p.Step("terms", UnionAll(`SELECT row_id, input, CASE
	    WHEN title IS NOT NULL THEN CASE WHEN amount IS NULL THEN title || '=' || cell ELSE title END
	    WHEN %[1]s THEN CASE WHEN amount = 1 THEN '1' ELSE '0' END
	    ELSE cell END AS cell,
	  CASE WHEN title IS NULL AND NOT %[1]s THEN kind ELSE 'text' END AS kind,
	  CASE WHEN title IS NULL THEN 1e0 ELSE coalesce(amount, 1e0) END AS x
	FROM %[2]s`, "SELECT row_id, input, cell, kind, 1e0 FROM %[3]s WHERE document IS NULL"),
		isBoolean, weighed, documents)
}

// documents adds a step (row_id, input, name, cell, kind, split, document) with the JSON of each collection, if it is
// or can be split into any. Only fmsql can count words, so free text must come as the object that ml_terms makes.
func (p *Plan) documents(inputs []int) string {
	bare, splits := p.Trim("cell"), ""
	for _, input := range inputs {
		if in := p.description.Inputs[input]; in.Format == features.Delimited {
			splits += fmt.Sprintf("\n\t    WHEN input = %d THEN %s", input, fmt.Sprintf(p.split, p.asText("cell"), in.Separator[0]))
		}
	}
	opens := fmt.Sprintf("substr(%s, 1, 1) IN ('[', '{')", bare)
	return p.Step("documents", `SELECT row_id, input, name, cell, kind, CASE WHEN %[1]s THEN 0 ELSE 1 END AS split, CASE
	    WHEN cell IS NULL OR cell = '' THEN NULL
	    WHEN input IN (%[2]s) AND substr(%[3]s, 1, 1) <> '{' THEN %[4]s
	    WHEN %[1]s THEN %[3]s%[5]s END AS document
	FROM %[6]s`, opens, p.inFormat(features.FreeText), bare,
		p.asText(p.Fail("'input ' || name || ': outside fmsql, give free text as the JSON object that ml_terms makes'")),
		splits, p.cells("collections", inputs, p.document))
}

// inputsWhere numbers the inputs of a schema that are in use, and that pass a test.
func inputsWhere(schema features.Schema, test func(in *features.Input) bool) (inputs []int) {
	for i := range schema {
		if schema[i].Role != features.Unused && test(&schema[i]) {
			inputs = append(inputs, i)
		}
	}
	return inputs
}

func inputsOf(schema features.Schema, roles ...features.Role) []int {
	return inputsWhere(schema, func(in *features.Input) bool { return slices.Contains(roles, in.Role) })
}

// among lists the model's inputs that pass a test, for IN.
func (p *Plan) among(test func(in *features.Input) bool) string {
	return List(append(inputsWhere(p.description.Inputs, test), Constant))
}

func (p *Plan) inFormat(format features.Format) string {
	return p.among(func(in *features.Input) bool { return in.Format == format })
}

func (p *Plan) inPart(part features.Part) string {
	return p.among(func(in *features.Input) bool { return in.Part == part })
}
