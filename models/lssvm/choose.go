package lssvm

import "math"

const (
	// Hyperparameters are searched for on firstRows, and refined on secondRows.
	firstRows, secondRows = 960, 2400
	// fewestToSearch: leaving one out of fewer rows says nothing.
	fewestToSearch = 12
	usualGamma     = 4
)

// candidate is a space, with the fit of the best hyperparameters found for it.
type candidate struct {
	*fit
	space *Space
}

// choose picks a space, the hyperparameters and the relevance of each input, on samples of the rows. A σ that the user
// gave is meant in standardised units, so it leaves the first space as it is.
func (t *trainer) choose(spaces ...*Space) candidate {
	if len(t.order) < fewestToSearch || t.allGiven() {
		guess := hyperparameters{math.Sqrt(t.variance(spaces[0])) / 2, 4 * usualGamma}
		return candidate{&fit{hyperparameters: t.withGiven(guess)}, spaces[0]}
	}
	best := t.search(spaces[0])
	if t.given.sigma > 0 && t.kernel.Kind != Linear {
		return best
	}
	for _, space := range spaces[1:] {
		const standardErrors = 2 // a small sample shares few rare words, and so undervalues TF-IDF
		if c := t.search(space); c.beats(best.fit, standardErrors) {
			best = c
		}
	}
	if t.kernel.Kind != RBF || best.err != nil || best.space.Scaling.Width < 2 {
		return best
	}
	return t.scaleByRelevance(best)
}

// search finds good hyperparameters for a space.
func (t *trainer) search(space *Space) candidate {
	t.Progress("choosing settings", 0, 0)
	solvers := t.newExact(space, t.sample(firstRows)).forSearch()
	starts := t.scanSigma(solvers, hyperparameters{math.Sqrt(t.variance(space)), usualGamma})
	return candidate{t.patternSearch(solvers, fine, t.patternSearch(solvers, coarse, starts...)), space}
}

func (t *trainer) allGiven() bool { return t.given.sigma > 0 && t.given.gamma > 0 }

// onMoreRows validates a candidate's hyperparameters on a larger sample.
func (t *trainer) onMoreRows(c candidate, rows int) candidate {
	if min(rows, len(t.order)) > max(len(c.validated), firstRows) {
		c.fit = t.try(t.newExact(c.space, t.sample(rows)), c.hyperparameters)
	}
	return c
}

// refine adjusts hyperparameters to more rows, which bear a narrower kernel.
func (t *trainer) refine(c candidate, rows int) candidate {
	if len(t.order) <= firstRows || t.allGiven() {
		return c
	}
	t.Progress("refining settings", 0, 0)
	c = t.onMoreRows(c, rows)
	c.fit = t.patternSearch(t.newExact(c.space, t.sample(rows)).forSearch(), brief, c.fit)
	return c
}
