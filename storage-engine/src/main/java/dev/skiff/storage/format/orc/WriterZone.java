package dev.skiff.storage.format.orc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.ColumnBounds;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;

/**
 * The offset by which a file's instants were stored too early. Under {@link OrcTimestamps#LEGACY_OPTION} that is the
 * offset of the writer's JVM, which Paimon does not record. It is worked out from what the file and its manifest tell.
 */
final class WriterZone implements LongUnaryOperator {
    /** In the metadata of Skiff's files: the id of the zone, or the ids of all that it may be, between commas. */
    static final String PROPERTY = "skiff.timestamp-ltz.zone.v1";

    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long YEAR_1583 = Instant.parse("1583-01-01T00:00:00Z").toEpochMilli();

    private final Location file;
    private final List<TimeZone> candidates;

    /** The days on which all candidates have one offset throughout. */
    private final Map<Long, Integer> agreedDays = new HashMap<>();

    /** A value as the file's statistics have it, and as the manifest's do. */
    private record Sample(long stored, long meant) {
        /** Writers round bounds differently, by up to a second. */
        boolean fits(TimeZone zone) {
            return Math.abs(stored + zone.getOffset(stored) - meant) <= 1000;
        }
    }

    /** Without candidates, it is the JVM's zone, as Paimon assumes. */
    WriterZone(Location file, List<String> candidates) {
        this.file = file;
        this.candidates = candidates.isEmpty()
                ? List.of(TimeZone.getDefault())
                : candidates.stream().map(TimeZone::getTimeZone).toList();
    }

    /**
     * The zones that the file names, or else those that explain the difference between its bounds and the recorded ones;
     * none if it has no such bounds. Among several, the JVM's or the connection's is taken for the one.
     *
     * @param stripeZone what a stripe says. Only files with a plain TIMESTAMP say anything, and Skiff's always say UTC
     */
    static List<String> candidates(
            ReaderImpl file, String stripeZone, Function<String, ColumnBounds> recorded, ZoneId connectionZone) {
        List<String> nearby = List.of(
                TimeZone.getDefault().getID(),
                TimeZone.getTimeZone(connectionZone).getID());
        String ids = OrcFooter.property(file, PROPERTY);
        if (ids != null) {
            List<String> named = List.of(ids.split(","));
            return nearby.stream()
                    .filter(named::contains)
                    .findFirst()
                    .map(List::of)
                    .orElse(named);
        }
        if (!stripeZone.isEmpty() && !stripeZone.equals("UTC")) {
            return List.of(stripeZone);
        }
        List<Sample> samples = samples(file, recorded);
        if (samples.isEmpty()) {
            return List.of();
        }
        Predicate<String> fits = id -> samples.stream().allMatch(sample -> sample.fits(TimeZone.getTimeZone(id)));
        List<String> fitting = nearby.stream()
                .filter(fits)
                .findFirst()
                .map(List::of)
                .orElseGet(() -> ZoneId.getAvailableZoneIds().stream()
                        .filter(id -> !id.startsWith("SystemV/"))
                        .filter(fits)
                        .sorted()
                        .toList());
        Corruption.check(!fitting.isEmpty(), "no time zone explains how its bounds differ from those in its manifest");
        return fitting;
    }

    /** The value of {@link #PROPERTY}. */
    String ids() {
        return candidates.stream().map(TimeZone::getID).collect(Collectors.joining(","));
    }

    @Override
    public long applyAsLong(long stored) {
        if (candidates.size() == 1) {
            return candidates.get(0).getOffset(stored);
        }
        long day = Math.floorDiv(stored, MILLIS_PER_DAY);
        Integer agreed = agreedDays.get(day);
        if (agreed != null) {
            return agreed;
        }
        int[] offsets = offsetsAt(stored);
        if (offsets.length != 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_DATETIME,
                    "The instants in " + file + " are shifted by the time zone of the table's writer ('"
                            + OrcTimestamps.LEGACY_OPTION + "'), and its files do not tell which zone that is. "
                            + "Set the connection's property timeZone to it");
        }
        if (Arrays.equals(offsets, offsetsAt(day * MILLIS_PER_DAY))
                && Arrays.equals(offsets, offsetsAt((day + 1) * MILLIS_PER_DAY - 1))) {
            agreedDays.put(day, offsets[0]);
        }
        return offsets[0];
    }

    private int[] offsetsAt(long stored) {
        return candidates.stream()
                .mapToInt(zone -> zone.getOffset(stored))
                .distinct()
                .toArray();
    }

    private static List<Sample> samples(ReaderImpl file, Function<String, ColumnBounds> recorded) {
        List<Sample> samples = new ArrayList<>();
        TypeDescription schema = file.getSchema();
        List<OrcProto.ColumnStatistics> statistics = file.getOrcProtoFileStatistics();
        for (int i = 0; i < schema.getChildren().size(); i++) {
            int id = schema.getChildren().get(i).getId();
            ColumnBounds bounds = recorded.apply(schema.getFieldNames().get(i));
            if (id < statistics.size() && bounds.min() instanceof Instant min && bounds.max() instanceof Instant max) {
                OrcProto.TimestampStatistics stored = statistics.get(id).getTimestampStatistics();
                if (stored.hasMinimumUtc() && stored.hasMaximumUtc()) {
                    samples.add(new Sample(stored.getMinimumUtc(), min.toEpochMilli()));
                    samples.add(new Sample(stored.getMaximumUtc(), max.toEpochMilli()));
                }
            }
        }
        // Earlier values also differ by their calendar.
        samples.removeIf(sample -> sample.meant() < YEAR_1583);
        return samples;
    }
}
