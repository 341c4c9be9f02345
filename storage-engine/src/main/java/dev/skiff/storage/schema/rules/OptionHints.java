package dev.skiff.storage.schema.rules;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.option.UnknownKey;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import java.util.List;
import java.util.Map;

/** Refuses the hints that a statement would accept and then not follow. */
public final class OptionHints {
    /** Hints that only tune another option, each with the options of which one must be there. */
    private static final Map<String, List<String>> COMPANIONS = Map.of(
            "incremental-between-scan-mode", List.of("incremental-between", "incremental-between-timestamp"),
            "incremental-between-tag-to-snapshot", List.of("incremental-between"),
            "consumer.ignore-progress", List.of("consumer-id"));

    private OptionHints() {}

    /** Returns the schema with the hints laid over it. */
    public static TableSchema check(TableSchema stored, Map<String, String> hints, Use use) {
        if (use == Use.WRITE && !hints.isEmpty()) {
            // No hint may talk the gate round.
            Features.checkWritable(stored);
        }
        TableSchema hinted = stored.withOptions(hints);
        for (String key : hints.keySet()) {
            check(key, stored.options(), hinted.options(), use);
        }
        GivenOptions.checkHaveEffect(hints, hinted);
        ColumnOptions.mapNames(hints, (key, column) -> {
            if (stored.rowType().indexOf(column) < 0) {
                throw refusal(
                        key,
                        "names '" + column + "', which is not among "
                                + stored.rowType().names());
            }
            return column;
        });
        if (use == Use.STREAM) {
            Features.checkStreamable(hinted);
        }
        return hinted;
    }

    private static void check(String key, TableOptions stored, TableOptions hinted, Use use) {
        Option option = KnownOptions.find(key)
                .orElseThrow(() ->
                        refusal(key, "is no table option" + UnknownKey.of(key).suggestion()));
        String name = KnownOptions.currentName(key);
        hinted.checkValue(name, option);
        if (option.isSame(stored.string(name).orElse(null), hinted.string(name, ""))) {
            return;
        }
        if (!option.uses().contains(use)) {
            throw refusal(key, "has no effect on " + use.description());
        }
        List<String> companions = COMPANIONS.getOrDefault(name, List.of());
        if (!companions.isEmpty() && companions.stream().noneMatch(hinted::has)) {
            throw refusal(key, "has no effect without '" + companions.get(0) + "'");
        }
    }

    private static SkiffException refusal(String key, String why) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "The hint '" + key + "' " + why);
    }
}
