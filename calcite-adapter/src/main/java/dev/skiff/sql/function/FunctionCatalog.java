package dev.skiff.sql.function;

import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.json.JsonFunction;
import dev.skiff.sql.function.json.VariantFunction;
import dev.skiff.sql.function.nested.ArrayFunction;
import dev.skiff.sql.function.nested.ListFunction;
import dev.skiff.sql.function.nested.MapFunction;
import dev.skiff.sql.function.number.BitFunction;
import dev.skiff.sql.function.number.MathFunction;
import dev.skiff.sql.function.number.NumberFunction;
import dev.skiff.sql.function.records.RecordFunction;
import dev.skiff.sql.function.text.CipherFunction;
import dev.skiff.sql.function.text.ConversionFunction;
import dev.skiff.sql.function.text.EncodingFunction;
import dev.skiff.sql.function.text.HashFunction;
import dev.skiff.sql.function.text.PatternFunction;
import dev.skiff.sql.function.text.StringFunction;
import dev.skiff.sql.function.text.TextFunction;
import dev.skiff.sql.function.text.WordFunction;
import dev.skiff.sql.function.text.XmlFunction;
import dev.skiff.sql.function.time.DateFunction;
import dev.skiff.sql.function.time.DatePartFunction;
import dev.skiff.sql.function.time.DateTextFunction;
import dev.skiff.sql.function.time.TimeBuildingFunction;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every scalar function and operator, by name. A family's class is loaded only once a search gets as far as it. */
public final class FunctionCatalog {
    /** The families, the most used first. */
    private enum Family {
        OPERATOR,
        CONDITIONAL,
        STRING,
        DATE_PART,
        NUMBER,
        PATTERN,
        DATE,
        MATH,
        TEXT,
        DATE_TEXT,
        ARRAY,
        MAP,
        JSON,
        ENCODING,
        VARIANT,
        SYSTEM,
        COMPOSED(ComposedFunction.NAMES),
        LIST(ListFunction.NAMES),
        RECORD(RecordFunction.NAMES),
        HASH(HashFunction.NAMES),
        CONVERSION(ConversionFunction.NAMES),
        TIME_BUILDING(TimeBuildingFunction.NAMES),
        WORD(WordFunction.NAMES),
        BIT(BitFunction.NAMES),
        CIPHER(CipherFunction.NAMES),
        XML(XmlFunction.NAMES),
        ENGINE(EngineFunction.NAMES);

        /** The names of a rarely used family, each between spaces, so that a search for another need not load it. */
        private final @Nullable String names;

        private volatile @Nullable Map<String, ScalarFunction> byName;

        Family() {
            this(null);
        }

        Family(@Nullable String names) {
            this.names = names;
        }

        ScalarFunction[] functions() {
            return switch (this) {
                case OPERATOR -> Operator.values();
                case CONDITIONAL -> ConditionalFunction.values();
                case STRING -> StringFunction.values();
                case DATE_PART -> DatePartFunction.values();
                case NUMBER -> NumberFunction.values();
                case PATTERN -> PatternFunction.values();
                case DATE -> DateFunction.values();
                case MATH -> MathFunction.values();
                case TEXT -> TextFunction.values();
                case DATE_TEXT -> DateTextFunction.values();
                case ARRAY -> ArrayFunction.values();
                case MAP -> MapFunction.values();
                case JSON -> JsonFunction.values();
                case ENCODING -> EncodingFunction.values();
                case VARIANT -> VariantFunction.values();
                case ENGINE -> EngineFunction.values();
                case SYSTEM -> SystemFunction.values();
                case COMPOSED -> ComposedFunction.values();
                case LIST -> ListFunction.values();
                case RECORD -> RecordFunction.values();
                case HASH -> HashFunction.values();
                case CONVERSION -> ConversionFunction.values();
                case TIME_BUILDING -> TimeBuildingFunction.values();
                case WORD -> WordFunction.values();
                case BIT -> BitFunction.values();
                case CIPHER -> CipherFunction.values();
                case XML -> XmlFunction.values();
            };
        }

        @Nullable
        ScalarFunction find(String name) {
            if (names != null && !names.contains(" " + name + " ")) {
                return null;
            }
            Map<String, ScalarFunction> index = byName;
            if (index == null) {
                index = new HashMap<>();
                for (ScalarFunction function : functions()) {
                    for (String spelling : function.declaration().names()) {
                        index.put(spelling, function);
                    }
                }
                byName = index;
            }
            return index.get(name);
        }
    }

    private FunctionCatalog() {}

    /** Those that only the meanings of other dialects call. */
    public static List<ScalarFunction> unlisted() {
        return List.of(Family.ENGINE.functions());
    }

    /** Those that users are told of. */
    public static List<ScalarFunction> all() {
        return Arrays.stream(Family.values())
                .filter(family -> family != Family.ENGINE)
                .flatMap(family -> Arrays.stream(family.functions()))
                .toList();
    }

    /** The function with this name or alias, in any case. */
    public static Optional<ScalarFunction> find(String name) {
        String lowerCase = name.toLowerCase(Locale.ROOT);
        for (Family family : Family.values()) {
            ScalarFunction function = family.find(lowerCase);
            if (function != null) {
                return Optional.of(function);
            }
        }
        return Optional.empty();
    }

    /** Decides the types of a call, or says why there can be no such call. */
    public static BoundFunction bind(String name, List<Argument> arguments) {
        ScalarFunction function = find(name).orElse(null);
        if (function == null) {
            throw new SkiffException(ErrorCode.UNKNOWN_FUNCTION, "There is no function " + name);
        }
        return function.bind(new Binding(function.declaration(), name, arguments));
    }
}
