package dev.skiff.storage.snapshot;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TablePaths;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The folder with the editions of a table's {@link Ledger}, which all its branches share and other engines leave alone. It also
 * has the files that entries name, and an empty receipt beside each edition whose commit is known to have landed.
 */
public final class LedgerStore {
    private static final String ATTACHMENT = "ledger-file-";
    private static final String RECEIPT = ".landed";
    private static final long VERSION = 1;

    private final FileIo io;
    private final TablePaths paths;

    /** An edition that is in the folder, which does not say that it was committed. */
    public record Listed(LedgerEdition edition, boolean hasReceipt, long modifiedMillis) {}

    public LedgerStore(TableHandle table) {
        this.io = table.io();
        this.paths = table.paths();
    }

    /** Whether it is a file that an entry names, or may come to. */
    public static boolean isAttachment(Location file) {
        return file.name().startsWith(ATTACHMENT);
    }

    /** A name for a file that an entry is to name. */
    public Location newAttachment() {
        return location(ATTACHMENT + UUID.randomUUID());
    }

    public Location location(String fileName) {
        return paths.ledgerFolder().resolve(fileName);
    }

    public List<Location> attachments(Ledger ledger) {
        return ledger.entries().values().stream()
                .flatMap(entry -> entry.files().stream())
                .map(this::location)
                .toList();
    }

    /** The edition's own file, its receipt, and the files that its entries name. */
    public List<Location> filesOf(LedgerEdition edition) {
        List<Location> files = new ArrayList<>(attachments(read(edition)));
        files.addAll(List.of(receipt(edition), location(edition.fileName())));
        return files;
    }

    /** The editions of all branches, newest first. */
    public List<Listed> list() {
        List<FileStatus> files = io.list(paths.ledgerFolder());
        Set<String> names = files.stream().map(file -> file.location().name()).collect(Collectors.toSet());
        return files.stream()
                .flatMap(file -> LedgerEdition.named(file.location().name()).stream()
                        .map(edition -> new Listed(
                                edition, names.contains(receipt(edition).name()), file.modifiedMillis())))
                .sorted(Comparator.comparingLong(listed -> -listed.edition().mark()))
                .toList();
    }

    /** Whether any branch has ever tried to commit a ledger, and it has not been cleaned up. */
    public boolean isUsed() {
        return !list().isEmpty();
    }

    public Ledger read(LedgerEdition edition) {
        return decode(edition, json -> {
            Map<String, Ledger.Entry> entries = new HashMap<>();
            for (Json entry : json.list("entries", Json.class)) {
                entries.put(
                        entry.get("name", String.class),
                        new Ledger.Entry(entry.get("text", String.class), entry.list("files", String.class)));
            }
            return new Ledger(entries);
        });
    }

    /** Whether the edition was made for a snapshot of this branch. */
    public boolean isOwn(LedgerEdition edition) {
        return decode(edition, json -> json.get("branch", String.class)).equals(paths.branch());
    }

    /** The file is still to be synced. */
    public Location write(LedgerEdition edition, Ledger ledger) {
        List<Json> entries = new ArrayList<>();
        new TreeMap<>(ledger.entries())
                .forEach((name, entry) -> entries.add(
                        new Json().put("name", name).put("text", entry.text()).put("files", entry.files())));
        Location file = location(edition.fileName());
        try (OutputStream out = io.create(file)) {
            out.write(new Json()
                    .put("version", VERSION)
                    .put("branch", paths.branch())
                    .put("entries", entries)
                    .toBytes());
        } catch (IOException e) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot write " + file + ": " + e, e);
        }
        return file;
    }

    /** Notes that the edition's snapshot has landed. */
    public void addReceipt(LedgerEdition edition) {
        try {
            io.replace(receipt(edition), new byte[0]);
        } catch (SkiffException e) {
            // The commit stands. Whoever comes to need the receipt is refused, and told what to do.
        }
    }

    /** Before a rollback removes this branch's snapshots after the given one. */
    public void removeReceiptsAfter(long snapshotId) {
        list().stream()
                .filter(listed -> listed.hasReceipt() && listed.edition().snapshotId() > snapshotId)
                .map(Listed::edition)
                .filter(this::isOwn)
                .forEach(edition -> io.delete(receipt(edition)));
    }

    private Location receipt(LedgerEdition edition) {
        return location(edition.fileName() + RECEIPT);
    }

    private <T> T decode(LedgerEdition edition, Function<Json, T> decoder) {
        Location file = location(edition.fileName());
        byte[] content = MetadataFiles.read(io, file)
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.FILE_NOT_FOUND,
                        "The table's record of loaded files and consumers' positions, " + file
                                + ", is missing. Put it back, or start afresh with sys.reset_ledger"));
        return Json.decode(file, content, json -> {
            if (json.get("version", Long.class) > VERSION) {
                throw new SkiffException(ErrorCode.UNSUPPORTED, "The file " + file + " is of a later Skiff");
            }
            return decoder.apply(json);
        });
    }
}
