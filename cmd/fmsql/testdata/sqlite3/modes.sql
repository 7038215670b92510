CREATE TABLE t(id, "a name", "order", note);
INSERT INTO t VALUES
  (1, 'plain', 2.5, NULL),
  (-9223372036854775808, '', 1e300 * 1e300, 'say "hi", it''s <b>&</b>'),
  (3, 'Amélie 東京', 0.1, 'two' || char(13, 10) || 'lines' || char(9) || 'tab' || char(27) || 'end\n'),
  (4, ' padded ', -1e-7, x'41ff42'),
  (5, 'a|b;c', 100.0, 'The quick brown fox jumps over the lazy dog, and then over-and-over-again it naps in the sun.');
SELECT * FROM t;
.headers on
SELECT * FROM t;
SELECT * FROM t WHERE 0;
.nullvalue (null)
.mode csv
SELECT * FROM t;
.separator . ~
SELECT * FROM t;
.mode list
.mode tabs
SELECT * FROM t;
.mode ascii
SELECT * FROM t;
.mode line
SELECT * FROM t;
.mode json
SELECT * FROM t;
SELECT * FROM t WHERE 0;
.mode quote
SELECT * FROM t;
.mode html
SELECT * FROM t;
.mode insert "new table"
SELECT * FROM t;
.mode box
SELECT * FROM t;
SELECT * FROM t WHERE 0;
.mode
.mode qbox
SELECT * FROM t;
.mode table --wrap 20 --ww
SELECT * FROM t;
.mode markdown --wrap 0
SELECT * FROM t;
.mode column
SELECT * FROM t;
.width -22 4
SELECT * FROM t;
.headers off
SELECT id FROM t;
.mod lis
.mode
