package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/parquet-go/parquet-go"

	"github.com/fmsql/fmsql/internal/sample"
)

func init() {
	register(suite{
		name: "load", title: "Loading files", order: 70,
		prepare: func(b *bench) {
			b.install(workbookPeer)
			dumpToLoad(b)
			for _, ending := range []string{"parquet", "jsonl", "xlsx"} {
				ratingsIn(b, ending)
			}
		},
		measure: func(b *bench) { measureRatingsLoad(b); measureFormats(b); measureDumpLoad(b) },
	})
}

func loadedRatings(b *bench) int { return sized(b, 1_000_000, 20_000) }

func generatedRatings(b *bench) sample.MovieLens {
	return sample.MovieLens{Users: loadedRatings(b) / 165, Movies: 3700, Ratings: loadedRatings(b), Seed: 1}
}

func ratingsToLoad(b *bench) string {
	return b.input("ratings-to-load", func(path string) { check(generatedRatings(b).Write(path)) })
}

func dumpToLoad(b *bench) string {
	return b.input("dump-to-load", func(path string) {
		small := sample.BibSonomy{Users: 300, Posts: 5000, SpamShare: 0.8, UnlabelledShare: 0.05, Seed: 1}
		// The real dump has 14 million tas rows and 2.2 million bookmarks.
		full := sample.BibSonomy{Users: 32_000, Posts: 2_280_000, SpamShare: 0.92, UnlabelledShare: 0.05, Seed: 1}
		check(sized(b, full, small).Write(path))
	})
}

// bestLoads runs each command in turn on a new database, several times over, and returns the fastest run of each.
func bestLoads(b *bench, rows int, commands ...func(database string) []string) []outcome {
	best := make([]outcome, len(commands))
	for run := range sized(b, 5, 1) {
		for i, command := range commands {
			database := b.temp("loaded.db")
			loaded := b.run(program{args: command(database)})
			if found := decode[int](b.fmsql(database, "SELECT count(*) FROM ratings")); found != rows {
				failf("%v loaded %d rows of %d", command(database), found, rows)
			}
			check(os.Remove(database))
			if run == 0 || loaded.seconds < best[i].seconds {
				best[i] = loaded
			}
		}
	}
	return best
}

func measureRatingsLoad(b *bench) {
	b.paragraph(fmt.Sprintf("Each command loads %s generated ratings from CSV into a new file. The time is the whole "+
		"process's, the best of five. `sqlite3` is given the column types, and fmsql infers them.",
		formatCount(float64(loadedRatings(b)))))
	folder := ratingsToLoad(b)
	file := filepath.Join(folder, "ratings.csv")
	imports := func(indexes ...string) func(string) []string {
		return func(database string) []string {
			return append([]string{
				"sqlite3", database,
				"CREATE TABLE ratings (user_id INTEGER, movie_id INTEGER, rating REAL, rated_at INTEGER)",
				".import --csv --skip 1 " + quote(file) + " ratings",
			}, indexes...)
		}
	}
	commands := []func(string) []string{
		func(database string) []string { return []string{b.command, "load", "table", database, file} },
		func(database string) []string { return []string{b.command, "load", "movielens", database, folder} },
	}
	if onPath("sqlite3") {
		commands = append(commands, imports(),
			imports("CREATE INDEX u ON ratings (user_id)", "CREATE INDEX m ON ratings (movie_id, user_id, rating)"))
	}
	runs := bestLoads(b, loadedRatings(b), commands...)
	bare, indexed := absent("sqlite3 `.import`"), absent("sqlite3 `.import` and the same indexes")
	if len(runs) > 2 {
		bare, indexed = peer{name: bare.name, value: runs[2].seconds}, peer{name: indexed.name, value: runs[3].seconds}
	}
	b.report(figure{
		work: "`load table`", unit: seconds, ours: runs[0].seconds, peers: []peer{bare}, target: timesBetter(2),
	})
	b.report(figure{
		work: "`load movielens`, with its indexes and other tables", unit: seconds, ours: runs[1].seconds,
		peers: []peer{bare, indexed}, target: timesBetter(1),
	})
	b.report(figure{work: "Peak memory of `load table`", unit: memory, ours: runs[0].peak})
}

