-- A primary-key table keeps one row for each key.
CREATE TABLE orders (
  order_id BIGINT, user_id BIGINT, amount DECIMAL(10, 2), status STRING, dt STRING,
  PRIMARY KEY (dt, order_id) NOT ENFORCED
) PARTITIONED BY (dt) WITH ('bucket' = '2');

INSERT INTO orders VALUES
  (1, 101, 99.90, 'CREATED', '2026-09-24'), (2, 102, 15.00, 'CREATED', '2026-09-24'),
  (3, 103, 250.00, 'CREATED', '2026-09-24'), (4, 101, 8.80, 'CREATED', '2026-09-25'),
  (5, 104, 66.60, 'CREATED', '2026-09-25');

-- Order 1 is written again, order 6 is new, and order 3 is deleted.
INSERT INTO orders VALUES (1, 101, 99.90, 'PAID', '2026-09-24'), (6, 105, 12.30, 'CREATED', '2026-09-25');
DELETE FROM orders WHERE dt = '2026-09-24' AND order_id = 3;

SELECT * FROM orders ORDER BY order_id;

-- Five rows are visible, but eight records are stored: the update added a version, and the delete a marker.
SELECT snapshot_id, commit_kind, total_record_count FROM orders$snapshots ORDER BY snapshot_id;

-- They are all on level 0. A read merges them, and the highest sequence number of a key wins.
SELECT `partition`, bucket, level, record_count, min_key, max_key, max_sequence_number
FROM orders$files ORDER BY `partition`, bucket, max_sequence_number;

-- Earlier snapshots can still be read.
SELECT order_id, status FROM orders VERSION AS OF 1 ORDER BY order_id;

-- An append table has no key, so it keeps every row.
CREATE TABLE access_log (user_id BIGINT, url STRING, ts TIMESTAMP(3));
INSERT INTO access_log VALUES
  (101, '/home', TIMESTAMP '2026-09-25 10:00:00'), (102, '/item/1', TIMESTAMP '2026-09-25 10:00:05'),
  (101, '/cart', TIMESTAMP '2026-09-25 10:01:00');

-- The same row again: both copies stay, and every file is in bucket 0.
INSERT INTO access_log VALUES (101, '/home', TIMESTAMP '2026-09-25 10:00:00');
SELECT * FROM access_log ORDER BY ts;

SELECT bucket, record_count FROM access_log$files ORDER BY record_count DESC;
