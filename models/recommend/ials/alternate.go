package ials

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/linalg"
)

// factors are the vectors of the users and of the items.
type factors struct{ users, items linalg.Dense }

// startingFactors gives the items random vectors that are about as long as the penalty lets trained ones be.
func (e *interactions) startingFactors(size int, penalty float64, seed uint64) factors {
	f := factors{linalg.NewDense(len(e.users.counts), size), linalg.NewDense(len(e.items.counts), size)}
	const startScale = 6 // an even draw from -1 to 1 has the variance 1/3, so each factor starts at twice the penalty
	random := rand.NewPCG(seed, 0)
	for item, count := range e.items.counts {
		if count == 0 {
			continue
		}
		reach := float32(math.Sqrt(startScale * max(penalty, 1) * float64(count) / float64(len(e.items.pairs.Items))))
		for j := range size {
			f.items.Row(item)[j] = reach * float32(int32(random.Uint64())) / math.MaxInt32
		}
	}
	return f
}

// pass improves every user's vector, and then every item's.
func (e *interactions) pass(ctx context.Context, l *loss, f factors) error {
	const passSteps = 2
	items, err := e.align(e.items, f.items, f.users)
	if err != nil {
		return err
	}
	e.solve(ctx, l, e.users, f.users, items, passSteps)
	if err := ctx.Err(); err != nil {
		return err
	}
	users, err := e.align(e.users, f.users, f.items)
	if err != nil {
		return err
	}
	e.solve(ctx, l, e.items, f.items, users, passSteps)
	return ctx.Err()
}

// align turns one side's vectors to their principal axes, and the others with them, which changes no score.
func (e *interactions) align(p *trainingSide, vectors linalg.Dense, others ...linalg.Dense) (*fixedSide, error) {
	rotation, spectrum, err := axesOf(gramOf(vectors, p.gramWeights, e.threads))
	if err != nil {
		return nil, err
	}
	for _, m := range append(others, vectors) {
		rotate(m, rotation, e.threads)
	}
	return new(fixedSide).set(vectors, p.keyWeights, spectrum, linalg.Dense{}), nil
}

func (e *interactions) solve(ctx context.Context, l *loss, p *trainingSide, vectors linalg.Dense, others *fixedSide, steps int) {
	systems := make([]*equations, e.threads)
	parallel.For(e.threads, len(p.counts), 16, func(worker, low, high int) {
		if systems[worker] == nil {
			systems[worker] = newEquations(vectors.Columns)
		}
		for key := low; key < high && ctx.Err() == nil; key++ {
			if rows, preferences := p.pairs.Of(int32(key)); len(rows) > 0 {
				systems[worker].setUp(l, p.keyWeights[key], others, rows, preferences)
				systems[worker].improve(vectors.Row(key), steps)
			}
		}
	})
}
