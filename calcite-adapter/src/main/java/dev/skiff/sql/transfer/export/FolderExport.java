package dev.skiff.sql.transfer.export;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.sort.Sorter;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.PartitionFolders;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BatchReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to a folder: one file, or one in the {@code key=value} folder of each partition. The rows are sorted by partition
 * first, so one file is open at a time however many there are. The folder is filled under a hidden name, and then renamed.
 */
public final class FolderExport {
    private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";
    private static final String SUCCESS = "_SUCCESS";
    private static final int LONGEST_NAME_BYTES = 255;

    /** What Paimon leaves in a name, though Windows refuses or drops it, or readers take the folder for hidden or for NULL's. */
    private static final Pattern STILL_UNSAFE = Pattern.compile("[<>|]|^\\.|[. ]$|^_(?=_(HIVE_)?DEFAULT_PARTITION__$)");

    private final UserFile folder;
    private final FileIo io;
    private final RowType columns;
    private final List<Integer> partition;
    private final ExportFormat format;
    private final TaskContext context;
    private final UUID id = UUID.randomUUID();
    private final List<Location> files = new ArrayList<>();
    private long rowCount;

    /** What an export has written. */
    public record Totals(int files, long rows) {}

    public FolderExport(
            UserFile folder, RowType columns, List<String> partitionBy, ExportFormat format, TaskContext context) {
        this.folder = folder;
        this.io = folder.io();
        this.columns = columns;
        this.format = format;
        this.context = context;
        partition = partitionBy.stream().map(this::partitionColumn).distinct().toList();
        if (partition.size() < partitionBy.size()) {
            throw refusal("the partition columns " + partitionBy + " name one column twice");
        } else if (partition.size() == columns.size()) {
            throw refusal("every column is a partition column, which leaves none for the files");
        }
        FileExport.checkColumns(folder, columns, format);
    }

    /** The caller closes the rows. */
    public Totals write(BatchReader rows, boolean overwrite) {
        checkTarget(overwrite);
        Location draft = beside("tmp");
        try {
            io.makeFolders(draft);
            if (partition.isEmpty()) {
                writeFile(draft, columns, rows);
            } else {
                writePartitions(draft, rows);
            }
            io.sync(files);
            context.checkCancelled();
            publish(draft, overwrite);
        } finally {
            io.deleteTree(draft);
        }
        return new Totals(files.size(), rowCount);
    }

