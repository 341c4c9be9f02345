package dev.skiff.storage.iceberg;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimestampType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The Avro schemas of Iceberg's manifest lists and manifests, with those of the specification's fields that Paimon uses. */
final class IcebergSchemas {
    private static final Schema INT = Schema.create(Schema.Type.INT);
    private static final Schema LONG = Schema.create(Schema.Type.LONG);
    private static final Schema BOOLEAN = Schema.create(Schema.Type.BOOLEAN);
    private static final Schema STRING = Schema.create(Schema.Type.STRING);
    private static final Schema BYTES = Schema.create(Schema.Type.BYTES);

    private IcebergSchemas() {}

    /** Readers of Iceberg 1.4 and before know the counts of files by older names. */
    static Schema list(boolean olderNames) {
        String files = olderNames ? "_data_files_count" : "_files_count";
        Schema summaries = Schema.createArray(record(
                "r508",
                field(509, "contains_null", BOOLEAN),
                optional(518, "contains_nan", BOOLEAN),
                optional(510, "lower_bound", BYTES),
                optional(511, "upper_bound", BYTES)));
        summaries.addProp("element-id", 508);
        return record(
                "manifest_file",
                field(500, "manifest_path", STRING),
                field(501, "manifest_length", LONG),
                field(502, "partition_spec_id", INT),
                field(517, "content", INT),
                field(515, "sequence_number", LONG),
                field(516, "min_sequence_number", LONG),
                field(503, "added_snapshot_id", LONG),
                field(504, "added" + files, INT),
                field(505, "existing" + files, INT),
                field(506, "deleted" + files, INT),
                field(512, "added_rows_count", LONG),
                field(513, "existing_rows_count", LONG),
                field(514, "deleted_rows_count", LONG),
                optional(507, "partitions", summaries));
    }

    static Schema manifest(RowType partitionType) {
        Schema file = record(
                "r2",
                field(134, "content", INT),
                field(100, "file_path", STRING),
                field(101, "file_format", STRING),
                field(102, "partition", partition(partitionType)),
                field(103, "record_count", LONG),
                field(104, "file_size_in_bytes", LONG),
                optional(110, "null_value_counts", byColumn(121, LONG)),
                optional(125, "lower_bounds", byColumn(126, BYTES)),
                optional(128, "upper_bounds", byColumn(129, BYTES)),
                optional(143, "referenced_data_file", STRING),
                optional(144, "content_offset", LONG),
                optional(145, "content_size_in_bytes", LONG));
        return record(
                "manifest_entry",
                field(0, "status", INT),
                optional(1, "snapshot_id", LONG),
                optional(3, "sequence_number", LONG),
                optional(4, "file_sequence_number", LONG),
                field(2, "data_file", file));
    }

    private static Schema partition(RowType type) {
        List<Schema.Field> fields = new ArrayList<>();
        for (Field column : type.fields()) {
            int id = IcebergTypes.FIRST_PARTITION_ID + fields.size();
            // Iceberg goes by the id, and Avro takes few names.
            String name = column.name().matches("[A-Za-z_]\\w*") ? column.name() : "_" + id;
            fields.add(optional(id, name, valueOf(column.type())));
        }
        return record("r102", fields.toArray(Schema.Field[]::new));
    }

    private static Schema valueOf(DataType type) {
        if (type instanceof DecimalType decimal) {
            return LogicalTypes.decimal(decimal.precision(), decimal.scale())
                    .addToSchema(Schema.create(Schema.Type.BYTES));
        }
        if (type instanceof TimestampType timestamp) {
            Schema micros = LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
            micros.addProp("adjust-to-utc", timestamp.localZone());
            return micros;
        }
        String name = IcebergTypes.name(type);
        return switch (name) {
            case "date" -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case "binary" -> BYTES;
            default -> Schema.create(Schema.Type.valueOf(name.toUpperCase(Locale.ROOT)));
        };
    }

    /** Avro's maps have only strings as keys, so one by a column's id is an array of pairs. */
    private static Schema byColumn(int keyId, Schema value) {
        Schema pairs = Schema.createArray(
                record("k" + keyId + "_v" + (keyId + 1), field(keyId, "key", INT), field(keyId + 1, "value", value)));
        pairs.addProp("logicalType", "map");
        return pairs;
    }

    private static Schema record(String name, Schema.Field... fields) {
        return Schema.createRecord(name, null, null, false, List.of(fields));
    }

    private static Schema.Field optional(int id, String name, Schema type) {
        return field(id, name, Schema.createUnion(Schema.create(Schema.Type.NULL), type));
    }

    private static Schema.Field field(int id, String name, Schema type) {
        Schema.Field field =
                new Schema.Field(name, type, null, type.isUnion() ? Schema.Field.NULL_DEFAULT_VALUE : null);
        field.addProp("field-id", id);
        return field;
    }
}
