package sqlext

import (
	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_explain(name, inputs [, options])",
	Columns:   []string{"kind TEXT", "reason TEXT", "weight REAL", "item KEY"},
	Text: "Gives the parts of one score. `inputs` is a JSON array by position, or an object by name; where a " +
		"model's only input is a set or an object, it may be just that. A factorization " +
		"machine gives its bias, inputs and pairs, which add up to `ml_score` (before any probability link), and for a " +
		"recommender the user's own items that count most. Fuzzy models give the rules that fired, in words, with their " +
		"strength; written rules give their `BECAUSE` where they have one, their label as `item`, and the deciding rule " +
		"first. An LS-SVM gives the inputs and the training rows that count most. Items are named by the `title`, " +
		"`name` or `description` in a table that has the model's item column. A recommender from `fm_train` " +
		"takes the options of `ml_recommend`, and explains the score in that list before any `diversity`. Its kinds are " +
		"`history`, `sequence`, `neighbour`, `repeat`, `profile`, `context`, `trend` and `bias`; " +
		"see [Recommending](recommending.md#reasons).",
	Example: "SELECT kind, reason FROM ml_explain('taste', json_array(1, 10)) LIMIT 3;",
}, bridge.Table{Access: bridge.Reads, NewCursor: bridge.Rows(explain)})

func explain(call *bridge.Call, request *bridge.Request) (cells []value.Value, err error) {
	m, err := lookUp(call, request.Args[0])
	if err != nil {
		return nil, err
	}
	explainer, err := m.explainer(call.Conn)
	if err != nil {
		return nil, err
	}
	inputs, err := m.jsonInputs(request.Args[1])
	if err != nil {
		return nil, err
	}
	var reasons []models.Reason
	if options := optionsArgument(request.Args, 2); options == "" {
		reasons, err = explainer.Explain(inputs, m.namer(call.Conn))
	} else {
		reasons, err = m.pending.Explain(m.Model, inputs, options, m.namer(call.Conn))
	}
	cells = make([]value.Value, 0, 4*len(reasons))
	for _, r := range reasons {
		cells = append(cells, value.String(r.Kind), value.String(r.Text), value.Float(r.Weight), r.Item.Clone())
	}
	return cells, m.wrap(err)
}

// Explain implements models.Explainer, for a recommender that can count the pending updates as a query.
func (m *openModel) Explain(inputs []value.Value, name models.Namer) ([]models.Reason, error) {
	return m.pending.Explain(m.Model, inputs, "", name)
}

func (m *openModel) explainer(conn *bridge.Conn) (models.Explainer, error) {
	if _, can := m.Model.(models.QueryExplainer); can {
		return m, nil
	}
	model, err := m.whole(conn)
	if explainer, can := model.(models.Explainer); can || err != nil {
		return explainer, m.wrap(err)
	}
	return nil, m.wrap(models.Unsupported(m.Model, "cannot explain a score; ml_score gives it whole"))
}

// jsonInputs reads the model's inputs from one argument, a JSON array or object.
func (m *openModel) jsonInputs(given value.Value) ([]value.Value, error) {
	inputs := make([]value.Value, len(m.description.Inputs.Arguments()))
	return inputs, m.wrap(m.description.ParseInputs(jsonvalue.FromBlob(given.Clone()).String(), inputs))
}
