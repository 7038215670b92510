package recommend

import (
	"cmp"
	"context"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/internal/validation"
	"github.com/fmsql/fmsql/models/metrics"
	"github.com/fmsql/fmsql/models/recommend/ials"
)

const (
	// significant is by how many standard errors a change must win on the holdout.
	significant = 1.5
	// With fewer queries than this, no test could show a gain, so the lists stay personal.
	fewestQueries = 30
)

// validate returns the model of the first holdout, with its blends.
func (t *trainer) validate(ctx context.Context, holdouts []*holdout, names []string) (*Model, error) {
	const mostPasses, mostFactors = 4, 64
	reduced := t.als
	reduced.Factors, reduced.Passes = min(reduced.Factors, mostFactors), min(cmp.Or(reduced.Passes, mostPasses), mostPasses)
	variant, err := t.chooseVariant(ctx, holdouts, reduced)
	if err != nil {
		return nil, err
	}
	t.als.Variant, reduced.Variant = variant, variant
	fits, err := t.fitHoldouts(ctx, holdouts, names, reduced)
	if err != nil {
		return nil, err
	}
	m, h := fits[0].Model, holdouts[0]
	l := &learner{Model: m, ctx: ctx, holdouts: fits, threads: h.Threads, off: map[string]bool{}, withRepeats: hasRepeats(t.problem.Catalog)}
	for i, s := range learningOrder {
		h.Progress("learning the blend", i, len(learningOrder))
		l.learn(s)
	}
	l.dropUnneededParts()
	if m.Catalog.Log == nil {
		t.popularityWon = fits.preferSimple(ctx, variant)
	}
	return m, ctx.Err()
}

// chooseVariant tries the departures from implicit ALS's defaults that no weight in the blend could stand in for.
func (t *trainer) chooseVariant(ctx context.Context, holdouts []*holdout, reduced ials.Settings) (best ials.Variant, err error) {
	const mostKeys = 80_000
	h := holdouts[0]
	var variants []ials.Variant
	if t.problem.Task == models.Recommendation {
		variants = append(variants, ials.Dislikes)
	}
	// With a log, other parts outweigh what these gain.
	if h.Catalog.Log == nil && reduced.Regularization == 0 && h.Catalog.Users.Len()+h.Catalog.Items.Len() <= mostKeys {
		variants = append(variants, ials.UniformItems, ials.Regularized)
	}
	if variants == nil {
		return 0, nil
	}
	var bestFigures []float64
	for i, variant := range slices.Concat([]ials.Variant{0}, variants) {
		reduced.Variant = best | variant
		fits, err := t.fitHoldouts(ctx, holdouts, []string{alsPart, trendsPart}, reduced)
		if err != nil {
			return 0, err
		}
		if figures := fits.ndcg(ctx, fits[0].plainBlend(reduced.Variant)); i == 0 || validation.Gain(figures, bestFigures) > significant {
			best, bestFigures = reduced.Variant, figures
		}
	}
	return best, nil
}

// plainBlend is implicit ALS, with popularity to break ties. Vectors fitted to dislikes say less about what gets
// chosen, so they need more of it.
func (m *Model) plainBlend(variant ials.Variant) *blend {
	const dislikesOverPlain = 20
	b := m.priorBlend(returning)
	for _, p := range m.parts[2:] {
		clear(b.unseen[p.first:p.end])
	}
	if b.repeat = nil; variant&ials.Dislikes != 0 {
		b.unseen[m.parts[1].first][0] *= dislikesOverPlain
	}
	return b
}

// holdoutFit is a model of what a holdout keeps.
type holdoutFit struct {
	*Model
	holdout *holdout
}

type holdoutFits []holdoutFit

func (t *trainer) fitHoldouts(ctx context.Context, holdouts []*holdout, names []string, als ials.Settings) (fits holdoutFits, err error) {
	for _, h := range holdouts {
		m, err := t.fitParts(ctx, h.Data, names, als, firstPasses/float64(len(holdouts)))
		if err != nil {
			return nil, err
		}
		fits = append(fits, holdoutFit{m, h})
	}
	return fits, nil
}

// ndcg returns a blend's NDCG@10 on each query of a returning user.
func (fits holdoutFits) ndcg(ctx context.Context, b *blend) (figures []float64) {
	for _, fit := range fits {
		figures = append(figures, fit.ndcg(ctx, &blend{unseen: b.unseen})...)
	}
	return figures
}

func (m holdoutFit) ndcg(ctx context.Context, b *blend) []float64 {
	const k, grain = 10, 64
	h := m.holdout
	queries := h.queries[returning]
	figures := make([]float64, len(queries))
	parallel.For(h.Threads, len(queries), grain, func(_, low, high int) {
		var list Ranking
		for i := low; i < high && ctx.Err() == nil; i++ {
			q := &queries[i]
			list.Rank(m.newUserScorer(&q.UserQuery, b), m.Catalog, q.User, &Query{})
			var hits []bool
			for _, entry := range list.Top(k) {
				_, isHit := slices.BinarySearch(q.answers, entry.Item)
				hits = append(hits, isHit)
			}
			figures[i] = metrics.Ranking(hits, len(q.answers), k).NDCG
		}
	})
	return figures
}

// preferSimple serves a timeless model from implicit ALS alone unless the blend clearly ranks better, and from popularity
// unless either clearly beats that. It reports whether popularity won.
func (fits holdoutFits) preferSimple(ctx context.Context, variant ials.Variant) bool {
	const faint = 0.01
	l := fits[0]
	plain, popular := l.plainBlend(variant), l.priorBlend(guest)
	popular.unseen[0][0] = faint // which breaks ties
	best, figures := l.blends[returning], fits.ndcg(ctx, l.blends[returning])
	if simple := fits.ndcg(ctx, plain); !(validation.Gain(figures, simple) > significant) {
		best, figures = plain, simple
	}
	popularityWon := len(figures) >= fewestQueries && !(validation.Gain(figures, fits.ndcg(ctx, popular)) > significant)
	if popularityWon {
		best = popular
	}
	l.blends[returning], l.blends[inSession] = best, best
	return popularityWon
}
