package parallel_test

import (
	"slices"
	"testing"

	"github.com/fmsql/fmsql/internal/parallel"
)

func TestATeamFinishesEachLoopBeforeTheNext(t *testing.T) {
	counts := make([]int, 50)
	parallel.Together(3, func(team *parallel.Team) {
		for round := range 200 {
			team.For(len(counts), 1+round%60, func(_, low, high int) {
				for i := low; i < high; i++ {
					counts[i]++
				}
			})
			if slices.Min(counts) != round+1 || slices.Max(counts) != round+1 {
				t.Errorf("after round %d the counts are %v", round, counts)
				return
			}
		}
	})
}

func TestATeamForwardsAPanic(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	parallel.Together(2, func(team *parallel.Team) {
		team.For(100, 1, func(_, _, _ int) { panic("broken") })
	})
}
