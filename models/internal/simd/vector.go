package simd

//go:generate go run ./gen/vector

// Dot is the inner product of a and the first len(a) elements of b.
func Dot(a, b []float32) float32 { return dot(a, b[:len(a):len(b)]) }

// Axpy adds alpha times x to the first len(x) elements of y.
func Axpy(alpha float32, x, y []float32) { axpy(alpha, x, y[:len(x):len(y)]) }

// Dot64 is Dot for float64.
func Dot64(a, b []float64) float64 { return dot64(a, b[:len(a):len(b)]) }

// Axpy64 is Axpy for float64.
func Axpy64(alpha float64, x, y []float64) { axpy64(alpha, x, y[:len(x):len(y)]) }

// Kernels returns Dot and Axpy for a precision.
func Kernels[T Float]() (dot func(a, b []T) T, axpy func(alpha T, x, y []T)) {
	if dot, isSingle := any(Dot).(func(a, b []T) T); isSingle {
		return dot, any(Axpy).(func(T, []T, []T))
	}
	return any(Dot64).(func(a, b []T) T), any(Axpy64).(func(T, []T, []T))
}

func dotPortable(a, b []float32) float32           { return sumProducts(a, b) }
func dot64Portable(a, b []float64) float64         { return sumProducts(a, b) }
func axpyPortable(alpha float32, x, y []float32)   { addScaled(alpha, x, y) }
func axpy64Portable(alpha float64, x, y []float64) { addScaled(alpha, x, y) }

func sumProducts[T Float](a, b []T) T {
	var s0, s1, s2, s3 T
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += a[0] * b[0]
		s1 += a[1] * b[1]
		s2 += a[2] * b[2]
		s3 += a[3] * b[3]
	}
	for i, x := range a {
		s0 += x * b[i]
	}
	return (s0 + s1) + (s2 + s3)
}

func addScaled[T Float](alpha T, x, y []T) {
	y = y[:len(x)]
	for i, element := range x {
		y[i] += alpha * element
	}
}
