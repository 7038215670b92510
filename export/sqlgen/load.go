package sqlgen

import (
	"fmt"
	"strings"
)

// loader is how an engine takes in tables and views.
type loader struct {
	// begin and end enclose a script, so that it takes effect whole or not at all.
	begin, end string
	// table is a format of a table's name, its columns, its key and its file.
	table string
	// dropView and view are formats of a view's name.
	dropView, view string
	extension      string
	rows           rowFormat
}

const sparkFolder = "fmsql_folder"

// postgresDropView cannot drop a view that one of the user's reads. It keeps that one's columns, and makes it fail
// until it is replaced.
const postgresDropView = `DO $$ BEGIN
  DROP VIEW IF EXISTS %[1]s;
EXCEPTION WHEN dependent_objects_still_exist THEN
  EXECUTE (SELECT 'CREATE OR REPLACE VIEW %[1]s AS SELECT '
    || string_agg(format('CAST(NULL AS %%s) AS %%I', format_type(atttypid, atttypmod), attname), ', ' ORDER BY attnum)
    || ' WHERE CAST(concat(''the model was loaded again; run predict.sql'', NULL) AS boolean)'
    FROM pg_attribute WHERE attrelid = CAST('%[1]s' AS regclass) AND attnum > 0);
END $$;
`

var (
	sqliteLoader = loader{
		begin: "SAVEPOINT fmsql;\n", end: "RELEASE fmsql;\n",
		table:    "DROP TABLE IF EXISTS %[1]s;\nCREATE TABLE %[1]s (%[2]s, PRIMARY KEY (%[3]s)) WITHOUT ROWID;\n",
		dropView: "DROP VIEW IF EXISTS %s;\n", view: "CREATE VIEW %s AS\n",
		rows: inserts,
	}
	duckDBLoader = loader{
		begin: "BEGIN;\n", end: "COMMIT;\n",
		table:    "CREATE OR REPLACE TABLE %[1]s (%[2]s);\nCOPY %[1]s FROM '%[4]s' (FORMAT json);\n",
		dropView: "DROP VIEW IF EXISTS %s;\n", view: "CREATE OR REPLACE VIEW %s AS\n",
		extension: ".jsonl", rows: jsonLines,
	}
	postgresLoader = loader{
		begin: "\\set ON_ERROR_STOP on\nSET client_encoding = 'UTF8';\n" +
			"BEGIN;\nSET LOCAL client_min_messages = warning;\n",
		end: "COMMIT;\n",
		table: "DROP TABLE IF EXISTS %[1]s;\nCREATE TABLE %[1]s (%[2]s);\n\\copy %[1]s FROM '%[4]s'\n" +
			"CREATE INDEX ON %[1]s (%[3]s);\nANALYZE %[1]s;\n",
		dropView: postgresDropView, view: "CREATE OR REPLACE VIEW %s AS\n",
		extension: ".tsv", rows: copyText,
	}
	sparkLoader = loader{
		table: "CREATE OR REPLACE TEMPORARY VIEW %[1]s (%[2]s)\n" +
			"USING json OPTIONS (path '${" + sparkFolder + "}/%[4]s', mode 'FAILFAST');\n",
		dropView: "DROP VIEW IF EXISTS %s;\n", view: "CREATE OR REPLACE TEMPORARY VIEW %s AS\n",
		extension: ".jsonl", rows: jsonArrays,
	}
)

// create is the SQL that makes a table and, where there are files, fills it.
func (d *Dialect) create(t *table) string {
	types := map[string]string{
		wholeType: d.whole, realType: d.real, singleType: d.real, factorType: d.real, textType: d.text, mixedType: d.text,
	}
	if d == SQLite {
		types[mixedType] = "BLOB" // converts nothing
	}
	var columns, names []string
	for _, column := range t.columns {
		if column.kind == factorType && d.loader.rows.arrays {
			columns = append(columns, "f ARRAY<"+d.real+">")
			break
		}
		columns, names = append(columns, column.name+" "+types[column.kind]), append(names, column.name)
	}
	return fmt.Sprintf(d.loader.table, t.name, strings.Join(columns, ", "), strings.Join(names[:t.keys], ", "),
		t.name+d.loader.extension)
}
