package dev.skiff.tck.options;

import dev.skiff.storage.option.KnownOptions;
import dev.skiff.storage.option.Option;
import dev.skiff.storage.option.OptionType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.Options;

/** Holds Skiff's declarations against the constants in one of Paimon's classes. */
final class PaimonOptions {
    private static final Map<String, Set<OptionType>> TYPES = Map.of(
            "String", Set.of(OptionType.TEXT, OptionType.COLUMNS),
            "Boolean", Set.of(OptionType.FLAG),
            "Integer", Set.of(OptionType.INTEGER, OptionType.COUNT),
            "Long", Set.of(OptionType.LONG, OptionType.LONG_COUNT),
            "Float", Set.of(OptionType.FRACTION),
            "Double", Set.of(OptionType.FRACTION),
            "MemorySize", Set.of(OptionType.SIZE),
            "Duration", Set.of(OptionType.DURATION),
            "Map", Set.of(OptionType.PER_LEVEL, OptionType.TEXT));
    /** Paimon lists these as integers for its docs alone, and the file formats read a flag and a list of columns. */
    private static final Set<String> MISTYPED = Set.of("parquet.enable.dictionary", "orc.column.encoding.direct");

    private PaimonOptions() {}

    static List<ConfigOption<?>> of(Class<?> holder) throws ReflectiveOperationException {
        List<ConfigOption<?>> options = new ArrayList<>();
        for (Field field : holder.getDeclaredFields()) {
            if (field.getType() == ConfigOption.class) {
                field.setAccessible(true);
                options.add((ConfigOption<?>) field.get(null));
            }
        }
        return options;
    }

    /** A line for each way in which a declaration differs from Paimon's. */
    static List<String> differences(List<ConfigOption<?>> options) throws ReflectiveOperationException {
        List<String> differences = new ArrayList<>();
        for (ConfigOption<?> theirs : options) {
            Option ours = KnownOptions.find(theirs.key()).orElse(null);
            if (ours == null || !ours.key().equals(theirs.key())) {
                differences.add(theirs.key() + " is not declared");
                continue;
            }
            List<String> olderNames = new ArrayList<>();
            theirs.fallbackKeys().forEach(name -> olderNames.add(name.getKey()));
            if (!olderNames.equals(ours.olderNames())) {
                differences.add(theirs.key() + " has the older names " + olderNames);
            }
            if (!hasDefault(theirs, ours)) {
                differences.add(theirs.key() + " has the default " + theirs.defaultValue());
            }
            if (!MISTYPED.contains(theirs.key()) && !hasType(theirs, ours)) {
                differences.add(theirs.key() + " has another type or other choices");
            }
        }
        return differences;
    }

    /** Paimon must make of our text what it makes of none. */
    private static boolean hasDefault(ConfigOption<?> theirs, Option ours) {
        Object expected = theirs.defaultValue();
        if (ours.defaultValue() == null) {
            return expected == null || expected.equals("") || expected.equals(Map.of());
        }
        return Objects.equals(expected, new Options(Map.of(theirs.key(), ours.defaultValue())).get(theirs));
    }

    private static boolean hasType(ConfigOption<?> theirs, Option ours) throws ReflectiveOperationException {
        Method getter = ConfigOption.class.getDeclaredMethod("getClazz");
        getter.setAccessible(true);
        Class<?> type = (Class<?>) getter.invoke(theirs);
        if (!type.isEnum()) {
            return TYPES.get(type.getSimpleName()).contains(ours.type());
        }
        return Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet())
                .equals(Set.copyOf(ours.choices()));
    }
}