    private int partitionColumn(String name) {
        int position = columns.indexOf(Names.match(name, columns.names())
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "The partition column '" + name + "' is not among " + columns.names())));
        TypeKind kind = columns.field(position).type().kind();
        if (kind.isNested() || !kind.isComparable() || kind == TypeKind.BINARY) {
            throw refusal(
                    "the column '" + name + "' is " + columns.field(position).type() + ", which cannot name a folder");
        }
        return position;
    }

    /** A slip in the name must not cost a warehouse or a home folder, so only what an export could have left is overwritten. */
    private void checkTarget(boolean overwrite) {
        Location target = folder.location();
        if (target.name().isEmpty() || target.isRemote() != target.parent().isRemote()) {
            throw refusal("name a folder below it");
        }
        Optional<FileStatus> found = io.status(target);
        if (found.isEmpty()) {
            return;
        }
        if (!found.get().isDirectory()) {
            throw refusal("it is a file, and this export makes a folder");
        }
        if (!target.isRemote() && Files.isSymbolicLink(Path.of(target.path()))) {
            throw refusal("it is a symbolic link; name the folder that it leads to");
        }
        if (!overwrite && !io.names(target).isEmpty()) {
            throw new SkiffException(
                    ErrorCode.ALREADY_EXISTS,
                    "The folder " + folder
                            + " already exists and has files; set OVERWRITE to TRUE to replace them all");
        }
        checkHoldsOnlyExports(target);
    }

    private void checkHoldsOnlyExports(Location inside) {
        for (FileStatus entry : io.list(inside)) {
            String name = entry.location().name();
            if (entry.isDirectory() && name.contains("=")) {
                checkHoldsOnlyExports(entry.location());
            } else if (entry.isDirectory() ? !name.equals("_temporary") : !mayBeExported(entry)) {
                throw refusal("it holds " + entry.location()
                        + ", which no export makes; empty the folder yourself, or name another");
            }
        }
    }

    private boolean mayBeExported(FileStatus file) {
        boolean isOfTable = file.location().parent().name().matches("bucket-(\\d+|postpone)");
        return !isOfTable
                && file.location()
                        .name()
                        .matches("(?is)_SUCCESS|\\.DS_Store|\\..*\\.crc|part-.*"
                                + "|.*\\.(csv|tsv|txt|jsonl?|ndjson|parquet|arrows?)(\\.\\w+)?");
    }

    private void writePartitions(Location draft, BatchReader rows) {
        List<Integer> others = IntStream.range(0, columns.size())
                .filter(column -> !partition.contains(column))
                .boxed()
                .toList();
        try (Workspace workspace = new Workspace(context);
                BatchReader sorted = new Sorter(
                                partition.stream().map(SortKey::ascending).toList(), Long.MAX_VALUE, workspace)
                        .sort(rows)
                        .readSerially()) {
            PartitionRuns runs = new PartitionRuns(sorted, partition);
            while (runs.hasNext()) {
                context.checkCancelled();
                writeFile(folderOf(runs.values(), draft), columns.project(others), runs.next(others));
            }
        }
    }

    private Location folderOf(List<@Nullable Object> values, Location root) {
        Location inside = root;
        for (int i = 0; i < values.size(); i++) {
            Field column = columns.field(partition.get(i));
            ZoneId zone = context.settings().zone();
            String name = escape(column.name()) + "="
                    + (values.get(i) == null ? NULL_FOLDER : escape(ValueText.of(values.get(i), column.type(), zone)));
            if (name.getBytes(StandardCharsets.UTF_8).length > LONGEST_NAME_BYTES) {
                throw refusal("the value " + ValueText.quoted(values.get(i), column.type(), zone) + " of '"
                        + column.name() + "' is too long for a folder's name, which has at most " + LONGEST_NAME_BYTES
                        + " bytes");
            }
            inside = inside.resolve(name);
        }
        return inside;
    }

    private static String escape(String text) {
        return STILL_UNSAFE
                .matcher(PartitionFolders.escape(text))
                .replaceAll(unsafe -> "%%%02X".formatted((int) unsafe.group().charAt(0)));
    }

    /** No two exports use the same name, so COPY INTO never takes a new file for an old one that has changed. */
    private void writeFile(Location inside, RowType fileColumns, BatchReader rows) {
        Location file = inside.resolve(String.format(Locale.ROOT, "part-%05d-%s%s", files.size(), id, format.suffix()));
        files.add(file);
        rowCount += new FileExport(new UserFile(io, file, 0), fileColumns, format, context).create(rows);
    }

    private void publish(Location draft, boolean overwrite) {
        Location target = folder.location();
        checkTarget(overwrite);
        Location old = beside("old");
        boolean replaces = io.exists(target);
        if (replaces) {
            io.rename(target, old);
        }
        try {
            if (io.exists(draft)) {
                io.rename(draft, target);
            }
        } catch (SkiffException e) {
            if (replaces && !io.exists(target)) {
                io.rename(old, target);
            }
            throw e;
        }
        // A store moves one file after another, so only a last one can tell that all are there.
        if (!io.movesAtOnce(target)) {
            io.replace(target.resolve(SUCCESS), new byte[0]);
        }
        if (replaces) {
            io.deleteTree(old);
        }
    }

    private Location beside(String ending) {
        return folder.location().parent().resolve(".skiff-" + id + "." + ending);
    }

    private SkiffException refusal(String reason) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "Cannot export to " + folder + ": " + reason);
    }
}
