-- Model-written statements, one on each line, which AnalystQueriesTest runs on Skiff and on DuckDB.
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR, email VARCHAR, country VARCHAR, born DATE, referrer INT, vip BOOLEAN)
INSERT INTO customers VALUES (1, 'Ann Lee', 'ann@example.com', 'US', DATE '1990-01-31', NULL, true), (2, 'bob ray', 'BOB@test.example', 'DE', DATE '1985-12-15', 1, false), (3, 'Çelik Öz', NULL, 'TR', DATE '2000-02-29', 1, NULL), (4, '  Dee ', 'dee@example.com', NULL, NULL, 2, false), (5, 'Eve O''Neil', 'eve@mail.example', 'US', DATE '1979-07-04', 4, true)
CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT, placed TIMESTAMP, shipped TIMESTAMP, status VARCHAR, total DECIMAL(10, 2), weight DOUBLE, note VARCHAR)
INSERT INTO orders VALUES (10, 1, TIMESTAMP '2024-01-31 10:15:00', TIMESTAMP '2024-02-02 08:00:00', 'done', 120.50, 1.5, '{"gift": true, "tags": ["a", "b"], "n": 3}'), (11, 1, TIMESTAMP '2024-02-29 23:59:59', TIMESTAMP '2024-04-15 12:00:00', 'done', 80.00, 0.25, NULL), (12, 2, TIMESTAMP '2024-03-01 00:00:00', NULL, 'open', 15.99, NULL, '{"n": 7}'), (13, 3, TIMESTAMP '2023-12-31 18:30:00.5', TIMESTAMP '2024-01-01 09:00:00', 'returned', 0.00, 12.0, '{}'), (14, 2, TIMESTAMP '2024-03-03 12:00:00', TIMESTAMP '2024-03-03 15:45:10', 'done', 999.95, 7.75, NULL), (15, NULL, TIMESTAMP '2024-06-09 07:05:00', NULL, NULL, NULL, 3.0, NULL), (16, 1, TIMESTAMP '2024-03-03 13:00:00', NULL, 'open', 80.00, 2.0, NULL)
CREATE TABLE items (order_id BIGINT, product VARCHAR, qty INT, price DECIMAL(8, 2))
INSERT INTO items VALUES (10, 'pen', 10, 1.05), (10, 'desk', 1, 110.00), (11, 'lamp', 2, 40.00), (12, 'pen', 3, 5.33), (14, 'desk', 5, 199.99), (14, 'pen', 0, 1.00), (99, 'ghost', NULL, NULL)

-- Joins
SELECT c.name, o.id, i.product FROM customers c LEFT JOIN orders o JOIN items i ON i.order_id = o.id ON o.customer = c.id
SELECT c.id, r.id, o.id, i.qty FROM customers c LEFT JOIN customers r LEFT JOIN orders o INNER JOIN items i ON i.order_id = o.id ON o.customer = r.id ON r.id = c.referrer WHERE c.id > 1
SELECT count(*) FROM customers c JOIN orders o CROSS JOIN items i ON o.customer = c.id JOIN customers d ON d.id = c.id
SELECT j.name, j.total FROM (customers c JOIN orders o ON o.customer = c.id) j
SELECT c.name, o.id FROM ((customers c INNER JOIN orders o ON (c.id = o.customer)) LEFT OUTER JOIN items i ON (i.order_id = o.id))
SELECT c.id, x.id FROM customers c LEFT JOIN LATERAL (SELECT id FROM orders WHERE customer = c.id ORDER BY placed DESC LIMIT 1) x ON true
SELECT coalesce(c.id, o.customer), count(o.id) FROM customers c FULL JOIN orders o ON o.customer = c.id AND o.status = 'done' GROUP BY 1
SELECT a.id, b.id FROM orders a JOIN orders b ON b.placed BETWEEN a.placed AND a.placed + INTERVAL '2 days' AND a.id <> b.id
SELECT o.id, b.label FROM orders o JOIN (VALUES (0, 50, 'low'), (50, 1e9, 'high')) AS b (lo, hi, label) ON o.total >= b.lo AND o.total < b.hi
SELECT * FROM (SELECT id AS order_id, status FROM orders) o JOIN items USING (order_id)
SELECT c.id FROM customers c, LATERAL generate_series(1, c.id) g WHERE c.id < 3

