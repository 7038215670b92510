package parallel_test

import (
	"slices"
	"testing"

	"github.com/fmsql/fmsql/internal/parallel"
)

func TestRangesAreTheSameOnAnyThreads(t *testing.T) {
	for _, threads := range []int{1, 2, 9} {
		owners := make([]int, 10)
		parallel.For(threads, len(owners), 4, func(_, low, high int) {
			for i := low; i < high; i++ {
				owners[i] += 1 + low
			}
		})
		if !slices.Equal(owners, []int{1, 1, 1, 1, 5, 5, 5, 5, 9, 9}) {
			t.Errorf("%d threads: %v", threads, owners)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "boom" {
			t.Errorf("recovered %v", cause)
		}
	}()
	parallel.For(4, 100, 1, func(_, _, _ int) { panic("boom") })
}
