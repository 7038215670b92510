package sqlgen

import (
	"fmt"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Ranking scores any item for any user.
type Ranking struct {
	// Users and Items are tables with each key's number in the column code. Users has a row for features.Unknown.
	Users, Items string
	// Exceptions is a table of user_code, item_code and a score that those have instead.
	Exceptions string
	// Terms lists columns made of a user and an item, as u and i. Score reads those columns.
	Terms, Score string
}

// Rating rates any item for any user.
type Rating struct {
	// Users is as in a Ranking. Features is a table with the column feature, in which the items start at FirstItem.
	Users, Features string
	FirstItem       int32
	// Number reads them as u and i.
	Number string
}

// Recommend adds the view that ranks each user's unseen items by a score, as ml_recommend does without options.
// The user NULL stands for anyone unknown. Without a rating, the prediction is the score.
//
// The view is one nest of subqueries, so that engines push a filter on the user or on the rank down to where it
// saves work. Scores are worked out before any join of pairs, which would else shuffle both vectors with every pair. The
// hints spread Spark's users over tasks, which it would size by their few bytes.
func (p *Plan) Recommend(ranking Ranking, rating *Rating) {
	catalog, inputs := p.description.Catalog, p.description.Inputs
	items := p.storedKeys("items", catalog.Items, inputs[models.ItemInput].Name)
	predicted, joins := "r.score", ""
	if rating != nil {
		predicted = rating.Number
		joins = fmt.Sprintf(`
	LEFT JOIN %s AS u ON u.code = r.user_code
	LEFT JOIN %s AS i ON i.feature = r.item_code + %d`, rating.Users, rating.Features, rating.FirstItem)
	}
	users, seen := p.users(), p.seen()
	withSeen, carried, unseen := "", "", "s.user_code IS NULL"
	joinSeen := "\n\t    LEFT JOIN " + seen + " AS s ON s.user_code = p.user_code AND s.item_code = p.item_code"
	if p.Dialect == Spark { // which would sort all pairs for that join
		withSeen = "\n\t          LEFT JOIN (SELECT user_code AS code, collect_list(item_code) AS seen FROM " + seen +
			" GROUP BY user_code) AS s ON s.code = k.code"
		joinSeen, carried, unseen = "", ", seen", "p.seen IS NULL OR NOT array_contains(p.seen, p.item_code)"
	}
	p.recommendations = p.query(`SELECT r.user_id, r.standing AS rank, k.stored AS item, r.score,
	  %[1]s AS prediction, b.basis
	FROM (
	  SELECT user_id, user_code, item_code, score,
	    row_number() OVER (PARTITION BY user_code, user_id ORDER BY score DESC, item_code) AS standing
	  FROM (
	    SELECT p.user_id, p.user_code, p.item_code, coalesce(o.score, p.score) AS score
	    FROM (
	      SELECT user_id, user_code, item_code, %[2]s AS score%[11]s
	      FROM (
	        SELECT /*+ BROADCAST(i) */ u.user_id, u.code AS user_code, i.code AS item_code%[11]s,
	          %[3]s
	        FROM (
	          SELECT /*+ REPARTITION(32) */ k.stored AS user_id, u.*%[11]s FROM %[4]s AS k JOIN %[5]s AS u ON u.code = k.code%[12]s
	        ) AS u CROSS JOIN %[6]s AS i
	      ) AS products
	    ) AS p%[7]s
	    LEFT JOIN %[8]s AS o ON o.user_code = p.user_code AND o.item_code = p.item_code
	    WHERE %[13]s
	  ) AS scored
	) AS r
	LEFT JOIN %[4]s AS b ON b.code = r.user_code
	LEFT JOIN %[9]s AS k ON k.code = r.item_code%[10]s`, predicted, ranking.Score, ranking.Terms, users, ranking.Users,
		ranking.Items, joinSeen, ranking.Exceptions, items, joins, carried, withSeen, unseen)
}

func (p *Plan) users() string {
	catalog := p.description.Catalog
	stored := "stored:" + p.typeOf(catalog.Users, p.description.Inputs[models.UserInput].Name)
	return p.Table("users", "code", stored+" basis:text", func(add Add) {
		add(Int(features.Unknown), value.Value{}, value.String(string(models.BasisPopular)))
		for user := range int32(catalog.Users.Len()) {
			add(Int(user), catalog.Users.Key(user),
				value.String(string(catalog.Basis(&models.UserQuery{User: user}))))
		}
	})
}

func (p *Plan) seen() string {
	catalog := p.description.Catalog
	return p.Table("seen", "user_code item_code", "", func(add Add) {
		var history []models.Rated
		row := make([]value.Value, 2)
		for user := range int32(catalog.Users.Len()) {
			history = catalog.AppendSeen(history[:0], user)
			for _, rated := range history {
				row[0], row[1] = Int(user), Int(rated.Item)
				add(row...)
			}
		}
	})
}
