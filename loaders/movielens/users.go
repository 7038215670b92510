package movielens

import (
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

// occupations are the meanings of the 1M edition's codes.
var occupations = [...]string{
	"other", "academic/educator", "artist", "clerical/admin", "college/grad student", "customer service",
	"doctor/health care", "executive/managerial", "farmer", "homemaker", "K-12 student", "lawyer", "programmer",
	"retired", "sales/marketing", "scientist", "self-employed", "technician/engineer", "tradesman/craftsman",
	"unemployed", "writer",
}

func (l loader) loadUsers(file files.File) error {
	fields := []sheet.Field{
		userID,
		{Name: "age", Type: cells.Integer},
		{Name: "gender", Aliases: []string{"sex"}, Type: cells.Text},
		{Name: "occupation", Type: cells.Text},
		{Name: "zip_code", Aliases: []string{"zip"}, Type: cells.Text},
	}
	s, fields, err := l.Open(file, fields)
	if err != nil {
		return err
	}
	if s.Names == nil && file.Stem() != "u.user" {
		fields[1].Column, fields[2].Column = fields[2].Column, fields[1].Column // 1M has the gender first.
	}
	return l.CopySheet(usersTable, s, fields, func(cells, row []value.Value) ([]value.Value, error) {
		if row[2].Kind != value.Null {
			row[2] = value.String(strings.ToUpper(row[2].Text()))
		}
		if code, err := strconv.Atoi(row[3].Text()); err == nil && code >= 0 && code < len(occupations) {
			row[3] = value.String(occupations[code])
		}
		return append(cells, row...), nil
	})
}
