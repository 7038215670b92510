package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// The limits on a tree.
const (
	MaxDepth = 32
	MaxRules = 10_000
)

// Code stores a tree over the inputs of a schema, or reads and checks it. The caller has set its Output.
func (t *Tree) Code(c *codec.Coder, schema features.Schema) {
	codec.Whole(c, "and", &t.And)
	c.Require(t.And == rules.Product || t.And == rules.Minimum, "a tree has an unknown AND")
	if codeInputs(c, &t.Inputs, schema); c.Reading() {
		t.schema = schema
	}
	leaves := 0
	c.Object("root", func() { t.codeNode(c, &t.Root, 0, &leaves) })
}

func codeInputs(c *codec.Coder, inputs *[]rules.Input, schema features.Schema) {
	count := 0
	codec.List(c, "inputs", inputs, func(in *rules.Input) {
		codeInput(c, in, count, schema)
		if count++; c.Version() >= 2 {
			codec.Whole(c, "type", &in.Type)
			c.Require(slices.Contains([]rules.Type{rules.Real, rules.Label, rules.Boolean}, in.Type), "an input has an unknown type")
		}
	})
	c.Require(count >= len(schema), "a tree lacks some inputs")
}

func codeInput(c *codec.Coder, in *rules.Input, position int, schema features.Schema) {
	switch {
	case position >= len(schema):
		codeMember(c, in, schema)
	case c.Reading():
		in.Name = schema[position].Name
	}
	if position < len(schema) && schema[position].Role == features.Categorical {
		codeKeyTerms(c, in, schema[position].Keys)
		return
	}
	codec.List(c, "terms", &in.Terms, func(term *rules.Term) {
		c.Text("name", &term.Name)
		codec.Numbers(c, "points", &term.Params)
		c.Float("prior", &term.Prior)
		if c.Reading() {
			term.Height = 1
		}
		c.Require(len(term.Params) >= 2 && len(term.Params)%2 == 0 && rules.Points.Check(term.Params) == nil &&
			isDegree(term.Prior), "a term has no valid shape")
	})
}

func isDegree(x float64) bool { return x >= 0 && x <= 1 }

func codeMember(c *codec.Coder, in *rules.Input, schema features.Schema) {
	var member rules.Member
	if !c.Reading() {
		member = *in.Member
		member.Key = schema[member.Argument].Keys.Current(member.Key)
	}
	c.Int("of", &member.Argument)
	c.Text("key", &member.Key)
	if c.Reading() && c.Require(member.Argument >= 0 && member.Argument < len(schema), "a member is of no input") {
		key := schema[member.Argument].Keys.Find(value.String(member.Key))
		if c.Require(key != features.Unknown, "a member is unknown") {
			*in = memberInput(schema, member.Argument, key)
		}
	}
}

// codeKeyTerms stores only the priors, since the schema has the keys.
func codeKeyTerms(c *codec.Coder, in *rules.Input, keys *features.Dictionary) {
	var priors []float64
	for _, term := range in.Terms {
		priors = append(priors, term.Prior)
	}
	codec.Numbers(c, "priors", &priors)
	if c.Reading() && len(priors) > 0 && c.Require(len(priors) == keys.Len(), "a key has no prior") {
		in.Terms = KeyTerms(keys)
		for key, prior := range priors {
			in.Terms[key].Prior = prior
			c.Require(isDegree(prior), "a prior is out of range")
		}
	}
}

func (t *Tree) codeNode(c *codec.Coder, node *Node, depth int, leaves *int) {
	codec.Numbers(c, "terms", &node.Terms)
	c.Bool("except", &node.Except)
	c.Int("input", &node.Input)
	codec.Numbers(c, "outcome", &node.Outcome)
	c.Float("confidence", &node.Confidence)
	c.Float("support", &node.Support)
	wrong := func(x float64) bool { return !(math.Abs(x) < 1e30) || (t.Classifies() && x < 0) }
	if !c.Require(depth <= MaxDepth && node.Input >= Leaf && node.Input < len(t.Inputs) &&
		len(node.Terms) <= maxBins && len(node.Outcome) == max(1, len(t.Output.Terms)) &&
		!slices.ContainsFunc(node.Outcome, wrong), "a node is wrong") {
		return
	}
	if node.Input == Leaf {
		*leaves++
		c.Require(*leaves <= MaxRules, "a tree has too many leaves")
		return
	}
	if c.Version() >= 2 {
		codec.Optional(c, "split", &node.Split, func(s *Split) {
			s.code(c)
			c.Require(s.fits(t.Inputs, node.Input), "a split is wrong")
		})
	}
	codec.List(c, "children", &node.Children, func(child *Node) {
		t.codeNode(c, child, depth+1, leaves)
		c.Require((len(child.Terms) > 0 || node.Split != nil) && codec.Within(child.Terms, 0, len(t.Inputs[node.Input].Terms)),
			"a branch has unknown terms")
	})
	c.Require(len(node.Children) == 2 || (len(node.Children) > 0 && node.Split == nil), "a test lacks branches")
}

func (s *Split) code(c *codec.Coder) {
	c.Float("threshold", &s.Threshold)
	c.Float("width", &s.Width)
	codec.Numbers(c, "keys", &s.Keys)
	c.Float("missing", &s.Missing)
}

// fits reports whether a split can test one of the inputs.
func (s *Split) fits(inputs []rules.Input, input int) bool {
	return input >= 0 && input < len(inputs) && s.Width >= 0 && math.Abs(s.Threshold)+s.Width <= math.MaxFloat64 &&
		isDegree(s.Missing) && slices.IsSorted(s.Keys) && codec.Within(s.Keys, 0, len(inputs[input].Terms)) &&
		(len(s.Keys) == 0 || inputs[input].Terms[0].Shape == rules.Singletons)
}
