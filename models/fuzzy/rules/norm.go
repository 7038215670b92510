package rules

import "math"

// Norm is a fuzzy AND or OR.
type Norm uint8

// The norms. Each AND is followed by the OR that De Morgan's law pairs it with.
const (
	Unstated Norm = iota
	Minimum
	Maximum
	Product
	AlgebraicSum
	BoundedDifference
	BoundedSum
	DrasticProduct
	DrasticSum
	EinsteinProduct
	EinsteinSum
	HamacherProduct
	HamacherSum
	NilpotentMinimum
	NilpotentMaximum
	Sum // with no upper bound
)

// isAnd tells an AND from an OR.
func (n Norm) isAnd() bool { return n != Sum && n%2 == 1 }

// Dual is the OR that goes with an AND, or the AND that goes with an OR.
func (n Norm) Dual() Norm {
	switch {
	case n == Sum:
		return Product
	case n.isAnd():
		return n + 1
	default:
		return n - 1
	}
}

// Apply combines two degrees.
func (n Norm) Apply(a, b float64) float64 {
	switch n {
	case Minimum:
		return min(a, b)
	case Maximum:
		return max(a, b)
	case Product:
		return a * b
	case AlgebraicSum:
		return a + b - a*b
	case BoundedDifference:
		return max(0, a+b-1)
	case BoundedSum:
		return min(1, a+b)
	case DrasticProduct:
		return choose(max(a, b) > 1-Roundoff, min(a, b), 0)
	case DrasticSum:
		return choose(min(a, b) < Roundoff, max(a, b), 1)
	case EinsteinProduct:
		return a * b / (2 - (a + b - a*b))
	case EinsteinSum:
		return (a + b) / (1 + a*b)
	case HamacherProduct:
		return choose(a+b == 0, 0, a*b/(a+b-a*b))
	case HamacherSum:
		return choose(a*b > 1-Roundoff, 1, (a+b-2*a*b)/(1-a*b))
	case NilpotentMinimum:
		return choose(a+b > 1+Roundoff, min(a, b), 0)
	case NilpotentMaximum:
		return choose(a+b < 1-Roundoff, max(a, b), 1)
	default:
		return a + b
	}
}

// Roundoff is fuzzylite's tolerance. It also keeps two degrees that add up to 1, as those of neighbouring terms do,
// on one side of a jump.
const Roundoff = 1e-6

func choose(condition bool, yes, no float64) float64 {
	if condition {
		return yes
	}
	return no
}

// Hedge is a word that modifies a degree.
type Hedge uint8

// The hedges.
const (
	Negated Hedge = iota
	Very
	Somewhat
	Extremely
	Seldom
)

// HedgeNames spells each Hedge.
var HedgeNames = [...]string{"NOT", "very", "somewhat", "extremely", "seldom"}

// Apply modifies a degree.
func (h Hedge) Apply(x float64) float64 {
	switch h {
	case Negated:
		return 1 - x
	case Very:
		return x * x
	case Somewhat:
		return math.Sqrt(x)
	case Extremely:
		return choose(x <= 0.5, 2*x*x, 1-2*(1-x)*(1-x))
	default:
		return choose(x <= 0.5, math.Sqrt(x/2), 1-math.Sqrt((1-x)/2))
	}
}

// Hedged applies a list of hedges, the last first.
func Hedged(hedges []Hedge, x float64) float64 {
	for i := len(hedges) - 1; i >= 0; i-- {
		x = hedges[i].Apply(x)
	}
	return x
}
