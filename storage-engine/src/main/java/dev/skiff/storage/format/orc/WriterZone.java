package dev.skiff.storage.format.orc;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.ColumnBounds;
import java.nio.charset.StandardCharsets;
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
import java.util.stream.Stream;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;

/**
 * The offset by which a file's instants were stored too early. Under {@link OrcTimestamps#LEGACY_OPTION} that is the
 * offset of the writer's JVM, which Paimon does not record. It is worked out from what the file and its manifest tell.
 */
final class WriterZone implements LongUnaryOperator {
    /** In the metadata of Skiff's files: the id of the zone. */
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

    private WriterZone(Location file, List<TimeZone> candidates) {
        this.file = file;
        this.candidates = candidates;
    }

    /**
     * The zone that the file names; or else the JVM's or the connection's, if it explains the difference between the
     * file's bounds and the recorded ones; or else all zones that do.
     *
     * @param stripeZone what a stripe says. Only files with a plain TIMESTAMP say anything, and Skiff's always say UTC
     */
    static WriterZone of(
            Location location,
            ReaderImpl file,
            String stripeZone,
            Function<String, ColumnBounds> recorded,
            ZoneId connectionZone) {
        String named = file.hasMetadataValue(PROPERTY)
                ? StandardCharsets.UTF_8.decode(file.getMetadataValue(PROPERTY)).toString()
                : stripeZone.replaceFirst("^UTC$", "");
        if (!named.isEmpty()) {
            return new WriterZone(location, List.of(TimeZone.getTimeZone(named)));
        }
        List<Sample> samples = samples(file, recorded);
        TimeZone own = TimeZone.getDefault();
        List<TimeZone> fitting = Stream.of(own, TimeZone.getTimeZone(connectionZone))
                .filter(zone -> samples.stream().allMatch(sample -> sample.fits(zone)))
                .limit(1)
                .toList();
        if (fitting.isEmpty()) {
            fitting = ZoneId.getAvailableZoneIds().stream()
                    .filter(id -> !id.startsWith("SystemV/"))
                    .map(TimeZone::getTimeZone)
                    .filter(zone -> samples.stream().allMatch(sample -> sample.fits(zone)))
                    .toList();
        }
        return new WriterZone(location, samples.isEmpty() ? List.of(own) : fitting);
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
                    "The file " + file + " has instants that were shifted by its writer's time zone ('"
                            + OrcTimestamps.LEGACY_OPTION + "'), and does not tell which zone that was. "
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
