package sqlext

import (
	"context"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/drift"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_check(name, source)",
	Columns:   []string{"input TEXT", "finding TEXT", "rows INTEGER", "share REAL", "example"},
	Text: "Compares new rows with those that a model was trained on, and lists how they differ. Columns are matched " +
		"by name, and the target is checked if it is there. `rows` and `share` say how many rows a finding concerns.\n\n" +
		"| Finding | Meaning | `example` |\n|---|---|---|\n" +
		"| `missing column` | the source lacks the input | |\n" +
		"| `unreadable` | scoring would fail, as on text in a numeric input | the first such value |\n" +
		"| `unseen keys` | keys, or whole sets, that the model does not know | the first such value |\n" +
		"| `out of range` | numbers so far outside those of training that they count as the nearer end | the first such value |\n" +
		"| `missing values` | far more are missing than in training | both shares |\n" +
		"| `drift` | a tenth of the rows or more would have to change to match the histogram of training, and chance does not " +
		"explain it | the range or key that gained most |\n" +
		"| `likely swap` | two columns fit each other's input far better than their own | the other input |",
	Example: "SELECT * FROM ml_check('taste', 'SELECT user_id + 400 AS user_id, movie_id, rating * 10 AS rating FROM ratings');",
}, bridge.Table{Access: bridge.Direct, NewCursor: bridge.Rows(checkRows)})

func checkRows(call *bridge.Call, request *bridge.Request) (cells []value.Value, err error) {
	m, err := lookUp(call, request.Args[0])
	if err != nil {
		return nil, err
	}
	if m.description.Rows == 0 {
		return nil, m.wrap(models.Unsupported(m.Model, "was trained on no rows; fuzzy_check checks written rules"))
	}
	model, err := m.whole(call.Conn)
	if err != nil {
		return nil, m.wrap(err)
	}
	rows, err := readRows(call.Conn, request.Args[1], m.name, m.description.Inputs.Names())
	if err != nil || rows.Rows == 0 {
		return nil, err
	}
	findings, err := inBackground(call.Conn, m.name, func(ctx context.Context, _ models.Progress) ([]drift.Finding, error) {
		return drift.Check(ctx, model.Describe(), rows)
	})
	for _, f := range findings {
		cells = append(cells, value.String(f.Input), value.String(f.Kind), value.Int(int64(f.Rows)),
			value.Float(float64(f.Rows)/float64(rows.Rows)), f.Example)
	}
	return cells, m.wrap(err)
}
