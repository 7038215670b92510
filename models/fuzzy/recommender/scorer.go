package recommender

import (
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/value"
)

// scorer keeps its taste while the user stays the same.
type scorer struct {
	model *Model
	taste *Taste
}

// NewScorer implements models.Model.
func (m *Model) NewScorer() models.Scorer { return &scorer{model: m} }

func (s *scorer) Score(inputs []value.Value, want models.Want, result *models.Result) error {
	user, item := s.model.Pair(inputs)
	if fresh := s.taste == nil; fresh || s.taste.user != user {
		if fresh {
			s.taste = s.model.NewTaste()
		}
		s.taste.Visit(&models.Visitor{User: user})
	}
	if want&models.WantPrediction != 0 {
		result.Prediction = value.Float(s.taste.Prediction(item))
	}
	if want&models.WantScore != 0 {
		result.Score = float64(s.taste.Score(item))
	}
	return nil
}

// Pair numbers the user and the item of a row. Either may be Unknown.
func (m *Model) Pair(inputs []value.Value) (user, item int32) {
	return m.Catalog.Users.Find(inputs[models.UserInput]), m.Catalog.Items.Find(inputs[models.ItemInput])
}
