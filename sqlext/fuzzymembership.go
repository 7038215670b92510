package sqlext

import (
	"fmt"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

func init() {
	membership(rules.Triangle, "fuzzy_triangle(x, a, b, c)",
		"a triangle: 0 up to `a`, 1 at `b`, and 0 from `c`", "fuzzy_triangle(25, 10, 30, 50)")
	membership(rules.Trapezoid, "fuzzy_trapezoid(x, a, b, c, d)",
		"a trapezoid: 0 up to `a`, 1 from `b` to `c`, and 0 from `d`", "fuzzy_trapezoid(45, 10, 20, 40, 60)")
	membership(rules.Gaussian, "fuzzy_gaussian(x, mean, sd)",
		"a Gaussian curve, which is 1 at the mean", "round(fuzzy_gaussian(4, 3, 0.75), 2)")
	membership(rules.Bell, "fuzzy_bell(x, centre, width, slope)",
		"a generalized bell: 1 at the centre, and a half at `width` from it", "fuzzy_bell(7, 5, 2, 3)")
	membership(rules.Sigmoid, "fuzzy_sigmoid(x, centre, slope)",
		"a logistic curve, which is a half at the centre and falls if `slope` is negative", "fuzzy_sigmoid(5, 5, 2)")
	membership(rules.SShape, "fuzzy_s(x, a, b)",
		"an S-curve, which rises from 0 at `a` to 1 at `b`", "fuzzy_s(4.5, 3, 5)")
	membership(rules.ZShape, "fuzzy_z(x, a, b)",
		"a Z-curve, which falls from 1 at `a` to 0 at `b`", "fuzzy_z(1.5, 1, 3)")
}

// membership defines a function whose arguments are x and then the shape's parameters.
func membership(shape rules.Shape, signature, what, example string) {
	f := Function{
		Signature: signature,
		Text:      "The degree to which `x` belongs to " + what + ". It is NULL if an argument is missing.",
		Example:   "SELECT " + example + " AS degree;",
	}
	scalar(f, bridge.Pure, func(_ *bridge.Call, args []value.Value) (value.Value, error) {
		var numbers [5]float64
		for i := range args {
			arg := &args[i]
			if arg.IsNumber() {
				numbers[i] = arg.Float()
				continue
			}
			if arg.IsMissing() {
				return value.Value{}, nil
			}
			spelled, isNumber := arg.Number()
			if !isNumber {
				names, _, _ := f.arguments()
				return value.Value{}, fmt.Errorf("%s must be a number, not %s", names[i], arg.Quoted())
			}
			numbers[i] = spelled.Float()
		}
		x, params := numbers[0], numbers[1:len(args)]
		if err := shape.Check(params); err != nil {
			return value.Value{}, err
		}
		return value.Float(shape.Membership(params, x)), nil
	})
}
