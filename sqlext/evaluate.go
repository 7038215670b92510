package sqlext

import (
	"context"
	"fmt"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/evaluate"
	"github.com/fmsql/fmsql/models/train"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_evaluate(name, source [, options])",
	Columns:   []string{"metric TEXT", "value NUMERIC", "baseline REAL", "std_error REAL", "baseline_name TEXT"},
	Text: "Measures a model on rows whose columns are matched by name. `baseline` is the same metric for what " +
		"`baseline_name` says: the training mean, the majority class, or the best of popularity, recent popularity and, with " +
		"`include_seen`, buying again. A metric that the rows cannot give is NULL, and a row named `note` says why.\n\n" +
		"| Task | Metrics |\n|---|---|\n" +
		"| Numbers and ratings | `rmse`, `mae`, `r2` |\n" +
		"| Classes | `accuracy`, `auc`, `logloss`, `precision`, `recall`, `f1`; past two classes, means over the classes |\n" +
		"| Recommenders | `precision@10`, `recall@10`, `ndcg@10`, `map@10`, `coverage@10`, over all unseen items |\n\n" +
		"It also gives `rows` and, for a recommender, the distinct `cold_users` and `cold_items` that training lacked, " +
		"the `seen_pairs` that it had, and the `users` that the top-k metrics cover: everyone with a hit to find, known " +
		"or not. They make one list for each user and context, and leave seen pairs out. A `note` counts the rows " +
		"that are older than a timed model's newest event.\n\n" +
		"| Option | Meaning |\n|---|---|\n" +
		"| `against` | another model as the baseline; `std_error` is then that of the paired difference |\n" +
		"| `weight` | the column of row weights, by default the model's own if the source has it. Rows of weight 0 are " +
		"left out. Without ratings, a recommender's weights are quantities, and every user counts the same |\n" +
		"| `threshold` | for two classes, the probability from which a row counts as positive; by default the likelier label |\n" +
		"| `folds` | cross-validate: train with the model's options on all but one of so many folds of the source, measure " +
		"on that fold, and give the mean over the folds. The stored model stays as it is |\n" +
		"| `k`, `among`, `exclude`, `diversity`, `include_seen` | as in `ml_recommend` |\n" +
		"| `replay` | `true` goes through each user's baskets in order of time, and predicts each from those before it |\n" +
		"| `liked` | the lowest rating that is a hit; by default the scale's top quarter, 4 of 1 to 5 |",
	Example: "SELECT fm_train('trial', 'SELECT * FROM ratings WHERE ml_random(1, user_id, movie_id) < 0.8', 'rating') " +
		"->> 'rows' AS trained_on;\n" +
		"SELECT metric, round(value, 2) AS value, round(baseline, 2) AS baseline\n" +
		"FROM ml_evaluate('trial', 'SELECT * FROM ratings WHERE ml_random(1, user_id, movie_id) >= 0.8')\n" +
		"WHERE metric IN ('rmse', 'ndcg@10');",
}, bridge.Table{Access: bridge.Direct, NewCursor: bridge.Rows(evaluateModel)})

func evaluateModel(call *bridge.Call, request *bridge.Request) (cells []value.Value, err error) {
	m, err := lookUp(call, request.Args[0])
	if err != nil {
		return nil, err
	}
	rows, err := readSource(call.Conn, request.Args[1], m.name)
	if err != nil {
		return nil, err
	}
	options := optionsArgument(request.Args, 2)
	var rival *openModel
	if name := evaluate.Against(options); name != "" {
		if rival, err = lookUp(call, value.String(name)); err != nil {
			return nil, fmt.Errorf(`option "against": %w`, err)
		}
	}
	var again [2]*models.Request
	var judged [2]models.Model
	for i, model := range []*openModel{m, rival} {
		if model != nil {
			if judged[i], err = model.whole(call.Conn); err != nil {
				return nil, model.wrap(err)
			}
		}
		if model != nil && evaluate.WantsFolds(options) {
			if again[i], err = train.Again(model.description, rows); err == nil {
				err = readSides(call.Conn, again[i], model.name)
			}
			if err != nil {
				return nil, model.wrap(fmt.Errorf(`option "folds": %w`, err))
			}
		}
	}
	metrics, err := inBackground(call.Conn, m.name, func(ctx context.Context, progress models.Progress) ([]evaluate.Metric, error) {
		switch {
		case again[0] != nil:
			again[0].Progress = progress
			return train.CrossValidate(ctx, rows, again[0], again[1], options)
		case rival != nil:
			return evaluate.Compare(ctx, judged[0], judged[1], rows, options)
		}
		return evaluate.Measure(ctx, judged[0], rows, options)
	})
	for _, metric := range metrics {
		figure, baseline := value.Float(metric.Value), value.Value{}
		switch {
		case metric.Note != "":
			figure = value.String(metric.Note)
		case metric.IsCount:
			figure = value.Int(int64(metric.Value))
		}
		if metric.BaselineName != "" {
			baseline = value.String(metric.BaselineName)
		}
		cells = append(cells, value.String(metric.Name), figure, value.Float(metric.Baseline),
			value.Float(metric.StdError), baseline)
	}
	return cells, m.wrap(err)
}
