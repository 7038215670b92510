package export

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/fmsql/fmsql/export/sqlgen"
	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/recommend"
	"github.com/fmsql/fmsql/models/recommend/contexts"
	"github.com/fmsql/fmsql/models/recommend/part"
	"github.com/fmsql/fmsql/value"
)

// planRanker adds a step (row_id, score) that scores the rows of the entries. It also returns how to score a pair without
// a context.
func planRanker(p *sqlgen.Plan, m *recommend.Parameters, catalog *models.Catalog, entries string) (string, sqlgen.Ranking) {
	ranking := rankingOf(p, m, catalog)
	user := fmt.Sprintf("max(CASE WHEN e.input = %d THEN e.code END)", models.UserInput)
	item := fmt.Sprintf("max(CASE WHEN e.input = %d THEN e.code END)", models.ItemInput)
	lift, lifts := "0e0", ""
	if m.Levels != nil {
		entries = p.Step("paired", `SELECT row_id, input, code, x, count(*) OVER (PARTITION BY row_id, input) AS terms,
	  %s OVER (PARTITION BY row_id) AS item_code
	FROM %s AS e`, item, entries)
		lift, lifts = "sum(coalesce(t.lift, 0e0) / e.terms)", fmt.Sprintf(`
	LEFT JOIN %s AS l ON l.input = e.input AND l.code = e.code AND e.x > l.low AND e.x <= l.high
	LEFT JOIN %s AS t ON t.level_id = l.level_id AND t.item_code = e.item_code`,
			levelsTable(p, m.Levels), liftsTable(p, m.Levels))
	}
	pairs := p.Step("pairs", `SELECT e.row_id, coalesce(%s, %d) AS user_code, %s AS item_code, %s AS lift
	FROM %s AS e%s GROUP BY e.row_id`, user, features.Unknown, item, lift, entries, lifts)
	products := p.Step("products", `SELECT e.row_id, e.lift * coalesce(o.context_weight, u.context_weight) AS lift,
	  o.score AS listed, %s
	FROM %s AS e JOIN %s AS u ON u.code = e.user_code LEFT JOIN %s AS i ON i.code = e.item_code
	LEFT JOIN %s AS o ON o.user_code = u.code AND o.item_code = i.code`,
		ranking.Terms, pairs, ranking.Users, ranking.Items, ranking.Exceptions)
	plain := p.Step("plain", "SELECT row_id, lift, coalesce(listed, %s, 0e0) AS score FROM %s", ranking.Score, products)
	lifted := "score + lift"
	if m.Multiplies {
		lifted = fmt.Sprintf("score * exp(sign(score) * %s)", p.Clamp("lift", -recommend.FurthestLift, recommend.FurthestLift))
	}
	return p.Step("lifted", "SELECT row_id, %s AS score FROM %s", lifted, plain), ranking
}

// rankingOf lays the products' factors side by side, in one row for each user and for each item.
func rankingOf(p *sqlgen.Plan, m *recommend.Parameters, catalog *models.Catalog) sqlgen.Ranking {
	terms, score := "CASE u.situation", "bias"
	userColumns, itemColumns, factors := "situation context_weight:single", "", 0
	for situation := range m.Biases {
		terms, itemColumns = terms+fmt.Sprintf(" WHEN %[1]d THEN i.bias%[1]d", situation), itemColumns+fmt.Sprintf(" bias%d:single", situation)
	}
	terms += " END AS bias"
	for n, table := range m.Tables {
		userColumns += fmt.Sprintf(" scale%[1]d:single a%[1]d:single b%[1]d:single c%[1]d:single", n)
		itemColumns += fmt.Sprintf(" scale%d:single", n)
		terms += fmt.Sprintf(", u.a%[1]d, u.b%[1]d, u.c%[1]d, u.scale%[1]d * i.scale%[1]d * %s AS x%[1]d", n,
			p.Dot(factors, factors+table.Factors))
		score += fmt.Sprintf(" + a%[1]d * x%[1]d + CASE WHEN x%[1]d > 0 THEN b%[1]d * sqrt(x%[1]d) + c%[1]d * sqrt(sqrt(x%[1]d)) ELSE 0e0 END", n)
		factors += table.Factors
	}
	users := &rankerUsers{m: m, all: make([]recommend.UserParameters, 1+catalog.Users.Len())}
	return sqlgen.Ranking{
		Terms: terms, Score: score,
		Exceptions: p.Table("scores", "user_code item_code", "score:single context_weight:single", users.addExceptions),
		Items: p.Table("itemvectors", "code", itemColumns+sqlgen.Factors(factors), func(add sqlgen.Add) {
			var row []value.Value
			for item := range int32(catalog.Items.Len()) {
				row = appendItem(row[:0], m, item)
				add(row...)
			}
		}),
		Users: p.Table("uservectors", "code", userColumns+sqlgen.Factors(factors), users.addVectors),
	}
}

