package choice

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
)

// habits are the ways in which users and items are treated differently.
type habits struct {
	// weight, confidence and penalty are the powers of a key's count, over the typical count, that make its stance.
	// excess is a further power in the weight, which sets in above the typical count.
	weight, excess, confidence, penalty float64
	// coldShare is how much of its profile a key without pairs gets: an untried item ranks below a usual one.
	coldShare float64
}

// Heavy users and hits would otherwise claim most of the factors, and one of many choices says less than one of few.
var (
	userHabits = habits{weight: 0.2, excess: -0.6, confidence: -0.32, penalty: 0.1, coldShare: 1}
	itemHabits = habits{excess: -0.55, confidence: -0.15, penalty: 0.1, coldShare: 0.25}
)

// mostEvenness bounds the powers, so that a stance stays finite.
const mostEvenness = 2

// stance says how one user or item enters the loss.
type stance struct {
	weight     float32 // of all its pairs, chosen or not
	confidence float32 // of its chosen pairs, on top of that
	penalty    float32 // of its vector's length, relative to weight
}

// census counts the pairs of each user, or of each item, as they were when its vector was last fitted.
type census struct {
	habits
	counts []int32
	// typical is the geometric mean, over all pairs, of their key's count.
	typical float64
	// evenness multiplies the powers of the habits.
	evenness float64
}

func newCensus(pairs *models.Pairs, h habits) census {
	c := census{habits: h, evenness: 1, counts: make([]int32, len(pairs.Starts)-1)}
	logs := 0.0
	for key := range c.counts {
		c.counts[key] = pairs.Starts[key+1] - pairs.Starts[key]
		logs += float64(c.counts[key]) * math.Log(float64(max(c.counts[key], 1)))
	}
	c.typical = math.Exp(logs / float64(len(pairs.Items)))
	return c
}

func (c *census) stance(count int32) stance {
	size := float64(max(count, 1)) / c.typical
	whole, above := c.evenness*math.Log(size), c.evenness*math.Log((1+size*size)/2)/2
	return stance{
		weight:     float32(math.Exp(c.weight*whole + c.excess*above)),
		confidence: float32(math.Exp(c.confidence * whole)), penalty: float32(math.Exp(c.penalty * whole)),
	}
}

func (c *census) stances() []stance {
	byCount, stances := make([]stance, slices.Max(c.counts)+1), make([]stance, len(c.counts))
	for key, count := range c.counts {
		if byCount[count].weight == 0 {
			byCount[count] = c.stance(count)
		}
		stances[key] = byCount[count]
	}
	return stances
}

// active counts the keys that have a pair.
func active(counts []int32) (keys int) {
	for _, count := range counts {
		keys += int(min(count, 1))
	}
	return keys
}

func (c *census) code(coder *codec.Coder, keys int) {
	codec.Numbers(coder, "counts", &c.counts)
	coder.Float("typical_count", &c.typical)
	coder.Float("evenness", &c.evenness)
	coder.Require(len(c.counts) == keys && codec.Within(c.counts, 0, math.MaxInt32) &&
		c.typical >= 1 && c.typical <= largest && c.evenness >= 0 && c.evenness <= mostEvenness,
		"its counts are out of range")
}
