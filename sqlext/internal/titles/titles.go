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

// titleTables finds a real table with the item column and a title, a name or a description: movies(movie_id, title), or
// for the column product_id, also products(id, name). A table that the item is not the key of, such as a shop's orders,
// comes last, and its "name" is more likely a customer's.
const titleTables = `
SELECT t.name, k.name, c.name, k.pk = 1 OR k.cid = 0
FROM sqlite_master AS t, pragma_table_info(t.name) AS k, pragma_table_info(t.name) AS c
WHERE t.type = 'table' AND t.rootpage > 0 AND c.cid != k.cid
  AND (lower(k.name) = ?1 OR (lower(k.name) = 'id' AND lower(t.name) IN (?2, ?2 || 's')))
  AND (lower(c.name) IN ('description', ?2 || '_title', ?2 || '_name')
    OR (lower(c.name) IN ('title', 'name') AND (k.pk = 1 OR k.cid = 0)))
ORDER BY k.pk = 1 DESC, k.cid = 0 DESC, lower(c.name) = 'description', lower(c.name) DESC LIMIT 1`

// mostScanned bounds the rows that are searched in a table that the item is not the key of.
const mostScanned = "1000000"

// Namer names items from the live tables. Without a title, the key is spelled out.
func Namer(conn *bridge.Conn, d *models.Description) models.Namer {
	if d.Catalog == nil {
		return func(item value.Value) string { return item.Clone().String() }
	}
	query := sync.OnceValue(func() string { return titleQuery(conn, d) })
	titles := map[value.Value]string{}
	return func(item value.Value) string {
		title, known := titles[item]
		if !known {
			found, _ := conn.Texts(query(), item)
			title = append(found, item.Clone().String())[0]
			titles[item.Clone()] = title
		}
		return title
	}
}

func titleQuery(conn *bridge.Conn, d *models.Description) string {
	column := strings.ToLower(d.Inputs[models.ItemInput].Name)
	noun := strings.TrimRight(strings.TrimSuffix(column, "id"), "_ ")
	found, _ := conn.Texts(titleTables, value.String(column), value.String(noun))
	if found == nil {
		return ""
	}
	table, key, title := sqltext.Qualified("main", found[0]), sqltext.Identifier(found[1]), sqltext.Identifier(found[2])
	shown := title
	if found[3] == "0" { // the text may describe the row and not the item, and there may be no index
		shown += " || ' (' || " + key + " || ')'"
		table = "(SELECT " + key + ", " + title + " FROM " + table + " LIMIT " + mostScanned + ")"
	}
	return "SELECT " + shown + " FROM " + table + " WHERE " + key + " = ? AND " + title + " != '' LIMIT 1"
}
