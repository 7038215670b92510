package features

// Vector is a sparse vector with ascending places.
type Vector struct {
	Places []int32
	Values []float32
}

func (v *Vector) add(place int32, x float32) {
	if x != 0 {
		v.Places, v.Values = append(v.Places, place), append(v.Values, x)
	}
}

// Dot is the inner product of a sparse vector and a dense one, in the precision of the second.
func Dot[T float32 | float64](x Vector, dense []T) T {
	var even, odd T // two sums, so that an addition need not wait for the last
	places, values := x.Places, x.Values
	for ; len(places) >= 2 && len(values) >= 2; places, values = places[2:], values[2:] {
		even, odd = even+T(values[0])*dense[places[0]], odd+T(values[1])*dense[places[1]]
	}
	if len(places) > 0 {
		even += T(values[0]) * dense[places[0]]
	}
	return even + odd
}

// Axpy adds a multiple of a sparse vector to a dense one.
func Axpy[T float32 | float64](factor T, x Vector, dense []T) {
	values := x.Values[:len(x.Places)]
	for i, place := range x.Places {
		dense[place] += factor * T(values[i])
	}
}
