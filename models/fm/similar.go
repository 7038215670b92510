package fm

import "github.com/fmsql/fmsql/models"

// Similarities implements models.Neighbourly. Users and items are alike if the same choices involve them, and the
// keys of a context if they act alike on the ratings.
func (r *recommender) Similarities(input int, key int32, dst []float32) error {
	switch {
	case input < models.FirstContextInput:
		r.choices.Similarities(input, key, dst)
		return nil
	case r.machine != nil:
		return r.machine.Similarities(input, key, dst)
	}
	return models.Unsupported(r, "compares users or items, not the keys of its context")
}
