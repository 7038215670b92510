package recommend

import (
	"cmp"
	"context"
	"slices"

	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/models/recommend/trends"
)

// enoughToDrop is how many queries it takes to show that something adds nothing.
const enoughToDrop = 200

// learner fits the blends of a holdout's model.
type learner struct {
	*Model
	ctx         context.Context
	holdouts    holdoutFits
	threads     int
	withRepeats bool
	off         map[string]bool // the parts that are left out

	fits   [situations]*softmax
	losses [situations]float64
}

func (l *learner) isOff(signal int) bool {
	return slices.ContainsFunc(l.parts, func(p namedPart) bool { return l.off[p.name] && signal >= p.first && signal < p.end })
}

// queries counts those of a situation.
func (l *learner) queries(s situation) (count int) {
	for _, fit := range l.holdouts {
		count += len(fit.holdout.queries[s])
	}
	return count
}

// learningOrder lets the returning users' weights start from those of sessions, of which a log of clicks has far more.
var learningOrder = [...]situation{guest, profiled, inSession, returning}

func (l *learner) hasSessions() bool {
	return l.queries(inSession) > l.queries(returning)/10
}

func (l *learner) prior(s situation) *blend {
	if s == returning && l.queries(inSession) > 10*l.queries(returning) {
		return l.blends[inSession]
	}
	return l.priorBlend(s)
}

// learn fits the blend of a situation, or fits it again.
func (l *learner) learn(s situation) {
	if s == inSession && !l.hasSessions() {
		return
	}
	prior := l.prior(s)
	start := cmp.Or(l.blends[s], &blend{unseen: prior.unseen})
	if l.fits[s] == nil {
		var examples []example
		for _, fit := range l.holdouts {
			if s != guest || l.Catalog.Log != nil { // all that a timeless model knows of a guest's choice is popularity
				examples = append(examples, fit.examples(l.ctx, fit.holdout.queries[s], l.withRepeats, l.threads)...)
			}
		}
		l.fits[s] = newSoftmax(examples, l.signals(), l.threads)
	}
	fit, b := *l.fits[s], &blend{}
	b.unseen, l.losses[s] = fit.fit(start.unseen, prior.unseen, l.isOff)
	if s == guest && !l.favoursPopular(b) {
		b = prior
	}
	if l.withRepeats && s >= returning {
		mean := l.repeatPrior(b.unseen)
		if prior == l.blends[inSession] && prior.repeat != nil {
			mean = prior.repeat
		}
		b.repeat = l.fitRepeats(fit, b.unseen, mean)
	}
	if l.blends[s] = b; s == returning && !l.hasSessions() {
		l.blends[inSession] = b
	}
}

// fitRepeats returns the weights of seen items, or nil where the holdout shows that they need none of their own.
func (l *learner) fitRepeats(fit softmax, unseen, prior []part.Weights) []part.Weights {
	fit.unseen = fit.flatten(unseen)
	without, _ := fit.evaluate(fit.unseen, false)
	repeat, with := fit.fit(prior, prior, l.isOff)
	if len(fit.examples) >= enoughToDrop && !fit.isSignificant(without-with, len(fit.terms)/2) {
		return nil
	}
	return repeat
}

// favoursPopular reports whether more users would raise an item. A holdout in which one launch took all the
// sales can say otherwise, and that is no rule for the next.
func (l *learner) favoursPopular(b *blend) bool {
	p := l.parts[1]
	sum := float32(0)
	for _, w := range b.unseen[p.first+trends.Users:][:p.Part.(*trends.Model).Counts()] {
		sum += w[0]
	}
	return sum > 0
}

// dropUnneededParts leaves out each costly part without which the loss rises by next to nothing in every situation.
func (l *learner) dropUnneededParts() {
	for _, p := range slices.Backward(l.parts) {
		if p.name == trendsPart || p.name == repeatsPart || p.name == contentPart || l.queries(returning)+l.queries(inSession) < enoughToDrop {
			continue
		}
		l.off[p.name] = true
		for s := returning; s < situations && l.off[p.name]; s++ {
			if fit := l.fits[s]; fit != nil {
				_, loss := fit.fit(l.blends[s].unseen, l.prior(s).unseen, l.isOff)
				l.off[p.name] = !fit.isSignificant(loss-l.losses[s], len(termsOf(p.Signals())))
			}
		}
		if p.name == alsPart && l.Catalog.UserSide != nil {
			l.off[p.name] = false
		}
		for i := 0; i < len(learningOrder) && l.off[p.name]; i++ {
			l.learn(learningOrder[i])
		}
	}
}
