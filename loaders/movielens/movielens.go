// Package movielens loads any edition of GroupLens's MovieLens data into the tables users, movies, movie_genres,
// ratings, tags and links.
package movielens

import (
	"context"
	"fmt"
	"strings"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/ingest"
	"github.com/fmsql/fmsql/loaders/internal/records"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

var dataSet = ingest.DataSet{
	Name: "MovieLens",
	Files: [][]string{
		{"ratings", "rating", "u.data"}, {"movies", "movie", "u.item"}, {"users", "u.user"}, {"tags", "tag"}, {"links", "link"},
	},
	Dialect: func(file files.File) records.Dialect {
		if strings.HasPrefix(file.Stem(), "u.") {
			return records.Dialect{Separator: "|", Syntax: records.Bare}
		}
		return records.Dialect{Separator: "::", Syntax: records.Bare}
	},
}

// Load reads the edition at path: a folder, an archive, or a file of ratings by itself.
func Load(ctx context.Context, conn loaders.Conn, path string, options loaders.Options) (loaders.Report, error) {
	return dataSet.Run(ctx, conn, path, options, func(load *ingest.DataSetLoad) error {
		l, found, genres := loader{load}, load.Found, genresTable
		if l.Source.Single && len(found) == 0 {
			found["ratings"] = &l.Source.Files[0]
		} else if found["ratings"] == nil {
			return fmt.Errorf("open %s: found no ratings; MovieLens has them in u.data, ratings.dat or ratings.csv", path)
		}
		if genres.HasNoFile = found["movies"] == nil; genres.HasNoFile {
			l.Note("there is no file of movies (u.item, movies.dat or movies.csv), so no titles or genres were loaded")
		}
		err := l.Create(views(),
			usersTable.From(l.loadUsers, found["users"]), moviesTable.From(l.loadMovies, found["movies"]), genres,
			ratingsTable.From(l.loadRatings, found["ratings"]), tagsTable.From(l.loadTags, found["tags"]),
			linksTable.From(l.loadLinks, found["links"]))
		if err != nil {
			return err
		}
		return l.AddKeys(usersTable, ratingsTable, tagsTable)
	})
}

type loader struct{ *ingest.DataSetLoad }

var (
	userID  = sheet.Field{Name: "user_id", Aliases: []string{"user"}, Type: cells.Integer, Required: true}
	movieID = sheet.Field{
		Name: "movie_id", Aliases: []string{"movie", "item_id", "item"}, Type: cells.Integer, Required: true,
	}
	timestamp = sheet.Field{
		Name: "timestamp", Aliases: []string{"rated_at", "tagged_at", "time", "date"}, Type: cells.UnixTime, Optional: true,
	}
)

func (l loader) loadTags(file files.File) error {
	fields := []sheet.Field{userID, movieID, {Name: "tag", Type: cells.Text}, timestamp}
	return l.CopyFile(tagsTable, file, fields, nil)
}

func (l loader) loadLinks(file files.File) error {
	fields := []sheet.Field{movieID, {Name: "imdb_id", Type: cells.Integer}, {Name: "tmdb_id", Type: cells.Integer}}
	return l.CopyFile(linksTable, file, fields, func(cells, row []value.Value) ([]value.Value, error) {
		// IMDb's addresses need the leading zeros, which a spreadsheet drops.
		if row[1].Kind != value.Null {
			row[1] = value.String(fmt.Sprintf("%07d", row[1].Int()))
		}
		return append(cells, row...), nil
	})
}
