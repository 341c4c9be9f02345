mkdir shop app feed
printf '\357\273\277ID;Region;Total;Placed\r\n1;North;20.00;24/09/2026\r\n2;"South";35.50;24/09/2026\r\n3;North;free;24/09/2026\r\n1;North;22.00;25/09/2026\r\n' >shop/monday.csv
printf '{"id": 4, "region": "West", "total": 10, "placed": "2026-09-25", "device": "phone"}\n{"id": 5, "region": "South", "total": 4.5, "placed": "2026-09-25"}\n' | gzip >app/monday.json.gz
cat >feed/1.json <<'END'
{"op": "u", "before": {"id": 2}, "after": {"id": 2, "region": "North", "total": 35.5, "placed": "2026-09-24"}, "ts_ms": 1}
{"op": "d", "before": {"id": 4}, "ts_ms": 2}
END
printf 'ID;Region;Total;Placed\n1;North;2200;26/09/2026\n6;East;990;26/09/2026\n' >tuesday-in-cents.csv
printf 'ID;Region;Total;Placed\n1;North;22.00;26/09/2026\n6;East;9.90;26/09/2026\n' >tuesday.csv
