package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fuzzy"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/value"
)

const (
	mostLearnedRules = 20
	mostWrittenRules = 200
	mostFindings     = 100
	mostBranches     = 60
	deepestBranch    = 10
)

// rule is a learned rule with its confidence and support, or a written one with what its author gave it.
type rule struct {
	Text, Confidence, Support string
	Label, Reason, Weight     string
	Priority                  int
	Hits                      string
}

// finding is one row of fuzzy_check.
type finding struct{ Kind, Label, Detail, Rows, Example string }

// branch is a node of a tree, and all that is shown below it.
type branch struct {
	Condition, Answer string
	Figures           []string
	Branches          []*branch

	outline *tree.Outline
	depth   int
}

func (r *reporter) addFuzzy() error {
	model, isFuzzy := r.model.(fuzzy.Model)
	if !isFuzzy {
		return nil
	}
	all, err := model.Rules(nil, r.title)
	if err != nil {
		return err
	}
	r.addVariables(model, all)
	if r.IsWritten {
		return r.addWrittenRules(all)
	}
	if outline := model.Outline(); outline != nil {
		r.Tree = topOf(outline)
		r.TreeCaption = "A row follows every branch as far as it meets the condition, and the leaves are combined."
		if boosted, ok := model.(*fuzzy.Boosted); ok {
			r.TreeCaption = fmt.Sprintf("The first of %d trees. Each later one adds a correction.", boosted.Ensemble.Trees())
			return nil // No one of its rules says much.
		} else if r.description.Catalog != nil {
			r.TreeCaption = "What kinds of people like. It weighs the trees that are grown for each user and item."
		}
	}
	if r.Confidence = "the probability that the rule gives its label"; r.description.Task == models.Regression {
		r.Confidence = "the share of the target's variance that is gone among those rows"
	}
	slices.SortStableFunc(all, func(a, b fuzzy.Rule) int { return cmp.Compare(b.Support, a.Support) })
	if len(all) > mostLearnedRules {
		r.RulesNote = fmt.Sprintf("The %d of %d rules that cover most rows; fuzzy_rules lists them all.",
			mostLearnedRules, len(all))
	}
	for _, one := range all[:min(len(all), mostLearnedRules)] {
		r.Rules = append(r.Rules, rule{Text: one.Text, Confidence: formatNumber(one.Confidence), Support: support(one.Support)})
	}
	return nil
}

func (r *reporter) addWrittenRules(all []fuzzy.Rule) error {
	hits, findings := map[string]string{}, 0
	note := func(row []value.Value) {
		text := func(i int) string {
			if row[i].Kind == value.Null {
				return ""
			}
			return row[i].Clone().String()
		}
		if text(0) == "hits" {
			hits[text(1)] = text(3)
		} else if findings++; findings <= mostFindings {
			r.Findings = append(r.Findings, finding{text(0), text(1), text(2), text(3), text(4)})
		}
	}
	const check = "SELECT finding, label, detail, rows, example FROM fuzzy_check(?, nullif(?, ''))"
	err := r.each(check, note, value.String(r.Name), value.String(r.Test))
	if findings > mostFindings {
		r.FindingsNote = fmt.Sprintf("The first %d of %d findings; fuzzy_check lists them all.", mostFindings, findings)
	}
	if len(all) > mostWrittenRules {
		r.RulesNote = fmt.Sprintf("The first %d of %d rules; fuzzy_rules lists them all.", mostWrittenRules, len(all))
	}
	for _, one := range all[:min(len(all), mostWrittenRules)] {
		written := rule{Text: one.Text, Label: one.Label, Reason: one.Reason, Priority: one.Priority, Hits: hits[one.Label]}
		if one.Confidence != 1 {
			written.Weight = formatNumber(one.Confidence)
		}
		r.Rules = append(r.Rules, written)
	}
	return err
}

// topOf opens the branches that most rows take first, while there is room.
func topOf(outline *tree.Outline) *branch {
	root := &branch{Condition: "all rows", outline: outline}
	for closed, room := []*branch{root}, mostBranches; len(closed) > 0; closed = closed[1:] {
		slices.SortStableFunc(closed, func(a, b *branch) int { return cmp.Compare(b.outline.Support, a.outline.Support) })
		b, children := closed[0], closed[0].outline.Children
		if b.Answer = b.outline.Conclusion; isFinite(b.outline.Support) {
			b.Figures = append(b.Figures, "support "+support(b.outline.Support))
		}
		switch {
		case len(children) == 0 && isFinite(b.outline.Confidence):
			b.Figures = append(b.Figures, "confidence "+formatNumber(b.outline.Confidence))
		case len(children) > 0 && b != root && (len(children) > room || b.depth == deepestBranch):
			b.Figures = append(b.Figures, fmt.Sprintf("refined by %d rules", leaves(b.outline)))
		default:
			room -= len(children)
			for i := range children {
				b.Branches = append(b.Branches, &branch{Condition: children[i].Condition, outline: &children[i], depth: b.depth + 1})
			}
			closed = append(closed, b.Branches...)
		}
	}
	return root
}

func leaves(outline *tree.Outline) (count int) {
	for i := range outline.Children {
		count += leaves(&outline.Children[i])
	}
	return max(count, 1)
}

// support spells a fuzzy count of rows.
func support(rows float64) string {
	if rows >= 100 {
		rows = math.Round(rows)
	}
	if rows >= 1 {
		return strconv.FormatFloat(math.Round(rows*10)/10, 'f', -1, 64)
	}
	return formatNumber(rows)
}
