package main

import "fmt"

func init() {
	register(suite{
		name: "ratings", title: "Ratings", order: 10, credit: movieLensCredit,
		prepare: func(b *bench) { fiveFolds(b); movieLens1M(b) },
		measure: measureRatings,
	})
}

// A fit is the error of a rating model, and the time that it took to train.
type fit struct{ RMSE, Seconds float64 }

// A contender is a peer's fits, one for each split, or the reason that it has none.
type contender struct {
	peer
	fits []fit
}

func fiveFolds(b *bench) []split {
	var folds []split
	for fold := range sized(b, 5, 1) {
		folds = append(folds, movieLens100K(b, fmt.Sprintf("u%d", fold+1)))
	}
	return folds
}

func measureRatings(b *bench) {
	b.paragraph("fmsql's time is the whole command: it reads the table, learns both the ratings and what to " +
		"recommend, and stores the model. libFM's is also its whole command, on the one thread that it can use; " +
		"Surprise (one thread too) and LIBMF are timed from memory. `biases` is Surprise's `BaselineOnly`.")

	b.heading("MovieLens 100K")
	b.paragraph("The mean over the official folds `u1`–`u5`. libFM samples 200 sweeps of 10 factors, and the " +
		"target is half its time. The last two rows add `user_features`, `movie_features` and the date as `context`.")
	folds := fiveFolds(b)
	ours := b.fitRatings(folds, trainFM(trainRatings, "rating", "{}"), "user_id, movie_id")
	libFM := b.libFMFits(folds, 10)
	halfItsTime := reach(meanOf(libFM.fits).Seconds / 2)
	b.reportFits("user and item", ours, reach(0.890), halfItsTime, append(b.surprise(folds), libFM))

	const day = "date(rated_at, 'unixepoch')"
	ours = b.fitRatings(folds, trainFM("SELECT user_id, movie_id, "+day+" AS day, rating FROM train", "rating",
		`{"user":"user_id", "item":"movie_id", "context":["day"], "users":"user_features", "items":"movie_features"}`),
		"user_id, movie_id, "+day)
	b.reportFits("with side features and the day", ours, reach(0.879), reach(2), nil)

	b.heading("MovieLens 1M")
	b.paragraph("Every 10th rating is held out. libFM samples 200 sweeps of 32 factors; LIBMF has 32 factors and " +
		"an L2 penalty of 0.05.")
	large := []split{movieLens1M(b)}
	libFM = contender{peer: tooSlow("libFM")}
	if b.slowPeers {
		libFM = b.libFMFits(large, 32)
	}
	ours = b.fitRatings(large, trainFM(trainRatings, "rating", "{}"), "user_id, movie_id")
	b.reportFits("user and item", ours, reach(0.830), reach(10), append(b.surprise(large), b.libMF(large[0]), libFM))
}

func (b *bench) fitRatings(splits []split, train, inputs string) (fits []fit) {
	for _, s := range splits {
		database := b.tempCopy(s.database)
		cost := b.fmsql(database, train)
		db := connect(database)
		fits = append(fits, fit{Seconds: cost.seconds, RMSE: testError(db, inputs)})
		check(db.Close())
	}
	return fits
}

func testError(db connection, inputs string) float64 {
	return rootMeanSquaredError(selectAll[float64](db, "SELECT ml_predict('m', "+inputs+") FROM test"),
		selectAll[float64](db, "SELECT rating FROM test"))
}

func meanOf(fits []fit) (mean fit) {
	for _, f := range fits {
		mean.RMSE += f.RMSE / float64(len(fits))
		mean.Seconds += f.Seconds / float64(len(fits))
	}
	return mean
}

func (b *bench) reportFits(work string, ours []fit, rmse, time target, contenders []contender) {
	var errors, times []peer
	for _, c := range contenders {
		errors = append(errors, c.with(meanOf(c.fits).RMSE))
		if c.name != "biases" { // a floor for accuracy, and no rival
			times = append(times, c.with(meanOf(c.fits).Seconds))
		}
	}
	b.report(figure{work: "RMSE, " + work, unit: loss, ours: meanOf(ours).RMSE, peers: errors, target: rmse})
	b.report(figure{work: "Training, " + work, unit: seconds, ours: meanOf(ours).Seconds, peers: times, target: time})
}

func (b *bench) surprise(splits []split) []contender {
	biases, svd := contender{peer: peerIf(importable("surprise"), "biases")}, contender{}
	svd.peer = peerIf(biases.runs(), "Surprise SVD")
	if svd.runs() {
		var files []string
		for _, s := range splits {
			files = append(files, s.trainFile, s.testFile)
		}
		fits := decode[struct{ Biases, SVD []fit }](b.python(1, "surprise_ratings.py", files...))
		biases.fits, svd.fits = fits.Biases, fits.SVD
	}
	return []contender{biases, svd}
}

func (b *bench) libFMFits(splits []split, factors int) contender {
	c := contender{peer: peerIf(onPath("libFM"), "libFM")}
	if !c.runs() {
		return c
	}
	for _, s := range splits {
		db := connect(s.database)
		predictions, cost := b.libFM("r", b.libFMRatings(db, "train"), b.libFMRatings(db, "test"),
			factors, sized(b, 200, 10))
		truth := selectAll[float64](db, "SELECT rating FROM test")
		c.fits = append(c.fits, fit{RMSE: rootMeanSquaredError(predictions, truth), Seconds: cost.seconds})
		check(db.Close())
	}
	return c
}

// libMFError is what LIBMF reaches on MovieLens 1M when tuned.
const libMFError = 0.8452

// libMF makes the fewest passes that reach libMFError.
func (b *bench) libMF(s split) contender {
	c := contender{peer: peerIf(onPath(commonPeers.program("Rscript")), "LIBMF")}
	if c.runs() {
		c.fits = []fit{decode[fit](b.run(program{args: []string{
			commonPeers.program("Rscript"), b.peerFile("libmf.R"), s.trainFile, s.testFile,
			fmt.Sprint(b.threads), fmt.Sprint(libMFError),
		}}))}
	}
	return c
}
