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
	tfidf, open := t.textColumns()
	shapes := t.newShapes(tfidf)
	if len(t.order) < fewestToSearch || t.Given("sigma").IsNumber() {
		space := shapes.standardised()
		width := space.points(t.Data, t.sample(firstRows)).spread(space.Scaling.Width)
		best := candidate{fit: &fit{setting: t.pinned(setting{width / 2, 4 * usualGamma})}, space: space, scaling: "standard"}
		if len(t.order) >= fewestToSearch && t.given.gamma == 0 {
			best = t.refine(t.assess(space, "standard", nil), secondRows)
		}
		return best
	}
	best := t.assess(shapes.standardised(), "standard", nil)
	challenge := func(space *Space, scaling string, similar *candidate) bool {
		c := t.assess(space, scaling, similar)
		won := c.beats(best.fit, convincing)
		if won {
			best = c
		}
		return won
	}
	if open != nil {
		counts := slices.Clone(tfidf)
		for _, input := range open {
			counts[input] = false
		}
		if other := t.newShapes(counts); challenge(other.standardised(), "standard", nil) {
			shapes = other
		}
	}
	if space := shapes.compressed(); space != nil {
		challenge(space, "logarithmic", &best)
	}
	if space := shapes.ranged(best.space); !slices.Equal(space.Stretches, best.space.Stretches) {
		challenge(space, strings.TrimPrefix(best.scaling+", range", "standard, "), &best)
	}
	return t.refine(t.weighInputs(best), secondRows)
}

// assess finds the best setting for a space on a sample, starting from that of a similar candidate, if there is one.
func (t *trainer) assess(space *Space, scaling string, similar *candidate) candidate {
	t.Progress("choosing settings", 0, 0)
	system := t.newExact(space, t.sample(firstRows)).keepOverlaps()
	c := candidate{space: space, scaling: scaling, spread: system.points.spread(space.Scaling.Width)}
	if similar == nil {
		c.fit = t.descend(system, t.scan(system, setting{c.spread, usualGamma}), allMoves, 1)
	} else {
		c.fit = t.try(system, t.pinned(setting{similar.sigma * c.spread / similar.spread, similar.gamma}))
	}
	c.fit = t.descend(system, c.fit, allMoves, 0.5)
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
	if len(t.order) <= firstRows || (t.given.sigma > 0 && t.given.gamma > 0) {
		return c
	}
	t.Progress("refining settings", 0, 0)
	c = t.widen(c, rows)
	c.fit = t.descend(t.newExact(c.space, t.sample(rows)).keepOverlaps(), c.fit, refiningMoves, 0.5)
	return c
}

// textColumns says which inputs start out weighted by TF-IDF, and lists those that are open to choice.
func (t *trainer) textColumns() (tfidf []bool, open []int) {
	tfidf = make([]bool, len(t.Inputs))
	for i := range t.Inputs {
		wanted, given := t.TFIDF(t.Inputs[i].Name)
		tfidf[i] = wanted
		if !given && mayBeText(&t.Inputs[i], &t.Data.Columns[i], t.Data.Rows) {
			tfidf[i], open = true, append(open, i)
		}
	}
	return tfidf, open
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
