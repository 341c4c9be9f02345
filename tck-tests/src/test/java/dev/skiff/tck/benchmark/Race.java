package dev.skiff.tck.benchmark;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;

/** The median seconds of Skiff and a peer at the same work, taken in turns after one run to warm up. */
record Race(double skiff, double peer) {
    private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "3"));

    static <T> Race of(Callable<T> skiff, Callable<T> peer, BiPredicate<T, T> agree) throws Exception {
        double[] ours = new double[RUNS + 1];
        double[] theirs = new double[RUNS + 1];
        for (int run = 0; run <= RUNS; run++) {
            long start = System.nanoTime();
            T expected = peer.call();
            theirs[run] = secondsSince(start);
            start = System.nanoTime();
            T actual = skiff.call();
            ours[run] = secondsSince(start);
            if (!agree.test(actual, expected)) {
                throw new AssertionError("Skiff gave " + actual + ", and the peer " + expected);
            }
        }
        return new Race(warmMedian(ours), warmMedian(theirs));
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }

    double ratio() {
        return peer / skiff;
    }

    void print(String workload, String peerName) {
        System.out.printf(
                Locale.ROOT,
                "%-30s Skiff %7.3f s, %s %7.3f s: %.2fx its speed%n",
                workload,
                skiff,
                peerName,
                peer,
                ratio());
    }

    private static double warmMedian(double[] seconds) {
        return Arrays.stream(seconds).skip(1).sorted().toArray()[RUNS / 2];
    }
}
