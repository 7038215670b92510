package movielens

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/ingest"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

// flaggedGenres are the columns of 0 and 1 in the 100K edition.
var flaggedGenres = [...]string{
	"unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
	"Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
}

func (l loader) loadMovies(file files.File) error {
	fields := []sheet.Field{
		movieID, {Name: "title", Aliases: []string{"movie_title"}, Type: cells.Bytes, Required: true},
	}
	var genres ingest.Transform
	if file.Stem() == "u.item" {
		for _, name := range []string{"release_date", "video_release_date", "imdb_url"} {
			fields = append(fields, sheet.Field{Name: name, Type: cells.Bytes})
		}
		for _, genre := range flaggedGenres {
			fields = append(fields, sheet.Field{Name: genre, Type: cells.Integer})
		}
		genres = genresFromFlags
	} else {
		fields = append(fields, sheet.Field{Name: "genres", Aliases: []string{"genre"}, Type: cells.Text})
		genres = genresFromList
	}
	s, fields, err := l.Open(file, fields)
	if err != nil {
		return err
	}
	const longestEnding = len("(2006–2007)) (video)")
	yearInTitle := regexp.MustCompile(`\((\d{4})(?:[-–]\d{0,4})?\)\W*(?:\(\w+\))?$`)
	err = l.CopySheet(moviesTable, s, fields[:2], func(cells, row []value.Value) ([]value.Value, error) {
		title, err := decodeTitle(row[1].Text())
		var year value.Value
		if match := yearInTitle.FindStringSubmatch(title[max(0, len(title)-longestEnding):]); match != nil {
			number, _ := strconv.Atoi(match[1])
			year = value.Int(int64(number))
		}
		return append(cells, row[0], value.String(title), year), err
	})
	if err != nil {
		return err
	}
	return l.CopySheet(genresTable, s, fields, genres)
}

// decodeTitle reads a title of any edition: movies.dat is Latin-1 in 1M, and UTF-8 in 10M.
func decodeTitle(stored string) (string, error) {
	if utf8.ValidString(stored) {
		return norm.NFC.String(stored), nil
	}
	return charmap.Windows1252.NewDecoder().String(stored)
}

func genresFromFlags(cells, row []value.Value) ([]value.Value, error) {
	for i, flag := range row[len(row)-len(flaggedGenres):] {
		switch flag.Int() {
		case 0:
		case 1:
			cells = append(cells, row[0], value.String(flaggedGenres[i]))
		default:
			return nil, fmt.Errorf("column %s: %s is neither 0 nor 1", flaggedGenres[i], flag)
		}
	}
	return cells, nil
}

func genresFromList(cells, row []value.Value) ([]value.Value, error) {
	for genre := range strings.SplitSeq(row[2].Text(), "|") {
		if genre = strings.TrimSpace(genre); !slices.Contains([]string{"", "(no genres listed)"}, genre) {
			cells = append(cells, row[0], value.String(genre))
		}
	}
	return cells, nil
}
