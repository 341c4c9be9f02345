package dev.skiff.storage.schema.rules;

import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.option.Support;
import dev.skiff.storage.option.UnknownKey;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.TableOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a user is told of the options that Skiff accepts and does not act on. */
public final class OptionWarnings {
    private OptionWarnings() {}

    /** For the options that CREATE or ALTER stores. */
    public static List<String> ofGiven(Map<String, String> options) {
        List<String> warnings = new ArrayList<>();
        options.forEach((key, value) -> {
            Option option = KnownOptions.find(key).orElse(null);
            if (option != null && isLeftToPaimon(option, value)) {
                warnings.add(leftToPaimon(key, option));
            } else if (option == null && UnknownKey.of(key).kind() == UnknownKey.Kind.DOUBTFUL) {
                warnings.add(unknown(key));
            }
        });
        return warnings;
    }

    /** For the options of a table that is put to this use, hints included. */
    public static List<String> of(TableOptions options, Use use) {
        List<String> warnings = new ArrayList<>();
        for (Map.Entry<String, String> entry : options.asMap().entrySet()) {
            String key = entry.getKey();
            Option option = KnownOptions.find(key).orElse(null);
            if (option == null) {
                if (mayBearOn(key, use)) {
                    warnings.add(unknown(key));
                }
            } else if (option.uses().contains(use) && isLeftToPaimon(option, entry.getValue())) {
                warnings.add(leftToPaimon(key, option));
            }
        }
        return warnings;
    }

    private static boolean mayBearOn(String unknownKey, Use use) {
        return UnknownKey.isStructural(unknownKey)
                ? use != Use.HISTORY_LISTING
                : use == Use.WRITE && UnknownKey.kindByFamily(unknownKey) == UnknownKey.Kind.TUNING;
    }

    private static boolean isLeftToPaimon(Option option, String value) {
        return option.support() == Support.LEFT_TO_PAIMON && !option.isDefault(value);
    }

    private static String leftToPaimon(String key, Option option) {
        return "The option '" + key + "' is left to Paimon's own jobs: with Skiff, " + option.note();
    }

    private static String unknown(String key) {
        return "Skiff knows no option '" + key + "', and passes over it"
                + UnknownKey.of(key).suggestion();
    }
}
