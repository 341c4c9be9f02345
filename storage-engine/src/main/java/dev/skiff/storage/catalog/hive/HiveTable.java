package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.catalog.ViewSchema;
import dev.skiff.storage.catalog.metastore.Metastore;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** The metastore's record of a table or a view. */
record HiveTable(Struct record) {
    static final String PARTITIONED = "metastore.partitioned-table";

    /** The parameter that holds a location which the metastore's own file system cannot reach. */
    static final String LOCATION_PARAMETER = "paimon_location";

    private static final String INPUT_FORMAT = "org.apache.paimon.hive.mapred.PaimonInputFormat";
    private static final String OUTPUT_FORMAT = "org.apache.paimon.hive.mapred.PaimonOutputFormat";
    private static final String EXTERNAL = "EXTERNAL_TABLE";
    private static final String VIEW = "VIRTUAL_VIEW";
    private static final String OWN_VIEW = "skiff.view.schema";
    private static final int LONGEST_COMMENT = 255;

    /** The parameters that say what a table is and where, which none of its options may replace. */
    private static final Set<String> MARKS = Set.of("table_type", "storage_handler", LOCATION_PARAMETER);

    // The fields of Table.
    private static final int NAME = 1;
    private static final int DATABASE = 2;
    private static final int OWNER = 3;
    private static final int CREATE_TIME = 4;
    private static final int STORAGE = 7;
    private static final int PARTITION_KEYS = 8;
    private static final int PARAMETERS = 9;
    private static final int ORIGINAL_TEXT = 10;
    private static final int EXPANDED_TEXT = 11;
    private static final int TYPE = 12;

    // The fields of StorageDescriptor.
    private static final int COLUMNS = 1;
    private static final int LOCATION = 2;
    private static final int INPUT = 3;
    private static final int OUTPUT = 4;
    private static final int SERDE = 7;

    /** A Paimon table, so far without columns. */
    static HiveTable at(TableName name, String owner, Metastore.Place place, boolean locationInParameters) {
        Map<String, String> parameters = new HashMap<>(
                Map.of("table_type", "PAIMON", "storage_handler", "org.apache.paimon.hive.PaimonStorageHandler"));
        Struct storage = new Struct()
                .put(INPUT, INPUT_FORMAT)
                .put(OUTPUT, OUTPUT_FORMAT)
                .put(
                        SERDE,
                        new Struct()
                                .put(2, "org.apache.paimon.hive.PaimonSerDe")
                                .put(3, Map.of()));
        if (locationInParameters) {
            parameters.put(LOCATION_PARAMETER, place.folder().toUri());
        } else {
            storage.put(LOCATION, place.folder().toUri());
        }
        if (place.isExternal()) {
            parameters.put("EXTERNAL", "TRUE");
        }
        return new HiveTable(named(name, owner)
                .put(TYPE, place.isExternal() ? EXTERNAL : "MANAGED_TABLE")
                .put(STORAGE, storage)
                .put(PARAMETERS, parameters));
    }

    /** Hive has no dialects, so its two texts are the one that no engine runs, and the view proper is a parameter. */
    static HiveTable view(TableName name, String owner, ViewSchema view) {
        Struct storage = new Struct()
                .putStructs(COLUMNS, columns(view.fields()))
                .put(INPUT, "org.apache.hadoop.mapred.SequenceFileInputFormat")
                .put(OUTPUT, "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat")
                .put(SERDE, new Struct().put(3, Map.of()));
        return new HiveTable(named(name, owner)
                .put(TYPE, VIEW)
                .put(STORAGE, storage)
                .put(ORIGINAL_TEXT, view.query())
                .put(EXPANDED_TEXT, view.query())
                .put(PARAMETERS, Map.of(OWN_VIEW, Json.compact(view.encode()))));
    }

    TableName name() {
        return new TableName(record.string(DATABASE), record.string(NAME));
    }

