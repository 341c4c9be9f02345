package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.NamedFiles;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The tag files of one branch. Removing what only a tag held is the job of upkeep. */
public final class TagStore {
    private static final String CREATE_TIME = "tagCreateTime";
    private static final String TIME_RETAINED = "tagTimeRetained";
    private static final int NANO_DIGITS = 9;

    private final FileIo io;
    private final NamedFiles files;

    public TagStore(FileIo io, NamedFiles files) {
        this.io = io;
        this.files = files;
    }

    public List<String> names() {
        return files.names(io);
    }

    /** Every tag, by name. */
    public List<Tag> all() {
        return names().stream().flatMap(name -> find(name).stream()).toList();
    }

    public Optional<Tag> find(String name) {
        Location file = files.file(name);
        return MetadataFiles.read(io, file)
                .map(content -> Json.decode(
                        file,
                        content,
                        json -> new Tag(
                                name,
                                SnapshotJson.decode(file, json),
                                createTime(json).orElse(null),
                                timeRetained(json).orElse(null))));
    }

    public Tag byName(String name) {
        return find(name)
                .orElseThrow(
                        () -> new SkiffException(ErrorCode.UNKNOWN_OBJECT, "The tag '" + name + "' does not exist"));
    }

    /** Stores the tag unless its name is taken. */
    public boolean publish(Tag tag) {
        return io.createIfAbsent(files.file(tag.name()), encode(tag));
    }

    /** Stores the tag over any of its name. A power cut leaves the old one or the new. */
    public void replace(Tag tag) {
        MetadataFiles.replace(io, files.file(tag.name()), encode(tag));
    }

    private static byte[] encode(Tag tag) {
        Json json = SnapshotJson.encode(tag.snapshot());
        LocalDateTime time = tag.createTime();
        Duration retained = tag.timeRetained();
        if (time != null && retained != null) {
            List<Integer> parts = List.of(
                    time.getYear(),
                    time.getMonthValue(),
                    time.getDayOfMonth(),
                    time.getHour(),
                    time.getMinute(),
                    time.getSecond(),
                    time.getNano());
            BigDecimal seconds = BigDecimal.valueOf(retained.toSeconds())
                    .add(BigDecimal.valueOf(retained.toNanosPart(), NANO_DIGITS));
            json.put(CREATE_TIME, parts).put(TIME_RETAINED, seconds);
        }
        return json.toBytes();
    }

    public void delete(String name) {
        io.delete(files.file(name));
    }

    /** The list runs from the year to the nanosecond, and leaves out the zeros at its end. */
    private static Optional<LocalDateTime> createTime(Json json) {
        int[] given = json.list(CREATE_TIME, Long.class).stream()
                .mapToInt(Math::toIntExact)
                .toArray();
        int[] parts = Arrays.copyOf(given, 7);
        return given.length == 0
                ? Optional.empty()
                : Optional.of(LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]));
    }

    private static Optional<Duration> timeRetained(Json json) {
        return json.find(TIME_RETAINED, Number.class)
                .map(number -> new BigDecimal(number.toString()))
                .map(seconds -> Duration.ofSeconds(
                        seconds.longValue(),
                        seconds.remainder(BigDecimal.ONE)
                                .movePointRight(NANO_DIGITS)
                                .longValue()));
    }
}
