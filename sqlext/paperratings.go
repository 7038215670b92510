package sqlext

import (
	"fmt"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/recommender"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "fuzzy_ratings(user [, min_shared])",
	Columns:   []string{"rater_id", "movie_id", "rating", "disliked", "neutral", "liked"},
	Text: "Gives every rating of a user's `co_raters`, with its degree in three fuzzy sets. The scale is 1 to 5, " +
		"widened to take in any rating beyond." + paperTables,
	Example: "SELECT rater_id, movie_id, rating, round(liked, 2) AS liked FROM fuzzy_ratings(1, 5) LIMIT 3;",
}, bridge.Table{Access: bridge.Reads, NewCursor: func() bridge.Cursor { return &fuzzyRatings{} }})

// fuzzyRatings streams its rows, which may be most of the table.
type fuzzyRatings struct {
	ratings *bridge.Stmt
	call    *bridge.Call // that terms were found for
	terms   []rules.Term
}

func (c *fuzzyRatings) Start(call *bridge.Call, request *bridge.Request) error {
	c.Close()
	from, err := ofCoRaters(call, request)
	if err != nil {
		return err
	}
	if c.call != call {
		const scale = "SELECT min(1, ifnull(min(rating + 0), 1)), max(5, ifnull(max(rating + 0), 5)) " +
			"FROM ratings WHERE rating != ''"
		if err := call.Conn.Query(scale, nil, func(row []value.Value) error {
			c.call, c.terms = call, recommender.RatingTerms(row[0].Float(), row[1].Float())
			return nil
		}); err != nil {
			return paperError(err)
		}
	}
	c.ratings, _, err = call.Conn.Prepare("SELECT user_id, movie_id, rating" + from)
	return paperError(err)
}

func (c *fuzzyRatings) Next(row []value.Value) (bool, error) {
	cells, err := c.ratings.Next()
	if cells == nil {
		return false, paperError(err)
	}
	rating, err := features.ReadMeasure(cells[2], false)
	if err != nil {
		return false, fmt.Errorf("the rating of user %s for movie %s: %w", cells[0].Quoted(), cells[1].Quoted(), err)
	}
	clear(row[copy(row, cells):])
	for i := 0; i < len(c.terms) && !cells[2].IsMissing(); i++ {
		row[len(cells)+i] = value.Float(c.terms[i].Membership(rating))
	}
	return true, nil
}

func (c *fuzzyRatings) Close() { _ = c.ratings.Close() }
