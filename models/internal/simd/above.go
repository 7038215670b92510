package simd

//go:generate go run ./gen/above

// LeadingAtMost counts the scores before the first that is not at most the ceiling. NaN is not at most anything.
func LeadingAtMost(scores []float32, ceiling float32) int {
	passed := blocksAtMost(scores, ceiling)
	for passed < len(scores) && scores[passed] <= ceiling {
		passed++
	}
	return passed
}

// blocksAtMostPortable has no blocks to pass over at once, and leaves it all to the caller's loop.
func blocksAtMostPortable([]float32, float32) int { return 0 }
