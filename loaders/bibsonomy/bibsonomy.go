// Package bibsonomy loads a dump of BibSonomy, as the ECML PKDD 2008 spam challenge had it, into the tables tas,
// bookmark and taggers.
//
// The view tagger_profiles calls ml_terms, so it can be read where fmsql's functions are.
package bibsonomy

import (
	"context"
	"fmt"
	"maps"
	"slices"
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
	Name:    "BibSonomy",
	Files:   [][]string{{"tas"}, {"tas_spam"}, {"bookmark"}, {"bookmark_spam"}, {"user"}, {"user_spam"}},
	Dialect: func(files.File) records.Dialect { return records.Dialect{Separator: "\t", Syntax: records.MySQL} },
}

// Load reads the dump in a folder or an archive.
func Load(ctx context.Context, conn loaders.Conn, path string, options loaders.Options) (loaders.Report, error) {
	return dataSet.Run(ctx, conn, path, options, func(load *ingest.DataSetLoad) error {
		l, found := loader{load, map[string]int64{}}, load.Found
		tas := tasTable.From(l.loadTas, found["tas"], found["tas_spam"])
		if tas.HasNoFile {
			return fmt.Errorf("open %s: found no file named tas or tas_spam", path)
		}
		bookmark := bookmarkTable.From(l.loadBookmarks, found["bookmark"], found["bookmark_spam"])
		if bookmark.HasNoFile {
			l.Note("there is no file named bookmark, so the profiles have no words")
		}
		taggers := taggersTable.From(l.loadUsers, found["user"], found["user_spam"])
		labelsByFile := taggers.HasNoFile && found["tas_spam"] != nil
		taggers.HasNoFile = taggers.HasNoFile && !labelsByFile
		if err := l.Create([]ingest.View{{Name: "tagger_profiles", Query: profiles}}, tas, bookmark, taggers); err != nil {
			return err
		}
		if labelsByFile {
			return l.labelByFile()
		}
		return l.AddKeys(taggersTable, tasTable)
	})
}

type loader struct {
	*ingest.DataSetLoad
	// rowsBefore holds, for tas and tas_spam, the last rowid of the table before the file was read.
	rowsBefore map[string]int64
}

var (
	userID     = sheet.Field{Name: "user_id", Aliases: []string{"user", "用户"}, Type: cells.Integer, Required: true}
	bookmarkID = sheet.Field{Name: "bookmark_id", Aliases: []string{"content_id"}, Type: cells.Integer, Required: true}
	date       = sheet.Field{
		Name: "date", Aliases: []string{"tagged_at", "saved_at", "time", "timestamp"}, Type: cells.UnixTime,
	}
)

func (l loader) loadTas(file files.File) error {
	s, fields, err := l.Open(file, []sheet.Field{
		userID,
		{Name: "tag", Aliases: []string{"tag_name", "标签"}, Type: cells.Verbatim, Expected: true},
		bookmarkID,
		{Name: "content_type", Type: cells.Integer},
		date,
		{Name: "tas_id", Type: cells.Integer, OnlyByName: true},
	})
	if err != nil {
		return err
	}
	last, err := l.Integer("SELECT max(tas_id) FROM main.tas")
	if err == nil {
		l.rowsBefore[file.Stem()], err = l.Integer("SELECT max(rowid) FROM main.tas")
	}
	if err != nil {
		return err
	}
	_, err = l.Copy(s, fields, func(*sheet.Plan) (ingest.Target, error) {
		number := last
		transform := func(cells, row []value.Value) ([]value.Value, error) {
			user, tag, bookmark, contentType, date, id := row[0], row[1], row[2], row[3], row[4], row[5]
			if number++; id.Kind == value.Null {
				id = value.Int(number)
			}
			if contentType.Kind == value.Null {
				contentType = value.Int(1) // The paper's layout has only bookmarks.
			}
			return append(cells, id, user, tag, bookmark, contentType, date), nil
		}
		return tasTable.Target(transform), nil
	})
	return err
}

func (l loader) loadBookmarks(file files.File) error {
	return l.CopyFile(bookmarkTable, file, []sheet.Field{
		bookmarkID,
		{Name: "url_hash", Type: cells.Verbatim},
		{Name: "url", Aliases: []string{"resource", "资源"}, Type: cells.Verbatim},
		{Name: "description", Aliases: []string{"title", "资源描述"}, Type: cells.Verbatim, Expected: true},
		{Name: "extended", Aliases: []string{"extended_description"}, Type: cells.Verbatim},
		date,
	}, nil)
}

func (l loader) loadUsers(file files.File) error {
	isSpammer := sheet.Field{
		Name: "is_spammer", Aliases: []string{"spam", "spammer", "spam_flag", "flag"}, Type: cells.Text, Expected: true,
	}
	return l.CopyFile(taggersTable, file, []sheet.Field{userID, isSpammer}, func(rows, row []value.Value) ([]value.Value, error) {
		switch flag := strings.ToLower(row[1].Text()); {
		case slices.Contains([]string{"1", "1.0", "true", "yes"}, flag):
			return append(rows, row[0], value.Int(1)), nil
		case slices.Contains([]string{"0", "0.0", "false", "no"}, flag):
			return append(rows, row[0], value.Int(0)), nil
		case cells.IsMissing(flag):
			return append(rows, row[0], value.Value{}), nil
		default:
			return nil, fmt.Errorf("column is_spammer: %s is neither 0 nor 1", row[1].Quoted())
		}
	})
}

// labelByFile labels the users of a dump that has no user files, but is split into tas and tas_spam.
func (l loader) labelByFile() error {
	l.Note("there is no file named user, so the spammers are taken to be the users in tas_spam")
	return l.Insert(taggersTable, `INSERT INTO main.taggers (user_id, is_spammer)
		SELECT user_id, max(rowid > ?) FROM main.tas WHERE rowid > ? GROUP BY user_id
		ON CONFLICT DO UPDATE SET is_spammer = coalesce(is_spammer, excluded.is_spammer)`,
		value.Int(l.rowsBefore["tas_spam"]), value.Int(slices.Min(slices.Collect(maps.Values(l.rowsBefore)))))
}
