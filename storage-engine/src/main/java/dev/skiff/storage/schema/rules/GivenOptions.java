package dev.skiff.storage.schema.rules;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.Change;
import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Needs;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.option.UnknownKey;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import java.util.Map;

/**
 * Holds each option that a statement gives against its declaration. What a table already stores is not held to this:
 * other engines and earlier releases took anything, and their tables must go on working.
 */
final class GivenOptions {
    private GivenOptions() {}

    /** Checks the keys and values of CREATE or ALTER. A key of the user's own may have any value. */
    static void checkStorable(Map<String, String> given) {
        TableOptions options = new TableOptions(given);
        for (String key : given.keySet()) {
            Option option = KnownOptions.find(key).orElse(null);
            if (option == null) {
                checkIsUsersOwn(UnknownKey.of(key));
            } else if (option.change() == Change.NEVER) {
                throw ColumnRules.invalid("The option '" + key + "' cannot be stored. " + option.note());
            } else if (option.change() == Change.HINT_ONLY) {
                throw ColumnRules.invalid("The option '" + key + "' cannot be stored: only a hint can give it");
            } else {
                options.checkValue(key, option);
            }
        }
    }

    /** Refuses an option that means nothing to this kind of table, unless it only repeats the default. */
    static void checkHaveEffect(Map<String, String> given, TableSchema schema) {
        given.forEach((key, value) -> KnownOptions.find(key)
                .filter(option -> !option.isDefault(value) && !meets(schema, option.needs()))
                .ifPresent(option -> {
                    throw ColumnRules.invalid(
                            "The option '" + key + "' = '" + value + "' would have no effect: it needs "
                                    + option.needs().description());
                }));
    }

    static boolean meets(TableSchema schema, Needs needs) {
        return switch (needs) {
            case NOTHING -> true;
            case PRIMARY_KEY -> schema.hasPrimaryKey();
            case PARTITIONS -> !schema.partitionKeys().isEmpty();
            case AGGREGATION -> mergesBy(schema, "aggregation");
            case PARTIAL_UPDATE -> mergesBy(schema, "partial-update");
            case AGGREGATE_FUNCTIONS -> mergesBy(schema, "aggregation") || mergesBy(schema, "partial-update");
        };
    }

    private static boolean mergesBy(TableSchema schema, String engine) {
        return schema.hasPrimaryKey()
                && schema.options().string("merge-engine", "").equalsIgnoreCase(engine);
    }

    private static void checkIsUsersOwn(UnknownKey unknown) {
        if (unknown.kind() != UnknownKey.Kind.USERS_OWN && unknown.kind() != UnknownKey.Kind.DOUBTFUL) {
            String advice = unknown.nearest() == null
                    ? "; a note of your own needs a key that starts unlike Paimon's, such as 'my." + unknown.key() + "'"
                    : unknown.suggestion();
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT, "There is no table option '" + unknown.key() + "'" + advice);
        }
    }
}
