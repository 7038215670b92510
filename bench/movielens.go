package main

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const movieLensCredit = "MovieLens, by GroupLens (Harper and Konstan 2015)."

// A split is ratings cut in two: as tab-separated files for the peers, and as the tables train and test for fmsql.
type split struct {
	trainFile, testFile string
	database            string
}

// movieLens100K is one of the official splits, such as u1. Its database also has the side features.
func movieLens100K(b *bench, name string) split {
	folder := b.data("movielens/ml-100k")
	s := split{trainFile: filepath.Join(folder, name+".base"), testFile: filepath.Join(folder, name+".test")}
	s.database = b.input("movielens-"+name+".db", func(path string) {
		b.fmsql("load", "movielens", path, folder)
		s.load(b, path, "user_id,movie_id,rating,rated_at")
	})
	return s
}

// movieLens1M holds out every 10th rating. A quick run keeps a tenth of the users.
func movieLens1M(b *bench) split {
	in := func(folder string) split {
		return split{
			trainFile: filepath.Join(folder, "train.tsv"),
			testFile:  filepath.Join(folder, "test.tsv"),
			database:  filepath.Join(folder, "ratings.db"),
		}
	}
	return in(b.input("movielens-1m-split", func(folder string) {
		file := must(os.Open(b.data("movielens/ml-1m-ratings.csv.gz")))
		defer file.Close()
		lines := bufio.NewScanner(must(gzip.NewReader(file)))
		lines.Scan() // the header
		var train, test []byte
		for number := 1; lines.Scan(); number++ {
			line := strings.ReplaceAll(lines.Text(), ",", "\t") + "\n"
			switch user, _, _ := strings.Cut(line, "\t"); {
			case b.quick && !strings.HasSuffix(user, "0"):
			case number%10 == 0:
				test = append(test, line...)
			default:
				train = append(train, line...)
			}
		}
		check(lines.Err())
		check(os.Mkdir(folder, 0o755))
		s := in(folder)
		check(os.WriteFile(s.trainFile, train, 0o644))
		check(os.WriteFile(s.testFile, test, 0o644))
		s.load(b, s.database, "user_id,movie_id,rating")
	}))
}

func (s split) load(b *bench, database, columns string) {
	b.fmsql("load", "table", database, s.trainFile, "--name", "train", "--columns", columns)
	b.fmsql("load", "table", database, s.testFile, "--name", "test", "--columns", columns)
}

const (
	trainRatings      = "SELECT user_id, movie_id, rating FROM train"
	trainInteractions = "SELECT user_id, movie_id FROM train"
)

// trainFM is the statement that makes the model 'm'. An empty target is NULL.
func trainFM(source, target, options string) string {
	return fmt.Sprintf("SELECT fm_train('m', %s, nullif(%s, ''), %s)", quote(source), quote(target), quote(options))
}
