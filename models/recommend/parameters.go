package recommend

import (
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/recommend/contexts"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// Parameters are all that scoring takes, for an export. For a user, an item scores its bias in their situation, plus the
// weighted roots of each product, plus what a context adds. Some items score otherwise, and are listed with the user.
type Parameters struct {
	// Tables are the items' vectors in each product.
	Tables []*part.Quantized
	// Biases has those of the items for each situation.
	Biases [][]float32
	// User may be given features.Unknown.
	User func(user int32) UserParameters
	// Levels is nil without a context. Where Multiplies, the weighted lift L multiplies the score by exp(±L).
	Levels     []contexts.Level
	Multiplies bool
}

// UserParameters are those of one user.
type UserParameters struct {
	Situation int
	// Products and their Weights go with the Tables. A product is nil where it adds nothing.
	Products []*part.Product
	Weights  []part.Weights
	// Items have these Scores instead, before the context. ContextWeights are for them, after that of all others.
	Items          []int32
	Scores         []float32
	ContextWeights []float32
}

// Parameters returns the model's. They must not be changed.
func (m *Model) Parameters() *Parameters {
	p := &Parameters{Multiplies: m.multiplies}
	if m.context != nil {
		p.Levels = m.context.Levels()
	}
	var signals []int
	for _, own := range m.parts {
		if withVectors, is := own.Part.(part.WithVectors); is {
			for signal := own.first; signal < own.end; signal++ {
				if slices.ContainsFunc(m.blends[:], func(b *blend) bool { return b.unseen[signal] != part.Weights{} }) {
					p.Tables, signals = append(p.Tables, withVectors.ItemVectors()), append(signals, signal)
				}
			}
		}
	}
	for _, b := range m.blends[:inSession] {
		p.Biases = append(p.Biases, m.newUserScorer(&models.UserQuery{User: features.Unknown}, b).bias)
	}
	p.User = func(user int32) UserParameters { return m.userParameters(user, signals) }
	return p
}

func (m *Model) userParameters(user int32, signals []int) (u UserParameters) {
	query := &models.UserQuery{User: user}
	u.Situation = int(m.situation(query))
	s := m.newUserScorer(query, m.blends[u.Situation])
	for _, signal := range signals {
		product, _ := s.values[signal].(*part.Product)
		u.Products, u.Weights = append(u.Products, product), append(u.Weights, s.blend.unseen[signal])
	}
	u.Items, _ = models.Unzip(s.seen)
	for signal, v := range s.values {
		if sparse, is := v.(*part.Sparse); is && s.blend.unseen[signal] != (part.Weights{}) {
			u.Items = append(u.Items, sparse.Items...)
		}
	}
	slices.Sort(u.Items)
	u.Items, u.ContextWeights = slices.Compact(u.Items), []float32{s.blend.unseen[m.contextSignal()][0]}
	for _, item := range u.Items {
		weights, _ := s.weights(item)
		u.Scores, u.ContextWeights = append(u.Scores, s.Score(item)), append(u.ContextWeights, weights[m.contextSignal()][0])
	}
	return u
}