-- Subqueries
SELECT id FROM orders ORDER BY id DESC LIMIT (SELECT count(*) FROM customers WHERE vip)
SELECT id FROM orders ORDER BY id LIMIT 2 OFFSET (SELECT count(*) / 2 FROM orders)
SELECT c.id, (SELECT sum(id) FROM (SELECT id FROM orders ORDER BY id LIMIT (SELECT 2)) x) FROM customers c
SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer = c.id) OR id IN (SELECT referrer FROM customers)
SELECT id FROM orders WHERE (customer, total) IN (SELECT customer, max(total) FROM orders GROUP BY customer)
SELECT status, sum(total) / (SELECT sum(total) FROM orders) FROM orders GROUP BY status HAVING sum(total) > (SELECT avg(total) FROM orders)
SELECT id FROM customers c ORDER BY (SELECT count(*) FROM orders WHERE customer = c.id) DESC, id LIMIT 2
SELECT sum((SELECT count(*) FROM items WHERE order_id = o.id)) FROM orders o
SELECT (SELECT count(*) FROM items WHERE order_id = o.id) AS n, count(*) FROM orders o GROUP BY 1
SELECT (SELECT count(*) FROM items WHERE order_id = o.id) AS n, count(*) FROM orders o GROUP BY n ORDER BY n
SELECT DISTINCT (SELECT max(qty) FROM items WHERE order_id = o.id) FROM orders o ORDER BY 1
SELECT id FROM orders WHERE total >= ALL (SELECT total FROM orders WHERE total IS NOT NULL)
SELECT id FROM orders WHERE status = ANY (ARRAY['open', 'returned']) OR status <> ALL (ARRAY['done', 'open'])
SELECT id FROM orders WHERE total > ANY (ARRAY[100, 500])
SELECT EXISTS (SELECT * FROM orders WHERE total > 500), ARRAY(SELECT id FROM customers ORDER BY id DESC)
WITH RECURSIVE chain AS (SELECT id, name AS path, 0 AS depth FROM customers WHERE referrer IS NULL UNION ALL SELECT c.id, path || ' > ' || c.name, depth + 1 FROM customers c JOIN chain ON c.referrer = chain.id) SELECT * FROM chain
WITH RECURSIVE days (d) AS (SELECT DATE '2024-02-27' UNION ALL SELECT d + 1 FROM days WHERE d < DATE '2024-03-03') SELECT d, count(o.id) FROM days LEFT JOIN orders o ON CAST(o.placed AS DATE) = d GROUP BY d
WITH RECURSIVE up (id, seen) AS (SELECT 5, ARRAY[5] UNION ALL SELECT c.referrer, array_append(seen, c.referrer) FROM up JOIN customers c ON c.id = up.id WHERE c.referrer IS NOT NULL AND NOT c.referrer = ANY (seen)) SELECT * FROM up
WITH a AS MATERIALIZED (SELECT * FROM orders), b AS (WITH a AS (SELECT 1 AS id) SELECT * FROM a) SELECT count(*) FROM a, b
(SELECT id FROM orders ORDER BY total DESC NULLS LAST LIMIT 1) UNION ALL (SELECT id FROM orders ORDER BY total LIMIT 1) ORDER BY 1
SELECT 'all', NULL, count(*) FROM orders UNION SELECT status, max(placed), count(*) FROM orders GROUP BY status
SELECT NULL UNION ALL SELECT NULL UNION ALL SELECT 1.5
SELECT customer FROM orders EXCEPT ALL SELECT id FROM customers INTERSECT SELECT referrer FROM customers

-- Grouping
SELECT country, vip, count(*), GROUPING(country, vip) FROM customers GROUP BY CUBE (country, vip) ORDER BY GROUPING(country), 1
SELECT CASE WHEN GROUPING(status) = 1 THEN 'Total' ELSE coalesce(status, '?') END, sum(total), rank() OVER (PARTITION BY GROUPING(status) ORDER BY sum(total)) FROM orders GROUP BY ROLLUP (status)
SELECT extract(year FROM placed) AS y, extract(month FROM placed) AS m, sum(total) FROM orders GROUP BY ROLLUP (y, m)
SELECT count(*) FILTER (WHERE status = 'done') * 100.0 / count(*), count(DISTINCT customer) FILTER (WHERE total > 50), avg(CASE WHEN shipped IS NULL THEN 1 ELSE 0 END) FROM orders
SELECT count(DISTINCT (customer, status)), sum(DISTINCT total), avg(DISTINCT total) FROM orders
SELECT customer, string_agg(DISTINCT status, ', ' ORDER BY status), string_agg(CAST(id AS VARCHAR), '|' ORDER BY placed DESC), array_agg(id ORDER BY id) FILTER (WHERE total > 50) FROM orders GROUP BY customer
SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY weight), percentile_disc(0.9) WITHIN GROUP (ORDER BY total DESC), mode() WITHIN GROUP (ORDER BY status) FROM orders
SELECT percentile_cont(ARRAY[0.25, 0.75]) WITHIN GROUP (ORDER BY weight) FROM orders
SELECT round(stddev(total), 2), round(variance(weight), 3), corr(total, weight), regr_slope(total, weight) FROM orders
SELECT bool_and(vip), bool_or(vip), min(vip), sum(CAST(vip AS INT)), count(vip) FROM customers
SELECT extract(epoch FROM avg(shipped - placed)), CAST(max(shipped - placed) AS VARCHAR) FROM orders WHERE id IN (10, 14)
SELECT (array_agg(status ORDER BY placed DESC))[1], arg_max(id, total) FROM orders
SELECT CASE WHEN total < 50 THEN 'small' WHEN total < 500 THEN 'mid' ELSE 'big' END AS size, count(*) FROM orders GROUP BY size ORDER BY min(total)
SELECT floor(total / 100) * 100 AS bucket, repeat('*', CAST(count(*) AS INT)) FROM orders GROUP BY 1
SELECT upper(status) || '!', count(*) + 1 FROM orders GROUP BY upper(status)
SELECT o.status, count(1) FROM orders o GROUP BY status HAVING count(1) > 0 ORDER BY o.status
SELECT 1 AS one, sum(1) FROM orders HAVING count(1) > 0
SELECT 'x' AS k, count(*) FROM orders WHERE 1 = 0 GROUP BY 1
SELECT count(*) FROM orders GROUP BY ()
SELECT DISTINCT ON (customer) customer, id FROM orders ORDER BY customer, placed DESC
SELECT DISTINCT customer, count(*) OVER (PARTITION BY customer) FROM orders ORDER BY 2 DESC, 1
SELECT count(o.*) FROM customers c JOIN orders o ON o.customer = c.id
SELECT sum(qty * price) / nullif(sum(qty), 0), sum(qty) / count(*), exp(avg(ln(nullif(qty, 0)))) FROM items