    /** None for a view. */
    Optional<Metastore.Entry> entry() {
        Struct storage = record.struct(STORAGE);
        if (record.string(TYPE).equals(VIEW)) {
            return Optional.empty();
        }
        if (!storage.string(INPUT).equals(INPUT_FORMAT)
                || !storage.string(OUTPUT).equals(OUTPUT_FORMAT)) {
            return Optional.of(new Metastore.Foreign(
                    "a table of the kind " + record.map(PARAMETERS).getOrDefault("table_type", "Hive")));
        }
        String location = record.map(PARAMETERS).getOrDefault(LOCATION_PARAMETER, storage.string(LOCATION));
        return Optional.of(
                location.isEmpty()
                        ? new Metastore.Foreign("a table without a location")
                        : new Metastore.Place(
                                Location.ofUri(location), record.string(TYPE).equals(EXTERNAL)));
    }

    /** Another engine that alters a view of Skiff's changes its text, and leaves our parameter. */
    Optional<ViewSchema> asView() {
        if (!record.string(TYPE).equals(VIEW)) {
            return Optional.empty();
        }
        String text = record.string(EXPANDED_TEXT);
        return Optional.ofNullable(record.map(PARAMETERS).get(OWN_VIEW))
                .map(own -> ViewSchema.parse(name(), own))
                .filter(own -> own.query().equals(text))
                .or(() -> SparkViews.read(
                                name(), text, names(record.struct(STORAGE).structs(COLUMNS)), record.map(PARAMETERS))
                        .map(ViewSchema::of))
                .or(() -> Optional.of(new ViewSchema(List.of(), text, Map.of(), Map.of())));
    }

    boolean isPartitionedBy(List<String> columns) {
        return names(record.structs(PARTITION_KEYS))
                .equals(columns.stream()
                        .map(column -> column.toLowerCase(Locale.ROOT))
                        .toList());
    }

    HiveTable renamed(TableName name) {
        return new HiveTable(record.copy().put(DATABASE, name.database()).put(NAME, name.table()));
    }

    /** With the schema's columns, and with the one set of parameters in place of the other. */
    HiveTable describing(TableSchema schema, Map<String, String> oldParameters, Map<String, String> newParameters) {
        List<Field> fields = new ArrayList<>(schema.rowType().fields());
        List<Field> keys = schema.options().string("metastore.tag-to-partition").stream()
                .map(column -> new Field(column, StringType.STRING))
                .toList();
        if (schema.options().flag(PARTITIONED) && !schema.partitionKeys().isEmpty()) {
            keys = schema.partitionType().fields();
            fields.removeAll(keys);
        }
        Map<String, String> parameters = record.map(PARAMETERS);
        parameters.keySet().removeIf(key -> oldParameters.containsKey(key) && !MARKS.contains(key));
        newParameters.forEach((key, value) -> {
            if (!MARKS.contains(key)) {
                parameters.put(key, value);
            }
        });
        Struct changed = record.copy()
                .put(PARAMETERS, parameters)
                .put(STORAGE, record.struct(STORAGE).copy().putStructs(COLUMNS, columns(fields)));
        // Hive takes even a new comment for another partition key, and refuses it.
        return new HiveTable(
                isPartitionedBy(new RowType(keys).names())
                        ? changed
                        : changed.putStructs(PARTITION_KEYS, columns(keys)));
    }

    /** The record of one of its partitions. */
    Struct partition(List<String> values, Location folder) {
        boolean inParameters = record.map(PARAMETERS).containsKey(LOCATION_PARAMETER);
        return new Struct()
                .putStrings(1, values)
                .put(2, record.string(DATABASE))
                .put(3, record.string(NAME))
                .put(6, record.struct(STORAGE).copy().put(LOCATION, inParameters ? null : folder.toUri()))
                .put(7, inParameters ? Map.of(LOCATION_PARAMETER, folder.toUri()) : Map.of());
    }

    private static Struct named(TableName name, String owner) {
        return new Struct()
                .put(NAME, name.table())
                .put(DATABASE, name.database())
                .put(OWNER, owner)
                .put(CREATE_TIME, (int) Instant.now().getEpochSecond())
                .putStructs(PARTITION_KEYS, List.of());
    }

    private static List<Struct> columns(List<Field> fields) {
        return fields.stream()
                .map(field -> Struct.of(field.name(), HiveTypes.of(field.type()))
                        .put(3, StringUtils.truncate(field.comment(), LONGEST_COMMENT)))
                .toList();
    }

    private static List<String> names(List<Struct> columns) {
        return columns.stream()
                .map(column -> column.string(1).toLowerCase(Locale.ROOT))
                .toList();
    }
}
