mkdir in exports
printf 'id,status,placed\n1,PAID,03/04/2026\n' | gzip >in/orders-1.csv.gz
printf 'page;visits\nhome;12\n' >visits.csv
echo 'SELECT * FROM orders;' >report.sql
./skiff lake -e "COPY (SELECT 1 AS id) TO 'exports/one.parquet'"
