package dev.skiff.storage.read.lookup;

import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.read.file.BatchSizes;
import dev.skiff.storage.read.file.FileCursor;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.task.Cache;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One data file as one lookup sees it, through the engine's cache. What is kept is the values as they are stored, so it
 * holds for every snapshot and schema. The file is opened only for what is missing.
 */
final class CachedFile implements AutoCloseable {
    private final TableFiles table;
    private final KeyedFile file;
    private final FileKey<FileBlocks> name;
    private final List<Integer> wanted;
    private final TaskContext context;
    private final FileBlocks blocks;

    /** By field id, the columns of one block that have been needed so far, which the cache may have let go. */
    private final Map<Integer, PackedColumn> held = new HashMap<>();

    private int heldBlock = -1;
    private boolean holdsNothing;

    /** A remote file stays open, since it remembers its last bytes. */
    private @Nullable DataFileReader remote;

    /** One column of some rows. The zone is here because some ORC files leave it to the reader. */
    private record BlockKey(FileKey<?> file, int start, int end, Field column, ZoneId zone)
            implements Cache.Key<PackedColumn> {
        @Override
        public int hashCode() {
            return (file.file().path().hashCode() * 31 + start) * 31 + column.id();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof BlockKey that
                    && start == that.start
                    && end == that.end
                    && file.equals(that.file)
                    && column.equals(that.column)
                    && zone.equals(that.zone);
        }
    }

    /** @param wanted the {@link RecordColumns} that will be read of the rows that are found */
    CachedFile(TableFiles table, KeyedFile file, List<Integer> wanted, TaskContext context) {
        this.table = table;
        this.file = file;
        this.wanted = wanted;
        this.context = context;
        name = FileKey.of(table.state().store().io(), file.location(), "blocks");
        FileBlocks known = context.engine().cache().find(name);
        blocks = known == null ? cut() : known;
    }

    /** The number of the row that has the key, or -1. */
    int find(List<FlatVector> keys, int key) {
        int from = blocks.firstLikely(keys.get(0), key);
        int to = blocks.lastLikely(keys.get(0), key);
        int low = 0;
        int high = blocks.count() - 1;
        PackedColumn[] stored = new PackedColumn[keys.size()];
        while (low <= high) {
            // Halve the likely blocks, and then go on outwards from them.
            int block = Math.max(low, Math.min(high, (Math.max(low, from) + Math.min(high, to) + 1) >> 1));
            for (int column = 0; column < stored.length; column++) {
                stored[column] = column(block, file.keyFields().get(column), file.keyFields());
            }
            int size = blocks.end(block) - blocks.start(block);
            int row = search(stored, size, keys, key);
            if (row >= 0) {
                return blocks.start(block) + row;
            } else if (row == -1) {
                high = block - 1;
            } else if (row == -size - 1) {
                low = block + 1;
            } else {
                break;
            }
        }
        return -1;
    }

    /** The file as the table is now. */
    FileCursor cursor() {
        return new FileCursor(table, file.entry(), wanted, this::readers, context);
    }

    /** From now on it has memory only during a read, for a lookup that has very many files to merge. */
    void holdNothing() {
        holdsNothing = true;
        close();
    }

    @Override
    public void close() {
        held.clear();
        if (remote != null) {
            remote.close();
            remote = null;
        }
    }

