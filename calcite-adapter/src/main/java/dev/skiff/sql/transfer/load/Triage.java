package dev.skiff.sql.transfer.load;

import dev.skiff.sql.transfer.FileKind;
import dev.skiff.sql.transfer.FileOptions;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.codec.StreamCodec;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.table.load.LoadMemory;
import dev.skiff.storage.table.load.LoadedFile;
import dev.skiff.storage.table.load.SparkLoads;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds the offered files against the table's memory. A file is known by its path, size and time, as in Paimon. Where only
 * the path is the same its bytes decide: it is the old file, the old file with more lines, or another.
 */
public final class Triage {
    private final OfferedFiles place;
    private final FileOptions options;
    private final TaskContext context;
    private final Map<String, List<LoadedFile>> byPath = new HashMap<>();

    /** The checksums of the feed's files. Their events say when they were sent, so only a copy has the same bytes. */
    private final Set<Long> feedFiles = new HashSet<>();

    private long newestEvent;

    /** @param newestEvent when the newest event was sent that the table has from files with such names; 0 if it has none */
    public record Sorted(List<Offer.Fresh> fresh, List<Offer.Known> known, long newestEvent) {}

    public Triage(OfferedFiles place, FileOptions options, TaskContext context) {
        this.place = place;
        this.options = options;
        this.context = context;
    }

    /** Takes every file for new. */
    public Sorted force(List<FileStatus> files) {
        return sorted(context.map(files, file -> judge(file, List.of())));
    }

    public Sorted sort(List<FileStatus> files, LoadMemory memory, SparkLoads spark) {
        files.forEach(file -> byPath.put(file.location().path(), new ArrayList<>(1)));
        memory.forEach(this::recall, context);
        return sorted(context.map(files, file -> {
            List<LoadedFile> earlier = byPath.getOrDefault(file.location().path(), List.of());
            if (earlier.stream().anyMatch(load -> load.hasLanded() && load.isOf(file))) {
                return new Offer.Known(place.open(file), null);
            }
            SparkLoads.Loaded bySpark = spark.from(file);
            if (bySpark == SparkLoads.Loaded.ANOTHER_VERSION && earlier.isEmpty()) {
                warn(place.open(file)
                        + " has another size or time than when Spark loaded it, so it is loaded as a new file");
            }
            return bySpark == SparkLoads.Loaded.THIS_VERSION
                    ? new Offer.Known(place.open(file), null)
                    : judge(file, earlier);
        }));
    }

    private Sorted sorted(List<Offer> offers) {
        return new Sorted(only(Offer.Fresh.class, offers), only(Offer.Known.class, offers), newestEvent);
    }

    private static <T extends Offer> List<T> only(Class<T> kind, List<Offer> offers) {
        return offers.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    private void recall(LoadedFile load) {
        List<LoadedFile> earlier = byPath.get(load.path());
        if (earlier != null) {
            earlier.add(load);
        }
        if (load.hasLanded() && load.newestEvent() > 0 && place.matches(new Location(load.path()))) {
            newestEvent = Math.max(newestEvent, load.newestEvent());
            feedFiles.add(load.checksum());
        }
    }

    private Offer judge(FileStatus status, List<LoadedFile> earlier) {
        UserFile file = place.open(status);
        List<LoadedFile> landed = earlier.stream().filter(LoadedFile::hasLanded).toList();
        LoadedFile last = landed.isEmpty() ? null : landed.get(landed.size() - 1);
        long startBytes = last != null && last.size() < file.size() ? last.size() : 0;
        Fingerprint bytes = Fingerprint.of(file, startBytes, context);
        for (LoadedFile load : landed) {
            if (load.size() == file.size() && load.checksum() == bytes.checksum()) {
                return new Offer.Known(file, load.seenAgain(status));
            }
        }
        // The copy of a feed's file under another name would undo the changes that have followed it.
        if (feedFiles.contains(bytes.checksum())) {
            return new Offer.Known(file, null);
        }
        boolean hasFailed = earlier.stream().anyMatch(load -> !load.hasLanded() && load.isOf(status));
        if (last != null && startBytes > 0 && last.checksum() == bytes.startChecksum()) {
            return new Offer.Fresh(
                    file,
                    status.modifiedMillis(),
                    bytes.checksum(),
                    bytes.startLines(),
                    last.records(),
                    hasFailed,
                    obstacleToResuming(file, bytes));
        }
        if (last != null && last.size() > 0) {
            warn(file + " has other content than when it was loaded, so it is loaded as a new file");
        }
        return new Offer.Fresh(file, status.modifiedMillis(), bytes.checksum(), 0, 0, hasFailed, null);
    }

    private @Nullable SkiffException obstacleToResuming(UserFile file, Fingerprint bytes) {
        boolean hasPlainLines = options.codecOf(file) == StreamCodec.NONE
                && FileKind.of(file, options) != FileKind.PARQUET
                && !options.encoding().name().matches(".*UTF-(16|32).*");
        if (hasPlainLines && bytes.startEndsLine()) {
            return null;
        }
        return new SkiffException(
                ErrorCode.MALFORMED_INPUT,
                file + " has grown since it was loaded, "
                        + (hasPlainLines
                                ? "when its line " + bytes.startLines() + " was not complete"
                                : "and only plain text can be continued")
                        + ". Roll that load back, or put the new rows into a file of their own and take this one away");
    }

    private synchronized void warn(String warning) {
        context.warn(warning);
    }
}
