package dev.skiff.sql.command.procedure;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The procedures of the database {@code sys}, with the names and parameters that they have in Flink. */
public enum Procedure {
    COMPACT(
            "Merges a table's files, in all or some partitions; with order_by it sorts an append table.",
            optional("partitions"),
            optional("order_strategy"),
            optional("order_by"),
            optional("options"),
            optional("where"),
            optional("partition_idle_time"),
            optional("compact_strategy")),
    EXPIRE_SNAPSHOTS(
            "Removes old snapshots, and the files that only they need.",
            new Field("retain_max", SimpleType.INT),
            new Field("retain_min", SimpleType.INT),
            optional("older_than"),
            new Field("max_deletes", SimpleType.INT),
            optional("options")),
    REMOVE_ORPHAN_FILES(
            "Removes the files that no snapshot, tag or branch names, if they are a day old or older than a time.",
            optional("older_than"),
            new Field("dry_run", SimpleType.BOOLEAN),
            new Field("parallelism", SimpleType.INT),
            optional("mode")),
    CREATE_TAG(
            "Names a snapshot, by default the latest, and keeps its files.",
            required("tag"),
            new Field("snapshot_id", SimpleType.BIGINT),
            optional("time_retained")),
    DELETE_TAG("Deletes tags, with commas between them.", required("tag")),
    ROLLBACK_TO(
            "Takes a table back to a tag or snapshot, and removes the later ones.",
            optional("tag"),
            new Field("snapshot_id", SimpleType.BIGINT)),
    CREATE_BRANCH(
            "Starts a branch at a tag or, without one, with no rows.",
            required("branch"),
            optional("tag"),
            new Field("ignoreIfExists", SimpleType.BOOLEAN)),
    DELETE_BRANCH("Deletes branches, with commas between them.", required("branch")),
    FAST_FORWARD("Gives a table the history of one of its branches.", required("branch")),
    RESET_CONSUMER(
            "Sets the snapshot at which a streaming reader goes on or, without one, forgets the reader.",
            required("consumer_id"),
            new Field("next_snapshot_id", SimpleType.BIGINT)),
    REPAIR(
            "Makes a JDBC or Hive catalog agree with the files of a table ('db.t'), of a database ('db'), or of all.",
            List.of(optional("table")));

    public static final String DATABASE = "sys";

    private final String description;
    private final List<Field> parameters;

    Procedure(String description, Field... afterTable) {
        this(
                description,
                Stream.concat(Stream.of(required("table")), Stream.of(afterTable))
                        .toList());
    }

    Procedure(String description, List<Field> parameters) {
        this.description = description;
        this.parameters = parameters;
    }

    private static Field required(String name) {
        return new Field(name, StringType.STRING, false);
    }

    private static Field optional(String name) {
        return new Field(name, StringType.STRING);
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String description() {
        return description;
    }

    /** In the order of their positions. Those that may be NULL may be left out. */
    public List<Field> parameters() {
        return parameters;
    }

    /** The columns of the one row that a call returns. */
    public List<Field> results() {
        return switch (this) {
            case EXPIRE_SNAPSHOTS -> List.of(count("expired_snapshots"));
            case REMOVE_ORPHAN_FILES -> List.of(count("files"), count("bytes"));
            case ROLLBACK_TO -> List.of(count("previous_snapshot_id"), count("current_snapshot_id"));
            default -> List.of(required("result"));
        };
    }

    private static Field count(String name) {
        return new Field(name, SimpleType.BIGINT, false);
    }
}
