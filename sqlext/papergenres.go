package sqlext

import (
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = table(Function{
	Signature: "user_genre_ratings(user)",
	Columns:   []string{"gender KEY", "age KEY", "occupation KEY", "genre KEY", "ratings INTEGER", "mean_rating REAL"},
	Text:      "Gives who a user is, and how they rate each genre." + paperTables,
	Example:   "SELECT * FROM user_genre_ratings(1) ORDER BY ratings DESC, genre LIMIT 3;",
}, bridge.Table{Access: bridge.Reads, NewCursor: bridge.Rows(genreRatings)})

func genreRatings(call *bridge.Call, request *bridge.Request) (cells []value.Value, err error) {
	person, err := call.Conn.Cells("SELECT gender, age, occupation FROM users WHERE user_id = ? LIMIT 1", request.Args[0])
	if person == nil {
		return nil, paperError(err)
	}
	type total struct{ count, sum float64 }
	var genres features.Dictionary
	var totals []total
	err = call.Conn.Query("SELECT genre, rating + 0 FROM ratings JOIN movie_genres USING (movie_id) WHERE user_id = ?",
		request.Args[:1], func(row []value.Value) error {
			genre := genres.Add(row[0])
			if int(genre) == len(totals) {
				totals = append(totals, total{})
			}
			if genre != features.Unknown && row[1].IsNumber() {
				totals[genre].count++
				totals[genre].sum += row[1].Float()
			}
			return nil
		})
	sorted := genres.Clone()
	sorted.Sort()
	for place := range int32(len(totals)) {
		genre := sorted.Key(place)
		t := totals[genres.Find(genre)]
		cells = append(append(cells, person...), genre, value.Int(int64(t.count)), value.Float(t.sum/t.count))
	}
	return cells, paperError(err)
}
