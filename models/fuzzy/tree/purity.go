package tree

import (
	"math"
	"slices"
)

// Split is the measure by which a node chooses its test.
type Split uint8

// The measures.
const (
	Entropy   Split = iota // fuzzy ID3's
	Ambiguity              // Yuan and Shaw's
	variance               // what Entropy comes to for a number
)

// cost is a fuzzy set's impurity times its size, so that the costs of branches add up. It takes the set's mass in
// each class or, for variance, its mass and its weighted sum.
func (s Split) cost(masses []float64) float64 {
	switch s {
	case Entropy:
		total, sum := s.size(masses), 0.0
		for _, mass := range masses {
			if mass > negligible && mass < total {
				sum -= mass * math.Log(mass/total)
			}
		}
		return sum
	case Ambiguity:
		return ambiguity(masses) * s.size(masses)
	default:
		return -masses[1] * masses[1] / max(masses[0], negligible)
	}
}

// negligible is a mass that is only rounding error.
const negligible = 1e-9

func (s Split) size(masses []float64) (total float64) {
	if s == variance {
		return masses[0]
	}
	for _, mass := range masses {
		total += mass
	}
	return total
}

// ambiguity is the nonspecificity of the classes' possibilities, which are their masses over the greatest:
// Σ (πᵢ − πᵢ₊₁) ln i, in descending order.
func ambiguity(masses []float64) (sum float64) {
	var few [16]float64
	sorted := append(few[:0], masses...)
	slices.Sort(sorted)
	below := 0.0
	for i, mass := range sorted[:len(sorted)-1] {
		if mass > below {
			sum, below = sum+(mass-below)*math.Log(float64(len(sorted)-i)), mass
		}
	}
	return sum / max(sorted[len(sorted)-1], negligible)
}
