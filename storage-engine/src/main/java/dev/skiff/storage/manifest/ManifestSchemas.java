package dev.skiff.storage.manifest;

import java.util.ArrayList;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The Avro schemas that Skiff writes, which are those of Paimon 2.0. */
final class ManifestSchemas {
    private static final Schema INT = Schema.create(Schema.Type.INT);
    private static final Schema LONG = Schema.create(Schema.Type.LONG);
    private static final Schema STRING = Schema.create(Schema.Type.STRING);
    private static final Schema BYTES = Schema.create(Schema.Type.BYTES);

    static final Schema LIST = new Fields()
            .add(INT, "_VERSION")
            .add(STRING, "_FILE_NAME")
            .add(LONG, "_FILE_SIZE", "_NUM_ADDED_FILES", "_NUM_DELETED_FILES")
            .add(stats("record__PARTITION_STATS"), "_PARTITION_STATS")
            .add(LONG, "_SCHEMA_ID")
            .add(optional(INT), "_MIN_BUCKET", "_MAX_BUCKET", "_MIN_LEVEL", "_MAX_LEVEL")
            .add(optional(LONG), "_MIN_ROW_ID", "_MAX_ROW_ID")
            .named("record");

    static final Schema DATA_FILE = new Fields()
            .add(STRING, "_FILE_NAME")
            .add(LONG, "_FILE_SIZE", "_ROW_COUNT")
            .add(BYTES, "_MIN_KEY", "_MAX_KEY")
            .add(stats("record__FILE__KEY_STATS"), "_KEY_STATS")
            .add(stats("record__FILE__VALUE_STATS"), "_VALUE_STATS")
            .add(LONG, "_MIN_SEQUENCE_NUMBER", "_MAX_SEQUENCE_NUMBER", "_SCHEMA_ID")
            .add(INT, "_LEVEL")
            .add(Schema.createArray(STRING), "_EXTRA_FILES")
            .add(
                    optional(LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG))),
                    "_CREATION_TIME")
            .add(optional(LONG), "_DELETE_ROW_COUNT")
            .add(optional(BYTES), "_EMBEDDED_FILE_INDEX")
            .add(optional(INT), "_FILE_SOURCE")
            .add(optional(Schema.createArray(STRING)), "_VALUE_STATS_COLS")
            .add(optional(STRING), "_EXTERNAL_PATH")
            .add(optional(LONG), "_FIRST_ROW_ID")
            .add(optional(Schema.createArray(STRING)), "_WRITE_COLS")
            .named("record__FILE");

    static final Schema MANIFEST = new Fields()
            .add(INT, "_VERSION", "_KIND")
            .add(BYTES, "_PARTITION")
            .add(INT, "_BUCKET", "_TOTAL_BUCKETS")
            .add(DATA_FILE, "_FILE")
            .named("record");

    private static final Schema VECTOR_RANGE = new Fields()
            .add(STRING, "f0")
            .add(INT, "f1", "f2")
            .add(optional(LONG), "_CARDINALITY")
            .named("record__DELETIONS_VECTORS_RANGES");

    private static final Schema GLOBAL_INDEX = new Fields()
            .add(LONG, "_ROW_RANGE_START", "_ROW_RANGE_END")
            .add(INT, "_INDEX_FIELD_ID")
            .add(optional(Schema.createArray(INT)), "_EXTRA_FIELD_IDS")
            .add(optional(BYTES), "_INDEX_META", "_SOURCE_META")
            .named("record__GLOBAL_INDEX");

    static final Schema INDEX = new Fields()
            .add(INT, "_VERSION", "_KIND")
            .add(BYTES, "_PARTITION")
            .add(INT, "_BUCKET")
            .add(STRING, "_INDEX_TYPE", "_FILE_NAME")
            .add(LONG, "_FILE_SIZE", "_ROW_COUNT")
            .add(optional(Schema.createArray(optional(VECTOR_RANGE))), "_DELETIONS_VECTORS_RANGES")
            .add(optional(STRING), "_EXTERNAL_PATH")
            .add(optional(GLOBAL_INDEX), "_GLOBAL_INDEX")
            .named("record");

    private ManifestSchemas() {}

    private static Schema stats(String name) {
        return new Fields()
                .add(BYTES, "_MIN_VALUES", "_MAX_VALUES")
                .add(optional(Schema.createArray(optional(LONG))), "_NULL_COUNTS")
                .named(name);
    }

    private static Schema optional(Schema type) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
    }

    private static final class Fields {
        private final List<Schema.Field> fields = new ArrayList<>();

        Fields add(Schema type, String... names) {
            for (String name : names) {
                fields.add(new Schema.Field(name, type, null, type.isUnion() ? Schema.Field.NULL_DEFAULT_VALUE : null));
            }
            return this;
        }

        Schema named(String name) {
            return Schema.createRecord(name, null, "org.apache.paimon.avro.generated", false, fields);
        }
    }
}
