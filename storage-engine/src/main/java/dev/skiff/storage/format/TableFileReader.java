package dev.skiff.storage.format;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Function;

/**
 * A data file of a table, which must have every column of the schema that it was written with. Reading NULL for one that
 * it lacks would hide the damage, and a compaction would make that final.
 *
 * @param caseSensitive the table option {@code case-sensitive}
 */
public record TableFileReader(DataFileReader file, Location location, boolean caseSensitive) implements DataFileReader {
    @Override
    public long rowCount() {
        return file.rowCount();
    }

    @Override
    public long rowBytes() {
        return file.rowBytes();
    }

    @Override
    public StoredNames names() {
        return file.names();
    }

    @Override
    public List<String> writerZones() {
        return file.writerZones();
    }

    @Override
    public List<RowRange> candidateRows(Predicate predicate) {
        return file.candidateRows(predicate.rewrite(leaf -> leaf.withField(asStored(leaf.field()))));
    }

    @Override
    public NavigableMap<Long, Object> minimums(Field column) {
        return file.minimums(asStored(column));
    }

    @Override
    public List<ColumnReader> columns(List<Field> columns, List<RowRange> rows) {
        return open(columns, stored -> file.columns(stored, rows));
    }

    @Override
    public List<ColumnReader> columnsOfLookup(List<Field> columns, RowRange rows) {
        return open(columns, stored -> file.columnsOfLookup(stored, rows));
    }

    private List<ColumnReader> open(List<Field> columns, Function<List<Field>, List<ColumnReader>> opener) {
        List<Field> stored = columns.stream().map(this::asStored).toList();
        List<ColumnReader> readers = new ArrayList<>(opener.apply(stored));
        for (int i = 0; i < readers.size(); i++) {
            DataType type = columns.get(i).type();
            if (!type.equals(stored.get(i).type())) {
                readers.set(i, new Renamed(readers.get(i), type));
            }
        }
        return readers;
    }

    @Override
    public void close() {
        file.close();
    }

    private Field asStored(Field column) {
        return asStored(column, names(), "");
    }

    private Field asStored(Field field, StoredNames row, String prefix) {
        String path = prefix + field.name();
        String name = row.parts().containsKey(field.name()) ? field.name() : inOtherCase(field.name(), row, path);
        DataType type =
                asStored(field.type(), Objects.requireNonNull(row.parts().get(name)), path);
        return name.equals(field.name()) && type.equals(field.type())
                ? field
                : new Field(field.id(), name, type, field.nullable());
    }

    /** Where the file has another kind of value, the format will say so. */
    private DataType asStored(DataType type, StoredNames stored, String path) {
        if (stored.parts().isEmpty()) {
            return type;
        }
        StoredNames entry = stored.part(0);
        if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> asStored(field, stored, path + "."))
                    .toList());
        }
        if (type instanceof ArrayType array) {
            return new ArrayType(asStored(array.element(), entry, path), array.elementNullable());
        }
        if (type instanceof MapType map) {
            return new MapType(
                    asStored(map.key(), entry.part(0), path),
                    map.keyNullable(),
                    asStored(map.value(), entry.part(1), path),
                    map.valueNullable());
        }
        return type instanceof MultisetType bag
                ? new MultisetType(asStored(bag.element(), entry.part(0), path), bag.elementNullable())
                : type;
    }

    private String inOtherCase(String name, StoredNames row, String path) {
        List<String> alike =
                row.parts().keySet().stream().filter(name::equalsIgnoreCase).toList();
        if (alike.size() == 1 && !caseSensitive) {
            return alike.get(0);
        }
        String advice = switch (alike.size()) {
            case 0 -> "";
            case 1 ->
                ". It has `" + alike.get(0) + "`: to read that, set the table's option 'case-sensitive' to 'false'";
            default -> ", and has several that differ from it only in case: " + alike;
        };
        throw new SkiffException(
                ErrorCode.CORRUPT_FILE,
                "The data file " + location + " lacks the column `" + path + "` of its own schema" + advice);
    }

    /** Gives the fields inside a column their names in the table. */
    private record Renamed(ColumnReader column, DataType type) implements ColumnReader {
        @Override
        public Vector read(long firstRow, int count) {
            return column.read(firstRow, count).withType(type);
        }

        @Override
        public Vector read(long firstRow, int[] offsets, int count) {
            return column.read(firstRow, offsets, count).withType(type);
        }
    }
}
