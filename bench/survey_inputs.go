package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/fmsql/fmsql/internal/sample"
)

const wideInputs = 100

// eachWide writes a format once for each column of the table wide, with commas between.
func eachWide(format string) string {
	parts := make([]string, wideInputs)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(parts, ", ")
}

// surveyTables makes every table but MovieLens's. Products of uniform numbers give the long tails.
var surveyTables = `
CREATE TEMP TABLE n AS
WITH RECURSIVE counted(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM counted WHERE i + 1 < $N)
SELECT i, ml_random(1, i) AS a, ml_random(2, i) AS b, ml_random(3, i) AS c, ml_random(4, i) AS d FROM counted;

CREATE TABLE purchases AS
SELECT printf('%08x-customer@example.com', who * 2654435761 % 4294967296) AS customer,
	printf('SKU-%07d', what) AS product, 1 + 2 * (who % 5 = what % 5) + CAST(3 * c AS INT) AS stars
FROM (SELECT CAST($N / 20 * a * a * a * a AS INT) AS who, CAST($N / 100 * b * b AS INT) AS what, c FROM n);
CREATE TABLE bought (customer, product, stars, PRIMARY KEY (customer, product)) WITHOUT ROWID;
INSERT INTO bought SELECT customer, product, max(stars) FROM purchases GROUP BY 1, 2;
CREATE TABLE customers AS
SELECT customer, json_group_object(product, stars) AS basket FROM bought GROUP BY 1 LIMIT $N / 1000;
CREATE TABLE products (product PRIMARY KEY, price);
INSERT INTO products SELECT DISTINCT product, 100 * ml_random(5, product) FROM purchases;

CREATE TABLE clicks AS
SELECT CAST($N / 100 * a AS INT) AS user_id, i AS item_id FROM n
UNION ALL SELECT CAST($N / 100 * b AS INT), CAST($N * c * c * c * c AS INT) FROM n WHERE i % 2;

CREATE TABLE visits AS SELECT user_id, movie_id AS item_id, rated_at AS visited_at FROM ratings ORDER BY ml_random(7, user_id, movie_id);

CREATE TABLE points AS
SELECT 10 * a AS x, 10 * b AS y,
	iif((a - 0.5) * (a - 0.5) + (b - 0.5) * (b - 0.5) + c / 20 < 0.16, 'in', 'out') AS label,
	'shop' || CAST(4 * d AS INT) AS shop FROM n;

CREATE TABLE wide AS
SELECT *, c0 * c1 + c2 + ml_random(6, c0) / 4 > 0.9 AS label
FROM (SELECT ` + eachWide("round(ml_random(%[1]d, i, 0), 4) AS c%[1]d") + ` FROM n WHERE i < $N / 50);

CREATE TABLE documents AS
SELECT json_group_object('w' || word, times) AS words, document % 2 AS label FROM (
	SELECT i / 50 AS document, CAST(20000 * a * a * a AS INT) + 50 * (i / 50 % 2) AS word, count(*) AS times
	FROM n GROUP BY 1, 2)
GROUP BY document;
`

// surveyInputs makes a folder with tables.db and the files to load.
func surveyInputs(b *bench, size int) string {
	return b.input(fmt.Sprintf("survey-%d", size), func(folder string) {
		in := func(name string) string { return filepath.Join(folder, name) }
		check(os.Mkdir(folder, 0o755))
		ratings := sample.MovieLens{Users: size / 100, Movies: 400 + size/100, Ratings: size, Seed: 1}
		check(ratings.Write(in("movielens")))
		check(sample.BibSonomy{Users: size / 200, Posts: size / 6, SpamShare: 0.5, Seed: 1}.Write(in("bibsonomy")))
		database := in("tables.db")
		b.fmsql("load", "movielens", database, in("movielens"))
		b.fmsql(database, withSize(surveyTables, size))
		for name, args := range map[string][]string{
			"wide.csv": {"-csv", "-header", database, "SELECT * FROM wide"},
			"quoted.csv": {"-csv", "-header", database, `
				SELECT *, date(rowid * 100, 'unixepoch') AS day,
					'said "' || stars || ' stars",' || char(10) || 'then left' AS remark
				FROM purchases`},
			"sparse.libsvm": {database, `
				SELECT label || ' ' || (SELECT group_concat(substr(key, 2) || ':' || value, ' ') FROM json_each(words))
				FROM documents`},
		} {
			check(os.WriteFile(in(name), []byte(b.fmsql(args...).stdout), 0o644))
		}
	})
}

// tipRules are laid out as fuzzylite needs them.
const tipRules = `FUNCTION_BLOCK tip
VAR_INPUT
	x : REAL;
	y : REAL;
END_VAR
VAR_OUTPUT
	tip : REAL;
END_VAR
FUZZIFY x
	TERM low := (0, 1) (5, 0);
	TERM fair := (1, 0) (5, 1) (9, 0);
	TERM high := (5, 0) (10, 1);
END_FUZZIFY
FUZZIFY y
	TERM low := (0, 1) (7, 0);
	TERM high := (3, 0) (10, 1);
END_FUZZIFY
DEFUZZIFY tip
	RANGE := (0 .. 30);
	TERM small := (0, 0) (5, 1) (12, 0);
	TERM usual := (8, 0) (15, 1) (22, 0);
	TERM large := (18, 0) (25, 1) (30, 0);
	METHOD : COG;
	ACCU : MAX;
	DEFAULT := 0;
END_DEFUZZIFY
RULEBLOCK tips
	AND : MIN;
	OR : MAX;
	ACT : MIN;
	RULE 1 : if x is low or y is low then tip is small
	RULE 2 : if x is fair then tip is usual
	RULE 3 : if x is high and y is high then tip is large
END_RULEBLOCK
END_FUNCTION_BLOCK`

const fewPoints = "SELECT x, y, label FROM points LIMIT $N / 50"

// surveyModels makes each model that a case names as 'm:NAME'.
var surveyModels = map[string]string{
	"product":   "SELECT fuzzy_train('m:product', 'SELECT x, y, x * y AS z FROM points LIMIT $N / 50', 'z')",
	"shop":      "SELECT fm_train('m:shop', 'purchases', 'stars')",
	"catalogue": `SELECT fm_train('m:catalogue', 'clicks', NULL, '{"factors":32, "iterations":3}')`,
	"log":       "SELECT fm_train('m:log', 'visits', NULL)",
	"wide":      "SELECT fm_train('m:wide', 'wide', 'label')",
	"words":     "SELECT fm_train('m:words', 'documents', 'label')",
	"phrases":   `SELECT fm_train('m:phrases', 'documents', 'label', '{"factors":15, "iterations":5}')`,
	"tree":      "SELECT fuzzy_train('m:tree', 'SELECT x, y, label FROM points', 'label')",
	"widetree":  "SELECT fuzzy_train('m:widetree', 'wide', 'label')",
	"fuzzy": `SELECT fuzzy_train('m:fuzzy', 'ratings', 'rating',
		'{"users":"user_features", "items":"movie_features"}')`,
	"tip":    "SELECT fuzzy_define('m:tip', " + quote(tipRules) + ")",
	"best":   "SELECT ml_train('m:best', 'wide', 'label')",
	"circle": "SELECT lssvm_train('m:circle', '" + fewPoints + "', 'label')",
	"spam":   "SELECT lssvm_train('m:spam', 'documents', 'label')",
	"shops": `SELECT fm_train('shop' || value, 'SELECT x, y, label FROM points LIMIT 500', 'label',
		json_object('seed', value)) FROM json_each('[0, 1, 2, 3]')`,
}
