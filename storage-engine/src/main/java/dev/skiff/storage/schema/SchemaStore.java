package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/** The schemas of one branch, as they are at each call. A table that is gone has none. */
public interface SchemaStore {
    TableName table();

    /** Whether the table does. */
    boolean exists();

    /** Every id, ascending. */
    List<Long> ids();

    /** The current schema; none if the table does not exist. */
    Optional<TableSchema> findLatest();

    default TableSchema latest() {
        return findLatest().orElseThrow(this::gone);
    }

    /** The schema with this id, if it is there. */
    Optional<TableSchema> find(long id);

    /** As {@link #find}, but a missing one is an error. See {@link #remembering}. */
    TableSchema byId(long id);

    /** Every schema, oldest first. */
    default List<TableSchema> all() {
        List<Long> ids = ids();
        if (ids.isEmpty()) {
            throw gone();
        }
        return ids.stream().map(this::byId).toList();
    }

    /** Whether this is the table that had the schema. One that is made again has the same ids, but not the same times. */
    default boolean isSameTable(TableSchema seen) {
        return ids().contains(seen.id()) && byId(seen.id()).equals(seen);
    }

    /** Schemas by id for the length of one statement, each read once. Several threads may use it. */
    default LongFunction<TableSchema> remembering() {
        Map<Long, TableSchema> known = new ConcurrentHashMap<>();
        return id -> known.computeIfAbsent(id, this::byId);
    }

    /** The error for a table that was there when the work began. */
    default SkiffException gone() {
        return new SkiffException(
                ErrorCode.UNKNOWN_TABLE, "The table " + table() + " does not exist: it was dropped or renamed");
    }
}