    /** Answers as {@link Arrays#binarySearch} does. */
    private static int search(PackedColumn[] stored, int size, List<FlatVector> keys, int key) {
        int low = 0;
        int high = size - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = 0;
            for (int column = 0; order == 0 && column < stored.length; column++) {
                order = stored[column].compare(middle, keys.get(column), key);
            }
            if (order == 0) {
                return middle;
            }
            low = order < 0 ? middle + 1 : low;
            high = order < 0 ? high : middle - 1;
        }
        return -low - 1;
    }

    private List<ColumnReader> readers(List<Field> fields) {
        List<ColumnReader> readers = new ArrayList<>(fields.size());
        for (Field field : fields) {
            readers.add(new ColumnReader() {
                @Override
                public Vector read(long firstRow, int count) {
                    return read(firstRow, IntStream.range(0, count).toArray(), count);
                }

                @Override
                public Vector read(long firstRow, int[] offsets, int count) {
                    // The columns of one row are decoded side by side. Many rows are shared out by their keys.
                    List<Field> together = count == 1 && !holdsNothing ? fields : List.of(field);
                    VectorBuilder values = VectorBuilder.of(field.type(), count);
                    for (int i = 0; i < count; i++) {
                        int row = (int) firstRow + offsets[i];
                        int block = heldBlock >= 0 && row >= blocks.start(heldBlock) && row < blocks.end(heldBlock)
                                ? heldBlock
                                : blocks.blockWith(row);
                        column(block, field, together).appendTo(values, row - blocks.start(block));
                    }
                    if (holdsNothing) {
                        close();
                    }
                    return values.build();
                }
            });
        }
        return readers;
    }

    /** A column of a block. If that has to be decoded, so are the others of a group that it is in. */
    private PackedColumn column(int block, Field field, List<Field> group) {
        if (block != heldBlock) {
            held.clear();
            heldBlock = block;
        }
        if (!hold(field)) {
            // Asking a remote store for more in one go takes less time than asking it twice.
            Stream<Field> ahead =
                    table.isRemote() && !holdsNothing ? cursor().expectedFields().stream() : Stream.empty();
            load(Stream.concat(group.stream(), ahead)
                    .distinct()
                    .filter(each -> !hold(each))
                    .toList());
        }
        return Objects.requireNonNull(held.get(field.id()));
    }

    /** False if the cache does not have the column. */
    private boolean hold(Field field) {
        return held.computeIfAbsent(field.id(), id -> context.engine().cache().find(keyOf(field))) != null;
    }

    private BlockKey keyOf(Field field) {
        return new BlockKey(
                name,
                blocks.start(heldBlock),
                blocks.end(heldBlock),
                field,
                context.settings().zone());
    }

    private void load(List<Field> fields) {
        context.checkCancelled();
        context.awaitTurn(Turn.Size.SHORT);
        RowRange rows = new RowRange(blocks.start(heldBlock), blocks.end(heldBlock));
        try (MemoryPool.Reservation memory = context.memory().newReservation()) {
            memory.resize(rows.length() * BatchSizes.guessRowBytes(file.entry()));
            List<PackedColumn> columns = table.isRemote() || rows.length() < context.batchSize()
                    ? decode(fields, rows)
                    : context.map(fields, field -> decode(List.of(field), rows).get(0));
            for (int i = 0; i < fields.size(); i++) {
                held.put(fields.get(i).id(), columns.get(i));
                context.engine()
                        .cache()
                        .put(
                                keyOf(fields.get(i)),
                                columns.get(i),
                                columns.get(i).heapBytes());
            }
        }
    }

    private List<PackedColumn> decode(List<Field> fields, RowRange rows) {
        return read(reader -> reader.columnsOfLookup(fields, rows).stream()
                .map(column -> PackedColumn.of(column.read(rows.start(), (int) rows.length())))
                .toList());
    }

    private FileBlocks cut() {
        context.awaitTurn(Turn.Size.SHORT);
        FileBlocks cut = read(reader -> new FileBlocks(
                reader,
                file.keyFields().get(0),
                Math.max(reader.rowBytes(), BatchSizes.guessRowBytes(file.entry())),
                context));
        context.engine().cache().put(name, cut, cut.heapBytes());
        return cut;
    }

    private <T> T read(Function<DataFileReader, T> work) {
        if (!table.isRemote()) {
            try (DataFileReader reader = table.open(file.entry(), context)) {
                return work.apply(reader);
            }
        }
        remote = remote == null ? table.open(file.entry(), context) : remote;
        try {
            return work.apply(remote);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }
}
