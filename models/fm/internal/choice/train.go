package choice

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// MaxFactors bounds the length of the vectors.
const MaxFactors = 1024

// Settings steer training. Those that are zero are chosen from the data.
type Settings struct {
	Factors, Passes int
	Regularization  float64
	// Pairwise trains by gradient steps on the pairwise loss, with a LearningRate, from vectors of spread InitStddev.
	Pairwise                 bool
	LearningRate, InitStddev float64
	// Hurried leaves out the validation split, so that the shape of the data decides everything.
	Hurried bool
}

// Outcome is what training settled on.
type Outcome struct {
	Settings
	Confidence, ChartWeight, ContextWeight, UserProfileShare, ItemProfileShare float64
	// Curve has the figure CurveName after each pass.
	CurveName string
	Curve     []float64
}

// recipe is a point in the search for settings.
type recipe struct {
	// confidence and firmness multiply what the data's shape suggests for the confidence and the penalty.
	confidence, firmness float64
	// userShare and itemShare are the profile shares.
	userShare, itemShare float64
	chart, contextWeight float64
}

// trainer holds what every fit to a problem, or to a part of it, shares.
type trainer struct {
	Settings
	problem                *models.Problem
	strengths              strengths
	userDesign, itemDesign *design
	occasions              *occasions
}

// Train learns from the pairs of a problem whose task recommends.
func Train(ctx context.Context, problem *models.Problem, settings Settings) (*Model, Outcome, error) {
	t, all := newTrainer(problem, settings)
	r, err := t.search(ctx, all)
	if err != nil {
		return nil, Outcome{}, err
	}
	fit, err := t.fit(ctx, all, r, t.Settings, func(pass int) { problem.Progress("learning choices", pass, t.Passes) })
	if err != nil {
		return nil, Outcome{}, err
	}
	m, err := t.finish(ctx, fit, r)
	if err != nil {
		return nil, Outcome{}, err
	}
	if t.occasions != nil {
		m.context = t.occasions.tabulate(all, func(int32) bool { return true })
	}
	if !t.Pairwise {
		t.Regularization = m.loss.penalty
	}
	outcome := Outcome{
		Settings: t.Settings, Confidence: m.loss.confidence, ChartWeight: r.chart, ContextWeight: r.contextWeight,
		UserProfileShare: r.userShare, ItemProfileShare: r.itemShare, CurveName: "share of choices misranked", Curve: fit.curve,
	}
	return m, outcome, ctx.Err()
}

func newTrainer(problem *models.Problem, settings Settings) (*trainer, *evidence) {
	t := &trainer{
		Settings: settings, problem: problem,
		strengths:  newStrengths(problem.Pairs.Values, problem.Task == models.Recommendation),
		userDesign: newDesign(problem.Catalog.UserSide), itemDesign: newDesign(problem.Catalog.ItemSide),
		occasions: newOccasions(problem),
	}
	pairs := *problem.Pairs
	pairs.Values = t.strengths.ofAll(pairs.Values)
	all := newEvidence(&pairs, problem.Catalog.Items.Len(), problem.Threads)
	if t.Pairwise {
		t.Settings = pairwiseDefaults(settings)
	}
	if t.Factors == 0 {
		t.Factors = all.factorsWanted()
	}
	if t.Passes == 0 {
		t.Passes = DefaultPasses
	}
	return t, all
}

// DefaultPasses is as many passes of least squares as still help.
const DefaultPasses = 8

// factorsWanted is about one factor for each pair that a key has, within what is quick to train and to open.
func (e *evidence) factorsWanted() int {
	const fewest, most = 64, 192
	users, items := active(e.users.counts), active(e.items.counts)
	wanted := 2 * len(e.users.pairs.Items) / (users + items)
	return min(max(wanted+simd.ByteBlock/2, fewest)/simd.ByteBlock*simd.ByteBlock, most, users, items)
}

// fitted holds vectors that were fitted to some evidence.
type fitted struct {
	*evidence
	loss    loss
	factors factors
	curve   []float64
}

var penaltyOverNoise, confidenceScale = 0.43, 0.27

// lossFor weighs chosen pairs the more, the rarer they are, and sets the penalty by the noise that this leaves.
func (t *trainer) lossFor(e *evidence, r recipe) loss {
	l := loss{strengths: t.strengths, penalty: t.Regularization}
	l.confidence = r.confidence * min(max(confidenceScale/e.density(), 1), 64)
	if l.penalty == 0 || t.Pairwise {
		l.penalty = r.firmness * penaltyOverNoise * e.noise(&l)
	}
	l.penalty = math.Min(l.penalty, largest)
	return l
}

func (t *trainer) fit(ctx context.Context, e *evidence, r recipe, s Settings, done func(int)) (*fitted, error) {
	fit := &fitted{evidence: e, loss: t.lossFor(e, r)}
	var pass func() error
	if s.Pairwise {
		descent := newPairwise(e, s, t.problem.Seed)
		fit.factors, pass = descent.factors, func() error { return descent.pass(ctx) }
	} else {
		fit.factors = e.startingFactors(s.Factors, fit.loss.penalty, t.problem.Seed)
		pass = func() error { return e.pass(ctx, &fit.loss, fit.factors) }
	}
	for i := range s.Passes {
		if err := pass(); err != nil {
			return nil, err
		}
		fit.curve = append(fit.curve, e.miss(fit.factors))
		done(i + 1)
	}
	return fit, nil
}

// finish blends the profiles into fitted vectors, which it uses up, and makes a model of them, without context.
func (t *trainer) finish(ctx context.Context, fit *fitted, r recipe) (*Model, error) {
	const lastSteps = 4
	m := &Model{
		catalog: t.problem.Catalog, loss: fit.loss, shares: sharesOf(fit.items.counts, fit.users.counts),
		users: &side{census: fit.users.census, profileShare: r.userShare},
		items: &side{census: fit.items.census, profileShare: r.itemShare},
		chart: r.chart, contextWeight: r.contextWeight,
	}
	f := fit.factors
	itemEffects := m.items.blendProfiles(ctx, t.itemDesign, f.items)
	items, err := fit.align(fit.items, f.items, f.users, itemEffects)
	if err != nil {
		return nil, err
	}
	if serving := fit.loss.forServing(); !t.Pairwise {
		fit.solve(ctx, &serving, fit.users, f.users, items, lastSteps)
	}
	userEffects := m.users.blendProfiles(ctx, t.userDesign, f.users)
	m.users.store(fit.users, f.users, t.userDesign, userEffects, fit.threads)
	m.items.store(fit.items, f.items, t.itemDesign, itemEffects, fit.threads)
	return m, ctx.Err()
}

// blendProfiles returns the features' effects, which are no rows without a design.
func (s *side) blendProfiles(ctx context.Context, d *design, vectors matrix) (effects matrix) {
	if d == nil {
		return newMatrix(0, vectors.factors)
	}
	effects = d.regress(ctx, vectors, s.counts)
	d.blend(vectors, effects, func(key int32) float32 { return s.shareFor(int(s.counts[key])) })
	return effects
}

func (s *side) store(p *party, vectors matrix, d *design, effects matrix, threads int) {
	s.vectors, s.gram = rounded(vectors, threads), vectors.gram(p.weights, threads)
	s.gram.bound()
	if d != nil {
		s.profiles = &profiles{scaling: d.scaling, effects: rounded(effects, threads)}
	}
}
