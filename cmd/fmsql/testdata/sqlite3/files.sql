.once first.txt
SELECT 'SELECT 41 + 1;';
SELECT 'on the screen again';
.read first.txt
SELECT writefile('quits.sql', '.quit' || char(10) || 'SELECT 0;');
.read quits.sql
.output "a b.txt"
.print 1
SELECT 2;
.output
SELECT readfile('a b.txt'), readfile('absent') IS NULL;
SELECT writefile('deep/er/file', x'000102'), hex(readfile('deep/er/file'));
.once '|tr a-z A-Z'
SELECT 'shout';
.open kept.db
CREATE TABLE kept(a);
INSERT INTO kept VALUES (7);
.backup copy.db
.open --new kept.db
.tables
.open --readonly copy.db
SELECT * FROM kept;
INSERT INTO kept VALUES (8);
CREATE VIEW leak AS SELECT 1;
.open
CREATE VIEW leak AS SELECT readfile('first.txt');
SELECT * FROM leak;
CREATE TABLE t(a);
CREATE TRIGGER plant AFTER INSERT ON t BEGIN SELECT writefile('planted', 'x'); END;
INSERT INTO t VALUES (1);
SELECT readfile('planted') IS NULL;