-- Windows
SELECT id, sum(total) OVER (ORDER BY placed), total / sum(total) OVER (), avg(total) OVER (ORDER BY placed ROWS 2 PRECEDING) FROM orders
SELECT status, sum(sum(total)) OVER (ORDER BY status), 100.0 * count(*) / sum(count(*)) OVER () FROM orders GROUP BY status
SELECT id, count(*) OVER (ORDER BY placed RANGE BETWEEN INTERVAL '1' MONTH PRECEDING AND CURRENT ROW), sum(total) OVER (ORDER BY CAST(placed AS DATE) RANGE BETWEEN INTERVAL '3 days' PRECEDING AND INTERVAL '1 day' FOLLOWING) FROM orders
SELECT id, lag(total, 1, 0) OVER w, lead(status, 2, 'none') OVER w, first_value(id) OVER (w ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING), nth_value(id, 2) OVER w FROM orders WINDOW w AS (PARTITION BY customer ORDER BY placed)
SELECT id, ntile(3) OVER w, percent_rank() OVER w, cume_dist() OVER w, dense_rank() OVER w FROM orders WINDOW w AS (ORDER BY total DESC NULLS LAST, id)
SELECT id, sum(fresh) OVER (PARTITION BY customer ORDER BY placed) FROM (SELECT *, CASE WHEN placed - lag(placed) OVER (PARTITION BY customer ORDER BY placed) > INTERVAL '7 days' THEN 1 ELSE 0 END AS fresh FROM orders) s
SELECT id, last_value(shipped IGNORE NULLS) OVER (ORDER BY id), count(*) FILTER (WHERE status = 'done') OVER (ORDER BY id), count(DISTINCT status) OVER (ORDER BY id) FROM orders
SELECT id FROM orders QUALIFY row_number() OVER (PARTITION BY customer ORDER BY total DESC, id) = 1
SELECT id FROM orders ORDER BY row_number() OVER (ORDER BY weight DESC NULLS LAST) LIMIT 3
SELECT max(n) FROM (SELECT row_number() OVER () AS n, row_number() OVER (ORDER BY (SELECT NULL)), rank() OVER (), row_number() OVER (ORDER BY 1) FROM orders) t
SELECT id, string_agg(status, '>') OVER (PARTITION BY customer ORDER BY placed), median(weight) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW) FROM orders
SELECT id, sum(weight) OVER w2 FROM orders WINDOW w1 AS (PARTITION BY customer), w2 AS (w1 ORDER BY id)

-- Dates and times
SELECT id, CAST(age(TIMESTAMP '2024-03-01 12:00:00', born) AS VARCHAR), extract(year FROM age(DATE '2024-02-28', born)), date_part('month', age(DATE '2024-02-28', born)), extract(day FROM age(born, DATE '2024-03-30')) FROM customers
SELECT id, CAST(age(shipped, placed) AS VARCHAR), CAST(age(placed, shipped) AS VARCHAR), age(shipped, placed) > INTERVAL '1 day', extract(epoch FROM age(shipped, placed)) FROM orders
SELECT id FROM customers WHERE age(born) > INTERVAL '18 years'
SELECT placed + INTERVAL '1 month 2 days', placed - INTERVAL '1 year 3 hours', INTERVAL '1 mon -1 day' + placed, placed + (INTERVAL '1 month' - INTERVAL '1 second'), placed + 2 * INTERVAL '1 month 1 day 01:30:00' FROM orders
SELECT CAST(date_trunc('month', placed) + INTERVAL '1 month -1 day' AS DATE) FROM orders
SELECT id, shipped - placed > INTERVAL '1 month', INTERVAL '1 month' = INTERVAL '30 days', CAST(INTERVAL '14 months 3 days' AS VARCHAR), CAST(-INTERVAL '1 month 1 hour' AS VARCHAR) FROM orders
SELECT CAST(date_trunc('week', placed) AS DATE), CAST(date_trunc('quarter', placed) AS DATE), date_trunc('hour', placed), placed::date, placed::time FROM orders
SELECT extract(dow FROM placed), extract(isodow FROM placed), extract(week FROM placed), extract(doy FROM placed), extract(quarter FROM placed), extract(epoch FROM placed), date_part('hour', placed) FROM orders
SELECT id, extract(epoch FROM shipped - placed) / 3600, extract(day FROM shipped - placed), shipped::date - placed::date, date_diff('day', placed, shipped) FROM orders
SELECT id FROM orders WHERE placed >= '2024-02-01' AND placed < DATE '2024-03-01' + INTERVAL 1 DAY AND placed::date <> '2024-01-01' AND placed > current_date - INTERVAL '100 years' AND placed < now()
SELECT placed + qty * INTERVAL '1 day', placed + (qty || ' hours')::interval, placed + CAST(qty || ' days' AS INTERVAL) FROM orders JOIN items ON order_id = id
SELECT placed + (qty || ' months')::interval FROM orders JOIN items ON order_id = id
SELECT CAST(d AS DATE), count(o.id) FROM generate_series(DATE '2024-01-01', DATE '2024-04-01', INTERVAL '1 month') AS g (d) LEFT JOIN orders o ON date_trunc('month', o.placed) = d GROUP BY d
SELECT make_date(2024, id, 1), make_timestamp(2024, 1, id, 0, 0, 1.5), last_day(born), dayname(born), monthname(born) FROM customers
SELECT strftime(placed, '%Y-%m'), strptime('03/02/2024', '%d/%m/%Y'), CAST(placed AS VARCHAR), CAST(CAST(placed AS DATE) AS VARCHAR) FROM orders
SELECT CAST(extract(year FROM placed) AS INTEGER) * 100 + CAST(trunc(extract(month FROM placed)) AS INTEGER), extract(year FROM placed) || '-Q' || extract(quarter FROM placed) FROM orders
SELECT greatest(placed, shipped), least(placed, DATE '2024-02-01'), coalesce(shipped, placed + INTERVAL '3' DAY), coalesce(shipped, '2099-01-01') FROM orders
SELECT id FROM orders WHERE placed::time BETWEEN '09:00' AND TIME '17:00:00'
SELECT CAST(date_trunc('day', CAST(placed AS DATE)) + (-extract(dow FROM placed) * INTERVAL '1 day') AS DATE) FROM orders
SELECT DATE '2024-03-01' + TIME '10:30:00', TIMESTAMP '2024-03-01T10:30', '2024-03-01'::timestamp, date(placed) FROM orders
SELECT CAST(INTERVAL '1.5 hours' AS VARCHAR), CAST(INTERVAL '2 weeks' AS VARCHAR), CAST(INTERVAL '1 day ago' AS VARCHAR), CAST(INTERVAL '1h 30m' AS VARCHAR)

