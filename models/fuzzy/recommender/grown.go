package recommender

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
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
	start, end int32 // of their shared opinions
	level      uint8
	tested     uint8 // their level for the attribute that the node tests
	degree     float32
}

// Grow is the paper's fifth step. Unless the whole tree is asked for, branches that the visitor does not take at
// all end at once, which changes no prediction.
func (t *Taste) Grow(item int32, whole bool) *Grown {
	g := &Grown{taste: t, item: item}
	t.grower.Taste, t.grower.whole = t, whole
	// The item itself is no attribute, if the visitor has rated it.
	own := slices.IndexFunc(t.attributes, func(a attribute) bool { return a.item == item })
	if t.Paper {
		t.growByID3(&g.Tree, t.rowsFor(item), own)
	} else {
		t.growCentred(&g.Tree, t.rowsFor(item), t.expected(item), own)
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
	raters, levels := t.byItem.of(item)
	t.coRaters.find(raters)
	for i, rater := range raters {
		if c := &t.coRaters.users[rater]; c.end > c.start {
			r := row{start: c.start, end: c.end, level: levels[i], degree: float32(c.end - c.start)}
			if !t.Paper {
				r.degree = c.likeness()
			}
			rows = append(rows, r)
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

// follows reports whether a branch is worth growing.
func (g *grower) follows(attribute, term int) bool {
	return g.whole || g.terms[term].Membership(g.attributes[attribute].opinion) > 0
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

// fire is the paper's sixth step: it runs the visitor's own ratings down the tree, and visits every leaf in order.
func (g *Grown) fire(node *tree.Node, strength float64, visit func(leaf *tree.Node, strength float64)) {
	if node.Input == tree.Leaf {
		visit(node, strength)
	}
	for term := range node.Children {
		degree := g.taste.terms[term].Membership(g.opinions[node.Input])
		g.fire(&node.Children[term], g.And.Apply(strength, degree), visit)
	}
}

// Strengths holds the strength of each rule.
func (g *Grown) Strengths() (strengths []float64) {
	g.fire(&g.Root, 1, func(_ *tree.Node, strength float64) { strengths = append(strengths, strength) })
	return strengths
}

// Rating is the prediction: the mean of the leaves' ratings, or of the ratings that their classes stand for.
func (g *Grown) Rating() float64 {
	var sum, total float64
	g.fire(&g.Root, 1, func(leaf *tree.Node, strength float64) {
		if !g.Classifies() {
			sum, total = sum+strength*leaf.Outcome[0], total+strength
		}
		for class := range g.Output.Terms {
			weight := strength * leaf.Outcome[class]
			sum, total = sum+weight*g.Output.Terms[class].Params[0], total+weight
		}
	})
	rating := sum / total
	if math.IsNaN(rating) { // nobody shares an item with the visitor and rated this one
		rating = g.taste.expected(g.item)
	}
	return g.taste.Target.Clamp(rating)
}
