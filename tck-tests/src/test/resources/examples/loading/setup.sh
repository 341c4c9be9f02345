mkdir old inbox changes wider
printf 'id,day,status,total\n1,03/04/2026,PAID,9.90\n' >old/orders-1.csv
printf 'id,day,status,total\n2,2026-04-04,NEW,5\n3,soon,NEW,1\n' >inbox/orders-2.csv
echo '{"op": "d", "before": {"id": 2}}' >changes/1.json
echo '{"id": 4, "status": "NEW", "coupon": "SPRING"}' >wider/1.json