-- Text
SELECT upper(name), lower(email), length(name), trim(name), ltrim(name), left(name, 2), right(name, -2), reverse(name), lpad(id::text, 3, '0'), rpad(name, 5, '.') FROM customers
SELECT split_part(email, '@', 2), substring(email FROM position('@' IN email) + 1), substr(name, 0, 3), strpos(name, 'e'), replace(name, ' ', '_'), translate(name, 'aeo', 'AE') FROM customers
SELECT concat(name, ' <', email, '>'), concat_ws(', ', name, email, country), name || ' ' || email, 'id ' || id || vip FROM customers
SELECT name FROM customers WHERE name ILIKE '%e%' AND name NOT LIKE '\_%' ESCAPE '\' AND email SIMILAR TO '[a-z@.]+'
SELECT name ~~ 'A%', name !~~ 'A%', name ~~* 'B%', name ^@ 'Ann', starts_with(name, 'E') FROM customers
SELECT regexp_replace(email, '[aeiou]', '*', 'g'), regexp_replace(name, '(\w+) (\w+)', '\2, \1'), regexp_extract(email, '@(.*)$', 1), regexp_split_to_array(trim(name), '\s+') FROM customers
SELECT md5(name), ascii(name), chr(64 + id), octet_length(CAST('abc' AS BYTEA)), char_length(name), bit_length(name), lower(to_hex(id * 100)), trim(BOTH 'A' FROM name) FROM customers
SELECT name FROM customers ORDER BY name COLLATE "C" LIMIT 2
SELECT string_to_array(email, '@'), array_to_string(ARRAY[name, country], '/'), array_length(string_to_array(name, ' '), 1) FROM customers WHERE id < 3
SELECT id, unnest(string_to_array(trim(name), ' ')) FROM customers
SELECT id, upper(unnest(string_to_array(trim(name), ' '))) FROM customers
SELECT id, w, n FROM customers, unnest(string_to_array(name, ' ')) WITH ORDINALITY AS t (w, n)
SELECT $$it's$$, E'a\tb', 'a' || NULL, nullif(trim('  '), ''), '' IS NULL, N'abc'
SELECT note::json ->> 'n', CAST(note::json ->> 'n' AS INT) + 1, note::json -> 'tags' ->> 0, json_array_length(note::json -> 'tags') FROM orders

-- Numbers, logic and nested values
SELECT round(total), round(total, 1), round(total, -1), ceil(total), floor(weight), trunc(weight), abs(-total), sign(total), mod(id, 3), power(weight, 2), sqrt(weight), log(100), log10(id), log(2, 8) FROM orders
SELECT total::int, total::float8, weight::numeric(5, 1), CAST(total AS VARCHAR), '12'::int + 1, CAST(' 1.5 ' AS DOUBLE PRECISION), 7 / 2, 7 / 2.0, -7 % 3, 1e3, .5, 1_000 FROM orders
SELECT round(100.0 * qty / nullif(sum(qty) OVER (), 0), 2), round(CAST(qty AS NUMERIC) / 3, 2), qty * 1.0 / 4, price * 1.19 FROM items
SELECT gcd(12, 18), lcm(4, 6), factorial(5), cbrt(27), degrees(pi()), 5 & 3, 5 | 2, 1 << 4
SELECT vip IS TRUE, vip IS NOT FALSE, vip IS UNKNOWN, NOT vip, vip = 't', (id > 2) = vip, country IS DISTINCT FROM 'US', id NOT BETWEEN 2 AND 3, country NOT IN ('US', NULL), email NOTNULL FROM customers
SELECT CASE country WHEN 'US' THEN 1 WHEN 'DE' THEN 2.5 END, CASE WHEN vip THEN 'y' WHEN NOT vip THEN 'n' END, id::boolean FROM customers
SELECT id FROM orders WHERE (placed, id) > (TIMESTAMP '2024-03-01 00:00:00', 12) AND (status, customer) IN (('done', 2), ('open', 1))
SELECT (ARRAY[1, 2, 3])[2], (ARRAY[1, 2, 3])[2:3], ARRAY[1, 2] || ARRAY[3], array_position(ARRAY['a', 'b'], 'b'), array_cat(ARRAY[1], ARRAY[2]), array_prepend(0, ARRAY[1])
SELECT ARRAY[1, 2] @> ARRAY[id], ARRAY[id] <@ ARRAY[1, 2], ARRAY[id, 9] && ARRAY[2, 3] FROM customers
SELECT ARRAY[[1, 2], [3, 4]], CAST(ARRAY[] AS INT[]), ARRAY[1, NULL]::text[]

