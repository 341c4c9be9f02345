package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.Change;
import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.ColumnOptions;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Which options may change once a table has files, for good or for one statement: see each one's {@link Change}. */
public final class OptionChanges {
    /** These decide where a row goes or what a write owes, so a write that began under another value cannot land. */
    private static final List<String> BINDING = List.of("bucket", "changelog-producer", "deletion-vectors.enabled");

    private static final String VECTORS = "deletion-vectors.enabled";
    private static final String NULLABLE_KEYS = "primary-key.nullable";
    private static final String LEVELS = "num-levels";

    private OptionChanges() {}

    /** The number of levels follows the compaction trigger unless it is set, and files that are there need it to stay. */
    public static TableSchema keepingLevels(TableSchema before, TableSchema after) {
        return before.hasPrimaryKey()
                        && !before.options().has(LEVELS)
                        && !after.options().has(LEVELS)
                        && before.levelCount() != after.levelCount()
                ? after.with(after.options().with(Map.of(LEVELS, Integer.toString(before.levelCount()))))
                : after;
    }

    /** An option whose change a write that is under way cannot follow. */
    static Optional<String> changedForWriters(TableSchema before, TableSchema after) {
        TableOptions old = withColumnIds(before);
        TableOptions now = withColumnIds(after);
        return changed(old, now).stream()
                .filter(option -> option.change() == Change.WHILE_EMPTY || BINDING.contains(option.key()))
                .map(Option::key)
                .findFirst();
    }

    public static void checkHints(TableSchema schema, TableSchema withHints) {
        for (Option option : changed(schema.options(), withHints.options())) {
            if (!option.change().allowsHints()) {
                throw refusal(option.key(), "be changed by a hint");
            }
            checkStaysOn(option, withHints.options());
        }
        checkClusteringStays(schema, withHints);
        MergeChanges.between(schema, withHints).stream().findFirst().ifPresent(demand -> {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The " + demand.subject() + " cannot be changed by a hint: the table's files would be read as"
                            + " other rows. ALTER TABLE can change it");
        });
    }

    /** Checks ALTER TABLE on a table that has files. */
    static void checkAlter(TableSchema old, TableSchema next) {
        TableOptions before = withColumnIds(old);
        TableOptions after = withColumnIds(next);
        for (Option option : changed(before, after)) {
            if (option.change() == Change.WHILE_EMPTY) {
                throw refusal(option.key(), "change once the table has data");
            }
            checkStaysOn(option, after);
        }
        checkClusteringStays(old, next);
        if ((before.integer("bucket", -1) == -1) != (after.integer("bucket", -1) == -1)) {
            throw refusal("bucket", "change to or from -1 once the table has data");
        }
        if (before.flag(VECTORS) != after.flag(VECTORS) && !before.flag("deletion-vectors.modifiable")) {
            throw refusal(VECTORS, "change once the table has data, unless 'deletion-vectors.modifiable' is set");
        }
        // Releases that did not know the option stored it without effect, and their tables may lose it again.
        if (before.has(NULLABLE_KEYS)
                && !before.string(NULLABLE_KEYS).equals(after.string(NULLABLE_KEYS))
                && old.keyType().fields().stream().anyMatch(Field::nullable)) {
            throw refusal(NULLABLE_KEYS, "change while a column of the key allows NULL");
        }
    }

    /** The options with each column named by its id, so that a rename makes no difference. */
    static TableOptions withColumnIds(TableSchema schema) {
        RowType columns = schema.rowType();
        return new TableOptions(ColumnOptions.mapNames(
                schema.options().asMap(),
                (key, name) -> Names.match(name, columns.names())
                        .map(exact -> Integer.toString(
                                columns.field(columns.indexOf(exact)).id()))
                        .orElse("?")));
    }

    /** The manifests of such a table have values of these columns in place of keys. */
    private static void checkClusteringStays(TableSchema old, TableSchema next) {
        if (old.overridesKeyOrder() && !clusteringColumns(old).equals(clusteringColumns(next))) {
            throw refusal(
                    "clustering.columns", "change, nor can the types of its columns, under 'pk-clustering-override'");
        }
    }

    private static List<Map.Entry<Integer, DataType>> clusteringColumns(TableSchema schema) {
        return schema.rowType().project(schema.clusteringPositions()).fields().stream()
                .map(column -> Map.entry(column.id(), column.type()))
                .toList();
    }

    private static void checkStaysOn(Option changed, TableOptions after) {
        if (changed.change() == Change.STAYS_ON && !after.flag(changed.key())) {
            throw refusal(changed.key(), "be switched off once the table has data");
        }
    }

    /** The declared options that mean something else than they did. */
    private static List<Option> changed(TableOptions before, TableOptions after) {
        return Stream.concat(before.asMap().keySet().stream(), after.asMap().keySet().stream())
                .map(KnownOptions::currentName)
                .distinct()
                .flatMap(key -> KnownOptions.find(key)
                        .filter(option -> !option.isSame(
                                before.string(key).orElse(null),
                                after.string(key).orElse(null)))
                        .stream())
                .toList();
    }

    private static SkiffException refusal(String key, String what) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "The option '" + key + "' cannot " + what);
    }
}