// rankerUsers works out each user's parameters once for two tables, if that of exceptions is begun first. Those may be
// far larger than the model, so they are not kept.
type rankerUsers struct {
	m    *recommend.Parameters
	once sync.Once
	all  []recommend.UserParameters // from features.Unknown on
}

func (r *rankerUsers) addExceptions(add sqlgen.Add) {
	isFirst := false
	if r.once.Do(func() { isFirst = true; r.compute(r.all, add) }); !isFirst {
		r.compute(make([]recommend.UserParameters, len(r.all)), add)
	}
}

func (r *rankerUsers) compute(all []recommend.UserParameters, add sqlgen.Add) {
	const block, grain = 1024, 16
	row := make([]value.Value, 4)
	for first := 0; first < len(all); first += block {
		users := all[first:min(first+block, len(all))]
		parallel.For(runtime.GOMAXPROCS(0), len(users), grain, func(_, low, high int) {
			for i := low; i < high; i++ {
				users[i] = r.m.User(int32(features.Unknown + first + i))
			}
		})
		for i := range users {
			u := &users[i]
			for j, item := range u.Items {
				add(append(row[:0], sqlgen.Int(features.Unknown+first+i), sqlgen.Int(item), sqlgen.Float(u.Scores[j]),
					sqlgen.Float(u.ContextWeights[1+j]))...)
			}
			u.Items, u.Scores, u.ContextWeights = nil, nil, []float32{u.ContextWeights[0]}
		}
	}
}

func (r *rankerUsers) addVectors(add sqlgen.Add) {
	r.once.Do(func() { r.compute(r.all, func(...value.Value) {}) })
	var row []value.Value
	for i, u := range r.all {
		row = append(row[:0], sqlgen.Int(features.Unknown+i), sqlgen.Int(u.Situation), sqlgen.Float(u.ContextWeights[0]))
		for n, table := range r.m.Tables {
			if u.Products[n] == nil {
				u.Products[n] = &part.Product{Vector: make([]int8, table.Factors)}
			}
			row = sqlgen.AppendFactors(append(row, sqlgen.Float(u.Products[n].Scale)), u.Weights[n][:])
		}
		for n, table := range r.m.Tables {
			row = sqlgen.AppendFactors(row, u.Products[n].Vector[:table.Factors])
		}
		add(row...)
	}
}

func appendItem(row []value.Value, m *recommend.Parameters, item int32) []value.Value {
	row = append(row, sqlgen.Int(item))
	for _, biases := range m.Biases {
		row = append(row, sqlgen.Float(biases[item]))
	}
	for _, table := range m.Tables {
		row = append(row, sqlgen.Float(table.Scales[item]))
	}
	for _, table := range m.Tables {
		row = sqlgen.AppendFactors(row, table.Row(item)[:table.Factors])
	}
	return row
}

// levelsTable gives each level the entries that lead to it: a key with any x, or the code 0 with x in a band.
func levelsTable(p *sqlgen.Plan, levels []contexts.Level) string {
	return p.Table("levels", "input code level_id", "low:real high:real", func(add sqlgen.Add) {
		for number, level := range levels {
			add(sqlgen.Int(models.FirstContextInput+level.Input), sqlgen.Int(level.Key), sqlgen.Int(number),
				sqlgen.Float(level.Low), sqlgen.Float(level.High))
		}
	})
}

func liftsTable(p *sqlgen.Plan, levels []contexts.Level) string {
	return p.Table("lifts", "level_id item_code", "lift:single", func(add sqlgen.Add) {
		for number, level := range levels {
			for i, item := range level.Items {
				add(sqlgen.Int(number), sqlgen.Int(item), sqlgen.Float(level.Lifts[i]))
			}
		}
	})
}
