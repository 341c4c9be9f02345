mkdir -p logs/dt=2026-09-01 logs/dt=2026-09-02
printf 'page;visits\nhome;12\n' >visits.csv
echo '{"id": 1, "customer": {"name": "Ada"}, "items": [{"sku": "a1", "price": 9.50}]}' | gzip >orders.jsonl.gz
./skiff lake -e "COPY (SELECT 1 AS id) TO 'logs/dt=2026-09-01/a.parquet'; COPY (SELECT 2 AS id, 'x' AS tag) TO 'logs/dt=2026-09-02/a.parquet'"
