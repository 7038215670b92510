// Package titles finds what a database calls a recommender's items.
package titles

import (
	"strings"
	"sync"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// titleTables finds a real table with a title or a name, whose key is the item column: movies(movie_id, title), or
// for the column product_id, also products(id, name).
const titleTables = `
SELECT t.name, k.name, c.name
FROM sqlite_master AS t, pragma_table_info(t.name) AS k, pragma_table_info(t.name) AS c
WHERE t.type = 'table' AND t.rootpage > 0 AND (k.pk = 1 OR k.cid = 0)
  AND (lower(k.name) = ?1 OR (lower(k.name) = 'id' AND lower(t.name) IN (?2, ?2 || 's')))
  AND lower(c.name) IN ('title', 'name', ?2 || '_title', ?2 || '_name') AND c.cid != k.cid
ORDER BY k.pk DESC, lower(c.name) DESC LIMIT 1`

// Namer names items from the live tables. Titles are a courtesy: without one, the key is spelled out.
func Namer(conn *bridge.Conn, d *models.Description) models.Namer {
	query := sync.OnceValue(func() string { return titleQuery(conn, d) })
	titles := map[value.Value]string{}
	return func(item value.Value) string {
		title, known := titles[item]
		if !known {
			item = item.Clone()
			title = item.String()
			_ = conn.Query(query(), []value.Value{item}, func(row []value.Value) error {
				title = row[0].Clone().String()
				return nil
			})
			titles[item] = title
		}
		return title
	}
}

func titleQuery(conn *bridge.Conn, d *models.Description) (query string) {
	if d.Catalog == nil {
		return ""
	}
	column := strings.ToLower(d.Inputs[models.ItemInput].Name)
	names := []value.Value{value.String(column), value.String(strings.TrimRight(strings.TrimSuffix(column, "id"), "_ "))}
	_ = conn.Query(titleTables, names, func(row []value.Value) error {
		title := sqltext.Identifier(row[2].Text())
		query = "SELECT " + title + " FROM " + sqltext.Qualified("main", row[0].Text()) +
			" WHERE " + sqltext.Identifier(row[1].Text()) + " = ? AND " + title + " != '' LIMIT 1"
		return nil
	})
	return query
}
