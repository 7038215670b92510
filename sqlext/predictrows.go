package sqlext

import (
	"cmp"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "ml_predict_rows(name, source [, id_column])",
	Columns:   []string{"id KEY", "prediction KEY", "score REAL"},
	Text: "Scores every row of a source, on all cores. Its columns are matched to the model's inputs by name, and " +
		"others are ignored, which suits wide tables. `id` is the value of `id_column`, or else the row's number from 1.",
	Example: "SELECT id, round(prediction, 1) AS stars\n" +
		"FROM ml_predict_rows('taste', 'SELECT * FROM ratings WHERE user_id = 1', 'movie_id') LIMIT 3;",
}, bridge.Table{Access: bridge.Direct, NewCursor: func() bridge.Cursor { return &mappedRows{prepare: predictRows} }})

func predictRows(_ *bridge.Conn, m *openModel, request *bridge.Request) (threads int, newMapper func() rowMapper, err error) {
	const prediction, score = 1, 2
	var want models.Want
	if request.Reads(prediction) {
		want |= models.WantPrediction
	}
	if request.Reads(score) {
		want |= models.WantScore
	}
	return runtime.GOMAXPROCS(0), func() rowMapper {
		scorer, own := m.NewScorer(), &struct {
			models.Result
			_ cpu.CacheLinePad
		}{}
		return func(out []value.Value, id value.Value, inputs []value.Value) ([]value.Value, error) {
			err := scorer.Score(inputs, cmp.Or(want, models.WantScore), &own.Result)
			return append(out, id, own.Prediction, value.Float(own.Score)), err
		}
	}, nil
}
