package sqlext

import (
	"context"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/evaluate"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_importance(name, source)",
	Columns:   []string{"input TEXT", "importance REAL", "std_error REAL"},
	Text: "Gives each input's importance, the greatest first: how much the RMSE or the log loss rises when its column " +
		"is shuffled among the rows. The source has the inputs and the target, matched by name, and at most 10,000 of its " +
		"rows are used. Give it rows that training did not see. Inputs that say the same share their importance.",
	Example: "SELECT input, round(importance, 1) AS importance FROM ml_importance('taste', 'ratings');",
}, bridge.Table{Access: bridge.Direct, NewCursor: bridge.Rows(importance)})

func importance(call *bridge.Call, request *bridge.Request) (cells []value.Value, err error) {
	m, err := lookUp(call, request.Args[0])
	if err != nil {
		return nil, err
	}
	rows, err := readSource(call.Conn, request.Args[1], m.name)
	if err != nil {
		return nil, err
	}
	figures, err := inBackground(call.Conn, m.name, func(ctx context.Context, _ models.Progress) ([]evaluate.Metric, error) {
		return evaluate.Importance(ctx, m.Model, rows)
	})
	for _, figure := range figures {
		cells = append(cells, value.String(figure.Name), value.Float(figure.Value), value.Float(figure.StdError))
	}
	return cells, m.wrap(err)
}
