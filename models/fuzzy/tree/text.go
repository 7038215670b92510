package tree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// Outline is a tree in words, for drawing.
type Outline struct {
	Condition           string // that leads here; empty at the root
	Conclusion          string
	Confidence, Support float64
	Children            []Outline
}

// Outline puts the tree in words.
func (t *Tree) Outline() *Outline {
	outline := t.outline(&t.Root, "")
	return &outline
}

func (t *Tree) outline(node *Node, condition string) Outline {
	o := Outline{condition, t.conclusion(node), node.Confidence, node.Support, nil}
	for i := range node.Children {
		branch := t.branch(node.Input, &node.Children[i])
		o.Children = append(o.Children, t.outline(&node.Children[i], t.ConditionText(&branch)))
	}
	return o
}

// ConditionText says a condition on the tree's inputs.
func (t *Tree) ConditionText(c *rules.Condition) string {
	return (&rules.Base{Inputs: t.Inputs}).ConditionText(c, rules.Plainly)
}

func (t *Tree) conclusion(node *Node) string {
	if t.Classifies() {
		return t.Output.Name + " IS " + t.Output.Terms[node.class()].Name
	}
	return t.Output.Name + " IS " + strconv.FormatFloat(node.Outcome[0], 'f', -1, 64)
}

// RuleText says a path as "IF … THEN …".
func (t *Tree) RuleText(path Path) string {
	return "IF " + t.ConditionText(&path.If) + " THEN " + t.conclusion(path.Leaf)
}

// Dot draws the outline in Graphviz's language.
func (o *Outline) Dot() string {
	var text strings.Builder
	text.WriteString("digraph tree {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n")
	o.writeDot(&text, new(int))
	text.WriteString("}\n")
	return text.String()
}

func (o *Outline) writeDot(text *strings.Builder, count *int) {
	own := *count
	*count++
	fmt.Fprintf(text, "  n%d [label=%s];\n", own,
		DotString(fmt.Sprintf("%s\nconfidence %.2f, support %.1f", o.Conclusion, o.Confidence, o.Support)))
	for i := range o.Children {
		fmt.Fprintf(text, "  n%d -> n%d [label=%s];\n", own, *count, DotString(o.Children[i].Condition))
		o.Children[i].writeDot(text, count)
	}
}

// DotString quotes text for Graphviz.
func DotString(text string) string {
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", "", "\x00", "", "&", "&amp;")
	return `"` + escapes.Replace(strings.ToValidUTF8(text, "\uFFFD")) + `"`
}
