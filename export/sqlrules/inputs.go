// Package sqlrules writes a rule base as SQL that answers as package engine does.
package sqlrules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/export/sqlgen"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// maxColumns keeps a step within the 1,664 columns that PostgreSQL allows.
const maxColumns = 1500

// planner writes one rule base. Its first step has a row for each row to score, and a column for whatever the rules
// read of an input: xN is the number of input N, and tN the term that it names.
type planner struct {
	*sqlgen.Plan
	description *models.Description
	base        *rules.Base
	output      *rules.Output
	tables      engine.Tables
	// schema is what the inputs are encoded by.
	schema  features.Schema
	written bool
	usages  []rules.Usage
	// columns holds the aggregate that makes each column of the first step.
	columns map[string]string
}

// PlanLearned plans a tree's rules.
func PlanLearned(p *sqlgen.Plan, d *models.Description, e *engine.Engine) {
	r := &planner{Plan: p, description: d, base: e.Base(), schema: slices.Clone(d.Inputs), usages: e.Base().Usages()}
	tested := map[rules.Ref]bool{}
	for _, rule := range r.base.Rules() {
		rule.If.EachTest(func(test *rules.Condition) {
			for _, ref := range test.Variables() {
				tested[ref] = true
			}
		})
	}
	for i := range r.schema {
		if !tested[rules.Ref{Index: i}] {
			r.schema[i].Role = features.Unused
		}
	}
	r.keepMembers(func(argument int) features.Role { return d.Inputs[argument].Role })
	r.plan(e, "SELECT row_id, input, code, x FROM "+p.Entries(r.schema))
}

// PlanWritten plans written rules. ml_predict gives their first output, and so does the SQL.
func PlanWritten(p *sqlgen.Plan, d *models.Description, e *engine.Engine) {
	r := &planner{Plan: p, description: d, base: e.Base(), schema: slices.Clone(d.Inputs), written: true}
	r.usages = r.base.Usages()
	if len(r.base.Outputs) == 0 {
		p.Refuse("its rules have no VAR_OUTPUT")
		return
	}
	for i := range r.schema {
		r.schema[i].Role = features.Unused
	}
	r.keepMembers(func(int) features.Role { return features.Bag })
	entries := "SELECT row_id, input, code, x, '' AS printed FROM " + p.Entries(r.schema)
	if len(r.schema) > 0 {
		entries = sqlgen.UnionAll(entries, r.readArguments())
	}
	r.plan(e, entries)
}

// keepMembers gives each collection just the keys that the rules read.
func (r *planner) keepMembers(roleOf func(argument int) features.Role) {
	for _, in := range r.base.Inputs[r.base.Arguments():] {
		argument := &r.schema[in.Member.Argument]
		if argument.Role == features.Unused {
			argument.Role, argument.Keys = roleOf(in.Member.Argument), &features.Dictionary{}
		}
		argument.Keys.Add(value.String(in.Member.Key))
	}
}

// readArguments is a query (row_id, input, code, x, printed) that reads the arguments of written rules as Run.Read
// does, with the term that each names as its code, or -1 for other text. They are numbered after the inputs of the
// schema, and their places among the literals after that.
func (r *planner) readArguments() string {
	var arguments []int
	unread, lenient := []int{sqlgen.Constant}, []int{sqlgen.Constant}
	for i := range r.schema {
		in, usage := &r.base.Inputs[i], &r.usages[i]
		if arguments = append(arguments, i); !usage.ReadsNumber(in) {
			unread = append(unread, i)
		}
		if usage.TakesAnyText(in) || r.schema[i].Role == features.Bag {
			lenient = append(lenient, i)
		}
		for _, term := range in.Terms {
			r.CheckText(term.Name, in.Name)
		}
		if in.Initial.Kind == value.Text && !initialNumber(in).IsNumber() && usage.ReadsNumber(in) {
			r.Refuse("the initial value of %q is text, and its number is read", in.Name)
		}
	}
	numbers, literals := r.Numbers(arguments), r.literals()
	words := r.Table("words", "input folded word:text", "term x:real", r.addWords)
	return sqlgen.UnionAll(fmt.Sprintf(`SELECT n.row_id, n.input + %[1]d,
	  coalesce(w.term, f.term, CASE WHEN n.word IS NOT NULL THEN -1 END), CASE
	    WHEN w.term IS NOT NULL THEN w.x WHEN f.term IS NOT NULL THEN f.x
	    WHEN n.x IS NOT NULL OR n.word IS NULL THEN n.x
	    WHEN lower(n.word) = 'true' THEN 1e0 WHEN lower(n.word) = 'false' THEN 0e0
	    WHEN n.input IN (%[2]s) THEN 0e0 WHEN n.input IN (%[7]s) OR l.cell IS NOT NULL THEN NULL ELSE %[3]s END,
	  n.printed
	FROM %[4]s AS n
	LEFT JOIN %[5]s AS w ON w.input = n.input AND w.folded = 0 AND w.word = n.word
	LEFT JOIN %[5]s AS f ON f.input = n.input AND f.folded = 1 AND f.word = lower(%[6]s)
	LEFT JOIN %[8]s AS l ON l.input = n.input AND l.word = n.word`,
		len(r.schema), sqlgen.List(unread), r.Complain("n", "is neither a number nor one of its terms"), numbers, words,
		r.Trim("n.word"), sqlgen.List(lenient), literals), r.placeAmongLiterals(numbers, literals))
}

