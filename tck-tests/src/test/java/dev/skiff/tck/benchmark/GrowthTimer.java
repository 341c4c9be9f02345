package dev.skiff.tck.benchmark;

import dev.skiff.tck.Skiff;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The times of some operations on a table of one size. */
final class GrowthTimer {
    private static final int FLAT_REPEATS = 21;
    private static final int LINEAR_REPEATS = 3;
    private static final int WARM_UP_QUERIES = 300;

    private final Map<String, Timing> timings = new LinkedHashMap<>();

    /** What ten times the size must cost. */
    enum Need {
        FLAT,
        LINEAR
    }

    interface Operation {
        void run() throws SQLException;
    }

    interface Repeatable {
        void run(int repeat) throws SQLException;
    }

    private record Timing(Need need, double seconds) {}

    void once(String name, Need need, Operation operation) throws SQLException {
        median(name, need, 1, repeat -> operation.run());
    }

    void repeated(String name, Need need, Repeatable operation) throws SQLException {
        median(name, need, need == Need.FLAT ? FLAT_REPEATS : LINEAR_REPEATS, operation);
    }

    void query(String name, Need need, Skiff skiff, String sql) throws SQLException {
        // A query of a few milliseconds would otherwise show the JIT's progress, and not the table's size.
        for (int i = 0; need == Need.FLAT && i < WARM_UP_QUERIES; i++) {
            skiff.query(sql);
        }
        repeated(name, need, repeat -> skiff.query(sql));
    }

    void printAgainst(GrowthTimer small) {
        timings.forEach((name, timing) -> {
            double before = small.timings.get(name).seconds();
            System.out.printf(
                    Locale.ROOT,
                    "  %-28s %8.1f ms, then %8.1f ms: %5.1fx the time, and the job needs %dx%n",
                    name,
                    before * 1000,
                    timing.seconds() * 1000,
                    timing.seconds() / before,
                    timing.need() == Need.FLAT ? 1 : 10);
        });
    }

    private void median(String name, Need need, int repeats, Repeatable operation) throws SQLException {
        double[] seconds = new double[repeats];
        for (int repeat = 0; repeat < repeats; repeat++) {
            long start = System.nanoTime();
            operation.run(repeat);
            seconds[repeat] = Race.secondsSince(start);
        }
        Arrays.sort(seconds);
        timings.put(name, new Timing(need, seconds[repeats / 2]));
    }
}
