package lssvm

import (
	"slices"
	"strings"

	"github.com/fmsql/fmsql/value"
)

const (
	// Spaces are compared on firstRows, and the winner's setting is refined on secondRows.
	firstRows, secondRows = 960, 2400
	// fewestToSearch: leaving one out of fewer rows says nothing.
	fewestToSearch = 12
	usualGamma     = 4
	// convincing is how many standard errors a less plain space must gain.
	convincing = 0.5
	// convincingOfText is more, because a small sample shares few rare words and so undervalues TF-IDF.
	convincingOfText = 2
	// vocabulary is how many keys make an input text unless shown otherwise.
	vocabulary   = 500
	standardised = "standardised"
)

// candidate is a space with the best setting found for it.
type candidate struct {
	*fit
	space   *Space
	spread  float64
	scaling string
}

// choose picks the space and the setting on samples of the rows. A σ that the user gave is meant in standardised
// units, so it leaves the space as it is.
func (t *trainer) choose() candidate {
	usual, other := t.textColumns()
	shapes := t.newShapes(usual)
	switch {
	case len(t.order) < fewestToSearch || t.allGiven():
		space := shapes.standardised()
		guess := t.pinned(setting{t.spreadOf(space) / 2, 4 * usualGamma})
		return candidate{fit: &fit{setting: guess}, space: space, scaling: standardised}
	case t.Given("sigma").IsNumber():
		return t.assess(shapes.standardised(), standardised, nil)
	}
	best := t.assessShapes(shapes, nil)
	if other != nil {
		otherShapes := t.newShapes(other)
		if c := t.assessShapes(otherShapes, &best); c.beats(best.fit, firstRows, convincingOfText) {
			best, shapes = c, otherShapes
		}
	}
	challenge := func(space *Space, scaling string) {
		if slices.Equal(space.Stretches, best.space.Stretches) {
			return
		}
		if c := t.assess(space, scaling, &best); c.beats(best.fit, firstRows, convincing) {
			best = c
		}
	}
	challenge(shapes.standardised(), standardised)
	challenge(shapes.ranged(best.space), strings.Replace(best.scaling, standardised, "by range", 1))
	return t.inUnitsOf(shapes.standardised(), t.weighInputs(best))
}

// inUnitsOf rescales a candidate, without changing its kernel, so that its σ would also suit another space.
func (t *trainer) inUnitsOf(other *Space, c candidate) candidate {
	if t.kernel.Kind != Linear {
		factor := t.spreadOf(other) / t.spreadOf(c.space)
		for place := range c.space.Stretches {
			c.space.Stretches[place] *= float32(factor)
		}
		c.sigma = max(c.sigma*factor, minSigma)
	}
	return c
}

func (t *trainer) spreadOf(space *Space) float64 {
	return space.points(t.Data, t.sample(firstRows)).spread(space.Scaling.Width)
}

// assessShapes starts with logarithms of long tails, which keep far-out rows from looking like nothing seen before.
func (t *trainer) assessShapes(s *shapes, similar *candidate) candidate {
	if space := s.compressed(); space != nil {
		return t.assess(space, "logarithmic and "+standardised, similar)
	}
	return t.assess(s.standardised(), standardised, similar)
}

func (t *trainer) allGiven() bool { return t.given.sigma > 0 && t.given.gamma > 0 }

// assess finds the best setting for a space on a sample, starting from that of a similar candidate, if there is one.
func (t *trainer) assess(space *Space, scaling string, similar *candidate) candidate {
	t.Progress("choosing settings", 0, 0)
	system := t.newExact(space, t.sample(firstRows)).keepOverlaps()
	c := candidate{space: space, scaling: scaling, spread: system.points.spread(space.Scaling.Width)}
	if similar == nil {
		c.fit = t.descend(system, t.scan(system, setting{c.spread, usualGamma}), coarse)
	} else {
		c.fit = t.try(system, t.pinned(setting{similar.sigma * c.spread / similar.spread, similar.gamma}))
	}
	c.fit = t.descend(system, c.fit, fine)
	return c
}

// widen judges a candidate's setting on more rows.
func (t *trainer) widen(c candidate, rows int) candidate {
	if len(c.judged) < min(rows, len(t.order)) {
		c.fit = t.try(t.newExact(c.space, t.sample(rows)), c.setting)
	}
	return c
}

// refine adjusts a setting to more rows, which bear a narrower kernel.
func (t *trainer) refine(c candidate, rows int) candidate {
	if len(t.order) <= firstRows || t.allGiven() {
		return c
	}
	t.Progress("refining settings", 0, 0)
	c = t.widen(c, rows)
	system := t.newExact(c.space, t.sample(rows)).keepOverlaps()
	// A kernel far wider than the data is as good as linear, and no short step tells whether a curve would do better.
	if narrowing := 2 * system.points.spread(c.space.Scaling.Width) / c.sigma; narrowing < 0.5 {
		if f := t.try(system, t.pinned(c.along(narrowing))); f.cost() < c.cost() {
			c.fit = f
		}
	}
	c.fit = t.descend(system, c.fit, brief)
	return c
}

// textColumns says which inputs are usually weighted by TF-IDF, and gives the other choice, if there is one.
func (t *trainer) textColumns() (usual, other []bool) {
	for i, in := range t.Inputs {
		wanted, given := t.TFIDF(in.Name)
		open := !given && mayBeText(&in, &t.Data.Columns[i], t.Data.Rows)
		wanted = wanted || (open && in.Keys.Len() >= vocabulary)
		usual, other = append(usual, wanted), append(other, wanted != open)
	}
	if slices.Equal(usual, other) {
		return usual, nil
	}
	return usual, other
}

func (t *trainer) recordSpace(c candidate) {
	var text []string
	for i, column := range c.space.Scaling.Columns {
		if column.TFIDF {
			text = append(text, t.Inputs[i].Name)
		}
	}
	t.Record("scaling", value.String(c.scaling))
	if text != nil {
		t.Record("tfidf", value.String(strings.Join(text, ", ")))
	}
}
