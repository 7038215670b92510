package recommender

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/engine"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/models/topk"
)

// MaxDepth bounds the trees, which have three branches at each test.
const MaxDepth = 8

// The most co-raters that one tree is grown from.
const (
	mostRows        = 200
	mostRowsOfPaper = 1000
)

// Grown is the tree for one visitor and one item. Its inputs and output have no names.
type Grown struct {
	tree.Tree
	// Items are those of the visitor's that the inputs stand for.
	Items    []int32
	opinions []float64
	taste    *Taste
	item     int32
}

// row is someone who rated the item that a tree is for, with their membership in a node.
type row struct {
	shared []opinion
	level  uint8
	tested uint8 // their level for the attribute that the node tests
	degree float32
}

// Grow is the paper's fifth step. Unless the whole tree is asked for, branches that the visitor does not take at
// all end at once, which changes no prediction.
func (t *Taste) Grow(item int32, whole bool) *Grown {
	g := &Grown{taste: t, item: item}
	follow := func(attribute, term int) bool {
		return whole || t.terms[term].Membership(t.attributes[attribute].opinion) > 0
	}
	// The item itself is no attribute, if the visitor has rated it.
	own := slices.IndexFunc(t.attributes, func(a attribute) bool { return a.item == item })
	if t.Paper {
		t.growByID3(&g.Tree, t.rowsFor(item), own, follow)
	} else {
		t.growCentred(&g.Tree, t.rowsFor(item), t.expected(item), own, follow)
	}
	g.nameInputs(&g.Root)
	return g
}

// rowsFor lists the co-raters of an item: all of them, or if they are many, those most like the visitor.
func (t *Taste) rowsFor(item int32) []row {
	rows, most := t.grower.rows[:0], mostRows
	if item == features.Unknown {
		return rows
	}
	if t.Paper {
		most = mostRowsOfPaper
	}
	raters, levels := t.of(item)
	for i, rater := range raters {
		if c := &t.coRaters[rater]; c.end > c.start {
			rows = append(rows, row{shared: t.shared[c.start:c.end], level: levels[i], degree: t.likeness(c)})
		}
	}
	if t.grower.rows = rows; len(rows) <= most {
		return rows
	}
	degrees := t.grower.likenesses[:0]
	for _, r := range rows {
		degrees = append(degrees, r.degree)
	}
	t.grower.likenesses, t.grower.nearest = degrees, topk.Select(t.grower.nearest[:0], degrees, most, nil)
	kept := t.grower.kept[:0]
	for _, entry := range t.grower.nearest {
		kept = append(kept, rows[entry.Item])
	}
	t.grower.kept = kept
	return kept
}

// likeness is how far a co-rater belongs to the people who are like the visitor: by the correlation of their
// opinions, trusted as far as they share items.
func (t *Taste) likeness(c *coRater) float32 {
	shared := float32(c.end - c.start)
	if t.Paper {
		return shared
	}
	correlation := c.agreement / float32(math.Sqrt(float64(c.spread)*float64(c.ownSpread))+1e-30)
	const least, stranger, halfTrusted = 0.002, 0.02, 25
	return least + max(0, stranger+correlation*shared/(shared+halfTrusted))
}

// nameInputs renumbers the attributes that the tree tests as its inputs.
func (g *Grown) nameInputs(node *tree.Node) {
	if node.Input == tree.Leaf {
		return
	}
	a := g.taste.attributes[node.Input]
	if node.Input = slices.Index(g.Items, a.item); node.Input < 0 {
		node.Input, g.Items, g.opinions = len(g.Items), append(g.Items, a.item), append(g.opinions, a.opinion)
		g.Inputs = append(g.Inputs, rules.Input{Variable: rules.Variable{Terms: g.taste.terms}})
	}
	for i := range node.Children {
		g.nameInputs(&node.Children[i])
	}
}

// Fire is the paper's sixth step: it runs the visitor's own ratings through the tree's rules.
func (g *Grown) Fire() *engine.Run {
	base := g.Rules()
	base.Outputs[0].Method = rules.Centroid
	run := engine.Compile(base).NewRun()
	for input, opinion := range g.opinions {
		run.Set(input, opinion)
	}
	run.Fire()
	return run
}

// Rating is the prediction.
func (g *Grown) Rating() float64 {
	rating := g.Fire().Number(0)
	if math.IsNaN(rating) { // nobody shares an item with the visitor and rated this one
		rating = g.taste.expected(g.item)
	}
	return g.taste.Target.Clamp(rating)
}
