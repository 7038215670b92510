package recommend

import (
	"sync/atomic"
	"weak"

	"github.com/fmsql/fmsql/internal/memory"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/value"
)

// NewScorer implements models.Model.
func (m *Model) NewScorer() models.Scorer {
	s := &rowScorer{userScorer: userScorer{model: m}, cells: make([]features.Cell, len(m.Inputs))}
	if m.Ratings != nil {
		s.rater = m.Ratings.NewScorer()
	}
	return s
}

// rowScorer scores pairs of a user and an item, in any order.
type rowScorer struct {
	userScorer
	rater models.Scorer
	cells []features.Cell
	cache *userCache
}

func (s *rowScorer) Score(inputs []value.Value, want models.Want, result *models.Result) error {
	if s.rater != nil && want&models.WantPrediction != 0 {
		if err := s.rater.Score(inputs, want, result); err != nil || want&models.WantScore == 0 {
			return err
		}
	}
	if err := s.model.Inputs.Encode(inputs, s.cells); err != nil {
		return err
	}
	s.userSignals = s.storedSignals(s.cells[models.UserInput].Key)
	s.setContext(s.cells[models.FirstContextInput:])
	if result.Score = float64(s.userScorer.Score(s.cells[models.ItemInput].Key)); s.rater == nil {
		result.SetNumber(result.Score)
	}
	return nil
}

// userCache keeps users' signals, which cost thousands of times more than one item's score. Each user has one slot.
type userCache struct{ slots []atomic.Pointer[userSignals] }

// sharedCache returns the cache that the model's scorers have in common. It lasts only while one of them holds it, so it
// can be large. Users share slots where it would outgrow its share of the memory.
func (m *Model) sharedCache() *userCache {
	const usualBytesOfUser, shareOfMemory = 10_000, 0.125
	m.caching.Lock()
	defer m.caching.Unlock()
	cache := m.cache.Value()
	if cache == nil {
		fit := int(min(shareOfMemory*float64(memory.Available())/usualBytesOfUser, float64(m.Catalog.Users.Len())))
		cache = &userCache{make([]atomic.Pointer[userSignals], max(fit, 0)+1)}
		m.cache = weak.Make(cache)
	}
	return cache
}

func (s *rowScorer) storedSignals(user int32) *userSignals {
	m := s.model
	if s.cache == nil {
		s.cache = m.sharedCache()
	}
	slot := &s.cache.slots[uint32(user-features.Unknown)%uint32(len(s.cache.slots))]
	signals := slot.Load()
	if signals == nil || signals.user != user {
		query := &models.UserQuery{User: user}
		signals = m.newUserSignals(&part.Query{UserQuery: query, Description: m.Description}, m.blends[m.situation(query)])
		slot.Store(signals)
	}
	return signals
}
