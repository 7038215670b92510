package fuzzy

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/convert"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/fcl"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/value"
)

// Written is a rule base from FCL. It is stored as its text, comments and all.
type Written struct {
	*models.Description
	text   string
	engine *engine.Engine
	list   func() []Rule
	runs   sync.Pool // for explaining
}

// Define reads FCL, or the formats of MATLAB and fuzzylite, which it translates into FCL.
func Define(text string) (*Written, error) { return DefineWithRows(text, nil) }

// DefineWithRows is Define with more rules.
func DefineWithRows(text string, rows []fcl.Row) (*Written, error) {
	read := fcl.Parse
	if translate := convert.Reader(text); translate != nil {
		read = translate
	}
	if text = strings.Clone(text); rows != nil {
		read = func(text string) (*fcl.Document, error) { return fcl.ParseWithRows(text, rows) }
	}
	document, err := read(text)
	if err != nil {
		return nil, err
	}
	m := &Written{Description: describe(document)}
	return m, m.compile(document)
}

// IsRules reports whether a text looks like one that Define reads.
func IsRules(text string) bool {
	return strings.Contains(strings.ToUpper(text), "FUNCTION_BLOCK") || convert.Reader(text) != nil
}

func (m *Written) compile(document *fcl.Document) error {
	if inputs := document.Base.Arguments(); inputs > features.MaxInputs {
		return fmt.Errorf("the rules have %d inputs, and the limit is %d", inputs, features.MaxInputs)
	}
	m.text, m.engine, m.list = document.Text, engine.Compile(document.Base), sync.OnceValue(m.listRules)
	m.runs.New = func() any { return m.engine.NewRun() }
	return nil
}

// Engine is the compiled rule base.
func (m *Written) Engine() *engine.Engine { return m.engine }

// Base must not be changed.
func (m *Written) Base() *rules.Base { return m.engine.Base() }

func describe(document *fcl.Document) *models.Description {
	base := document.Base
	d := &models.Description{
		Family: familyName, Kind: writtenKind, Task: models.Regression, Options: "{}", Notes: document.Notes,
	}
	for i, usage := range base.Usages()[:base.Arguments()] {
		input := features.Input{Name: base.Inputs[i].Name, Role: features.Numeric, Keys: &features.Dictionary{}}
		if usage.Text && !usage.Number {
			input.Role = features.Categorical
		}
		d.Inputs = append(d.Inputs, input)
	}
	for _, input := range base.Inputs[base.Arguments():] {
		d.Inputs[input.Member.Argument].Role = features.Bag
	}
	d.Target.Mean = math.NaN()
	var names []string
	for i := range base.Outputs {
		if names = append(names, base.Outputs[i].Name); i == 0 {
			describeTarget(d, &base.Outputs[0])
		}
	}
	d.Record("dialect", value.String(string(document.Dialect)))
	d.Record("outputs", value.String(strings.Join(names, ", ")))
	d.Record("rules", value.Int(int64(len(base.Labels()))))
	return d
}

// describeTarget makes a classifier of rules whose first output chooses among labels, as an exported tree's does.
// Of two labels, the positive one has the greater value.
func describeTarget(d *models.Description, output *rules.Output) {
	d.Target.Name = output.Name
	if extent, known := output.Extent(); known {
		d.Target.Low, d.Target.High = extent.Low, extent.High
	}
	var labels features.Dictionary
	for _, term := range output.Terms {
		switch {
		case term.Shape != rules.Singletons || term.Varies():
			return
		case output.Type == rules.Label:
			labels.Add(value.String(term.Name))
		case output.Method == rules.Softmax || (output.Type == rules.Integer && output.Method == rules.LeftMax):
			labels.Add(features.Canonical(value.Float(term.Params[0])))
		}
	}
	if count := labels.Len(); count == len(output.Terms) && count >= 2 && count <= models.MaxLabels {
		d.Task, d.Target.Labels = models.Classification, labels
		d.Target.Shares = slices.Repeat([]float64{1 / float64(count)}, count)
		if count == 2 && output.Terms[1].Params[0] > output.Terms[0].Params[0] {
			d.Target.Positive = 1
		}
	}
}

// Code implements models.Model.
func (m *Written) Code(c *codec.Coder) {
	if c.Text("fcl", &m.text); !c.Reading() || !c.OK() {
		return
	}
	document, err := fcl.Parse(m.text)
	if err == nil {
		err = m.compile(document)
	}
	if err != nil {
		c.Require(false, "its rules cannot be read: "+err.Error())
		return
	}
	own := describe(document)
	c.Require(len(own.Inputs) == len(m.Inputs), "its rules do not match its description")
	m.Task, m.Target = own.Task, own.Target // the text is what counts
}

func (m *Written) listRules() (list []Rule) {
	base := m.Base()
	for _, rule := range base.Rules() {
		list = append(list, Rule{
			ID: len(list) + 1, Text: base.RuleText(rule, rules.Unquoted),
			Confidence: rule.Weight * rule.Then[0].Weight, Support: math.NaN(),
			Label: rule.Name, Priority: rule.Priority, Reason: rule.Reason,
		})
	}
	return list
}

// Variables implements Model.
func (m *Written) Variables() (inputs, outputs []rules.Variable) {
	for _, output := range m.Base().Outputs {
		if len(output.Terms) > 0 {
			outputs = append(outputs, output.Variable)
		}
	}
	return withTerms(m.Base().Inputs), outputs
}

// Outline implements Model.
func (m *Written) Outline() *tree.Outline { return nil }

// Formats implements models.Exporter.
func (m *Written) Formats() []string { return []string{"fcl", "fis", "fll", "dot"} }

// Export implements models.Exporter.
func (m *Written) Export(format string) (string, error) {
	switch format {
	case "fcl":
		return m.text, nil
	case "fis":
		return convert.WriteFIS(m.Base())
	case "fll":
		return convert.WriteFLL(m.Base())
	default:
		return ruleGraph(m.Base()), nil
	}
}

// ruleGraph draws each rule between the variables that it reads and those that it concludes on.
func ruleGraph(base *rules.Base) string {
	var text strings.Builder
	text.WriteString("digraph rules {\n  rankdir=LR;\n")
	prefix := map[bool]string{false: "input", true: "output"}
	for i, input := range base.Inputs {
		fmt.Fprintf(&text, "  input%d [label=%s];\n", i, tree.DotString(input.Name))
	}
	for i, output := range base.Outputs {
		fmt.Fprintf(&text, "  output%d [label=%s, peripheries=2];\n", i, tree.DotString(output.Name))
	}
	count := 0
	for _, rule := range base.Rules() {
		count++
		fmt.Fprintf(&text, "  rule%d [shape=box, label=%s];\n", count, tree.DotString(base.RuleText(rule, rules.Unquoted)))
		read := map[rules.Ref]bool{}
		rule.If.EachTest(func(test *rules.Condition) {
			for _, ref := range test.Variables() {
				if !read[ref] {
					read[ref] = true
					fmt.Fprintf(&text, "  %s%d -> rule%d;\n", prefix[ref.Output], ref.Index, count)
				}
			}
		})
		for _, then := range rule.Then {
			fmt.Fprintf(&text, "  rule%d -> output%d;\n", count, then.Output)
		}
	}
	return text.String() + "}\n"
}
