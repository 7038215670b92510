package models

import (
	"errors"
	"fmt"
)

// ErrUnsupported marks a function that does not apply to a model.
var ErrUnsupported = errors.New("this function does not apply")

// Unsupported says that a model cannot do something. The reason names a function that does apply.
func Unsupported(model Model, reason string) error {
	d := model.Describe()
	return fmt.Errorf("%w: this %s model for %s %s", ErrUnsupported, d.Family, d.Task, reason)
}

// AsRecommender returns the model as a Recommender, or says that it is none.
func AsRecommender(model Model) (Recommender, error) {
	if recommender, is := model.(Recommender); is && model.Describe().Catalog != nil {
		return recommender, nil
	}
	return nil, Unsupported(model, `has no users and items; score rows with ml_predict, or train a recommender `+
		`with the options "user" and "item", and a target that is a number or NULL`)
}
