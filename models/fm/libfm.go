package fm

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
)

// Formats implements models.Exporter.
func (*machine) Formats() []string { return []string{"libfm"} }

// Export writes the model file of libFM. That program stops reading after the factors, so the lines that say what
// each feature is come last.
func (m *machine) Export(string) (string, error) {
	head := m.heads[0]
	if len(m.heads) > 1 || head.Triples > 0 {
		return "", errors.New(`libFM has no form for more than two classes, or for degree 3; export as "json"`)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "#global bias W0\n%.9g\n#unary interactions Wj\n", m.centre+m.scale*float64(head.Bias))
	for _, weight := range head.Linear {
		fmt.Fprintf(&text, "%.7g\n", m.scale*float64(weight))
	}
	text.WriteString("#pairwise interactions Vj,f\n")
	for index := range int32(len(head.Linear)) {
		for f, factor := range head.Vector(index)[:head.Pairs] {
			if f > 0 {
				text.WriteByte(' ')
			}
			fmt.Fprintf(&text, "%.7g", math.Sqrt(m.scale)*float64(factor))
		}
		text.WriteByte('\n')
	}
	fmt.Fprintf(&text, "#load with -dim 1,1,%d\n", head.Pairs)
	if m.shift > 0 {
		fmt.Fprintf(&text, "#the number is exp(score) - %v\n", m.shift)
	} else if m.Task == models.Classification {
		fmt.Fprintf(&text, "#the score is the log odds of %q\n", m.Target.Labels.Key(1).String())
	}
	for index := range int32(len(head.Linear)) {
		fmt.Fprintf(&text, "#feature %d: %s\n", index, m.featureRule(index))
	}
	return text.String(), nil
}

// featureRule says how to work out a feature's value.
func (m *machine) featureRule(index int32) string {
	column, key := m.columnOf(index)
	switch in := m.Inputs[column.Input]; {
	case column.Edges != nil:
		edges := slices.Concat([]float64{math.Inf(-1)}, column.Edges, []float64{math.Inf(1)})
		return fmt.Sprintf("%q is above %v and at most %v", in.Name, edges[key], edges[key+1])
	case column.Knee > 0:
		return fmt.Sprintf("(sign(d) * ln(1 + abs(d) / %v) - %v) * %v, where d is %q - %v",
			column.Knee, column.Centre, column.Factor, in.Name, column.Origin)
	case in.Role == features.Numeric:
		return fmt.Sprintf("(%q - %v) * %v", in.Name, column.Centre, column.Factor)
	case in.Role == features.Categorical:
		return fmt.Sprintf("%q is %q", in.Name, in.Keys.Key(key).String())
	case column.TFIDF:
		return fmt.Sprintf("%q has %q, by TF-IDF with %v", in.Name, in.Keys.Key(key).String(), column.TermFactors[key])
	default:
		return fmt.Sprintf("%q has %q, times %v", in.Name, in.Keys.Key(key).String(), column.TermFactors[key])
	}
}
