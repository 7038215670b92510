package ials

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// DefaultPasses is as many passes as still help.
const DefaultPasses = 8

// Settings steer training. Those that are zero are chosen from the data.
type Settings struct {
	Factors, Passes int
	Regularization  float64
	Variant         Variant
}

// Variant is a set of departures from the defaults.
type Variant uint8

// The departures.
const (
	// Dislikes gives low ratings targets below zero, for where people try the same things and differ in what they like.
	Dislikes Variant = 1 << iota
	// UniformItems weighs the items far less by their frequency.
	UniformItems
	// Regularized raises the penalty.
	Regularized
)

// Outcome is what training settled on.
type Outcome struct {
	Settings
	Confidence float64
	// Curve has the share by which scores moved in each pass.
	Curve []float64
}

// Fit learns the vectors.
func Fit(ctx context.Context, data *part.Data, settings Settings) (*Model, Outcome, error) {
	pairs, l := *data.Pairs, loss{preferences: newPreferences(data.Pairs.Values, data.Task == models.Recommendation)}
	pairs.Values = l.ofAll(pairs.Values)
	e, o := trainingInteractions(&pairs, data.Catalog.Items.Len(), data.Threads), Outcome{Settings: settings}
	e.calibrate(&l, settings)
	o.Factors, o.Passes = cmp.Or(o.Factors, DefaultFactors(data.Pairs, data.Catalog)), cmp.Or(o.Passes, DefaultPasses)
	o.Regularization, o.Confidence = l.penalty, l.confidence
	f := e.startingFactors(o.Factors, l.penalty, data.Seed)
	var scores [curvePairs]float32
	for pass := range o.Passes {
		if err := e.pass(ctx, &l, f); err != nil {
			return nil, o, err
		}
		o.Curve = append(o.Curve, e.rescore(scores[:], f))
		data.Progress("fitting ALS", pass+1, o.Passes)
	}
	m, err := e.finish(ctx, data.Catalog, l, f)
	return m, o, err
}

// DefaultFactors is about one factor for each pair that a key has. Spare ones do no harm, for the penalty removes
// them; they only take time.
func DefaultFactors(pairs *models.Pairs, catalog *models.Catalog) int {
	const tiny, fewest, most, pairsPerFactor = 16, 64, 192, 100
	count, users, items := len(pairs.Items), active(frequencies{}.recounted(pairs).counts), catalog.Items.Len()
	wanted := max(2*count/(users+items)+simd.ByteBlock/2, fewest) / simd.ByteBlock * simd.ByteBlock
	return min(wanted, most, max(count/pairsPerFactor, tiny), users, items)
}

// calibrate weighs chosen pairs the more, the rarer they are, and sets the penalty by the noise that this leaves.
func (e *interactions) calibrate(l *loss, s Settings) {
	const confidenceScale, mostConfidence, dislike, morePenalty, lessWeighting = 0.22, 64, 0.75, 1.4, 0.25
	penaltyOverNoise := 0.46
	if s.Variant&Dislikes != 0 {
		l.dislike, penaltyOverNoise = dislike, morePenalty*penaltyOverNoise
	}
	if s.Variant&Regularized != 0 {
		penaltyOverNoise *= morePenalty
	}
	if items := e.items.frequencies; s.Variant&UniformItems != 0 {
		items.raise(lessWeighting)
		e.items = newTrainingSide(e.items.pairs, items)
	}
	l.confidence = min(max(confidenceScale/e.density(), 1), mostConfidence)
	if l.penalty = s.Regularization; l.penalty == 0 {
		l.penalty = penaltyOverNoise * e.noise(l)
	}
	l.penalty = min(l.penalty, part.Largest)
}

// curvePairs is how many chosen pairs the learning curve follows.
const curvePairs = 512

// rescore updates the scores of a few chosen pairs, and returns by what share they moved. The loss itself would take
// another pass to work out.
func (e *interactions) rescore(scores []float32, f factors) float64 {
	pairs, i := e.users.pairs, 0
	moved, size := 0.0, math.SmallestNonzeroFloat64
	for pair := range numeric.Spread(len(pairs.Items), len(scores)) {
		next, _ := slices.BinarySearch(pairs.Starts, int32(pair+1))
		score := simd.Dot(f.users.Row(next-1), f.items.Row(int(pairs.Items[pair])))
		moved += math.Abs(float64(score - scores[i]))
		size += max(math.Abs(float64(score)), math.Abs(float64(scores[i])))
		scores[i], i = score, i+1
	}
	return moved / size
}

// finish adds the profiles to fitted vectors, which it uses up, and makes a model of them.
func (e *interactions) finish(ctx context.Context, catalog *models.Catalog, l loss, f factors) (*Model, error) {
	const lastSteps = 4
	m := &Model{
		catalog: catalog, loss: l, normalizes: true,
		users: &side{frequencies: e.users.frequencies}, items: &side{frequencies: e.items.frequencies},
	}
	itemDesign, userDesign := newDesign(catalog.ItemSide, e.threads), newDesign(catalog.UserSide, e.threads)
	itemEffects := m.items.addProfiles(ctx, itemDesign, f.items)
	items, err := e.align(e.items, f.items, f.users, itemEffects)
	if err != nil {
		return nil, err
	}
	l.penalty *= m.users.foldIn
	e.solve(ctx, &l, e.users, f.users, items, lastSteps)
	if e.excluded != nil {
		others := newTrainingSide(e.excluded, e.users.recounted(e.excluded))
		e.solve(ctx, &l, others, f.users, items, exactSteps)
		m.users.counts = slices.Clone(m.users.counts)
		for user, count := range others.counts {
			m.users.counts[user] += count
		}
	}
	userEffects := m.users.addProfiles(ctx, userDesign, f.users)
	m.users.store(e.users, f.users, userDesign, userEffects, e.threads)
	m.items.store(e.items, f.items, itemDesign, itemEffects, e.threads)
	return m, ctx.Err()
}

// addProfiles returns the features' effects, which are no rows without a design.
func (s *side) addProfiles(ctx context.Context, d *design, vectors linalg.Dense) (effects linalg.Dense) {
	if d == nil {
		return linalg.NewDense(0, vectors.Columns)
	}
	effects = d.regress(ctx, vectors, s.counts)
	d.blend(vectors, effects, func(key int32) float32 { return s.shareFor(int(s.counts[key])) })
	return effects
}

func (s *side) store(p *trainingSide, vectors linalg.Dense, d *design, effects linalg.Dense, threads int) {
	s.vectors, s.gram = part.Quantize(vectors, threads), gramOf(vectors, p.gramWeights, threads)
	bound(s.gram)
	if d != nil {
		s.profiles = &profiles{scaling: d.scaling, effects: part.Quantize(effects, threads)}
	}
}
