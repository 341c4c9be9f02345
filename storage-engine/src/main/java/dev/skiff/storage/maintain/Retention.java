package dev.skiff.storage.maintain;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How much history stays: the newest {@code min} snapshots, and within the newest {@code max} those that were still
 * current at {@code olderThanMillis}.
 *
 * @param limit the most that one run removes
 */
public record Retention(int min, int max, long olderThanMillis, int limit) {
    private static final Duration FOREVER = Duration.ofDays(1_000_000);

    public Retention {
        if (min < 1 || max < min || limit < 0) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Cannot keep at least " + min + " and at most " + max + " snapshots, and remove up to " + limit
                            + ": retain_min must be from 1 to retain_max, and max_deletes cannot be negative");
        }
    }

    public static Retention ofSnapshots(TableOptions options) {
        return new Retention(
                options.integer("snapshot.num-retained.min", 10),
                options.integer("snapshot.num-retained.max", Integer.MAX_VALUE),
                ago(snapshotTime(options)),
                options.integer("snapshot.expire.limit", 50));
    }

    static Retention ofChangelogs(TableOptions options) {
        Retention snapshots = ofSnapshots(options);
        return new Retention(
                options.integer("changelog.num-retained.min", snapshots.min),
                options.integer("changelog.num-retained.max", snapshots.max),
                ago(changelogTime(options)),
                snapshots.limit);
    }

    /** Whether the options keep a snapshot's changelog for longer than the snapshot. */
    static boolean changelogOutlivesSnapshots(TableOptions options) {
        Retention snapshots = ofSnapshots(options);
        Retention changelogs = ofChangelogs(options);
        return changelogs.min > snapshots.min
                || changelogs.max > snapshots.max
                || changelogTime(options).compareTo(snapshotTime(options)) > 0;
    }

    /** Whether the files that a snapshot added are its changelog, as in a table without a producer. */
    static boolean deltasAreChangelog(TableOptions options) {
        return options.string("changelog-producer", "none").equalsIgnoreCase("none");
    }

    /** The time that lies so long before now. */
    static long ago(Duration age) {
        return System.currentTimeMillis() - (age.compareTo(FOREVER) < 0 ? age : FOREVER).toMillis();
    }

    /** This retention with the values that are given. A maximum that is given alone lowers the minimum to fit. */
    public Retention with(
            @Nullable Integer newMin,
            @Nullable Integer newMax,
            @Nullable Long newOlderThan,
            @Nullable Integer newLimit) {
        int most = newMax == null ? max : newMax;
        return new Retention(
                newMin == null ? Math.min(min, most) : newMin,
                most,
                newOlderThan == null ? olderThanMillis : newOlderThan,
                newLimit == null ? limit : newLimit);
    }

    static Duration snapshotTime(TableOptions options) {
        return options.duration("snapshot.time-retained", Duration.ofHours(1));
    }

    private static Duration changelogTime(TableOptions options) {
        return options.duration("changelog.time-retained", snapshotTime(options));
    }
}
