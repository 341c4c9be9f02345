# The page names days in September 2026, so snapshot n is dated to the (20 + n)th of that month.
for n in 1 2 3 4 5 6 7; do
  snapshot=lake/default.db/orders/snapshot/snapshot-$n
  sed -E "s/(\"timeMillis\" *: *)[0-9]+/\1$((1789862400000 + n * 86400000))/" "$snapshot" >dated
  mv dated "$snapshot"
done
