package recommend

import (
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/recommend/contexts"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// userSignals is what the parts make of one user. It never changes once it is made.
type userSignals struct {
	user   int32
	blend  *blend
	values []part.Values
	bias   []float32
	// seen is set where the blend weighs repeats.
	seen []models.Rated
}

func (m *Model) newUserSignals(q *part.Query, b *blend) *userSignals {
	s := &userSignals{user: q.User, blend: b, values: make([]part.Values, m.contextSignal())}
	weighsRepeats := b.repeat != nil && !q.UnseenOnly
	for i := range m.parts {
		if p := &m.parts[i]; p.hasWeight(b.unseen) || weighsRepeats && p.hasWeight(b.repeat) {
			p.Score(q, s.values[p.first:p.end])
		}
	}
	if s.bias = b.biases(s.values, m.Catalog.Items.Len()); weighsRepeats {
		s.seen = q.Seen()
	}
	return s
}

// weights returns those that apply to an item, and whether they are the repeat weights.
func (s *userSignals) weights(item int32) ([]part.Weights, bool) {
	if _, isSeen := slices.BinarySearchFunc(s.seen, models.Rated{Item: item}, models.ByItem); isSeen {
		return s.blend.repeat, true
	}
	return s.blend.unseen, false
}

// isPersonal reports whether a signal has values that the bias does not hold.
func isPersonal(v part.Values) bool {
	_, isColumn := v.(part.Column)
	return v != nil && !isColumn
}

// userScorer implements models.UserScorer.
type userScorer struct {
	*userSignals
	model     *Model
	query     part.Query
	lifts     contexts.Lifts
	inContext bool
	// rate is made when the first rating is asked for.
	rate func(item int32) float64
}

// NewUserScorer implements models.Recommender.
func (m *Model) NewUserScorer(query *models.UserQuery) (models.UserScorer, error) {
	return m.newUserScorer(query, m.blends[m.situation(query)]), nil
}

func (m *Model) newUserScorer(query *models.UserQuery, b *blend) *userScorer {
	s := &userScorer{model: m, query: part.Query{UserQuery: query, Description: m.Description}}
	s.userSignals = m.newUserSignals(&s.query, b)
	s.setContext(query.Context)
	return s
}

func (s *userScorer) setContext(cells []features.Cell) {
	s.inContext = s.model.context != nil && s.lifts.Set(s.model.context, cells)
}

// Score gives an unknown item 0, as if nobody had chosen it.
func (s *userScorer) Score(item int32) float32 {
	if item == features.Unknown {
		return 0
	}
	weights, isRepeat := s.weights(item)
	score := s.bias[item]
	if isRepeat {
		score = 0
	}
	for signal, v := range s.values {
		if w := weights[signal]; w != (part.Weights{}) && (isPersonal(v) || isRepeat && v != nil) {
			score = part.Add(score, v.At(item), w)
		}
	}
	switch w := weights[len(s.values)]; {
	case s.inContext && s.model.multiplies:
		return multiplied(score, w[0]*s.lifts.At(item))
	case s.inContext:
		return part.Add(score, s.lifts.At(item), w)
	}
	return score
}

func (s *userScorer) Scores(dst []float32) {
	copy(dst, s.bias)
	for signal, v := range s.values {
		if w := s.blend.unseen[signal]; w != (part.Weights{}) && isPersonal(v) {
			v.AddTo(dst, w)
		}
	}
	switch w := s.blend.unseen[len(s.values)]; {
	case s.inContext && s.model.multiplies:
		lifts := make([]float32, len(dst))
		s.lifts.AddTo(lifts, w)
		for item, lift := range lifts {
			dst[item] = multiplied(dst[item], lift)
		}
	case s.inContext:
		s.lifts.AddTo(dst, w)
	}
	for _, rated := range s.seen {
		dst[rated.Item] = s.Score(rated.Item)
	}
}

func (s *userScorer) Prediction(item int32) float64 {
	if s.model.Ratings == nil {
		return float64(s.Score(item))
	}
	if s.rate == nil {
		s.rate = s.model.Ratings.NewRater(s.query.UserQuery, s.query.WholeHistory)
	}
	return s.rate(item)
}
