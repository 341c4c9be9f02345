package dev.skiff.tck;

import java.io.IOException;
import java.util.Arrays;

/** How hard the seeded tests try: a quick share by default, and the long version with {@code -Dlong=true}. */
public final class Effort {
    private Effort() {}

    /**
     * Chooses the quick share of a test that can try only some of its cases: {@code -Dseed}, or else a number made of the commit
     * that is checked out, so that each commit tries others and a failure can be repeated.
     */
    public static long sampleSeed() {
        Long given = Long.getLong("seed");
        if (given != null) {
            return given;
        }
        try {
            Process git = new ProcessBuilder("git", "rev-parse", "HEAD")
                    .redirectErrorStream(true)
                    .start();
            return Arrays.hashCode(git.getInputStream().readAllBytes());
        } catch (IOException noGit) {
            return 0;
        }
    }

    public static int of(int quick, int thorough) {
        return Boolean.getBoolean("long") ? thorough : quick;
    }
}
