package dev.skiff.storage.schema.rules;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.Change;
import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Needs;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.option.UnknownKey;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TablePaths;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.type.Field;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The gate: it refuses, by name, each feature of Paimon that Skiff would otherwise misread or damage. For options it goes
 * by their declarations. Merge engines and file formats refuse what they do not know where they are chosen.
 */
public final class Features {
    public static final String QUERY_AUTH = "query-auth.enabled";

    private static final String BRANCH = "branch";

    private Features() {}

    /** Checks a schema with or without hints. Its columns are checked as they are read: {@link #checkColumnReadable}. */
    public static void checkReadable(TableSchema schema) {
        refuse("read", unreadable(schema));
    }

    /** Whether the table's catalog may hide rows and values from a user. */
    public static boolean isGuarded(TableSchema schema) {
        return schema.options().flag(QUERY_AUTH);
    }

    /** Refuses to show a guarded table's rows by any way but its guard, which hands out a schema without the option. */
    public static void checkUnguarded(TableSchema schema) {
        if (isGuarded(schema)) {
            throw refusal("read", describe(schema.options(), QUERY_AUTH) + " in this way");
        }
    }

    /** Checks what only a stream cannot do, beside {@link #checkReadable}. */
    static void checkStreamable(TableSchema schema) {
        refuse("stream", refusedOption(schema.options(), Use.STREAM));
    }

    public static void checkColumnReadable(TableSchema schema, Field column) {
        refuse("read", ColumnKinds.unreadable(column));
    }

    /** Checks for any change of rows or files, upkeep included. A branch is chosen by its store, not by a hint here. */
    public static void checkWritable(TableSchema schema) {
        refuse("write", unwritable(schema));
    }

    static boolean isWritable(TableSchema schema) {
        return unwritable(schema).isEmpty();
    }

    /** Checks the options as they are stored, before hints are laid over them. */
    public static void checkStoredOptions(TableSchema stored, String branch) {
        refuse("use", otherState(stored.options(), branch));
    }

    /** The error for a feature that shows in a table's files and not in its options. */
    public static SkiffException refusal(String action, String feature) {
        return new SkiffException(ErrorCode.UNSUPPORTED, "Skiff cannot " + action + " a table with " + feature);
    }

    private static void refuse(String action, Optional<String> feature) {
        if (feature.isPresent()) {
            throw refusal(action, feature.get());
        }
    }

    private static Optional<String> unreadable(TableSchema schema) {
        return refusedOption(schema.options(), Use.QUERY);
    }

    private static Optional<String> unwritable(TableSchema schema) {
        TableOptions options = schema.options();
        return refusedOption(options, Use.WRITE)
                .or(() -> unknownOption(schema))
                .or(() -> otherState(options, TablePaths.MAIN_BRANCH))
                .or(() -> ColumnKinds.unwritable(schema));
    }

    private static Optional<String> refusedOption(TableOptions options, Use use) {
        for (Map.Entry<String, String> entry : options.asMap().entrySet()) {
            Option option = KnownOptions.find(entry.getKey()).orElse(null);
            if (option != null && !option.allows(use, entry.getValue())) {
                return Optional.of(describe(options, entry.getKey()));
            }
        }
        return Optional.empty();
    }

    /**
     * An option that a later Paimon may have added, and that may change what a write must store. Reads go on with a
     * warning, since the key may as well be a user's, and tables that earlier releases made must open.
     */
    private static Optional<String> unknownOption(TableSchema schema) {
        for (String key : schema.options().asMap().keySet()) {
            // Users keep notes on columns under this prefix, and Paimon's own options there tune aggregate functions.
            boolean note = key.startsWith("fields.") && !GivenOptions.meets(schema, Needs.AGGREGATE_FUNCTIONS);
            if (!note
                    && UnknownKey.isStructural(key)
                    && KnownOptions.find(key).isEmpty()
                    && UnknownKey.of(key).kind() == UnknownKey.Kind.STRUCTURAL) {
                return Optional.of(describe(schema.options(), key)
                        + ", which it does not know and a later Paimon may follow. If no engine needs it,"
                        + " ALTER TABLE ... RESET it");
            }
        }
        return Optional.empty();
    }

    private static Optional<String> otherState(TableOptions options, String branch) {
        for (String key : options.asMap().keySet()) {
            Option option = KnownOptions.find(key).orElse(null);
            if (option != null
                    && option.change() == Change.HINT_ONLY
                    && !options.string(key, "").isBlank()
                    && !key.equals(BRANCH)) {
                return Optional.of(describe(options, key));
            }
        }
        return unless(options, BRANCH, branch);
    }

    private static Optional<String> unless(TableOptions options, String key, String harmless) {
        return options.string(key)
                .filter(value -> !value.equals(harmless)
                        && !value.toLowerCase(Locale.ROOT).equals(harmless))
                .map(value -> describe(options, key));
    }

    private static String describe(TableOptions options, String key) {
        return "the option '" + key + "' = '" + options.string(key, "") + "'";
    }
}
