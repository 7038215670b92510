package sqlgen

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// numericEntries is a query (row_id, input, code, x) that reads a schema's numeric inputs, or "" if it has none.
func (p *Plan) numericEntries(schema features.Schema, moments string) string {
	inputs := inputsOf(schema, features.Numeric)
	if inputs == nil {
		return ""
	}
	var read []string
	plain := slices.DeleteFunc(slices.Clone(inputs), func(i int) bool { return schema[i].Format == features.Moment })
	if len(plain) > 0 {
		read = append(read, fmt.Sprintf(`SELECT row_id, input, CASE WHEN x IS NOT NULL OR word IS NULL THEN x
	    WHEN lower(word) = 'true' THEN 1e0 WHEN lower(word) = 'false' THEN 0e0 WHEN lenient = 1 THEN NULL
	    WHEN input IN (%s) THEN 0e0 ELSE %s END AS x
	FROM %s AS n`, p.inPart(features.Missingness), p.Complain("n", "is not a number"), p.Numbers(plain)))
	}
	if moments != "" {
		read = append(read, "SELECT row_id, input, x FROM "+moments)
	}
	ranges := p.Table("ranges", "input", "flag low:real high:real", func(add Add) {
		for _, input := range inputs {
			var low, high value.Value
			if r := schema[input].Range; r != nil {
				low, high = Float(r.Low), Float(r.High)
			}
			add(Int(input), value.Bool(schema[input].Part == features.Missingness), low, high)
		}
	})
	return fmt.Sprintf(`SELECT m.row_id, m.input, 0, CASE WHEN r.flag = 1 THEN CASE WHEN m.x IS NULL THEN r.high ELSE r.low END
	    WHEN m.x < r.low - %[1]s * (r.high - r.low) THEN r.low WHEN m.x > r.high + %[1]s * (r.high - r.low) THEN r.high
	    ELSE m.x END
	FROM %[2]s AS m JOIN %[3]s AS r ON r.input = m.input`,
		p.Number(features.Margin), p.Step("amounts", "%s", UnionAll(read...)), ranges)
}

// moments adds a step (row_id, input, x) with the Unix time of each input that reads a moment, if there is one.
// It takes the text apart by position, as engines differ in their functions for dates and in their default zones.
func (p *Plan) moments(schema features.Schema) string {
	inputs := inputsWhere(schema, func(in *features.Input) bool { return in.Format == features.Moment })
	if inputs == nil {
		return ""
	}
	const carried = "row_id, input, name, lenient, word, x"
	number := func(text string) string { return fmt.Sprintf(p.number, text) }
	step := p.Step("stamps", "SELECT row_id, input, name, lenient, word, %s AS x, word AS t\n\t"+
		"FROM (SELECT row_id, input, name, lenient, nullif(%s, '') AS word FROM %s) AS c",
		number("word"), p.Trim(p.asText("cell")), p.cells("times", inputs, p.cell))
	// Each number of one digit gets a zero in front: the first two or the last two of the date, and the hour.
	for _, at := range []int{1, 4, 6, 9, 12} {
		step = p.Step(fmt.Sprint("padded", at), `SELECT %[1]s, CASE
	    WHEN substr('/' || t, %[2]d, 1) IN ('/', '.', '-', ' ') AND substr(t || ' ', %[2]d + 1, 1) IN ('/', '.', '-', ' ', ':')
	    THEN substr(t, 1, %[2]d - 1) || '0' || substr(t, %[2]d) ELSE t END AS t FROM %[3]s`, carried, at, step)
	}
	// The groups are single rows. They keep Spark from copying each step into the next, which would multiply its size.
	step = p.Step("ordered", `SELECT %s, max(CASE WHEN substr(t, 3, 1) NOT IN ('/', '.', '-') THEN t
	    WHEN input IN (%s) THEN substr(t, 7, 4) || '-' || substr(t, 1, 5) || substr(t, 11)
	    WHEN input IN (%s) THEN substr(t, 7, 4) || '-' || substr(t, 4, 3) || substr(t, 1, 2) || substr(t, 11) END) AS t
	FROM %s GROUP BY %[1]s`, carried, p.among(func(in *features.Input) bool { return in.Order == features.MonthFirst }),
		p.among(func(in *features.Input) bool { return in.Order == features.DayFirst }), step)
	step = p.Step("zoned", `SELECT %s, t, CASE WHEN length(t) < 19 THEN ''
	    WHEN substr(t, length(t) - 5, 1) IN ('+', '-') THEN substr(t, length(t) - 5, 3) || substr(t, length(t) - 1)
	    WHEN substr(t, length(t) - 4, 1) IN ('+', '-') THEN substr(t, length(t) - 4)
	    WHEN substr(t, length(t) - 2, 1) IN ('+', '-') THEN substr(t, length(t) - 2) ELSE '' END AS zone_text
	FROM %s`, carried, step)
	field := func(from, length int) string { return number(fmt.Sprintf("substr(t, %d, %d)", from, length)) }
	// The year starts in March, so that a leap day is its last.
	step = p.Step("fields", `SELECT %s, 12 * %s + %s - 3 AS month_count, %s AS day_count,
	  3600 * coalesce(%s, 0) + 60 * coalesce(%s, 0) + coalesce(CASE WHEN substr(t, 17, 1) = ':' THEN %s END, 0)
	  - CASE WHEN input IN (%s) OR zone_text = '' THEN 0e0 WHEN zone_text LIKE '-%%' THEN -1e0 ELSE 1e0 END
	  * (3600 * coalesce(%s, 0) + 60 * coalesce(%s, 0)) AS clock
	FROM %s`, carried, field(1, 4), field(6, 2), field(9, 2), field(12, 2), field(15, 2), field(18, 2),
		p.among(func(in *features.Input) bool { return in.Local }),
		number("substr(zone_text, 2, 2)"), number("substr(zone_text, 4, 2)"), step)
	return p.Step("moments", `SELECT row_id, input, max(CASE WHEN abs(x) > 1e11 THEN x / 1000 WHEN x IS NOT NULL THEN x
	    WHEN month_count + day_count IS NOT NULL THEN clock + 86400 * (floor(floor(month_count / 12) * 365.25e0) - floor(month_count / 1200)
	      + floor(month_count / 4800) + floor((153 * (month_count - 12 * floor(month_count / 12)) + 2) / 5) + day_count - 719469)
	    WHEN word IS NOT NULL AND lenient = 0 THEN %s END) AS x
	FROM %s AS n GROUP BY row_id, input`, p.Complain("n", "is not a date or a time"), step)
}

// calendarKeys is a query (row_id, input, cell, kind, x) with the weekdays and hours of moments.
func (p *Plan) calendarKeys(moments string) string {
	var weekdays strings.Builder
	for day := range 7 {
		fmt.Fprintf(&weekdays, " WHEN %d THEN '%s'", day, time.Unix(int64(day)*86400, 0).UTC().Weekday())
	}
	return fmt.Sprintf(`SELECT row_id, input, CASE WHEN input IN (%s) THEN %s
	    ELSE CASE floor(x / 86400) - 7 * floor(x / 604800)%s END END AS cell, 'text' AS kind, 1e0 AS x
	FROM %s WHERE input IN (%[1]s, %[5]s)`, p.inPart(features.Hour),
		p.asText(p.Whole("floor(x / 3600) - 24 * floor(x / 86400)")), &weekdays, moments, p.inPart(features.Weekday))
}
