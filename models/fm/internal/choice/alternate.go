package choice

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// party is the users or the items of some training pairs, whose values are strengths.
type party struct {
	census
	pairs   *models.Pairs
	stances []stance
	// weights are those of the stances, but zero for a key without pairs: nobody passed it over.
	weights []float32
}

func newParty(pairs *models.Pairs, h habits) *party {
	p := &party{census: newCensus(pairs, h), pairs: pairs}
	p.stances, p.weights = p.census.stances(), make([]float32, len(p.counts))
	for key, count := range p.counts {
		p.weights[key] = p.stances[key].weight * float32(min(count, 1))
	}
	return p
}

// evidence is who chose what, seen from both sides.
type evidence struct {
	users, items *party
	threads      int
}

func newEvidence(byUser *models.Pairs, items, threads int) *evidence {
	return &evidence{newParty(byUser, userHabits), newParty(byUser.Transposed(items), itemHabits), threads}
}

// density is about the chance that a pair like the chosen ones is chosen.
func (e *evidence) density() float64 {
	return e.users.typical * e.items.typical / float64(len(e.users.pairs.Items))
}

// noise estimates the strength of the strongest factor that chance alone would give: the largest singular value of
// a random matrix with the rows and columns of this one. A penalty removes the factors that are weaker than itself.
func (e *evidence) noise(l *loss) float64 {
	byUser, byItem := make([]float64, len(e.users.counts)), make([]float64, len(e.items.counts))
	for user, own := range e.users.stances {
		items, strengths := e.users.pairs.Of(int32(user))
		for i, item := range items {
			other := e.items.stances[item]
			_, pull := l.terms(1, float32(l.confidence)*own.confidence*other.confidence, strengths[i])
			variance := float64(pull * pull * own.weight * other.weight / (own.penalty * other.penalty))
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

// factors are the vectors of the users and of the items.
type factors struct{ users, items matrix }

// startingFactors gives the items random vectors that are about as long as the penalty lets trained ones be.
func (e *evidence) startingFactors(size int, penalty float64, seed uint64) factors {
	f := factors{newMatrix(len(e.users.counts), size), newMatrix(len(e.items.counts), size)}
	random := rand.NewPCG(seed, 0)
	for item, count := range e.items.counts {
		if count == 0 {
			continue
		}
		reach := float32(math.Sqrt(startScale * max(penalty, 1) * float64(count) / float64(len(e.items.pairs.Items))))
		for j := range size {
			f.items.row(item)[j] = reach * float32(int32(random.Uint64())) / math.MaxInt32
		}
	}
	return f
}

var startScale = 6.0
var passSteps = 2

// pass improves every user's vector, and then every item's.
func (e *evidence) pass(ctx context.Context, l *loss, f factors) error {
	items, err := e.align(e.items, f.items, f.users)
	if err != nil {
		return err
	}
	e.solve(ctx, l, e.users, f.users, items, passSteps)
	users, err := e.align(e.users, f.users, f.items)
	if err != nil {
		return err
	}
	e.solve(ctx, l, e.items, f.items, users, passSteps)
	return ctx.Err()
}

// miss is the share of some chosen pairs whose item does not outscore that of some other pair.
func (e *evidence) miss(f factors) float64 {
	const sampled = 2000
	pairs, random, missed := e.users.pairs, rand.New(rand.NewPCG(0, 0)), 0.0
	for range sampled {
		pair, other := random.IntN(len(pairs.Items)), random.IntN(len(pairs.Items))
		next, _ := slices.BinarySearch(pairs.Starts, int32(pair+1))
		user := f.users.row(next - 1)
		if !(simd.Dot(user, f.items.row(int(pairs.Items[pair]))) > simd.Dot(user, f.items.row(int(pairs.Items[other])))) {
			missed++
		}
	}
	return missed / sampled
}

// align turns a party's vectors to their principal axes, and the others with them, which changes no score.
func (e *evidence) align(p *party, vectors matrix, others ...matrix) (*partners, error) {
	rotation, spectrum, err := vectors.gram(p.weights, e.threads).axes()
	if err != nil {
		return nil, err
	}
	for _, m := range append(others, vectors) {
		m.rotate(rotation, e.threads)
	}
	return &partners{vectors: vectors, stances: p.stances, lengths: vectors.lengths(), spectrum: spectrum}, nil
}

func (m matrix) lengths() []float32 {
	lengths := make([]float32, m.rows())
	for row := range lengths {
		lengths[row] = simd.Dot(m.row(row), m.row(row))
	}
	return lengths
}

func (e *evidence) solve(ctx context.Context, l *loss, p *party, vectors matrix, others *partners, steps int) {
	systems := make([]*system, e.threads)
	parallel.For(e.threads, len(p.counts), 16, func(worker, low, high int) {
		if systems[worker] == nil {
			systems[worker] = newSystem(vectors.factors)
		}
		for key := low; key < high && ctx.Err() == nil; key++ {
			if rows, strengths := p.pairs.Of(int32(key)); len(rows) > 0 {
				systems[worker].pose(l, p.stances[key], others, rows, strengths)
				systems[worker].improve(vectors.row(key), steps)
			}
		}
	})
}
