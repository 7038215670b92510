package connection

import (
	"math"

	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

// mathematics is SQLite's own set, which the driver leaves out unless it is built with a tag.
func mathematics() []direct.Scalar {
	return []direct.Scalar{
		unary("acos", math.Acos), unary("acosh", math.Acosh), unary("asin", math.Asin), unary("asinh", math.Asinh),
		unary("atan", math.Atan), unary("atanh", math.Atanh), unary("cos", math.Cos), unary("cosh", math.Cosh),
		unary("sin", math.Sin), unary("sinh", math.Sinh), unary("tan", math.Tan), unary("tanh", math.Tanh),
		unary("exp", math.Exp), unary("sqrt", math.Sqrt),
		unary("degrees", func(x float64) float64 { return x * (180 / math.Pi) }),
		unary("radians", func(x float64) float64 { return x * (math.Pi / 180) }),
		unary("ln", func(x float64) float64 { return math.Log(positive(x)) }),
		unary("log2", func(x float64) float64 { return logarithm(2, x) }),
		unary("log10", func(x float64) float64 { return logarithm(10, x) }),
		numeric("log", 1, 2, func(first, second value.Value) value.Value {
			if second.Kind == value.Null {
				return value.Float(logarithm(10, first.Float()))
			}
			return value.Float(logarithm(first.Float(), second.Float()))
		}),
		binary("atan2", math.Atan2), binary("mod", math.Mod), binary("pow", math.Pow), binary("power", math.Pow),
		rounding("ceil", math.Ceil), rounding("ceiling", math.Ceil), rounding("floor", math.Floor),
		rounding("trunc", math.Trunc),
		numeric("pi", 0, 0, func(_, _ value.Value) value.Value { return value.Float(math.Pi) }),
	}
}

// numeric makes a function of up to two numbers, which is NULL if an argument is anything else.
func numeric(name string, least, most int, compute func(first, second value.Value) value.Value) direct.Scalar {
	call := func(_ *direct.Call, args []value.Value) (value.Value, error) {
		var numbers [2]value.Value
		for i, arg := range args {
			var isNumber bool
			if numbers[i], isNumber = arg.Number(); !isNumber {
				return value.Value{}, nil
			}
		}
		return compute(numbers[0], numbers[1]), nil
	}
	return direct.Scalar{Name: name, MinArgs: least, MaxArgs: most, Access: direct.Pure, Call: call}
}

func unary(name string, f func(float64) float64) direct.Scalar {
	return numeric(name, 1, 1, func(x, _ value.Value) value.Value { return value.Float(f(x.Float())) })
}

func binary(name string, f func(x, y float64) float64) direct.Scalar {
	return numeric(name, 2, 2, func(x, y value.Value) value.Value { return value.Float(f(x.Float(), y.Float())) })
}

// rounding leaves an integer as it is.
func rounding(name string, f func(float64) float64) direct.Scalar {
	return numeric(name, 1, 1, func(x, _ value.Value) value.Value {
		if x.Kind == value.Integer {
			return x
		}
		return value.Float(f(x.Float()))
	})
}

func positive(x float64) float64 {
	if x <= 0 {
		return math.NaN()
	}
	return x
}

// logarithm is exact for whole powers of the base, so that floor(log(1000)) is 3.
func logarithm(base, x float64) float64 {
	exponent := math.Log(positive(x)) / positive(math.Log(base))
	if whole := math.Round(exponent); math.Abs(exponent-whole) < 1e-12 && math.Pow(base, whole) == x {
		return whole
	}
	return exponent
}
