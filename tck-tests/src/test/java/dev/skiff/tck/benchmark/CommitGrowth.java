package dev.skiff.tck.benchmark;

import dev.skiff.tck.Skiff;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** Whether upkeep keeps commits cheap: the last hundred of 2,000 one-row commits against the first hundred. */
final class CommitGrowth {
    private static final int COMMITS = 2000;
    private static final int COMPARED = 100;
    private static final int WARM_UP_COMMITS = 300;
    private static final String KEYED = "(k INT PRIMARY KEY, v INT)";

    private record Kind(String name, String definition) {}

    private static final List<Kind> KINDS = List.of(
            new Kind("append", "(k INT, v INT)"),
            new Kind("bucketed append", "(k INT, v INT) WITH ('bucket' = '2', 'bucket-key' = 'k')"),
            new Kind("dynamic buckets", KEYED),
            new Kind("fixed buckets", KEYED + " WITH ('bucket' = '2')"),
            new Kind("deletion vectors", KEYED + " WITH ('deletion-vectors.enabled' = 'true')"),
            new Kind("lookup changelog", KEYED + " WITH ('changelog-producer' = 'lookup')"));

    private CommitGrowth() {}

    static void measure() throws Exception {
        for (Kind kind : KINDS) {
            try (Skiff skiff = Skiff.open(Datasets.scratch("commit-growth"))) {
                skiff.execute("CREATE TABLE warm " + kind.definition(), "CREATE TABLE t " + kind.definition());
                commit(skiff, "warm", WARM_UP_COMMITS);
                double[] seconds = commit(skiff, "t", COMMITS);
                double first = Arrays.stream(seconds, 0, COMPARED).sum();
                double last =
                        Arrays.stream(seconds, COMMITS - COMPARED, COMMITS).sum();
                System.out.printf(
                        Locale.ROOT,
                        "commit-growth, %-17s first hundred %.2f s, last %.2f s: %.2fx the cost; %s files, %s manifests%n",
                        kind.name(),
                        first,
                        last,
                        last / first,
                        skiff.query("SELECT COUNT(*) FROM t$files").get(0),
                        skiff.query("SELECT COUNT(*) FROM t$manifests").get(0));
            }
        }
    }

    private static double[] commit(Skiff skiff, String table, int count) throws SQLException {
        SplittableRandom random = new SplittableRandom(1);
        double[] seconds = new double[count];
        try (PreparedStatement insert =
                skiff.connection().prepareStatement("INSERT INTO " + table + " VALUES (?, ?)")) {
            for (int i = 0; i < count; i++) {
                insert.setInt(1, random.nextInt(COMMITS));
                insert.setInt(2, i);
                long start = System.nanoTime();
                insert.execute();
                seconds[i] = Race.secondsSince(start);
            }
        }
        return seconds;
    }
}
