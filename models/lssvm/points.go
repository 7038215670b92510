package lssvm

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/lssvm/internal/tiled"
)

// Points is a list of sparse vectors.
type Points struct {
	// Point i has Places[Starts[i]:Starts[i+1]], and those Values.
	Starts []int64
	Places []int32
	Values []float32
}

// Len is the number of points.
func (p *Points) Len() int { return max(len(p.Starts)-1, 0) }

// At returns a point, which must not be changed.
func (p *Points) At(i int) features.Vector {
	low, high := p.Starts[i], p.Starts[i+1]
	return features.Vector{Places: p.Places[low:high:high], Values: p.Values[low:high:high]}
}

func (p *Points) add(x features.Vector) {
	if p.Starts == nil {
		p.Starts = []int64{0}
	}
	p.Places, p.Values = append(p.Places, x.Places...), append(p.Values, x.Values...)
	p.Starts = append(p.Starts, int64(len(p.Places)))
}

func joined(parts []Points) *Points {
	count, values := 0, 0
	for i := range parts {
		count, values = count+parts[i].Len(), values+len(parts[i].Values)
	}
	all := &Points{make([]int64, 1, count+1), make([]int32, 0, values), make([]float32, 0, values)}
	for i := range parts {
		for k := range parts[i].Len() {
			all.add(parts[i].At(k))
		}
	}
	return all
}

// byPlace returns the transpose: for each place, the points that have it, ascending, and their values there.
func (p *Points) byPlace(width int) *Points {
	t := &Points{make([]int64, width+2), make([]int32, len(p.Places)), make([]float32, len(p.Places))}
	for _, place := range p.Places {
		t.Starts[place+2]++
	}
	for place := range width {
		t.Starts[place+2] += t.Starts[place+1]
	}
	for i := range p.Len() {
		x := p.At(i)
		for k, place := range x.Places {
			next := &t.Starts[place+1]
			t.Places[*next], t.Values[*next] = int32(i), x.Values[k]
			*next++
		}
	}
	t.Starts = t.Starts[:width+1]
	return t
}

// variances returns that of each place.
func (p *Points) variances(width int) []float64 {
	means, variances, share := make([]float64, width), make([]float64, width), 1/float64(p.Len())
	for k, place := range p.Places {
		means[place] += share * float64(p.Values[k])
		variances[place] += share * float64(p.Values[k]) * float64(p.Values[k])
	}
	for place, mean := range means {
		if variances[place] -= mean * mean; variances[place] < 1e-12*mean*mean {
			variances[place] = 0 // only rounding is left
		}
	}
	return variances
}

// spread is the root of the points' total variance, or 1 if they are all the same.
func (p *Points) spread(width int) float64 {
	return cmp.Or(math.Sqrt(floats.Sum(p.variances(width))), 1)
}

func squaredLength(x features.Vector) (sum float64) {
	for _, v := range x.Values {
		sum += float64(v) * float64(v)
	}
	return sum
}

func sparseDot(x features.Vector, dense []float64) (sum float64) {
	for k, v := range x.Values {
		sum += float64(v) * dense[x.Places[k]]
	}
	return sum
}

func sparseAxpy(factor float64, x features.Vector, dense []float64) {
	for k, v := range x.Values {
		dense[x.Places[k]] += factor * float64(v)
	}
}

// denseShare: a place that one point in so many has is faster to treat as dense.
const denseShare = 12

// index compares one point with many. Common places are columns of a dense matrix, and rare ones are lists.
type index struct {
	count   int
	norms   []float64 // padded to whole tiles
	lists   *Points   // by place
	columns []int32   // by place: its column in dense, or −1
	dense   []float32 // in panels, as simd.AddColumns takes them
	width   int       // of dense
}

func newIndex(points *Points, places int) *index {
	count := points.Len()
	x := &index{
		count: count, norms: make([]float64, tiled.Padded(count)),
		lists: points.byPlace(places), columns: make([]int32, places),
	}
	for place := range x.columns {
		x.columns[place] = -1
		if holders := len(x.lists.At(place).Places); holders*denseShare >= len(x.norms) && holders > 0 {
			x.columns[place] = int32(x.width)
			x.width++
		}
	}
	x.dense = make([]float32, len(x.norms)*x.width)
	for i := range count {
		point := points.At(i)
		x.norms[i] = squaredLength(point)
		for k, place := range point.Places {
			if column := int(x.columns[place]); column >= 0 {
				x.dense[(i/simd.Tile*x.width+column)*simd.Tile+i%simd.Tile] += point.Values[k]
			}
		}
	}
	return x
}

// probe is one goroutine's room to compare points with an index.
type probe struct {
	*index
	row     []float64
	picked  []int32
	factors []float64
}

func (x *index) newProbe() *probe { return &probe{index: x, row: make([]float64, len(x.norms))} }

func (x *index) newProbes(threads int) []*probe {
	probes := make([]*probe, threads)
	for i := range probes {
		probes[i] = x.newProbe()
	}
	return probes
}

// overlaps returns those of x with the points from the top of a panel on, padded. They last until the next call.
func (p *probe) overlaps(k Kernel, x features.Vector, from int) []float64 {
	if k.Kind == RBF {
		copy(p.row[from:], p.norms[from:])
	} else {
		clear(p.row[from:])
	}
	p.addProducts(k.productFactor(), x, from)
	return p.row[from:]
}

// addProducts adds factor times the product of x with each point to the row.
func (p *probe) addProducts(factor float64, x features.Vector, from int) {
	picked, factors, row := p.picked[:0], p.factors[:0], p.row
	for k, place := range x.Places {
		scaled := factor * float64(x.Values[k])
		if column := p.columns[place]; column >= 0 {
			picked, factors = append(picked, column), append(factors, scaled)
			continue
		}
		list := p.lists.At(int(place))
		for i := len(list.Places) - 1; i >= 0 && int(list.Places[i]) >= from; i-- {
			row[list.Places[i]] += scaled * float64(list.Values[i])
		}
	}
	simd.AddColumns(row[from:], p.dense[from*p.width:], p.width, picked, factors)
	p.picked, p.factors = picked, factors
}

// kernelRow returns the kernel of x with every point. It lasts until the next call.
func (p *probe) kernelRow(k Kernel, x features.Vector) []float64 {
	row := p.overlaps(k, x, 0)[:p.count]
	k.apply(row, squaredLength(x))
	return row
}
