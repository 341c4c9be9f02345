package dev.skiff.storage.schema.rules;

import dev.skiff.storage.option.Change;
import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.option.Support;
import dev.skiff.storage.option.UnknownKey;
import dev.skiff.storage.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A stored option that does nothing in Skiff.
 *
 * @param reason the rest of a sentence that starts with the option
 * @param needless whether it does nothing in Paimon 2.0 either
 * @param canReset whether ALTER TABLE can remove it from a table with data, and no engine would miss it
 */
public record IdleOption(String key, String reason, boolean needless, boolean canReset) {
    /** Those of a table, but for the keys that look like its users' own notes. */
    public static List<IdleOption> of(TableSchema schema) {
        List<IdleOption> idle = new ArrayList<>();
        schema.options()
                .asMap()
                .forEach((key, value) -> KnownOptions.find(key)
                        .map(option -> known(key, value, option, schema))
                        .orElseGet(() -> unknown(UnknownKey.of(key)))
                        .ifPresent(idle::add));
        return idle;
    }

    private static Optional<IdleOption> known(String key, String value, Option option, TableSchema schema) {
        if (option.isDefault(value)) {
            return Optional.empty();
        }
        if (!GivenOptions.meets(schema, option.needs())) {
            boolean free = option.change() != Change.WHILE_EMPTY && option.change() != Change.STAYS_ON;
            return Optional.of(new IdleOption(
                    key, "has no effect: it needs " + option.needs().description(), true, free));
        }
        if (option.change() == Change.NEVER && option.support() == Support.HARMLESS && !key.equals("path")) {
            return Optional.of(new IdleOption(key, "has no effect. " + option.note(), true, false));
        }
        return option.support() == Support.LEFT_TO_PAIMON
                ? Optional.of(
                        new IdleOption(key, "is left to Paimon's own jobs: with Skiff, " + option.note(), false, false))
                : Optional.empty();
    }

    private static Optional<IdleOption> unknown(UnknownKey key) {
        return switch (key.kind()) {
            case SLIP -> Optional.of(new IdleOption(key.key(), "is no option" + key.suggestion(), true, true));
            case STRUCTURAL, TUNING ->
                Optional.of(new IdleOption(
                        key.key(),
                        "is unknown to Paimon 2.0, though a later one may follow it" + key.suggestion(),
                        true,
                        false));
            case DOUBTFUL, USERS_OWN -> Optional.empty();
        };
    }
}
