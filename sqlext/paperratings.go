package sqlext

import (
	"fmt"
	"math"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/recommender"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "fuzzy_ratings(user [, min_shared])",
	Columns:   []string{"rater_id KEY", "movie_id KEY", "rating NUMERIC", "disliked REAL", "neutral REAL", "liked REAL"},
	Text: "Gives every rating of a user's `co_raters`, with its degree in three fuzzy sets. The scale is 1 to 5, " +
		"widened to take in any rating beyond." + paperTables,
	Example: "SELECT rater_id, movie_id, rating, round(liked, 2) AS liked FROM fuzzy_ratings(1, 5) LIMIT 3;",
}, bridge.Table{Access: bridge.Reads, NewCursor: func() bridge.Cursor { return &fuzzyRatings{} }})

// fuzzyRatings streams its rows, which may be most of the table.
type fuzzyRatings struct {
	ratings *bridge.Stmt
	call    *bridge.Call // that terms were found for
	terms   []rules.Term
	// known holds the degrees of some ratings that came before, since there are few different ones.
	known [64]fuzzyRating
}

type fuzzyRating struct {
	rating  value.Value
	degrees [3]value.Value
}

func (c *fuzzyRatings) Start(call *bridge.Call, request *bridge.Request) error {
	c.Close()
	from, err := ofCoRaters(call, request)
	if err != nil {
		return err
	}
	if c.call != call {
		*c = fuzzyRatings{call: call}
	}
	const disliked, neutral, liked = 3, 4, 5
	if c.terms == nil && (request.Reads(disliked) || request.Reads(neutral) || request.Reads(liked)) {
		if err := c.findTerms(call.Conn); err != nil {
			return paperError(err)
		}
	}
	c.ratings, _, err = call.Conn.Prepare("SELECT user_id, movie_id, rating" + from)
	return paperError(err)
}

// findTerms reads every rating, to find the scale.
func (c *fuzzyRatings) findTerms(conn *bridge.Conn) error {
	const scale = `SELECT min(1, ifnull(min(rating + 0), 1)), max(5, ifnull(max(rating + 0), 5))
FROM ratings WHERE rating + 0 NOT BETWEEN 1 AND 5 AND rating != ''`
	return conn.Query(scale, nil, func(row []value.Value) error {
		c.terms, c.known = recommender.RatingTerms(row[0].Float(), row[1].Float()), [64]fuzzyRating{}
		return nil
	})
}

func (c *fuzzyRatings) Next(row []value.Value) (bool, error) {
	cells, err := c.ratings.Next()
	for cells != nil && cells[1].IsMissing() {
		cells, err = c.ratings.Next()
	}
	if cells == nil {
		return false, paperError(err)
	}
	rating, err := features.ReadNumber(cells[2], false)
	if err != nil {
		return false, fmt.Errorf("the rating of user %s for movie %s: %w", cells[0].Quoted(), cells[1].Quoted(), err)
	}
	known := &c.known[uint(int(2*rating))%uint(len(c.known))]
	if number := value.Float(rating); known.rating != number {
		*known = fuzzyRating{rating: number}
		for i := 0; i < len(c.terms) && !math.IsNaN(rating); i++ {
			known.degrees[i] = value.Float(c.terms[i].Membership(rating))
		}
	}
	copy(row[copy(row, cells):], known.degrees[:])
	return true, nil
}

func (c *fuzzyRatings) Close() { _ = c.ratings.Close() }
