package train

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/source"
)

// userItem is the columns that could say who and what.
type userItem struct {
	user, item *features.Column
	// named says that options or names point to both, and not just their order.
	named bool
	// further says that the source has other inputs too, besides times.
	further bool
}

func (u *userItem) options() string {
	return fmt.Sprintf(`"user":%q,"item":%q`, u.user.Name, u.item.Name)
}

// findUserItem returns the user and the item that the source suggests, or nil. wanted says that only a recommender
// can be meant.
func (p *plan) findUserItem(wanted bool) (*userItem, error) {
	columns := slices.DeleteFunc(p.others(), func(c *features.Column) bool {
		return c == p.user || c == p.item || features.IndexFold(p.options.context, c.Name) >= 0
	})
	keys := slices.DeleteFunc(slices.Clone(columns), func(c *features.Column) bool { return !p.mayBeKey(c) })
	user, userErr := p.byName(p.user, keys, "user", userWords)
	item, itemErr := p.byName(p.item, keys, "item", itemWords)
	u := &userItem{user: user, item: item, named: user != nil && item != nil}
	if err := cmp.Or(userErr, itemErr); err != nil && (wanted || (u.named && p.isRating())) {
		return nil, err
	}
	if !u.named && !p.takeInOrder(u, keys, wanted) {
		return nil, nil
	}
	u.further = slices.ContainsFunc(columns, func(c *features.Column) bool {
		return c != u.user && c != u.item && !p.stats[c].IsTime()
	})
	return u, nil
}

func (p *plan) mayBeKey(column *features.Column) bool {
	stats, hint := p.stats[column], p.options.hint(column)
	role, err := stats.Role(hint)
	isText := 2*stats.Numbers <= stats.Values
	return stats.Values > 0 && hint != features.AsNumeric && (stats.Fractions == 0 || isText || err != nil) &&
		role != features.Set && role != features.Bag
}

// byName returns the column that the option gave, or else the one whose name is the surest of the words.
func (p *plan) byName(given *features.Column, keys []*features.Column, option string, words [][]string) (
	best *features.Column, tie error,
) {
	if given != nil {
		return given, nil
	}
	bestRank := 0
	for _, column := range keys {
		switch rank := nameRank(column, words); {
		case rank > bestRank:
			best, bestRank, tie = column, rank, nil
		case rank == bestRank && rank > 0 && !p.areSynonyms(best, column):
			tie = fmt.Errorf(`either %[1]q or %[2]q could be the %[3]s; pass {%[3]q:%[1]q} or {%[3]q:%[2]q}`,
				best.Name, column.Name, option)
		}
	}
	return best, tie
}

// areSynonyms reports whether two columns are two names for each thing, such as a product's id and its SKU.
func (p *plan) areSynonyms(a, b *features.Column) bool {
	var first, second features.Dictionary
	return !slices.ContainsFunc(p.sampleRows(), func(row int32) bool {
		return first.Add(a.At(row)) != second.Add(b.At(row))
	})
}

// takeInOrder fills in the user or the item, or both, from the first keys, unless a later one would do as well.
func (p *plan) takeInOrder(u *userItem, keys []*features.Column, wanted bool) bool {
	needed := 2
	if u.user != nil || u.item != nil {
		needed = 1
	}
	keys = slices.DeleteFunc(keys, func(c *features.Column) bool { return c == u.user || c == u.item })
	// From the end, since long ids could pass for times too.
	for _, unlikely := range []func(*features.Column) bool{
		func(c *features.Column) bool { return p.stats[c].IsTime() },
		func(c *features.Column) bool {
			return nameHas(c, ratingWords, quantityWords, moneyWords, orderWords) || nameRank(c, userWords) > 0 ||
				nameRank(c, itemWords) > 0 || !p.repeats(c)
		},
	} {
		for i := len(keys) - 1; i >= 0 && len(keys) > needed; i-- {
			if unlikely(keys[i]) {
				keys = slices.Delete(keys, i, i+1)
			}
		}
	}
	if len(keys) < needed {
		return false
	}
	for _, key := range keys[:needed] {
		if !wanted && p.stats[key].IsTime() && !p.stats[key].AllWhole() {
			return false
		}
		for _, later := range keys[needed:] {
			const few = 10
			values := distinctValues(later, p.rows, few+1)
			hasFewer := values <= few && distinctValues(key, p.rows, values+1) > values
			if isNamedID(later) && !isNamedID(key) || !hasFewer && (isNamedID(later) || !isNamedID(key)) {
				return false
			}
		}
	}
	u.user = cmp.Or(u.user, keys[0])
	u.item = cmp.Or(u.item, keys[needed-1])
	return true
}

func (p *plan) repeats(column *features.Column) bool { return column.Repeats(p.rows) }

// areManyValued reports whether the two have the values that a log of ratings would: more than a region or a kind
// has, and enough for most rows to have a pair of their own.
func (p *plan) areManyValued(u *userItem) bool {
	const many, rowsPerValue = 8, 12
	rows := p.sampleRows()
	users, items := distinctValues(u.user, rows, len(rows)), distinctValues(u.item, rows, len(rows))
	return min(users, items) >= min(many, len(rows)/rowsPerValue) && 2*users*items >= len(rows) &&
		p.repeats(u.user) && p.repeats(u.item)
}

// isBareNumber reports whether only the values could tell a column of ids from a numeric input.
func (p *plan) isBareNumber(column *features.Column) bool {
	return p.isWholeInput(column) && p.options.hint(column) != features.AsCategorical && column != p.user &&
		column != p.item && !isNamedID(column) && nameRank(column, userWords)+nameRank(column, itemWords) == 0
}

// followsOrder reports whether the target has like means at neighbouring values of a column, as it has along a numeric input
// and has not along ids. This is the lag-one autocorrelation of those means.
func (p *plan) followsOrder(column *features.Column) bool {
	rows := p.sampleRows()
	xs, _ := features.ReadNumbers(column, rows, true)
	ys, err := source.ReadTargets(p.target, rows)
	if err != nil {
		return false
	}
	targets := map[float64][]float64{}
	for i, x := range xs {
		if !math.IsNaN(x) {
			targets[x] = append(targets[x], ys[i])
		}
	}
	var means []float64
	for _, x := range slices.Sorted(maps.Keys(targets)) {
		means = append(means, stat.Mean(targets[x], nil))
	}
	const strong, standardErrors = 0.5, 2
	n := len(means)
	return n > 2 && stat.Correlation(means[1:], means[:n-1], nil) > max(strong, standardErrors/math.Sqrt(float64(n)))
}
