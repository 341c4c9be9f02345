package dev.skiff.storage.format.slots;

import dev.skiff.storage.format.CheckedColumnReader;
import dev.skiff.storage.format.ColumnReader;
import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.DataFileReader;
import dev.skiff.storage.format.RowRange;
import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.Function;

/** Shows the maps that a file has in slots as maps. */
public final class SlottedFile implements DataFileReader {
    private final DataFileReader file;
    private final Location location;
    private final Map<String, SlotLegend> legends;
    private final StoredNames names;

    private SlottedFile(DataFileReader file, Location location, Map<String, SlotLegend> legends) {
        this.file = file;
        this.location = location;
        this.legends = legends;
        Map<String, StoredNames> columns = new LinkedHashMap<>(file.names().parts());
        // The overflow is a map with the same values.
        columns.replaceAll((name, stored) -> legends.containsKey(name)
                ? stored.parts().getOrDefault(SlotLegend.OVERFLOW, StoredNames.SCALAR)
                : stored);
        names = new StoredNames(columns);
    }

    /** The file itself, if its {@link SlotLegend#PROPERTY} tells of no such map. */
    public static DataFileReader around(DataFileReader file, Location location, String property) {
        if (file.names().parts().values().stream()
                .noneMatch(column -> column.parts().containsKey(SlotLegend.MAPPING))) {
            return file;
        }
        try {
            return new SlottedFile(file, location, SlotLegend.decodeAll(property));
        } catch (RuntimeException e) {
            file.close();
            throw Corruption.report(location, e);
        }
    }

    @Override
    public long rowCount() {
        return file.rowCount();
    }

    @Override
    public StoredNames names() {
        return names;
    }

    @Override
    public List<String> writerZones() {
        return file.writerZones();
    }

    @Override
    public long rowBytes() {
        return file.rowBytes();
    }

    @Override
    public List<RowRange> candidateRows(Predicate predicate) {
        return file.candidateRows(predicate.onlyOn(field -> !legends.containsKey(field.name())));
    }

    @Override
    public NavigableMap<Long, Object> minimums(Field column) {
        return file.minimums(column);
    }

    @Override
    public List<ColumnReader> columns(List<Field> columns, List<RowRange> rows) {
        return open(columns, stored -> file.columns(stored, rows));
    }

    @Override
    public List<ColumnReader> columnsOfLookup(List<Field> columns, RowRange rows) {
        return open(columns, stored -> file.columnsOfLookup(stored, rows));
    }

    @Override
    public void close() {
        file.close();
    }

    private List<ColumnReader> open(List<Field> columns, Function<List<Field>, List<ColumnReader>> opener) {
        List<ColumnReader> readers = new ArrayList<>(
                opener.apply(columns.stream().map(this::asStored).toList()));
        for (int i = 0; i < readers.size(); i++) {
            SlotLegend legend = legends.get(columns.get(i).name());
            if (legend != null && columns.get(i).type() instanceof MapType map) {
                ColumnReader stored = readers.get(i);
                readers.set(i, new CheckedColumnReader(location, rowCount(), map, (firstRow, offsets, count) -> {
                    Vector rows =
                            offsets == null ? stored.read(firstRow, count) : stored.read(firstRow, offsets, count);
                    return assemble((RowVector) rows.flatten(), map, legend);
                }));
            }
        }
        return readers;
    }

    private Field asStored(Field column) {
        SlotLegend legend = legends.get(column.name());
        if (legend == null || !(column.type() instanceof MapType map)) {
            return column;
        }
        int fields = Objects.requireNonNull(file.names().parts().get(column.name()))
                .parts()
                .size();
        if (fields != legend.slots() + 2) {
            throw Corruption.report(location, new Corruption("a map has another number of slots than it records"));
        }
        return column.withType(SlotLegend.storedType(map.value(), legend.slots()));
    }

    private static ListVector assemble(RowVector stored, MapType type, SlotLegend legend) {
        ListVector mapping = (ListVector) stored.field(0);
        IntVector ids = (IntVector) mapping.entries();
        ListVector overflow = (ListVector) stored.field(1 + legend.slots());
        ListVector.Builder maps = new ListVector.Builder(type, stored.size());
        RowVector.Builder entries = (RowVector.Builder) maps.entries();
        for (int row = 0; row < stored.size(); row++) {
            if (stored.isNull(row)) {
                maps.appendNull();
                continue;
            }
            Corruption.check(
                    !mapping.isNull(row) && mapping.length(row) == legend.slots(), "a map does not name all its slots");
            for (int slot = 0; slot < legend.slots(); slot++) {
                int at = mapping.start(row) + slot;
                if (!ids.isNull(at) && ids.get(at) >= 0) {
                    add(legend, ids.get(at), stored.field(1 + slot), row, entries);
                }
            }
            for (int entry = overflow.start(row); !overflow.isNull(row) && entry < overflow.end(row); entry++) {
                add(legend, ((IntVector) overflow.keys()).get(entry), overflow.values(), entry, entries);
            }
            maps.endValue();
        }
        return maps.build();
    }

    private static void add(SlotLegend legend, int id, FlatVector values, int position, RowVector.Builder entries) {
        byte[] key = legend.keys().get(id);
        if (key == null) {
            throw new Corruption("a map has a key that its dictionary lacks");
        }
        ((BytesVector.Builder) entries.field(0)).append(key);
        entries.field(1).appendRow(values, position);
        entries.endValue();
    }
}
