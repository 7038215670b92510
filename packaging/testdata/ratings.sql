/* Odd users love odd movies, and even users even ones. User 196 has yet to see movies 1 to 6. */
CREATE TABLE ratings AS
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)
SELECT u.i AS user_id, m.i AS movie_id, iif(u.i % 2 = m.i % 2, 5, 1) AS rating
FROM n AS u, n AS m
WHERE m.i <= 30 AND iif(u.i = 196, m.i > 6, (u.i * 7 + m.i * 3) % 5 > 0 AND (u.i % 2 = m.i % 2 OR (u.i + m.i) % 3 = 0));
