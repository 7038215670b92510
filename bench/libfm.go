package main

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// libFM samples a Bayesian FM, on the one thread that it can use, and returns its answers for the test rows.
// The task is r for numbers or c for classes.
func (b *bench) libFM(task, train, test string, factors, sweeps int) ([]float64, outcome) {
	output := b.temp("predictions")
	cost := b.run(program{args: []string{
		"libFM", "-task", task, "-train", train, "-test", test, "-out", output, "-seed", "1",
		"-dim", fmt.Sprintf("1,1,%d", factors), "-iter", strconv.Itoa(sweeps),
	}})
	// libFM exits with 0 after an error, so only its answers show that it ran.
	var predictions []float64
	for field := range strings.FieldsSeq(string(must(os.ReadFile(output)))) {
		predictions = append(predictions, must(strconv.ParseFloat(field, 64)))
	}
	return predictions, cost
}

// withLineFeeds copies a file for libFM, which cannot read carriage returns.
func (b *bench) withLineFeeds(path string) string {
	plain := b.temp("plain.libfm")
	check(os.WriteFile(plain, bytes.ReplaceAll(must(os.ReadFile(path)), []byte("\r"), nil), 0o644))
	return plain
}

// libFMRatings writes a table of ratings in libFM's format, with the movies numbered after the users.
func (b *bench) libFMRatings(db connection, table string) string {
	lines := selectAll[string](db, `
		SELECT printf('%g %d:1 %d:1', rating, user_id, movie_id + (SELECT max(user_id) FROM train)) FROM `+table)
	path := b.temp("ratings.libfm")
	check(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	return path
}
