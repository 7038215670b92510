package simd

//go:generate go run ./gen/widen

// Widen sets dst, which is padded, to the first bytes times a scale.
func Widen(dst []float32, bytes []int8, scale float32) {
	if len(dst)%Block != 0 {
		panic("simd: a vector is not padded")
	}
	widen(dst, bytes[:len(dst):len(bytes)], scale)
}

func widenPortable(dst []float32, bytes []int8, scale float32) {
	for j, b := range bytes[:len(dst)] {
		dst[j] = scale * float32(b)
	}
}