// addWords lists the names of the terms as they are, and in lower case for the first of each.
func (r *planner) addWords(add sqlgen.Add) {
	for input := range r.schema {
		taken := [2]map[string]bool{{}, {}}
		for position, term := range r.base.Inputs[input].Terms {
			var x value.Value
			if term.Shape == rules.Singletons {
				x = value.Float(term.Params[0])
			} else if _, isNumber := value.String(term.Name).Number(); isNumber {
				continue
			}
			for folded, word := range []string{term.Name, strings.ToLower(term.Name)} {
				if !taken[folded][word] {
					taken[folded][word] = true
					add(sqlgen.Int(input), sqlgen.Int(folded), value.String(word), sqlgen.Int(position), x)
				}
			}
		}
	}
}

// entry picks a column of an argument's entry.
func (r *planner) entry(argument int, column string) string {
	if r.written {
		argument += len(r.schema)
	}
	return fmt.Sprintf("max(CASE WHEN input = %d THEN %s END)", argument, column)
}

// number is the column with a variable's number, which is NULL if it is missing.
func (r *planner) number(ref rules.Ref) string {
	if ref.Output {
		r.Refuse("a term reads the output %q", r.base.Variable(ref).Name)
		return "NULL"
	}
	name, aggregate := fmt.Sprint("x", ref.Index), r.entry(ref.Index, "x")
	if r.columns[name] != "" {
		return name
	}
	if member := r.base.Inputs[ref.Index].Member; member != nil {
		aggregate = fmt.Sprintf("coalesce(max(CASE WHEN input = %d AND code = %d THEN x END), 0e0)",
			member.Argument, r.schema[member.Argument].Keys.Find(value.String(member.Key)))
		if r.written {
			given := r.entry(member.Argument, "coalesce(x, code)")
			aggregate = fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s END", given, aggregate)
		}
	}
	if in := &r.base.Inputs[ref.Index]; r.written && in.IsCategory() {
		keys := make([]string, len(in.Terms))
		for i, term := range in.Terms {
			keys[i] = r.Number(term.Params[0])
		}
		aggregate = r.entry(ref.Index, "CASE WHEN x IN ("+strings.Join(keys, ", ")+") THEN x END")
	}
	in := &r.base.Inputs[ref.Index]
	if initial := initialNumber(in); initial.IsNumber() {
		aggregate = fmt.Sprintf("CASE WHEN %s IS NULL THEN %s ELSE %s END",
			r.entry(ref.Index, "coalesce(x, code)"), r.Number(initial.Float()), aggregate)
	}
	if in.Clamped && in.Range != nil {
		aggregate = r.clamped(aggregate, in.Range)
	}
	r.columns[name] = aggregate
	return name
}

// clamped holds a number, which may be NULL, within a range.
func (r *planner) clamped(x string, within *rules.Interval) string {
	return r.fill("CASE WHEN $1 < $2 THEN $2 WHEN $1 > $3 THEN $3 ELSE $1 END",
		x, r.Number(within.Low), r.Number(within.High))
}

// namedTerm is the column with the term that an argument names, which is NULL if it names none.
func (r *planner) namedTerm(argument int) string {
	name := fmt.Sprint("t", argument)
	r.columns[name] = r.entry(argument, "nullif(code, -1)")
	return name
}

func (r *planner) isKey(ref rules.Ref) bool {
	return !ref.Output && ref.Index < len(r.schema) && r.schema[ref.Index].Role == features.Categorical
}

// wideStep adds a step with the row_id, the carried columns and the named expressions.
func (r *planner) wideStep(name, carried string, columns map[string]string, from string) string {
	if len(columns) > maxColumns {
		r.Refuse("its rules need %d %s, and the limit is %d", len(columns), name, maxColumns)
	}
	var list strings.Builder
	for _, column := range slices.Sorted(maps.Keys(columns)) {
		fmt.Fprintf(&list, ",\n\t  %s AS %s", columns[column], column)
	}
	return r.Step(name, "SELECT row_id%s%s\n\tFROM %s", carried, list.String(), from)
}

// numbers adds a table of numbers.
func (r *planner) numbers(name, key, values string, rows [][]float64) string {
	return r.Table(name, key, values, func(add sqlgen.Add) {
		for _, row := range rows {
			cells := make([]value.Value, len(row))
			for i, x := range row {
				cells[i] = features.Canonical(value.Float(x))
			}
			add(cells...)
		}
	})
}

// initialNumber is an input's initial value or, if that names one of its categories, the number that stands for it.
func initialNumber(in *rules.Input) value.Value {
	i := slices.IndexFunc(in.Terms, func(t rules.Term) bool { return t.Name == in.Initial.Text() })
	if i >= 0 && in.IsCategory() {
		return value.Float(in.Terms[i].Params[0])
	}
	return in.Initial
}
