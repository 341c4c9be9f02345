package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.CheckedColumnReader;
import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.MeteredInput;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.RowsReader;
import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.format.parquet.encoding.ByteSink;
import dev.skiff.storage.format.parquet.encoding.Conversion;
import dev.skiff.storage.format.parquet.encoding.Conversions;
import dev.skiff.storage.format.parquet.meta.Footer;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.type.VariantType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** An open Parquet file. Each column that is being read holds one page, its dictionary, and the bytes read ahead. */
public final class ParquetReader implements DataFileReader {
    private static final int LOCAL_READ_AHEAD = 128 * 1024;
    private static final int REMOTE_READ_AHEAD = 8 << 20;

    private final MeteredInput file;
    private final Footer footer;
    private final TaskContext context;
    private final Decompressor decompressor;
    /** Whether rows were sought by the exact value of a column. */
    private boolean isLookup;

    public ParquetReader(MeteredInput file, Footer footer, TaskContext context) {
        this.file = file;
        this.footer = footer;
        this.context = context;
        this.decompressor = new Decompressor(file.location());
    }

    /**
     * The file's columns, in the narrowest types that hold their values. An unsigned integer is the next wider type, a
     * UUID or enum is a STRING, and a decimal of more than 38 digits is opaque.
     */
    public RowType rowType() {
        return footer.schema().root().naturalType();
    }

    public @Nullable String slotLegends() {
        return footer.slotLegends();
    }

    @Override
    public long rowCount() {
        return footer.rowCount();
    }

    @Override
    public StoredNames names() {
        return footer.schema().names();
    }

    @Override
    public long rowBytes() {
        return footer.rowBytes();
    }

    @Override
    public List<RowRange> candidateRows(Predicate predicate) {
        isLookup = predicate.conjuncts().stream()
                .anyMatch(part -> part instanceof Predicate.Leaf leaf && leaf.values() != null);
        Predicate usable = context.allows(FastPath.PAGE_PRUNING) ? predicate : Predicate.always();
        try {
            return new Pruner(file, footer, decompressor, context).candidates(usable);
        } catch (RuntimeException e) {
            throw Corruption.report(file.location(), e);
        }
    }

    @Override
    public NavigableMap<Long, Object> minimums(Field column) {
        try {
            return new Pruner(file, footer, decompressor, context).minimums(column);
        } catch (RuntimeException e) {
            throw Corruption.report(file.location(), e);
        }
    }

    @Override
    public List<ColumnReader> columns(List<Field> columns, List<RowRange> rows) {
        Opener opener = new Opener(rows, readAhead(columns.size()));
        List<ColumnReader> readers = new ArrayList<>();
        for (Field column : columns) {
            readers.add(new CheckedColumnReader(file.location(), rowCount(), column.type(), opener.column(column)));
        }
        return readers;
    }

    @Override
    public List<ColumnReader> columnsOfLookup(List<Field> columns, RowRange rows) {
        isLookup = true;
        return columns(columns, List.of(rows));
    }

    @Override
    public void close() {
        file.close();
    }

    /** A request to a remote store costs as much as megabytes do. Each thread may be merging several files. */
    private int readAhead(int columns) {
        long share = context.memory().limit() / (8L * context.threads() * Math.max(1, columns));
        int most = file.location().isRemote() ? REMOTE_READ_AHEAD : LOCAL_READ_AHEAD;
        return (int) Math.max(ReadWindow.LEAST_READ_AHEAD, Math.min(most, share));
    }

    /** Matches the types that are asked for with the file's schema. */
    private final class Opener {
        private final List<RowRange> rows;
        private final int readAhead;
        private final Prefetcher prefetcher;

        Opener(List<RowRange> rows, int readAhead) {
            this.rows = rows;
            this.readAhead = readAhead;
            prefetcher = new Prefetcher(file, footer, rows, readAhead, isLookup);
        }

        RowsReader column(Field column) {
            SchemaNode node = footer.schema().column(column.name());
            if (node == null) {
                return RowsReader.ofNulls(column.type());
            }
            if (node instanceof SchemaNode.Leaf leaf) {
                return new FlatReader(input(leaf, column.type()), column.type());
            }
            NestedReader nested = nested(node, column.type());
            return (firstRow, offsets, count) ->
                    nested.read(firstRow, offsets, count).values();
        }

        private NestedReader nested(SchemaNode node, DataType type) {
            if (node instanceof SchemaNode.Leaf leaf) {
                return new NestedLeafReader(input(leaf, type), type)::read;
            }
            if (node instanceof SchemaNode.Group group && type instanceof RowType row) {
                return row(group, row, false);
            }
            if (node instanceof SchemaNode.Group group
                    && type instanceof VariantType variant
                    && VariantColumns.isVariant(group)) {
                return VariantColumns.open(footer, group, variant, stored -> row(group, stored, false));
            }
            if (node instanceof SchemaNode.Sequence sequence && type instanceof ListType list) {
                if (type.kind() == TypeKind.ARRAY) {
                    return NestedReader.ofList(node.levels(), type, nested(sequence.entry(), list.entryType()));
                }
                if (sequence.entry() instanceof SchemaNode.Group pair
                        && pair.fields().size() == 2) {
                    return NestedReader.ofList(node.levels(), type, row(pair, (RowType) list.entryType(), true));
                }
            }
            throw mismatch(node, type);
        }

        private NestedReader row(SchemaNode.Group group, RowType type, boolean byPosition) {
            Map<Integer, NestedReader> stored = new HashMap<>();
            for (int i = 0; i < type.size(); i++) {
                SchemaNode field = byPosition
                        ? group.fields().get(i)
                        : group.find(type.field(i).name());
                if (field != null) {
                    stored.put(i, nested(field, type.field(i).type()));
                }
            }
            if (stored.isEmpty()) {
                SchemaNode any = group.fields().get(0);
                stored.put(-1, nested(any, any.naturalType()));
            }
            return NestedReader.ofRow(group.levels(), type, stored);
        }

        private LeafInput input(SchemaNode.Leaf leaf, DataType type) {
            Conversion conversion = Conversions.find(leaf.type(), type);
            if (conversion == null) {
                throw mismatch(leaf, type);
            }
            prefetcher.add(leaf);
            return new LeafInput(
                    file,
                    footer,
                    decompressor,
                    leaf,
                    conversion,
                    // A statement's splits of one row group then decode its dictionary once, and operators know it
                    // again.
                    context.allows(FastPath.DICTIONARIES) ? List.of(context.cancellation(), type) : new Object(),
                    rows,
                    new ReadWindow(file, readAhead),
                    new ByteSink(),
                    file.newReservation(),
                    prefetcher::enterRowGroupAt);
        }

        private SkiffException mismatch(SchemaNode node, DataType type) {
            return Corruption.wrongType(file.location(), node.firstLeaf().path().get(0), node.naturalType(), type);
        }
    }
}
