package dev.skiff.storage.catalog.files;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TablePaths;
import java.util.Optional;
import java.util.Set;

/** Tells the files of a Paimon table from those of other programs, such as Hive, whose tables lie in folders of the same form. */
final class FolderContent {
    private static final Set<String> OTHER_METADATA = Set.of("manifest", "index", "statistics", "service");

    /** Where Paimon describes its table to Iceberg's readers. Without a schema beside it, it is Iceberg's own. */
    private static final String ICEBERG = "metadata";

    private static final String METADATA_FILE =
            "(schema|snapshot|changelog|tag|consumer|ledger|manifest|index|stat|service|.*-global-index)-.*|EARLIEST|LATEST";

    private FolderContent() {}

    /**
     * Refuses a table's folder that holds a file which no Paimon table would.
     *
     * @param action what cannot be done, such as "drop default.t"
     * @param isTable whether it has a schema, which vouches for all in its metadata folders
     */
    static void checkOurs(FileIo io, Location folder, boolean isTable, String action) {
        for (FileStatus entry : io.list(folder)) {
            String name = entry.location().name();
            boolean isMetadata = TablePaths.HISTORY_FOLDERS.contains(name) || OTHER_METADATA.contains(name);
            if (!entry.isDirectory() || !(isMetadata || (isTable && name.equals(ICEBERG)))) {
                checkData(io, entry, action);
            } else if (!isTable && !isHidden(entry.location())) {
                Optional<Location> foreign = io.filesBelow(entry.location()).stream()
                        .map(FileStatus::location)
                        .filter(file -> !isHidden(file) && !file.name().matches(METADATA_FILE))
                        .findFirst();
                if (foreign.isPresent()) {
                    throw refusal(action, foreign.get());
                }
            }
        }
    }

    /** Checksums, drafts and markers, which every engine passes over. */
    static boolean isHidden(Location file) {
        String name = file.name();
        return name.startsWith(".") || name.startsWith("_") || name.endsWith("_$folder$");
    }

    static SkiffException refusal(String action, Location file) {
        return new SkiffException(
                ErrorCode.NOT_EMPTY,
                "Cannot " + action + ": " + file + " is no file of a Paimon table, and may belong to another"
                        + " program. Move it away first");
    }

    /** Paimon's data files all lie in buckets, whatever the folders above those are called. */
    private static void checkData(FileIo io, FileStatus entry, String action) {
        if (!entry.isDirectory()) {
            if (!isHidden(entry.location())) {
                throw refusal(action, entry.location());
            }
        } else if (!entry.location().name().matches("bucket-(-?\\d+|postpone)")) {
            io.list(entry.location()).forEach(inner -> checkData(io, inner, action));
        }
    }
}
