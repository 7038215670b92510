package main

import (
	"os"
	"path/filepath"

	"github.com/fmsql/fmsql/internal/sample"
)

func init() {
	register(suite{
		name: "scale", title: "A recommender at scale", order: 45,
		prepare: func(b *bench) { manyRatings(b) },
		measure: measureScale,
	})
}

func manyRatingsSize(b *bench) sample.MovieLens {
	shrink := sized(b, 1, 100)
	return sample.MovieLens{Users: 160_000 / shrink, Movies: 60_000 / shrink, Ratings: 25_000_000 / shrink, Seed: 1}
}

// manyRatings has the tables train and test, which holds out one rating in a thousand.
func manyRatings(b *bench) string {
	return b.input("many-ratings.db", func(path string) {
		folder := b.temp("generated")
		check(manyRatingsSize(b).Write(folder))
		b.fmsql("load", "table", path, filepath.Join(folder, "ratings.csv"), "--name", "train",
			"--columns", "user_id,movie_id,rating,rated_at")
		b.fmsql(path, `
			CREATE TABLE test AS SELECT * FROM train WHERE rowid % 1000 = 0;
			DELETE FROM train WHERE rowid % 1000 = 0`)
		check(os.RemoveAll(folder))
	})
}

func measureScale(b *bench) {
	size := manyRatingsSize(b)
	b.paragraph(formatCount(float64(size.Ratings)) + " generated ratings by " + formatCount(float64(size.Users)) +
		" users of " + formatCount(float64(size.Movies)) + " movies, with default options. One in a thousand is held " +
		"out, to show that the stored model has learned; generated data says no more about accuracy than that.")
	database := b.tempCopy(manyRatings(b))
	training := b.fmsql(database, trainFM(trainRatings, "rating", "{}"))
	b.report(figure{work: "Read, train and store", unit: seconds, ours: training.seconds, target: reach(300)})
	b.report(figure{work: "Its memory", unit: memory, ours: training.peak, target: reach(3e9)})

	reopening := b.fmsql(database, "SELECT count(*) FROM ml_recommend('m', 1, 10)")
	if rows := decode[int](reopening); rows != 10 {
		failf("the stored model recommends %d movies, not 10", rows)
	}
	b.report(figure{work: "Start, open the model, answer one top 10", unit: seconds, ours: reopening.seconds})
	b.report(figure{work: "Its memory", unit: memory, ours: reopening.peak})

	db := connect(database)
	defer db.Close()
	b.report(figure{work: "The stored model", unit: memory, ours: db.number("SELECT bytes FROM ml_models")})
	truth := selectAll[float64](db, "SELECT rating FROM test")
	means := selectAll[float64](db, "SELECT (SELECT avg(rating) FROM train) FROM test")
	b.report(figure{
		work: "RMSE", unit: loss, ours: testError(db, "user_id, movie_id"),
		peers: []peer{{name: "the mean rating", value: rootMeanSquaredError(means, truth)}},
	})
}
