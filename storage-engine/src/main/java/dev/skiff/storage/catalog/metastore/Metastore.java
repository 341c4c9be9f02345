package dev.skiff.storage.catalog.metastore;

import dev.skiff.storage.catalog.ViewSchema;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.TableHandle;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The client of a server that lists databases, tables and views. It checks no rule of Skiff's and touches no file. It connects at
 * first use, and several threads may use it. A change whose answer is lost throws COMMIT_UNKNOWN.
 */
public interface Metastore extends AutoCloseable {
    /** What has a name, unless that is a view. */
    sealed interface Entry {}

    /** A Paimon table. The files of an external one outlive it. */
    record Place(Location folder, boolean isExternal) implements Entry {}

    /** Another kind of table, which is never touched. */
    record Foreign(String description) implements Entry {}

    /** The server, for messages. It holds no secret. */
    String address();

    /** Makes a first request. */
    void greet(Consumer<String> warnings);

    /** Which local files the tables may be. */
    Predicate<Location> localReach();

    /** The name as it is stored. */
    String spelling(String name);

    /** The table options that this acts on. Unless {@code path} is one, a table's folder follows from its name. */
    Set<String> ownOptions();

    /** The folder that holds what belongs to no table. */
    Location home();

    List<String> databases();

    boolean hasDatabase(String name);

    /** False if it exists. */
    boolean addDatabase(String name, Map<String, String> properties);

    /** Removes one that has no Paimon table or view. */
    void removeDatabase(String name);

    /** Where a database's new tables go. */
    Location folderOf(String database);

    /** The names of all that a database holds, at the cost of a request or two. */
    List<String> names(String database);

    Map<String, Entry> entries(String database, Predicate<String> wanted);

    Optional<Entry> find(TableName name);

    /** Where a new table with these options goes. */
    Place placeFor(TableName name, TableOptions options);

    /** False if the name is taken. */
    boolean add(TableName name, Place place, TableSchema schema);

    /** Changes its copy of the definition of the table in the folder. */
    void update(TableName name, Location folder, TableSchema previous, TableSchema next);

    /** This may change the table's place, and may move its folder there. */
    void rename(TableName from, TableName to);

    void remove(TableName name);

    /** The table's partitions, if this keeps a list of them. */
    Optional<PartitionList> partitions(TableHandle table, TableSchema schema);

    List<String> views(String database);

    Optional<ViewSchema> findView(TableName name);

    /** False if the name is taken. */
    boolean addView(TableName name, ViewSchema view);

    void replaceView(TableName name, ViewSchema view);

    void removeView(TableName name);

    /** Asks for the lock that Paimon's writers of this name take. */
    LockRequest requestLock(TableName name, Duration patience);

    @Override
    void close();

    /** A table's options and keys, as both kinds of metastore copy them for other programs to browse. */
    static Map<String, String> propertiesOf(TableSchema schema) {
        Map<String, String> properties = new LinkedHashMap<>(schema.options().asMap());
        List<String> bucketKeys =
                schema.rowType().project(schema.bucketKeyPositions()).names();
        Map.of("primary-key", schema.primaryKeys(), "partition", schema.partitionKeys(), "bucket-key", bucketKeys)
                .forEach((key, columns) -> {
                    if (!columns.isEmpty()) {
                        properties.put(key, String.join(",", columns));
                    }
                });
        return properties;
    }
}
