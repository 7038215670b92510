package ials

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// weighting is the frequency weighting of the users, or of the items.
type weighting struct {
	// weight, confidence and penalty are the powers of a key's count, over the typical count, that give its weights.
	// excess is a further power in the weight, which sets in above the typical count.
	weight, excess, confidence, penalty float64
	// A key with n pairs gets coldShare·prior/(prior+n) of its profile.
	coldShare, prior float64
	// foldIn multiplies the penalty of a key's last solve. The items' vectors have by then been fitted to the very
	// same choices, so that a greater penalty predicts a user's new ones better.
	foldIn float64
	// A key with fewer or more pairs than these gets a vector, but is left out of the other side's fit.
	fewest, most int32
}

// Heavy users and popular items would otherwise claim most of the factors, and one of many choices says less than one of few.
var (
	userWeighting = weighting{
		weight: 0.2, excess: -0.6, confidence: -0.32, penalty: 0.1, coldShare: 1, foldIn: 1.2, fewest: 1, most: math.MaxInt32,
	}
	itemWeighting = weighting{
		excess: -0.55, confidence: -0.15, penalty: 0.1, coldShare: 1, prior: 4, foldIn: 1, fewest: 1, most: math.MaxInt32,
	}
)

// Format 1 did not store the weighting, and had this. It must never change.
var (
	format1Users = weighting{0.2, -0.6, -0.32, 0.1, 1, 0, 1.2, 1, math.MaxInt32}
	format1Items = weighting{0, -0.55, -0.15, 0.1, 0.25, 0, 1, 1, math.MaxInt32}
)

func (w *weighting) code(c *codec.Coder) {
	numbers := []*float64{&w.weight, &w.excess, &w.confidence, &w.penalty, &w.coldShare, &w.prior, &w.foldIn}
	for i, name := range []string{"weight_power", "excess_power", "confidence_power", "penalty_power", "cold_share", "prior_pairs",
		"fold_in_penalty"} {
		c.Float(name, numbers[i])
		c.Require(math.Abs(*numbers[i]) <= 8, "its "+name+" is out of range")
	}
	c.Require(w.prior >= 0, "its prior is negative")
	codec.Whole(c, "fewest_pairs", &w.fewest)
	codec.Whole(c, "most_pairs", &w.most)
}

// raise takes all the keys' weights to a power.
func (w *weighting) raise(power float64) {
	w.weight, w.excess, w.confidence, w.penalty = power*w.weight, power*w.excess, power*w.confidence, power*w.penalty
}

// includes reports whether a key with so many pairs enters the fit of the other side's vectors.
func (w *weighting) includes(count int32) bool { return count >= w.fewest && count <= w.most }

// weights say how one user or item enters the loss.
type weights struct {
	weight     float32 // of all its pairs, chosen or not
	confidence float32 // of its chosen pairs, on top of that
	penalty    float32 // of its vector's length, relative to weight
}

// frequencies counts the pairs of each user, or of each item, as they were when its vector was last fitted.
type frequencies struct {
	weighting
	counts []int32
	// typical is the geometric mean, over all pairs, of their key's count.
	typical float64
}

func newFrequencies(pairs *models.Pairs, w weighting) frequencies {
	c := frequencies{weighting: w}.recounted(pairs)
	logs := 0.0
	for _, count := range c.counts {
		logs += float64(count) * math.Log(float64(max(count, 1)))
	}
	c.typical = math.Exp(logs / float64(len(pairs.Items)))
	return c
}

func (c frequencies) recounted(pairs *models.Pairs) frequencies {
	c.counts = make([]int32, len(pairs.Starts)-1)
	for key := range c.counts {
		c.counts[key] = pairs.Starts[key+1] - pairs.Starts[key]
	}
	return c
}

func (c *frequencies) weightsFor(count int32) weights {
	size := float64(max(count, 1)) / c.typical
	whole, above := math.Log(size), math.Log((1+size*size)/2)/2
	return weights{
		weight:     float32(math.Exp(c.weight*whole + c.excess*above)),
		confidence: float32(math.Exp(c.confidence * whole)), penalty: float32(math.Exp(c.penalty * whole)),
	}
}

func (c *frequencies) allWeights() []weights {
	byCount, keyWeights := make([]weights, slices.Max(c.counts)+1), make([]weights, len(c.counts))
	for key, count := range c.counts {
		if byCount[count].weight == 0 {
			byCount[count] = c.weightsFor(count)
		}
		keyWeights[key] = byCount[count]
	}
	return keyWeights
}

// active counts the keys that have a pair.
func active(counts []int32) (keys int) {
	for _, count := range counts {
		keys += int(min(count, 1))
	}
	return keys
}

func (c *frequencies) code(coder *codec.Coder, keys int) {
	if coder.Version() >= 2 {
		c.weighting.code(coder)
	}
	codec.Numbers(coder, "counts", &c.counts)
	coder.Float("typical_count", &c.typical)
	if power := 1.0; coder.Version() == 1 {
		coder.Float("evenness", &power)
		coder.Require(power >= 0 && power <= 2, "its frequency exponent is out of range")
		c.raise(power)
	}
	coder.Require(len(c.counts) == keys && codec.Within(c.counts, 0, math.MaxInt32) && c.typical >= 1 && c.typical <= part.Largest,
		"its counts are out of range")
}
