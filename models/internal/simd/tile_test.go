package simd_test

import (
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
)

func BenchmarkSubtractOuter(b *testing.B) {
	const tiles = 4
	c := make([]float32, simd.TileArea)
	x, y := normalVector(1, tiles*simd.TileArea), normalVector(2, tiles*simd.TileArea)
	for b.Loop() {
		simd.SubtractOuter(c, x, y)
	}
	b.ReportMetric(2*tiles*simd.Tile*simd.TileArea*float64(b.N)/float64(b.Elapsed()), "GFLOPS")
}
