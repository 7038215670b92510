package recommender

import (
	"math"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/fuzzy/tree"
)

const (
	// maxGenres is how many genres, the most frequent, get rules of their own.
	maxGenres = 64
	// maxUserKeys is how many values a categorical feature of the users, such as their occupation, may have and still be tested.
	maxUserKeys = 64
	noGenres    = -1
)

// Interests is the paper's first two steps: a tree whose root tests the genre, and whose rules then say what kinds
// of people like it. Its inputs are the users' features, then the genre.
type Interests struct {
	Tree   tree.Tree
	column int // of the genres among the items' features, or noGenres
	schema features.Schema
	reader tree.Reader
}

// genreColumn is the items' feature that is named so, or else their first set, or else their first key with few values.
func genreColumn(side *features.Side) int {
	if side == nil {
		return noGenres
	}
	for _, suits := range []func(features.Input) bool{
		func(in features.Input) bool { return strings.Contains(strings.ToLower(in.Name), "genre") },
		func(in features.Input) bool { return in.Role != features.Categorical },
		func(in features.Input) bool { return in.Keys.Len() <= maxGenres },
	} {
		for i, in := range side.Schema {
			if in.Keys.Len() > 0 && in.Role != features.Unused && in.Role != features.Numeric && suits(in) {
				return i
			}
		}
	}
	return noGenres
}

func (n *Interests) describe(catalog *models.Catalog) {
	genre := features.Input{Name: "genre", Role: features.Categorical, Keys: &features.Dictionary{}}
	if n.column = genreColumn(catalog.ItemSide); n.column != noGenres {
		genre.Keys = catalog.ItemSide.Schema[n.column].Keys
	}
	if catalog.UserSide != nil {
		n.schema = slices.Clone(catalog.UserSide.Schema)
	}
	for features.IndexFold(n.schema.Names(), genre.Name) >= 0 {
		genre.Name = "item_" + genre.Name
	}
	n.schema = append(n.schema, genre)
	n.Tree.Output = rules.Output{Type: rules.Label, Default: math.NaN(), Variable: rules.Variable{
		Name: "interest", Terms: []rules.Term{rules.Singleton("not_liked", 0), rules.Singleton("liked", 1)}}}
}

func (n *Interests) code(c *codec.Coder, catalog *models.Catalog) {
	if c.Reading() {
		n.describe(catalog)
	}
	if n.Tree.Code(c, n.schema); c.Reading() && c.OK() {
		n.reader = tree.NewReader(n.Tree.Inputs, n.schema)
	}
}

// Genres numbers the genres. It is empty if the items have none.
func (n *Interests) Genres() *features.Dictionary { return n.schema[len(n.schema)-1].Keys }

// GenresOf lists an item's genres, or Unknown if it has none or is Unknown itself. The list must not be changed.
func (m *Model) GenresOf(item int32) (genres []int32) {
	if m.Interests.column != noGenres && item != features.Unknown {
		if column := &m.Catalog.ItemSide.Data.Columns[m.Interests.column]; column.Keys != nil {
			genres = column.Keys[item : item+1]
		} else {
			genres = column.Row(int(item)).Indices
		}
	}
	if len(genres) == 0 {
		return unknownGenre[:]
	}
	return genres
}

var unknownGenre = [1]int32{features.Unknown}
