package fcl

import (
	"reflect"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// location is where the text gives a term, or a rule's weight.
type location struct {
	start, end int
	isWeight   bool
	owner      rules.Ref
	term       int // or the rule, counting through the blocks
	spelling   *shapeSpelling
}

// Revise returns the text with the terms and weights of another base, which differs from its own only in their numbers.
// All else stays as it was written.
func (d *Document) Revise(revised *rules.Base) string {
	weights := func(base *rules.Base) (weights []float64) {
		for _, rule := range base.Rules() {
			weights = append(weights, rule.Weight)
		}
		return weights
	}
	var text strings.Builder
	before, after, done := weights(d.Base), weights(revised), 0
	for _, s := range slices.SortedStableFunc(slices.Values(d.locations), func(a, b location) int { return a.start - b.start }) {
		var replacement string
		if s.isWeight && before[s.term] != after[s.term] {
			replacement = " WITH " + rules.NumberText(after[s.term])
		} else if !s.isWeight {
			term := &revised.Variable(s.owner).Terms[s.term]
			if len(term.Bound) == 0 && !reflect.DeepEqual(term, &d.Base.Variable(s.owner).Terms[s.term]) {
				replacement = definition(revised, term, s.spelling)
			}
		}
		if replacement != "" {
			text.WriteString(d.Text[done:s.start] + replacement)
			done = s.end
		}
	}
	return text.String() + d.Text[done:]
}
