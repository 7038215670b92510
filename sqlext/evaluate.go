package sqlext

import (
	"context"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_evaluate(name, source [, options])",
	Columns:   []string{"metric", "value", "baseline"},
	Text: "Measures a model on rows whose columns are matched by name. `baseline` is the same metric for the training " +
		"mean, the majority class or the popularity chart. A metric that the rows cannot give is NULL.\n\n" +
		"| Task | Metrics |\n|---|---|\n" +
		"| Numbers and ratings | `rmse`, `mae`, `r2` |\n" +
		"| Classes | `accuracy`, `auc`, `logloss`, `precision`, `recall`, `f1`; past two classes, means over the classes |\n" +
		"| Recommenders | `precision@10`, `recall@10`, `ndcg@10`, `map@10`, `coverage@10`, over all unseen items |\n\n" +
		"It also gives `rows` and, for a recommender, the distinct `cold_users` and `cold_items` that training lacked and " +
		"the `seen_pairs` that it had. The top-k metrics cover known users with a hit to find, make one list for each " +
		"user and context, and leave seen pairs out. A recommender takes the options `k`, `among`, `include_seen` and " +
		"`liked`, the lowest rating that is a hit (default: the scale's top quarter, 4 of 1 to 5).",
	Example: "SELECT fm_train('trial', 'SELECT * FROM ratings WHERE ml_random(1, user_id, movie_id) < 0.8', 'rating') " +
		"->> 'rows' AS trained_on;\n" +
		"SELECT metric, round(value, 2) AS value, round(baseline, 2) AS baseline\n" +
		"FROM ml_evaluate('trial', 'SELECT * FROM ratings WHERE ml_random(1, user_id, movie_id) >= 0.8')\n" +
		"WHERE metric IN ('rmse', 'ndcg@10');",
}, bridge.Table{Access: bridge.Direct, NewCursor: bridge.Rows(evaluate)})

func evaluate(call *bridge.Call, request *bridge.Request) (cells []value.Value, err error) {
	m, err := lookUp(call, request.Args[0])
	if err != nil {
		return nil, err
	}
	rows, err := readSource(call.Conn, request.Args[1], m.name)
	if err != nil {
		return nil, err
	}
	options, metrics := optionsArgument(request.Args, 2), new([]models.Metric)
	err = inBackground(call.Conn, m.name, func(ctx context.Context, _ models.Progress) (err error) {
		*metrics, err = models.Evaluate(ctx, m.Model, rows, options)
		return err
	})
	if err != nil {
		return nil, m.wrap(err)
	}
	for _, metric := range *metrics {
		figure := value.Float(metric.Value)
		if metric.IsCount {
			figure = value.Int(int64(metric.Value))
		}
		cells = append(cells, value.String(metric.Name), figure, value.Float(metric.Baseline))
	}
	return cells, nil
}
