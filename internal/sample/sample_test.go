package sample

import (
	"slices"
	"testing"
)

func TestRatingsFillTheirSize(t *testing.T) {
	for _, c := range []struct {
		size MovieLens
		want int
	}{
		{MovieLens{Users: 50, Movies: 200, Ratings: 3000}, 3000},
		{MovieLens{Users: 50, Movies: 200, Ratings: 60}, 60},
		{MovieLens{Users: 4, Movies: 5, Ratings: 1000}, 12},
		{MovieLens{}, 0},
	} {
		pairs := map[[2]int]bool{}
		for r := range c.size.All() {
			pairs[[2]int{r.User, r.Movie}] = true
			if min(r.User, r.Movie, r.Stars) < 1 || r.User > c.size.Users || r.Movie > c.size.Movies || r.Stars > 5 {
				t.Fatalf("%+v gives %+v", c.size, r)
			}
		}
		if len(pairs) != c.want {
			t.Errorf("%+v gives %d pairs, want %d", c.size, len(pairs), c.want)
		}
	}
}

func TestSeedDecides(t *testing.T) {
	ratings := func(seed uint64) []Rating {
		return slices.Collect(MovieLens{Users: 10, Movies: 100, Ratings: 300, Seed: seed}.All())
	}
	first := ratings(1)
	if !slices.Equal(first, ratings(1)) || slices.Equal(first, ratings(2)) {
		t.Error("the ratings do not follow from the seed alone")
	}
}
