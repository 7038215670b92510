package sqlext

import (
	"runtime"

	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_explain_rows(name, source [, id_column [, k]])",
	Columns:   []string{"id KEY", "rank INTEGER", "kind TEXT", "reason TEXT", "weight REAL", "item KEY"},
	Text: "Gives `ml_explain` for every row of a source, or its first `k` reasons. Columns are matched to the model's " +
		"inputs by name. `id` is the value of `id_column`, or else the row's number from 1. For written rules, rank 1 is " +
		"the rule that decides.",
	Example: "SELECT id, kind, reason\n" +
		"FROM ml_explain_rows('taste', 'SELECT * FROM ratings WHERE user_id = 1', 'movie_id', 1) LIMIT 3;",
}, bridge.Table{Access: bridge.Direct, NewCursor: func() bridge.Cursor { return &mappedRows{prepare: explainRows} }})

func explainRows(conn *bridge.Conn, m *openModel, request *bridge.Request) (threads int, newMapper func() rowMapper, err error) {
	explainer, err := m.explainer(conn)
	if err != nil {
		return 0, nil, err
	}
	most, err := countArgument("k", request.Args[3])
	namer, threads := m.namer(conn), runtime.GOMAXPROCS(0)
	if m.description.Catalog != nil {
		threads = 1 // only the calling thread can look titles up
	}
	explain := func(out []value.Value, id value.Value, inputs []value.Value) ([]value.Value, error) {
		reasons, err := explainer.Explain(inputs, namer)
		for i, r := range reasons[:min(most, len(reasons))] {
			out = append(out, id, value.Int(int64(i+1)), value.String(r.Kind), value.String(r.Text), value.Float(r.Weight), r.Item)
		}
		return out, err
	}
	return threads, func() rowMapper { return explain }, err
}
