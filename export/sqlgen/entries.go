package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Constant is the input, and the feature of a vector, at which every row has the value 1. It carries a bias, and keeps
// a row of which nothing is known from vanishing in a join.
const Constant = -1

// Entries adds a step (row_id, input, code, x) that encodes rows as features.Schema does. The schema is the model's,
// or a copy with other roles and keys.
//
// A known key has its number as the code, and its weight or 1 as x. A numeric input has the code 0, and x is NULL if it
// is missing. Each row also has the input Constant.
func (p *Plan) Entries(schema features.Schema) string {
	parts := []string{
		fmt.Sprintf("SELECT row_id, %d AS input, 0 AS code, %s AS x FROM %s", Constant, p.Real("1"), p.Rows()),
	}
	var keys []string
	moments := p.moments(schema)
	if numeric := p.numericEntries(schema, moments); numeric != "" {
		parts = append(parts, numeric)
	}
	inputs := inputsOf(schema, features.Categorical)
	if moments != "" {
		keys = append(keys, p.calendarKeys(moments))
	}
	if inputs = slices.DeleteFunc(inputs, func(i int) bool { return schema[i].Format == features.Moment }); len(inputs) > 0 {
		keys = append(keys, "SELECT row_id, input, cell, kind, 1e0 AS x FROM "+p.cells("categories", inputs, p.cell))
	}
	collections := inputsOf(schema, features.Set, features.Bag)
	if collections != nil {
		keys = append(keys, "SELECT row_id, input, cell, kind, x FROM "+p.readMembers(collections))
	}
	if keys == nil {
		return p.Step("entries", "%s", UnionAll(parts...))
	}
	known := fmt.Sprintf(`FROM %s AS c
	JOIN %s AS k ON k.input = c.input AND k.spelling = c.spelling AND k.fraction = c.fraction`,
		p.spell(UnionAll(keys...)), p.keys(schema))
	if collections == nil {
		return p.Step("entries", "%s", UnionAll(append(parts, "SELECT c.row_id, c.input, k.code, c.x "+known)...))
	}
	// A weight counts unless it is 0 as a float32.
	weight := "1e0"
	if bags := inputsOf(schema, features.Bag); bags != nil {
		weight = fmt.Sprintf("CASE WHEN c.input IN (%s) THEN sum(c.x) ELSE 1e0 END", List(bags))
	}
	return p.Step("entries", "%s", UnionAll(append(parts, fmt.Sprintf(`SELECT c.row_id, c.input, k.code, %s %s
	GROUP BY c.row_id, c.input, k.code HAVING max(abs(c.x)) > 7e-46`, weight, known))...))
}

// List parts whole numbers by commas.
func List(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, number := range numbers {
		texts[i] = strconv.Itoa(number)
	}
	return strings.Join(texts, ", ")
}

// spell gives each key the (spelling, fraction) to look it up by. Engines print doubles each in their own way, so
// one that is whole is spelled as an integer, and any other is compared as a number. Neither part is ever NULL, or
// Spark would test for that ahead of the join, with a copy of every step before this one.
func (p *Plan) spell(keys string) string {
	printed := p.asText("cell")
	reals := p.Step("reals", `SELECT row_id, input, x, kind, %[1]s AS printed,
	  CASE WHEN %[2]s AND (%[1]s LIKE '%%.%%' OR lower(%[1]s) LIKE '%%e%%') THEN %[3]s END AS amount
	FROM (%[4]s) AS c`, printed, isReal, fmt.Sprintf(p.number, "cell"), keys)
	isWhole := "(amount = floor(amount) AND abs(amount) < 9.223372036854775e18)"
	return p.Step("spelled", `SELECT row_id, input, x,
	  coalesce(CASE WHEN amount IS NULL THEN printed WHEN %[1]s THEN %[2]s END, '') AS spelling,
	  coalesce(CASE WHEN %[3]s THEN 1e0 WHEN NOT %[1]s THEN amount END, 0e0) AS fraction
	FROM %[4]s`, isWhole, p.asText(p.Whole("amount")), isBoolean, reals)
}

// keys adds a table with every spelling of every key: see features.Canonical.
func (p *Plan) keys(schema features.Schema) string {
	inputs := inputsOf(schema, features.Categorical, features.Set, features.Bag)
	for _, input := range inputs {
		p.typeOf(schema[input].Keys, schema[input].Name)
	}
	return p.Table("keys", "input spelling:text fraction:real", "code", func(add Add) {
		for _, input := range inputs {
			visit := func(spelling string, fraction float64, code int32) {
				add(Int(input), value.String(spelling), Float(fraction), Int(code))
			}
			if eachSpelling(schema[input].Keys, visit); schema[input].Role == features.Categorical && schema[input].Format == features.Plain {
				eachAlias(&schema[input], visit)
			}
		}
	})
}

func eachSpelling(keys *features.Dictionary, visit func(spelling string, fraction float64, code int32)) {
	for code := range int32(keys.Len()) {
		switch key := features.Canonical(keys.Key(code)); key.Kind {
		case value.Integer:
			visit(key.String(), 0, code)
			visit(key.String()+".0", 0, code)
		case value.Real:
			visit("", key.Float(), code)
			if plain := strconv.FormatFloat(key.Float(), 'f', -1, 64); keys.Find(value.String(plain)) == code {
				visit(plain, 0, code)
			}
		default:
			visit(key.Text(), 0, code)
		}
	}
	// SQLite has no booleans, so a column that another engine reads as such was trained on in one of these forms.
	for _, forms := range [][]string{
		{"true", "1", "True", "TRUE", "t", "T", "yes", "Yes", "YES"},
		{"false", "0", "False", "FALSE", "f", "F", "no", "No", "NO"},
	} {
		for _, form := range forms {
			if code := keys.Find(value.String(form)); code != features.Unknown {
				visit(forms[0], 1, code)
				break
			}
		}
	}
}

// eachAlias visits the spellings that find a key without being its own: of a truth value, and of a missing one.
func eachAlias(in *features.Input, visit func(spelling string, fraction float64, code int32)) {
	var cell features.Cell
	for _, alias := range []string{"", "true", "True", "TRUE", "1", "1.0", "false", "False", "FALSE", "0", "0.0"} {
		if in.Encode(value.String(alias), &cell) == nil && cell.Key != features.Unknown &&
			features.Canonical(in.Keys.Key(cell.Key)) != features.Canonical(value.String(alias)) {
			visit(alias, 0, cell.Key)
		}
	}
}