-- What tools generate
SELECT "t0"."country" AS "Country", SUM("t1"."total") AS "sum:total:ok" FROM "customers" "t0" INNER JOIN "orders" "t1" ON ("t0"."id" = "t1"."customer") WHERE (NOT ("t0"."country" IS NULL)) GROUP BY 1 ORDER BY 2 DESC NULLS LAST LIMIT 1000
SELECT * FROM (SELECT * FROM orders) "_" WHERE (0 = 1) LIMIT 0
SELECT "$Table"."id" AS "C1" FROM (SELECT id FROM orders ORDER BY id OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY) AS "$Table"
SELECT id FROM orders ORDER BY id FETCH FIRST (1 + 1) ROWS ONLY
SELECT id FROM orders ORDER BY id LIMIT ALL OFFSET 5
SELECT id FROM orders ORDER BY id LIMIT NULL
SELECT count(*) AS count, min(placed) AS min, max(total) AS "MAX(total)", 1 AS order, 2 AS from, 3 value FROM orders WHERE false
SELECT orders.id, orders.*, 1 FROM orders ORDER BY total IS NULL, total DESC, 1 LIMIT 3
SELECT a.x, b.x FROM (SELECT status AS x FROM orders) a JOIN (SELECT DISTINCT status AS x FROM orders) b ON a.x = b.x OR (a.x IS NULL AND b.x IS NULL)
SELECT id AS total, total AS id FROM orders ORDER BY total DESC LIMIT 2
SELECT total * 2 AS twice, twice + 1 FROM orders WHERE twice > 100
SELECT t.* FROM (VALUES (1, 'a'), (2.5, NULL)) t (a, b)
SELECT ALL status, CAST(NULL AS INT), CAST(status AS CHARACTER VARYING(20)), CAST(placed AS TIMESTAMP WITHOUT TIME ZONE), int4 '7', numeric '1.5', bool 't', text 'x' FROM orders
SELECT count(*) FROM orders TABLESAMPLE BERNOULLI (100 PERCENT)
SELECT count(o.id) FROM orders o TABLESAMPLE SYSTEM (0 PERCENT) REPEATABLE (1)
SELECT count(orders.id) FROM orders TABLESAMPLE RESERVOIR (3 ROWS)
SELECT FROM_DATE FROM (SELECT 1 AS from_date) AS t WHERE from_date IN (1,2) AND from_date=+1 AND from_date<>-1
TABLE customers
SELECT 1 = ANY (ARRAY[2, NULL]), 1 <> ALL (ARRAY[2, NULL]), 3 > ANY (ARRAY[2, NULL]), 1 > ALL (CAST(ARRAY[] AS INT[])), 5 <= ALL (ARRAY[5, 6])
SELECT (ARRAY[1, 2, 3])[:2], (ARRAY[1, 2, 3])[2:], (ARRAY[1, 2, 3])[id:id + 1] FROM customers
SELECT unnest(ARRAY[1, 2]) + 1, id, unnest(ARRAY['a', 'b', 'c']) FROM customers WHERE id = 1
SELECT x.n, count(*) FROM (SELECT id, trim(unnest(string_to_array(name, 'e'))) AS n FROM customers) x GROUP BY 1
SELECT id, u FROM customers CROSS JOIN LATERAL unnest(ARRAY[id, referrer]) AS t (u), unnest(ARRAY[1]) AS s (v)
SELECT id, 1 AS order, 2 AS group, 3 AS select, 4 AS all, 5 AS table, 6 AS end FROM customers
SELECT t.order, t.group FROM (SELECT 1 AS order, 2 AS "group") t
SELECT id, date, time, year, month, day, value, key, type, level, position, rank, count, first, last, "user", text, data, zone, timestamp, interval FROM (SELECT 1 id, 2 AS date, 3 AS time, 4 AS year, 5 AS month, 6 AS day, 7 AS value, 8 AS key, 9 AS type, 10 AS level, 11 AS position, 12 AS rank, 13 AS count, 14 AS first, 15 AS last, 16 AS user, 17 AS text, 18 AS data, 19 AS zone, 20 AS timestamp, 21 AS interval) t ORDER BY first DESC, last, rank LIMIT 1
SELECT id, (id), ((id + 1)) * (2), (id, name) IS NULL, -(-id), - - id, NOT NOT vip, id + -1, id*-1 FROM customers
SELECT ((SELECT 1) + (SELECT 2)), ((SELECT max(id) FROM orders)), 1 IN ((SELECT 1), 2), 1 IN ((SELECT 1 UNION SELECT 2)), 1 IN (VALUES (1), (2))
((SELECT 1 AS a) UNION (SELECT 2)) EXCEPT (SELECT 3) ORDER BY a DESC LIMIT 1
SELECT * FROM ((SELECT id FROM orders) UNION ALL (SELECT id FROM customers)) u WHERE id IN (1, 10)
SELECT * FROM (WITH w AS (SELECT 1 AS a) SELECT a FROM w UNION ALL SELECT a + 1 FROM w ORDER BY 1) x WHERE a IN (WITH v AS (SELECT 2 AS b) SELECT b FROM v)
VALUES (1, 'a'), (2, 'b') ORDER BY 1 DESC LIMIT 1
SELECT id FROM orders UNION SELECT id FROM customers ORDER BY id DESC OFFSET 1 LIMIT 2
SELECT c.id, c.name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer = c.id GROUP BY c.id, c.name HAVING count(o.id) BETWEEN 1 AND 2 AND max(o.placed) > '2024-01-01'
SELECT customer, (SELECT name FROM customers WHERE id = customer), sum(total) - (SELECT max(total) FROM orders i WHERE i.customer = o.customer) FROM orders o GROUP BY customer
SELECT customer FROM orders o GROUP BY customer HAVING EXISTS (SELECT 1 FROM orders i WHERE i.total > sum(o.total))
SELECT customer, status, sum(total) FROM orders GROUP BY customer, GROUPING SETS ((status), ()), ROLLUP (customer) HAVING GROUPING(status) = 0 OR customer = 1
SELECT customer, status, count(*) FROM orders GROUP BY (customer, status)
SELECT date_trunc('month', placed) m, sum(total) s, sum(total) - lag(sum(total)) OVER (ORDER BY date_trunc('month', placed)), avg(sum(total)) OVER (ORDER BY min(placed) ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) FROM orders GROUP BY 1
SELECT DISTINCT ON (c.country) c.country, count(*) FROM customers c JOIN orders o ON o.customer = c.id GROUP BY c.country, o.status ORDER BY c.country, count(*) DESC
SELECT id, lag(placed, CAST(id % 3 AS INT)) OVER (ORDER BY id), lag(total, -1) OVER (ORDER BY id), lag(id, 1, 0.5) OVER (ORDER BY id) IS NULL, sum(total) OVER (ORDER BY total RANGE BETWEEN 50.5 PRECEDING AND 0 FOLLOWING), count(*) OVER (ORDER BY status GROUPS 1 PRECEDING) FROM orders
SELECT id, sum(total) OVER (PARTITION BY (SELECT country FROM customers WHERE id = customer)), max(id) OVER (PARTITION BY 1), count(*) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM orders
SELECT o.id FROM orders o LEFT JOIN items i ON i.order_id = o.id AND i.qty = (SELECT max(qty) FROM items WHERE order_id = o.id) WHERE i.order_id IS NULL
SELECT min(name), max(born), min(ARRAY[id, 1]), count(DISTINCT lower(email)), sum(id) / 2.0, avg(id) * 2, sum(length(name))::float / count(*), bit_or(id), any_value(1) FROM customers
SELECT extract(year FROM born)::int / 10 * 10, extract(year FROM born)::text, date_part('year', DATE '2024-01-01') - date_part('year', born), extract(decade FROM born), extract(isoyear FROM born), extract('month' FROM born) FROM customers
SELECT CAST(born + INTERVAL '1' YEAR AS DATE), born + 30, born - 1, DATE '2024-01-01' - born, (DATE '2024-01-01' - born) / 365.25, born < TIMESTAMP '1990-01-31 00:00:01', born IN ('1990-01-31', '2000-02-29') FROM customers
SELECT CAST(placed AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York' AS VARCHAR) FROM orders
SELECT CAST(max(age(shipped, placed)) AS VARCHAR), CAST(coalesce(min(age(shipped, placed)), INTERVAL '0' DAY) AS VARCHAR) FROM orders WHERE id = 11
SELECT id, placed + CASE WHEN status = 'open' THEN INTERVAL '1 month' ELSE INTERVAL '7 days' END FROM orders
SELECT id FROM orders WHERE shipped - placed BETWEEN '1 hour' AND '2 days' AND age(shipped, placed) < '1 month'
SELECT substring(name, 2), substring(name FOR 2), substring(name, -1, 4) IS NULL, position('' IN name), length(NULL), left(name, 0), split_part(name, ' ', -1), repeat(name, 0), concat(NULL), concat(id, vip, born) IS NULL FROM customers
SELECT name < 'a', name BETWEEN 'A' AND 'C', name LIKE '_nn%', name LIKE '%' || 'ee' || '%', upper(name) IN ('BOB RAY'), CAST(id AS VARCHAR) LIKE '1%', id = '1', id IN ('1', '2') FROM customers
SELECT CAST(2.5 AS INT), CAST(-2.5 AS INT), CAST('1e2' AS DOUBLE), round(2.5), round(-0.5), 10 % 3.5, 2147483647 + CAST(1 AS BIGINT), 9223372036854775807 - 1, 1.0 = 1, 0.1 + 0.2 = 0.3, CAST(true AS INT), CAST(1.50 AS VARCHAR), -2147483648
SELECT json_array_length('[1, 2]'), '{"a": {"b": [1, 2]}}'::json -> 'a' -> 'b' ->> 1, ('{"a": null}'::json ->> 'a') IS NULL, CAST(to_json(name) AS VARCHAR) FROM customers WHERE id = 1
SELECT array_agg(DISTINCT customer ORDER BY customer), array_length(array_agg(id), 1), array_to_string(array_agg(status ORDER BY id), ','), 10 = ANY (array_agg(id)) FROM orders
SELECT unnest(array_agg(id)) FROM orders
SELECT generate_series FROM generate_series(1, 10, 4)
SELECT s.i, t.i FROM generate_series(1, 2) s (i) LEFT JOIN LATERAL generate_series(2, s.i) AS t (i) ON true
SELECT count(*) FROM information_schema.columns WHERE table_name = 'orders' AND column_name LIKE '%ed'
SELECT * FROM customers NATURAL JOIN (SELECT customer AS id, count(*) AS n FROM orders GROUP BY 1) o FULL JOIN (SELECT 9 AS id) x USING (id)
SELECT c FROM (SELECT 1 AS c) c
SELECT (r).a FROM (SELECT CAST(ROW(1, 'x') AS ROW(a INT, b VARCHAR)) AS r) t

-- Mixed
SELECT id, count(*) FROM (SELECT 1 AS id, 'a' AS s) t GROUP BY ALL ORDER BY ALL
SELECT c.name, sum(o.total) FROM customers c JOIN orders o ON o.customer = c.id GROUP BY c.name ORDER BY sum(o.total) DESC, c.name NULLS FIRST LIMIT 2
SELECT DISTINCT upper(status) FROM orders ORDER BY upper(status)
SELECT DISTINCT o.status AS s FROM orders o ORDER BY o.status
SELECT status FROM orders UNION SELECT country FROM customers ORDER BY status
SELECT id FROM orders o WHERE EXISTS (SELECT 1 FROM items i WHERE i.order_id = o.id AND EXISTS (SELECT 1 FROM customers c WHERE c.id = o.customer AND i.qty > c.id))
SELECT o.id, (SELECT string_agg(product, ',' ORDER BY product) FROM items WHERE order_id = o.id), (SELECT count(DISTINCT product) FROM items WHERE order_id <= o.id) FROM orders o
SELECT c.id, o.id FROM customers c FULL JOIN orders o ON o.customer = c.id AND o.total > (SELECT avg(total) FROM orders)
SELECT c.id, o.id FROM customers c RIGHT JOIN orders o ON o.customer < c.id OR c.vip
SELECT * FROM customers c, (SELECT max(total) m FROM orders) x LEFT JOIN items i ON i.price > x.m
SELECT id, total FROM orders WHERE (customer, status) NOT IN (SELECT id, 'done' FROM customers WHERE vip)
SELECT sum(CASE WHEN status = 'done' THEN total END) / NULLIF(sum(total), 0) * 100, count(CASE WHEN weight > 1 THEN 1 END) FROM orders
SELECT avg(total), avg(id), avg(weight), median(id), sum(weight * total), min(total) * 1.5, stddev_pop(id) FROM orders
SELECT id, total, sum(total) OVER (ORDER BY total RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING EXCLUDE TIES), array_agg(id) OVER (ORDER BY id ROWS 1 PRECEDING), min(status) OVER (ORDER BY id DESC) FROM orders
SELECT id, stddev(total) OVER (ORDER BY id), bool_or(total > 100) OVER (ORDER BY id), lag(status) OVER (ORDER BY id) IS DISTINCT FROM status FROM orders
SELECT min(id), max(id) FROM (SELECT id, id - row_number() OVER (ORDER BY id) AS g FROM orders WHERE status IS NOT NULL) t GROUP BY g
SELECT id, count(*) OVER (ORDER BY weight DESC NULLS LAST RANGE BETWEEN 1.5 PRECEDING AND 1.5 FOLLOWING), count(*) OVER (ORDER BY placed::date RANGE 2 PRECEDING) FROM orders
SELECT x, GROUPING(x) FROM (VALUES (1), (NULL)) t (x) GROUP BY GROUPING SETS ((x), (x), ())
SELECT upper(status), GROUPING(upper(status)), count(DISTINCT customer) FROM orders GROUP BY ROLLUP (upper(status))
SELECT status, customer, count(*) FROM orders GROUP BY ROLLUP ((status, customer)) ORDER BY 1, 2
WITH RECURSIVE f (n, a, b) AS (VALUES (1, 0::bigint, 1::bigint) UNION ALL SELECT n + 1, b, a + b FROM f WHERE n < 50) SELECT max(a) FROM f
WITH RECURSIVE e (a, b) AS (VALUES (1, 2), (2, 3), (3, 1)), r (n) AS (SELECT 1 UNION SELECT b FROM r JOIN e ON a = n) SELECT * FROM r
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT c.id FROM r LEFT JOIN customers c ON c.referrer = r.n WHERE r.n IS NOT NULL) SELECT * FROM r
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT c.id FROM customers c WHERE c.referrer IN (SELECT n FROM r)) SELECT * FROM r
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT 2 UNION ALL (SELECT n + 2 FROM r WHERE n < 5 AND NOT EXISTS (SELECT 1 FROM customers WHERE id = n + 9))) SELECT * FROM r
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4 ) SELECT a.n, b.n FROM r a JOIN r b ON a.n < b.n
WITH RECURSIVE s (rest, word) AS (SELECT 'a,b,c,', '' UNION ALL SELECT substr(rest, strpos(rest, ',') + 1), substr(rest, 1, strpos(rest, ',') - 1) FROM s WHERE rest <> '') SELECT word FROM s
SELECT c.id, (WITH RECURSIVE up (n) AS (SELECT c.referrer UNION ALL SELECT referrer FROM customers JOIN up ON id = n) SELECT count(n) FROM up) FROM customers c
SELECT CAST(placed AS DATE) - CAST(extract(isodow FROM placed) AS INT) + 1, date_part('epoch', placed::date), extract(hour FROM placed::time), extract(milliseconds FROM placed) FROM orders
SELECT CAST(placed - TIMESTAMP '2024-01-01' AS VARCHAR), CAST(placed - DATE '2024-01-01' AS VARCHAR) FROM orders
SELECT CAST(to_timestamp(1700000000) AT TIME ZONE 'UTC' AS VARCHAR), CAST(TIME '23:00' + INTERVAL '2 hours' AS VARCHAR), CAST(INTERVAL '1 hour' * 1.5 AS VARCHAR)
SELECT date_trunc('year', born) = DATE '1990-01-01', extract(century FROM born) FROM customers
SELECT regexp_matches(name, 'e+') IS NULL, name ~ '.*e.*', name !~ '.*e.*', name NOT ILIKE 'a%', name NOT SIMILAR TO 'x' FROM customers
SELECT overlay(name PLACING 'x' FROM 2 FOR 1) FROM customers
SELECT trim(LEADING FROM name), trim(TRAILING 'e ' FROM name), trim(name, ' '), rtrim(name, 'e '), lpad(name, 3, 'x'), char_length(lower(name)), unicode(name) FROM customers
SELECT round(weight::numeric, 1), round(total / 3, 2), ceil(-total), floor(-weight), total % 7, power(2, 10), exp(0), ln(1), 2 ^ 3 FROM orders
SELECT greatest(1, 2.5, NULL), least('b', 'a'), nullif(1, 1.0), coalesce(NULL, NULL, 3), abs(-9223372036854775807), 5 BETWEEN 1 AND 10 IS TRUE, NOT 1 = 2, 1 + 2 || 'a'
SELECT 'abc' || 1 + 2, -2 * -3, 2 * 3 % 4, 1 - -1, 'a' LIKE 'a' = true, 1 IS NULL IS NULL, NULL IS NOT NULL = false
SELECT count(*) FROM orders WHERE true AND NOT (total > 10 AND weight < 5) IS TRUE
SELECT CAST('2024-1-5' AS DATE), CAST('2024-01-05 1:2:3' AS TIMESTAMP), CAST('yes' AS BOOLEAN), CAST(' 42 ' AS INT), CAST(1e10 AS BIGINT), CAST(12.345 AS DECIMAL(4, 2)), CAST('-Infinity' AS DOUBLE) < 0, CAST('20240105' AS VARCHAR(8))
SELECT CAST('3f2504e0-4f89-11d3-9a0c-0305e82c3301' AS UUID) IS NULL
SELECT u.a, u.b FROM (SELECT unnest(ARRAY[1, 2]) AS a, unnest(ARRAY['x']) AS b) u
SELECT * FROM unnest(ARRAY[3, 1]) AS t (x) ORDER BY x
SELECT customers.* FROM customers WHERE id = (SELECT DISTINCT customer FROM orders WHERE customer = 1)
SELECT first_value(id) OVER (PARTITION BY status ORDER BY placed ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS f FROM orders WINDOW unused AS ()
SELECT count(*) FILTER (WHERE id IN (SELECT order_id FROM items)), sum(total) FILTER (WHERE EXISTS (SELECT 1 FROM items WHERE order_id = id)) FROM orders
SELECT id IN (SELECT order_id FROM items) AS has, count(*) FROM orders GROUP BY id IN (SELECT order_id FROM items)
SELECT (SELECT name FROM customers WHERE id = customer), count(*) FROM orders GROUP BY (SELECT name FROM customers WHERE id = customer)
SELECT DISTINCT (SELECT name FROM customers WHERE id = customer) FROM orders ORDER BY (SELECT name FROM customers WHERE id = customer)
SELECT id, row_number() OVER (ORDER BY (SELECT count(*) FROM items WHERE order_id = id), id) FROM orders
SELECT customer, CASE WHEN count(*) > 1 THEN (SELECT name FROM customers WHERE id = customer) END FROM orders GROUP BY customer
SELECT o.id, i.product FROM orders o LEFT JOIN items i ON i.order_id = o.id AND CASE WHEN i.qty > 1 THEN (SELECT id FROM customers WHERE id = o.customer) = 1 END
SELECT "ID", Name FROM Customers AS "C" WHERE c."id" = 1
SELECT id AS "a b", id AS "a b", id "x""y" FROM customers ORDER BY 3
SELECT id FROM customers x (id) WHERE x.id < 3
SELECT * FROM (SELECT 1, 2) t, (SELECT 3)
SELECT 1 WHERE 1 = 1 GROUP BY 1 HAVING true
SELECT count(*), max(1), sum(NULL::int), string_agg(NULL::text, ','), count(NULL)
SELECT 2 * 3 ^ 2, -2 ^ 2, 2 ^ 3 ^ 2, 1 + 2 & 6, 1 << 1 + 1, 8 >> 1 + 1, 1 | 2 = 3, 'Q' || 2 * 2, 'a' || 'b' LIKE 'a' || '%', 'b' BETWEEN 'a' || 'a' AND 'b' || 'b', 'a' || 'b' IN ('ab'), 'a' || NULL IS NULL, 'x' || 1::text || 2.5
SELECT id, name FROM customers ORDER BY ALL DESC LIMIT 2
SELECT (SELECT max(qty) FROM items), (SELECT min(qty) FROM items), (SELECT max(qty) FROM items WHERE qty NOT IN (10)), (SELECT max(qty) FROM items WHERE qty IN (10)), (SELECT count(DISTINCT product) FROM items), (SELECT count(product) FROM items), (SELECT 1.0), (SELECT 1), (SELECT 'a'), (SELECT 'A'), (SELECT max(qty) FROM items WHERE qty NOT BETWEEN 5 AND 10), (SELECT max(qty) FROM items WHERE qty BETWEEN 5 AND 10)

-- Changes
WITH big AS (SELECT order_id, sum(qty * price) AS s FROM items GROUP BY 1) UPDATE orders SET total = big.s FROM big WHERE big.order_id = orders.id
WITH none AS (SELECT id FROM orders WHERE customer IS NULL) DELETE FROM orders WHERE id IN (SELECT id FROM none)
WITH n AS (SELECT max(id) AS m FROM orders) INSERT INTO items VALUES ((SELECT m FROM n), 'new', 1, DEFAULT)
WITH s AS (SELECT 1 AS id, 'NO' AS c UNION ALL SELECT 6, 'SE') MERGE INTO customers t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET country = s.c WHEN NOT MATCHED THEN INSERT (id, country) VALUES (s.id, s.c)
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3) UPDATE customers SET vip = id IN (SELECT n FROM r)
SELECT * FROM orders
SELECT * FROM items
SELECT * FROM customers