// ratingsIn returns the generated ratings in another format than CSV.
func ratingsIn(b *bench, ending string) string {
	csv := filepath.Join(ratingsToLoad(b), "ratings.csv")
	return filepath.Join(b.input("ratings-as-"+ending, func(folder string) {
		check(os.MkdirAll(folder, 0o755))
		path := filepath.Join(folder, "ratings."+ending)
		if ending == "parquet" {
			type rating struct {
				UserID, MovieID, Timestamp int64
				Rating                     float64
			}
			var rows []rating
			for r := range generatedRatings(b).All() {
				rows = append(rows, rating{int64(r.User), int64(r.Movie), r.Time, float64(r.Stars)})
			}
			check(parquet.WriteFile(path, rows, parquet.Compression(&parquet.Snappy)))
			return
		}
		query := map[string]string{
			"xlsx":  "SELECT * FROM t",
			"jsonl": "SELECT json_object('userId', userId, 'movieId', movieId, 'rating', rating, 'timestamp', timestamp) FROM t",
		}[ending]
		b.fmsql(":memory:", ".import "+quote(csv)+" t", ".once "+quote(path), query)
	}), "ratings."+ending)
}

func measureFormats(b *bench) {
	b.paragraph("The same ratings in other formats, beside fmsql's own time for the CSV file. The time of calamine is " +
		"for reading the workbook into memory, without storing it.")
	load := func(file string) func(string) []string {
		return func(database string) []string { return []string{b.command, "load", "table", database, file} }
	}
	runs := bestLoads(b, loadedRatings(b), load(filepath.Join(ratingsToLoad(b), "ratings.csv")),
		load(ratingsIn(b, "parquet")), load(ratingsIn(b, "jsonl")))
	for i, name := range []string{"Parquet", "JSON lines"} {
		b.report(figure{
			work: "`load table`, " + name, unit: seconds, ours: runs[1+i].seconds,
			peers: []peer{{name: "CSV", value: runs[0].seconds}}, target: timesBetter(1),
		})
	}
	workbook := b.fmsql("load", "table", b.temp("workbook.db"), ratingsIn(b, "xlsx"))
	calamine := peerIf(workbookPeer.installed(), "calamine")
	if calamine.runs() {
		calamine.value = decode[float64](b.run(b.script(workbookPeer, "workbook.py", ratingsIn(b, "xlsx"))))
	}
	b.report(figure{
		work: "`load table`, xlsx", unit: seconds, ours: workbook.seconds, peers: []peer{calamine}, target: timesBetter(1),
	})
	b.report(figure{work: "Its peak memory", unit: memory, ours: workbook.peak, target: reach(200e6)})
}

func measureDumpLoad(b *bench) {
	database := b.temp("tags.db")
	loaded := b.fmsql("load", "bibsonomy", database, dumpToLoad(b))
	rows := func(table string) string {
		return formatCount(decode[float64](b.fmsql(database, "SELECT count(*) FROM "+table)))
	}
	b.paragraph(fmt.Sprintf("A generated dump of BibSonomy's size: %s rows of `tas`, %s bookmarks and %s users.",
		rows("tas"), rows("bookmark"), rows("taggers")))
	read := b.fmsql(database, "SELECT sum(length(tags) + length(words) + posts + active_days) FROM tagger_profiles")
	trained := b.fmsql(database, "SELECT lssvm_train('spam', 'tagger_profiles', 'is_spammer')")
	for _, f := range []figure{
		{work: "`load bibsonomy`", unit: seconds, ours: loaded.seconds, target: reach(60)},
		{work: "Its peak memory", unit: memory, ours: loaded.peak, target: reach(200e6)},
		{work: "Read all of `tagger_profiles`", unit: seconds, ours: read.seconds, target: reach(60)},
		{work: "Read it and train an LS-SVM", unit: seconds, ours: trained.seconds, target: reach(120)},
		{work: "Its peak memory", unit: memory, ours: trained.peak, target: reach(4e9)},
	} {
		b.report(f)
	}
}
