package dev.skiff.sql.function;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Every scalar function and operator, by name. */
public final class FunctionCatalog {
    private static final List<ScalarFunction> ALL = concat(
            Operator.values(),
            ConditionalFunction.values(),
            NumberFunction.values(),
            MathFunction.values(),
            StringFunction.values(),
            TextFunction.values(),
            PatternFunction.values(),
            EncodingFunction.values(),
            DatePartFunction.values(),
            DateFunction.values(),
            DateTextFunction.values(),
            ArrayFunction.values(),
            MapFunction.values(),
            JsonFunction.values(),
            SystemFunction.values());
    private static final Map<String, ScalarFunction> BY_NAME = index();

    private FunctionCatalog() {}

    /** In the order of the reference page. */
    public static List<ScalarFunction> all() {
        return ALL;
    }

    /** The function with this name or alias, in any case. */
    public static Optional<ScalarFunction> find(String name) {
        return Optional.ofNullable(BY_NAME.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Decides the types of a call, or says why there can be no such call. */
    public static BoundFunction bind(String name, List<Argument> arguments) {
        ScalarFunction function = find(name)
                .orElseThrow(() -> new SkiffException(ErrorCode.UNKNOWN_FUNCTION, "There is no function " + name));
        return function.bind(new Binding(function.declaration(), arguments));
    }

    private static List<ScalarFunction> concat(ScalarFunction[]... families) {
        List<ScalarFunction> functions = new ArrayList<>();
        for (ScalarFunction[] family : families) {
            functions.addAll(List.of(family));
        }
        return List.copyOf(functions);
    }

    private static Map<String, ScalarFunction> index() {
        Map<String, ScalarFunction> byName = new HashMap<>();
        for (ScalarFunction function : ALL) {
            for (String name : function.declaration().names()) {
                if (byName.put(name, function) != null) {
                    throw new IllegalStateException(name + " is declared twice");
                }
            }
        }
        return byName;
    }
}
