package dev.skiff.tck.model;

import dev.skiff.tck.DirectSession;
import dev.skiff.tck.Effort;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.fault.SimulatedDisk;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After each step of a random history, Skiff, a plain model and Paimon's reader agree. */
class ModelTest {
    private static final int STEPS = 8;

    @TempDir
    Path warehouse;

    /** To run some again, name the first with {@code -Dseed} and their number with {@code -Dhistories}. */
    static IntStream seeds() {
        int first = Integer.getInteger("seed", 0);
        return IntStream.range(first, first + Integer.getInteger("histories", Effort.of(48, 1000)));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void allThreeAgree(int seed) throws Exception {
        // The first values of Random are alike for neighbouring seeds.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        Map<String, String> settings =
                Map.of("batchSize", random.nextBoolean() ? "4096" : "3", "threads", random.nextBoolean() ? "1" : "2");
        try (DirectSession skiff = DirectSession.open(new SimulatedDisk(), warehouse, settings);
                Paimon paimon = Paimon.open(warehouse)) {
            History history = new History(seed, random, skiff, paimon, warehouse.resolve("default.db/t"));
            try {
                history.play(STEPS);
            } catch (Exception | AssertionError e) {
                throw new AssertionError(e + "\nwith " + settings + " after\n" + history.script(), e);
            }
        }
    }
}
