package simd

import "unsafe"

//go:generate go run ./gen/histogram

// SubtractSums takes other from sums.
func SubtractSums[T ~int64](sums, other []T) {
	subtractSums(int64s(sums), int64s(other[:len(sums):len(other)]))
}

// MayCutAbove is false only if no cut of a histogram scores above bar, which lets an exact search skip it.
//
// Each sum has a gradient g in its upper half and a Hessian h in its lower. A cut puts the first few on one side and the
// rest of total on the other. Both need an h of least, and each scores g² / (h + lambda).
func MayCutAbove[T ~int64](sums []T, total T, lambda, least, bar float64) bool {
	const slack = 1 - 1e-6 // for rounding to float32
	return cutExcess(int64s(sums), int64(total), float32(lambda), float32(least*slack-0.5), float32(bar*slack)) != 0
}

func int64s[T ~int64](sums []T) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(sums))), len(sums))
}

func subtractSumsPortable(sums, other []int64) {
	for i, sum := range other {
		sums[i] -= sum
	}
}

// cutExcessPortable rules nothing out, since without vectors that would cost as much as the exact search.
func cutExcessPortable(_ []int64, _ int64, _, _, _ float32) float32 { return 1 }
