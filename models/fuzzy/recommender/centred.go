package recommender

import (
	"slices"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
	"github.com/fmsql/fmsql/models/topk"
)

// The constants of the default form, in memberships of co-raters.
const (
	// rootRestraint and branchRestraint count imagined co-raters who rate just as expected, or just as the parent.
	rootRestraint   = 0.5
	branchRestraint = 20
	// anyRater is the membership that a co-rater has in the branches, on top of their likeness to the visitor.
	anyRater = 0.2
	// unratedShare is how far someone who has not rated an attribute follows each of its branches.
	unratedShare = 0.5
)

// grower grows the default form's trees, and keeps its scratch space from one to the next.
type grower struct {
	*Taste
	follow     func(attribute, term int) bool
	used       []int
	rows, kept []row
	likenesses []float32
	nearest    []topk.Entry
	tables     [MaxDepth][]row // the rows of the node that is growing at each depth
	sums       []sums
	table      []uint8
}

// sums compares the rows that liked an attribute with those that disliked it: the size of both, and how much higher
// the first rated the tree's item.
type sums struct{ size, contrast float32 }

// shift is how far the rating of "liked" lies above its parent's, and that of "disliked" below.
func (s sums) shift() float32 { return s.contrast / (s.size + branchRestraint) }

// growCentred grows a tree on how far ratings lie from what was expected. Most co-raters have not rated a given
// attribute, so they follow every branch a little, and a branch's rating leans toward its parent's.
func (t *Taste) growCentred(grown *tree.Tree, rows []row, expected float64, own int, follow func(int, int) bool) {
	g := &t.grower
	g.Taste, g.follow, g.used = t, follow, append(g.used[:0], own)
	var size, sum float32
	for i, r := range rows {
		size, sum = size+r.degree, sum+r.degree*t.opinions[r.level]
		rows[i].degree += anyRater
	}
	grown.And = rules.Product
	grown.Root = tree.Node{Outcome: []float64{expected + float64(sum/(size+rootRestraint))}}
	g.grow(&grown.Root, rows, true)
}

func (g *grower) grow(node *tree.Node, rows []row, followed bool) {
	var size, sum float32
	var classes [3]float32
	for _, r := range rows {
		size, sum = size+r.degree, sum+r.degree*g.opinions[r.level]
		for class, degree := range &g.degrees[r.level] {
			classes[class] += r.degree * degree
		}
	}
	node.Input, node.Support = tree.Leaf, float64(size)
	node.Confidence = float64(slices.Max(classes[:]) / max(classes[0]+classes[1]+classes[2], 1e-30))
	depth := len(g.used) - 1
	if !followed || depth >= g.MaxDepth || size == 0 || node.Support < g.Gamma || node.Confidence >= g.Beta {
		return
	}
	if node.Input = g.choose(rows, sum/size); node.Input == tree.Leaf {
		return
	}
	lookUp(rows, node.Input)
	shift := float64(g.sums[node.Input].shift())
	g.used, node.Children = append(g.used, node.Input), make([]tree.Node, 3)
	for term := range node.Children {
		child := &node.Children[term]
		child.Terms, child.Outcome = []int32{int32(term)}, []float64{node.Outcome[0] + float64(term-neutral)*shift}
		g.tables[depth] = g.branch(g.tables[depth][:0], rows, term)
		g.grow(child, g.tables[depth], g.follow(node.Input, term))
	}
	g.used = g.used[:depth+1]
}

// choose returns the attribute with the greatest gain times q. The gain is in squared error, which is what the
// entropy of a number comes to. Only items that are liked together count: the other way round is mostly chance.
func (g *grower) choose(rows []row, mean float32) int {
	g.sums = append(g.sums[:0], make([]sums, len(g.attributes))...)
	for _, r := range rows {
		miss := r.degree * (g.opinions[r.level] - mean)
		for _, o := range r.shared {
			s, own := &g.sums[o.attribute], &g.sides[o.level]
			s.size, s.contrast = s.size+r.degree*own.size, s.contrast+miss*own.contrast
		}
	}
	best, greatest := tree.Leaf, 0.0
	for i, s := range g.sums {
		if s.contrast <= 0 {
			continue
		}
		gain := float64(s.shift()*s.contrast) * g.attributes[i].weight
		if gain > greatest && !slices.Contains(g.used, i) {
			best, greatest = i, gain
		}
	}
	return best
}

// lookUp notes each row's opinion of an attribute.
func lookUp(rows []row, attribute int) {
	for i := range rows {
		shared, low := rows[i].shared, 0
		for size := len(shared); size > 1; size -= size / 2 {
			if int(shared[low+size/2].attribute) <= attribute {
				low += size / 2
			}
		}
		if rows[i].tested = unrated; int(shared[low].attribute) == attribute {
			rows[i].tested = shared[low].level
		}
	}
}

func (g *grower) branch(dst, rows []row, term int) []row {
	for _, r := range rows {
		if r.tested == unrated {
			r.degree *= unratedShare
		} else {
			r.degree *= g.degrees[r.tested][term]
		}
		if r.degree > 0 {
			dst = append(dst, r)
		}
	}
	return dst
}
