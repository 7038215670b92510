// Package simdtest runs tests at every level of vector instructions.
package simdtest

import (
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// EachLevel runs test once for each level that this processor supports. It must not run beside parallel tests.
func EachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer simd.Use(simd.Current())
	for level := range simd.Supported() + 1 {
		simd.Use(level)
		t.Run(level.String(), test)
	}
}
