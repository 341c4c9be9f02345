-- The release df9cefb ran this, in a JVM in the zone Asia/Shanghai, to make the archive beside it.
CREATE TABLE orders (id BIGINT, day STRING, total DECIMAL(8, 2), tags ARRAY<STRING>, PRIMARY KEY (day, id) NOT ENFORCED)
  PARTITIONED BY (day) WITH ('owner' = 'billing');
INSERT INTO orders VALUES (1, 'mon', 10.50, ARRAY['a']), (2, 'mon', 20, NULL), (3, '杭州', 30, ARRAY['b', 'c']);
CALL sys.create_tag('default.orders', 'first');
CALL sys.create_branch('default.orders', 'trial', 'first');
INSERT INTO `orders$branch_trial` VALUES (9, 'mon', 90, NULL);
UPDATE orders SET total = total + 1 WHERE id = 1;
DELETE FROM orders WHERE id = 2;
ALTER TABLE orders ADD COLUMN note STRING DEFAULT 'none';
CREATE VIEW large AS SELECT id FROM orders WHERE total > 20;
CREATE TABLE log (n INT, seen TIMESTAMP_LTZ(3)) WITH ('file.format' = 'orc', 'deletion-vectors.enabled' = 'true');
INSERT INTO log VALUES (1, TIMESTAMPTZ '2026-01-01 00:00:00+00:00'), (2, NULL), (300, TIMESTAMPTZ '2026-07-01 12:00:00.123+00:00');
DELETE FROM log WHERE n = 2;
CREATE TABLE codes (code CHAR(5) PRIMARY KEY, n INT) WITH ('bucket' = '3');
INSERT INTO codes VALUES ('ab', 1), ('c', 2), ('defgh', 3);
CREATE TABLE totals (k INT PRIMARY KEY, n BIGINT) WITH ('merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'sum',
  'changelog-producer' = 'lookup', 'file.format' = 'avro');
INSERT INTO totals VALUES (1, 100), (2, 5);
INSERT INTO totals VALUES (1, 1);
CREATE TABLE masked (k INT PRIMARY KEY, v STRING) WITH ('deletion-vectors.enabled' = 'true');
INSERT INTO masked SELECT i, 'old' FROM range(200) r(i);
UPDATE masked SET v = 'new' WHERE k = 7;
-- Options that the release stored and passed over.
CREATE TABLE slips (id INT, n INT) WITH ('primary_key' = 'id', 'fields.n.aggregate-function' = 'sum', 'connector' = 'jdbc',
  'merge_engine' = 'aggregation', 'partition.expiration-time' = '1 d');
INSERT INTO slips VALUES (1, 5), (1, 7);
CREATE DATABASE sales;
CREATE TABLE sales.narrowed (a INT);
INSERT INTO sales.narrowed VALUES (300), (1);
ALTER TABLE sales.narrowed ALTER COLUMN a TYPE TINYINT;
