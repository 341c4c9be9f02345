package dev.skiff.sql.command;

import dev.skiff.sql.command.Sources.Reference;
import dev.skiff.sql.command.Sources.Source;
import dev.skiff.sql.command.procedure.ProcedureCall;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.snapshot.Tag;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.stream.NetChanges;
import dev.skiff.storage.table.Table;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table functions that read what has changed in a table. */
final class ChangeFunctions {
    private static final String CONSUMER = "consumer";
    private static final String SINCE = "since";
    private static final String UNTIL = "until";

    private ChangeFunctions() {}

    static Relation changes(
            Execution execution, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        Map<String, @Nullable Object> given = new HashMap<>(options);
        for (int i = 1; i < Math.min(arguments.size(), 3); i++) {
            given.put(i == 1 ? SINCE : UNTIL, arguments.get(i));
        }
        if (given.size() != options.size() + arguments.size() - 1
                || given.containsValue(null)
                || !List.of(Set.of(CONSUMER), Set.of(SINCE), Set.of(SINCE, UNTIL))
                        .contains(given.keySet())) {
            throw usage(
                    name,
                    "either consumer => 'name', or the snapshot or tag since which, and perhaps that until which");
        }
        Table table = execution.table(tableName(name, arguments));
        if (given.containsKey(CONSUMER)) {
            return ConsumerRead.of(execution, table, consumer(given.get(CONSUMER)));
        }
        TableState now = given.containsKey(UNTIL)
                ? new TableState(table.store(), table.schema(), version(table.store(), given.get(UNTIL)))
                : committed(execution, table);
        Snapshot since = version(table.store(), given.get(SINCE));
        if (since != null) {
            if (since.id() >= now.nextSnapshotId()) {
                throw new SkiffException(
                        ErrorCode.INVALID_ARGUMENT,
                        name + " cannot start at snapshot " + since.id() + ", and end before it at "
                                + (now.nextSnapshotId() - 1));
            }
            NetChanges.check(since, now);
        }
        return table.changes(since, now, execution.context());
    }

    /** Spark's functions, each of which is a read with one hint. */
    static Relation incremental(
            Execution execution, String name, List<@Nullable Object> arguments, Map<String, @Nullable Object> options) {
        String hint = switch (name) {
            case "paimon_incremental_query" -> TimeTravel.INCREMENTAL;
            case "paimon_incremental_between_timestamp" -> TimeTravel.INCREMENTAL_TIMES;
            default -> TimeTravel.TO_AUTO_TAG;
        };
        boolean isRange = !hint.equals(TimeTravel.TO_AUTO_TAG);
        if (arguments.size() != (isRange ? 3 : 2)
                || !options.isEmpty()
                || arguments.stream().anyMatch(Objects::isNull)) {
            throw usage(name, isRange ? "a start and an end" : "the name of a tag");
        }
        QualifiedName table = tableName(name, arguments);
        String ends = arguments.stream().skip(1).map(ChangeFunctions::text).collect(Collectors.joining(","));
        return Sources.find(execution, new Reference(execution.databaseOf(table), table.name(), Map.of(hint, ends)))
                .map(source -> ((Source.Rows) source).relation())
                .orElseGet(() -> execution.table(table).relation(Map.of(hint, ends)));
    }

    /** The table as the transaction reads it. Changes lie between snapshots, so its own uncommitted ones could not be among them. */
    static TableState committed(Execution execution, Table table) {
        if (execution.transaction().changed(Transaction.nameOf(table)).isPresent()) {
            throw new SkiffException(
                    ErrorCode.INVALID_TRANSACTION_STATE,
                    "The open transaction has changed " + table.store().key()
                            + ", and changes() shows only what is committed; commit first");
        }
        TableState state = execution.transaction().read(table, execution.context());
        return new TableState(table.store(), state.schema(), state.snapshot());
    }

    private static QualifiedName tableName(String function, List<@Nullable Object> arguments) {
        if (!(arguments.get(0) instanceof String text)) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, function + " takes a table's name as text first, such as 'db.t'");
        }
        return ProcedureCall.tableName(text);
    }

    /** It becomes part of a file's name. */
    private static String consumer(@Nullable Object value) {
        if (value instanceof String name && name.matches("[^/\\\\:\\p{Cntrl}]{1,200}") && !name.isBlank()) {
            return name;
        }
        throw new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "A consumer's name is a text of 1 to 200 characters without / \\ or :, and not '" + value + "'");
    }

    /** As VERSION AS OF takes it; 0 stands for the empty table. */
    private static @Nullable Snapshot version(TableHandle store, @Nullable Object value) {
        String text = text(value);
        if (value instanceof String
                && (!text.matches("\\d{1,18}") || store.tags().find(text).isPresent())) {
            return store.tags().byName(text).snapshot();
        }
        if (!text.matches("\\d{1,18}")) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A range of changes lies between snapshot ids or tags, and not " + text);
        }
        long id = Long.parseLong(text);
        return id == 0
                ? null
                : store.snapshots()
                        .find(id)
                        .or(() -> store.tags().all().stream()
                                .map(Tag::snapshot)
                                .filter(tagged -> tagged.id() == id)
                                .findFirst())
                        .orElseThrow(() -> store.snapshots().missing(id));
    }

    private static String text(@Nullable Object value) {
        return value instanceof LocalDateTime time
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ')
                : String.valueOf(value instanceof Instant instant ? (Object) instant.toEpochMilli() : value);
    }

    private static SkiffException usage(String function, String rest) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, function + " takes a table's name, and then " + rest);
    }
}
