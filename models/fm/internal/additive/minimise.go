package additive

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// objective returns a positive function's value at x, and fills in its slopes there.
type objective func(x, slopes []float32) float64

// lesson is a step that was taken, and how the slopes changed over it.
type lesson struct {
	step, change []float32
	bend         float32 // ⟨step, change⟩
}

// minimise moves x downhill by L-BFGS (Liu and Nocedal 1989), until a step promises next to nothing. guide is a guess
// at one over the second derivatives. gonum's optimize package would bring x/tools into every program that embeds ours.
func minimise(ctx context.Context, f objective, x, guide []float32, steps int, stepped func()) {
	const memory, halvings, enough, tolerance = 6, 20, 1e-4, 1e-3
	var lessons []lesson
	slopes, next := make([]float32, len(x)), make([]float32, len(x))
	value := f(x, slopes)
	for taken := 0; taken < steps && ctx.Err() == nil; taken++ {
		step, change := descent(slopes, guide, lessons), make([]float32, len(x))
		promise, before := -float64(simd.Dot(step, slopes)), value
		for tries := 0; ; tries++ {
			if tries == halvings || !(promise > 0) {
				return
			}
			copy(next, x)
			simd.Axpy(1, step, next)
			if value = f(next, change); value <= before-enough*promise {
				break
			}
			simd.Axpy(-0.5, step, step)
			promise /= 2
		}
		copy(x, next)
		simd.Axpy(-1, slopes, change)
		simd.Axpy(1, change, slopes)
		if bend := simd.Dot(step, change); bend > 0 {
			lessons = append(lessons[max(0, len(lessons)+1-memory):], lesson{step, change, bend})
		}
		if stepped(); promise < tolerance*value && taken > 1 {
			return
		}
	}
}

// descent is Newton's step, by what the lessons say of the second derivatives.
func descent(slopes, guide []float32, lessons []lesson) []float32 {
	step, shares, scale := make([]float32, len(slopes)), make([]float32, len(lessons)), float32(1)
	simd.Axpy(-1, slopes, step)
	for i, l := range slices.Backward(lessons) {
		shares[i] = simd.Dot(l.step, step) / l.bend
		simd.Axpy(-shares[i], l.change, step)
	}
	if len(lessons) > 0 {
		last, expected := lessons[len(lessons)-1], float32(0)
		for j, change := range last.change {
			expected += change * change * guide[j]
		}
		scale = last.bend / expected
	}
	for j := range step {
		step[j] *= scale * guide[j]
	}
	for i, l := range lessons {
		simd.Axpy(shares[i]-simd.Dot(l.change, step)/l.bend, l.step, step)
	}
	return step
}
