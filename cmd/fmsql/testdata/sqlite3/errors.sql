SELECT 1;
SELECT nothing; SELECT 'skipped with its line';
SELECT 2;
.nonsense
.mode nonsense
.read absent.sql
SELECT abs(column1) FROM (VALUES (1), (2), (-9223372036854775808), (4));
.mode json
SELECT abs(column1) AS n FROM (VALUES (1), (2), (-9223372036854775808), (4));
CREATE TABLE t(a UNIQUE);
INSERT INTO t VALUES (1), (1);
SELECT count(*) FROM t;
.bail on
SELECT 'unfinished' FROM;
SELECT 'never';
