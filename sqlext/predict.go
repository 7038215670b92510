package sqlext

import (
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_predict(name, input, ...)",
	Text: "Predicts one row: a rating within the scale seen, a label as it was stored, a number, or a ranking score. " +
		"Inputs go by position or, for a model with several, as one `json_object(...)` by name, in which any may be " +
		"left out. An unseen key or a missing value falls back on what is known, so a trained model never answers NULL.",
	Example: "SELECT title, round(ml_predict('taste', 1, movie_id), 1) AS stars FROM movies LIMIT 3;",
}, bridge.Reads, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	result, err := scoreRow(call, args, models.WantPrediction)
	if err != nil {
		return value.Value{}, err
	}
	return result.Prediction, nil
})

var _ = scalar(Function{
	Signature: "ml_score(name, input, ...)",
	Text: "Scores one row, with the inputs of `ml_predict`. For a recommender it is the score that `ml_recommend` " +
		"orders by; for two classes, the probability of the positive label; for more, that of the predicted one; " +
		"otherwise the predicted number.",
	Example: "SELECT title FROM movies\n" +
		"ORDER BY ml_score('taste', json_object('user_id', 1, 'movie_id', movie_id)) DESC LIMIT 3;",
}, bridge.Reads, func(call *bridge.Call, args []value.Value) (value.Value, error) {
	result, err := scoreRow(call, args, models.WantScore)
	if err != nil {
		return value.Value{}, err
	}
	return value.Float(result.Score), nil
})

func scoreRow(call *bridge.Call, args []value.Value, want models.Want) (*models.Result, error) {
	m, err := lookUp(call, args[0])
	if err != nil {
		return nil, err
	}
	inputs := args[1:]
	if len(inputs) != len(m.row) {
		if inputs, err = m.inputs(inputs); err != nil {
			return nil, err
		}
	}
	if err := m.ownScorer().Score(inputs, want, &m.result); err != nil {
		return nil, m.wrap(err)
	}
	return &m.result, nil
}
