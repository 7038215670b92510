SELECT writefile('a.csv', 'name,zip,price' || char(10) || '"Tea, green",01234,2.5' || char(10) || 'Cake,99999,3.25');
SELECT writefile('b.txt', 'a title' || char(10) || 'Bun;00001;1.5' || char(10) || 'Pie;00002;4.5');
.import --csv a.csv goods
.separator ;
.import --skip 1 b.txt goods
BEGIN;
.import --csv --skip 1 a.csv goods
SELECT count(*) FROM goods;
ROLLBACK;
.headers on
SELECT * FROM goods;
.import absent.csv goods
