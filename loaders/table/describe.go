package table

import (
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

// describe reports what was decided for each column, and what the user may want to decide otherwise.
func (l *loader) describe(plan *sheet.Plan) {
	l.Report.Format = l.sheet.File.Name + " (" + l.sheet.Describe() + ")"
	table := &l.Report.Tables[0]
	if table.Rows == 0 {
		l.Note("the file has no rows below its header")
	}
	for _, i := range l.kept {
		field, parser, inference := plan.Fields[i], plan.Parsers[i], plan.Inferences[i]
		column := loaders.Column{Name: field.Name, Type: parser.SQLType(), Remark: parser.Remark()}
		if existing := l.existingColumn(field); existing != nil {
			column.Type = existing.declared
		}
		table.Columns = append(table.Columns, column)
		if cell, ok := inference.Counterexample(); ok {
			l.Note("%s is read as text, although most of it is numbers or dates: %s holds %s",
				field.Name, l.sheet.Where(cell.Line), value.String(cell.Cell).Quoted())
		}
		if cell, ok := inference.Rounded(); ok {
			l.Note("%s holds %s on %s, a code whose last digits a spreadsheet has lost; export the data again",
				field.Name, value.String(cell.Cell).Quoted(), l.sheet.Where(cell.Line))
		}
	}
}
