package ials

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
)

// trainingSide is the users or the items of some training pairs, whose values are preferences.
type trainingSide struct {
	frequencies
	pairs      *models.Pairs
	keyWeights []weights
	// gramWeights are the keys' weights, but zero for a key without pairs, which nobody can be said to have passed over.
	gramWeights []float32
}

func newTrainingSide(pairs *models.Pairs, c frequencies) *trainingSide {
	p := &trainingSide{frequencies: c, pairs: pairs, keyWeights: c.allWeights(), gramWeights: make([]float32, len(c.counts))}
	for key, count := range p.counts {
		p.gramWeights[key] = p.keyWeights[key].weight * float32(min(count, 1))
	}
	return p
}

// interactions is who chose what, seen from both sides.
type interactions struct {
	users, items *trainingSide
	threads      int
	// excluded holds the pairs of the users who are left out of the items' fit, or is nil.
	excluded *models.Pairs
}

func newInteractions(byUser *models.Pairs, items, threads int) *interactions {
	byItem := byUser.Transposed(items)
	return &interactions{
		newTrainingSide(byUser, newFrequencies(byUser, userWeighting)), newTrainingSide(byItem, newFrequencies(byItem, itemWeighting)), threads, nil,
	}
}

// density is about the chance that a pair like the chosen ones is chosen.
func (e *interactions) density() float64 {
	return e.users.typical * e.items.typical / float64(len(e.users.pairs.Items))
}

// noise estimates the strength of the strongest factor that chance alone would give: the largest singular value of
// a random matrix with the rows and columns of this one. A penalty removes the factors that are weaker than itself.
func (e *interactions) noise(l *loss) float64 {
	byUser, byItem := make([]float64, len(e.users.counts)), make([]float64, len(e.items.counts))
	for user, own := range e.users.keyWeights {
		items, preferences := e.users.pairs.Of(int32(user))
		for i, item := range items {
			other := e.items.keyWeights[item]
			_, target := l.terms(1, float32(l.confidence)*own.confidence*other.confidence, preferences[i])
			variance := float64(target * target * own.weight * other.weight / (own.penalty * other.penalty))
			byUser[user] += variance
			byItem[item] += variance
		}
	}
	typicalLength := func(variances []float64) float64 {
		var sum, squares float64
		for _, variance := range variances {
			sum, squares = sum+variance, squares+variance*variance
		}
		return math.Sqrt(squares / sum)
	}
	return typicalLength(byUser) + typicalLength(byItem)
}

// trainingInteractions excludes the users who show nothing of which items go together: those with one item, and those
// with so many more than everyone else that they cannot be one person.
func trainingInteractions(pairs *models.Pairs, items, threads int) *interactions {
	const fewestUsers, rare, farBeyond = 10, 100, 10
	all := frequencies{}.recounted(pairs)
	counts := slices.DeleteFunc(slices.Clone(all.counts), func(count int32) bool { return count < 2 })
	if len(counts) < fewestUsers {
		return newInteractions(pairs, items, threads)
	}
	slices.Sort(counts)
	all.fewest, all.most = 2, farBeyond*counts[len(counts)-2-len(counts)/rare]
	var excluded *models.Pairs
	if slices.ContainsFunc(all.counts, func(count int32) bool { return count > 0 && !all.includes(count) }) {
		excluded = pairs.Keep(func(user, _ int32) bool { return !all.includes(all.counts[user]) })
		pairs = pairs.Keep(func(user, _ int32) bool { return all.includes(all.counts[user]) })
	}
	e := newInteractions(pairs, items, threads)
	e.users.fewest, e.users.most, e.excluded = all.fewest, all.most, excluded
	return e
}
