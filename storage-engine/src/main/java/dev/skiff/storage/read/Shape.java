package dev.skiff.storage.read;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;

/**
 * The columns under which a relation shows a table's records.
 *
 * @param sources for each column, one of the {@link RecordColumns}
 */
public record Shape(TableSchema schema, RowType rowType, List<Integer> sources) {
    /** The field id of the shard column, among those that Paimon keeps for system fields. */
    public static final int SHARD_ID = Integer.MAX_VALUE - 1024;

    /** The table's own columns. */
    static Shape ofRows(TableSchema schema) {
        return new Shape(
                schema, schema.rowType(), RecordColumns.all(schema.rowType().size()));
    }

    /** The kind, and then the table's columns. */
    static Shape ofChanges(TableSchema schema) {
        return withKind(schema, RecordColumns.KIND_TEXT);
    }

    /** As {@link #ofChanges}, with each record's sequence number after its kind. */
    static Shape ofNumberedChanges(TableSchema schema) {
        Shape changes = ofChanges(schema);
        List<Field> fields = new ArrayList<>(changes.rowType().fields());
        fields.add(1, SystemFields.SEQUENCE_NUMBER);
        List<Integer> sources = new ArrayList<>(changes.sources());
        sources.add(1, RecordColumns.SEQUENCE);
        return new Shape(schema, new RowType(fields), sources);
    }

    /** As {@link #ofChanges}, but only rows, and each as +I. */
    static Shape ofInserts(TableSchema schema) {
        return withKind(schema, RecordColumns.INSERT_TEXT);
    }

    private static Shape withKind(TableSchema schema, int kindColumn) {
        List<Field> fields = new ArrayList<>(schema.rowType().fields());
        fields.add(0, SystemFields.ROW_KIND);
        List<Integer> sources = RecordColumns.all(schema.rowType().size());
        sources.add(0, kindColumn);
        return new Shape(schema, new RowType(fields), sources);
    }

    /** The table's columns, and then each tracked row's id and the snapshot that last changed it. */
    static Shape ofTrackedRows(TableSchema schema) {
        return ofRows(schema)
                .plus(SystemFields.ROW_ID, RecordColumns.ROW_ID)
                .plus(SystemFields.ROW_SEQUENCE, RecordColumns.SEQUENCE);
    }

    /** The table's columns, and then the place of each row, and its id if it has one. */
    static Shape ofLocatedRows(TableSchema schema) {
        Shape located = ofRows(schema)
                .plus(new Field(TableRelations.ROW_FILE, StringType.STRING, false), RecordColumns.FILE)
                .plus(new Field(TableRelations.ROW_POSITION, SimpleType.BIGINT, false), RecordColumns.POSITION);
        return RowTracking.isOn(schema) ? located.plus(SystemFields.ROW_ID, RecordColumns.ROW_ID) : located;
    }

    /** These columns, and then the shard, whose name gets more underscores for as long as another column has it. */
    Shape withShard() {
        String name = "_shard";
        while (rowType.names().stream().anyMatch(name::equalsIgnoreCase)) {
            name = "_" + name;
        }
        return plus(new Field(SHARD_ID, name, SimpleType.INT, false), RecordColumns.SHARD);
    }

    private Shape plus(Field field, int source) {
        List<Field> fields = new ArrayList<>(rowType.fields());
        fields.add(field);
        List<Integer> more = new ArrayList<>(sources);
        more.add(source);
        return new Shape(schema, new RowType(fields), more);
    }

    public boolean showsRetractions() {
        return sources.get(0) == RecordColumns.KIND_TEXT;
    }

    /** The record columns behind some of the relation's, refusing any that cannot be read. */
    public List<Integer> sourcesOf(List<Integer> columns) {
        List<Integer> picked = columns.stream().map(sources::get).toList();
        picked.stream()
                .filter(source -> source >= 0)
                .forEach(source ->
                        Features.checkColumnReadable(schema, schema.rowType().field(source)));
        return picked;
    }

    /** The filters, with their columns as record columns. */
    List<RowFilter> translate(List<RowFilter> filters) {
        return filters.stream()
                .<RowFilter>map(filter -> new Translated(filter, sourcesOf(filter.columns())))
                .toList();
    }

    private record Translated(RowFilter filter, List<Integer> columns) implements RowFilter {
        @Override
        public int select(Batch batch, int[] passed) {
            return filter.select(batch, passed);
        }

        @Override
        public Predicate impliedBy() {
            return filter.impliedBy();
        }
    }
}
