package sqlext

import (
	"context"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/models/fuzzy/check"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "fuzzy_check(name [, source])",
	Columns:   []string{"finding TEXT", "label TEXT", "detail TEXT", "rows INTEGER", "example TEXT"},
	Text: "Checks written rules. `label` is a rule's, or else the name of a variable, and `example` is a row as a JSON " +
		"object, which `ml_explain` takes. The findings that count `rows` need a source, whose columns are matched by name.\n\n" +
		"| Finding | Meaning |\n|---|---|\n" +
		"| `gap` | there is a row on which no rule gives the output an answer |\n" +
		"| `conflict` | two rules of one priority can both hold fully, and disagree |\n" +
		"| `dead` | the rule can never hold, or an earlier priority always decides first |\n" +
		"| `undecided` | the search for one of those three was too long |\n" +
		"| `unreadable` | rows that scoring would refuse |\n" +
		"| `uncovered` | rows on which no rule fires |\n" +
		"| `tie` | rows on which two labels are equally strong |\n" +
		"| `missing` | rows without this input |\n" +
		"| `unseen` | the rule names a category that no row has |\n" +
		"| `hits` | rows on which the rule fires; every rule has this finding |",
	Example: `SELECT fuzzy_define('ticket', 'FUNCTION_BLOCK VAR_INPUT age : INT; END_VAR VAR_OUTPUT fare : TEXT; END_VAR
RULEBLOCK
  RULE young : IF age <= 18 THEN fare IS child;
  RULE grown : IF age >= 18 THEN fare IS adult;
END_RULEBLOCK END_FUNCTION_BLOCK') ->> 'labels' AS labels;
SELECT finding, label, example FROM fuzzy_check('ticket');`,
}, bridge.Table{Access: bridge.Direct, NewCursor: bridge.Rows(fuzzyCheck)})

func fuzzyCheck(call *bridge.Call, request *bridge.Request) (cells []value.Value, err error) {
	m, written, err := lookUpWritten(call, request.Args[0])
	if err != nil {
		return nil, err
	}
	var rows *features.Table
	var inputs []*features.Column
	if request.Args[1].Kind != value.Null {
		if rows, inputs, err = m.readInputs(call.Conn, request.Args[1]); err != nil {
			return nil, err
		}
	}
	findings, err := inBackground(call.Conn, m.name, func(ctx context.Context, _ models.Progress) ([]check.Finding, error) {
		if rows == nil {
			return check.Text(ctx, written.Engine())
		}
		return check.Rows(ctx, written.Engine(), inputs, rows.Rows)
	})
	for _, f := range findings {
		var rows value.Value
		if f.Rows >= 0 {
			rows = value.Int(int64(f.Rows))
		}
		cells = append(cells, value.String(f.Kind), textOrNull(f.Label), value.String(f.Detail), rows, textOrNull(f.Example))
	}
	return cells, err
}

func lookUpWritten(call *bridge.Call, name value.Value) (*openModel, *fuzzy.Written, error) {
	m, err := lookUp(call, name)
	if err != nil {
		return nil, nil, err
	}
	written, is := m.Model.(*fuzzy.Written)
	if !is {
		const reason = "is not written rules; for a tree, give ml_export(name, 'fcl') to fuzzy_define first"
		return nil, nil, m.wrap(models.Unsupported(m.Model, reason))
	}
	return m, written, nil
}

// readInputs copies a source into memory, and finds the column of each of the model's inputs.
func (m *openModel) readInputs(conn *bridge.Conn, source value.Value) (*features.Table, []*features.Column, error) {
	rows, err := readSource(conn, source, m.name)
	if err != nil {
		return nil, nil, err
	}
	places, err := m.description.MatchColumns(rows.Names())
	inputs := make([]*features.Column, len(places))
	for i, place := range places {
		inputs[i] = rows.Columns[place]
	}
	return rows, inputs, m.wrap(err)
}
