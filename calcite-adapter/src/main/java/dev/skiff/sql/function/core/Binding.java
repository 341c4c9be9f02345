package dev.skiff.sql.function.core;

import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A call on its way to a {@link BoundFunction}: the signature proposes its types, and the function may refine them. */
public final class Binding {
    private final Declaration declaration;
    private final String spelling;
    private final Signature signature;
    private final List<Argument> arguments;
    private final List<DataType> types = new ArrayList<>();
    private DataType common = SimpleType.NULL;
    private @Nullable DataType result;
    private boolean strict = true;
    private Volatility volatility = Volatility.NEVER_CHANGES;

    /** @param spelling the one of the function's names that the call has, which messages use */
    public Binding(Declaration declaration, String spelling, List<Argument> arguments) {
        this.declaration = declaration;
        this.spelling = spelling.toUpperCase(Locale.ROOT);
        this.arguments = arguments;
        this.signature = nearestSignature();
        List<Integer> alike = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            types.add(signature.typeAt(i).admit(arguments.get(i).type()));
            if (signature.typeAt(i) == ParameterType.T) {
                alike.add(i);
            }
        }
        if (!alike.isEmpty()) {
            common = unify(alike);
        }
    }

    public Signature signature() {
        return signature;
    }

    public int count() {
        return types.size();
    }

    public Argument argument(int position) {
        return arguments.get(position);
    }

    public List<Argument> arguments() {
        return arguments;
    }

    public DataType type(int position) {
        return types.get(position);
    }

    public TypeKind kind(int position) {
        return types.get(position).kind();
    }

    /** An argument that decides the result's type or the kernel, and so has to be written out. */
    public String literalText(int position) {
        if (arguments.get(position).constant() instanceof String text) {
            return text;
        }
        throw new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "Argument " + (position + 1) + " of " + spelling + " must be a string literal");
    }

    public Binding cast(int position, DataType type) {
        types.set(position, type);
        return this;
    }

    public Binding castAll(DataType type) {
        Collections.fill(types, type);
        return this;
    }

    /** Casts the arguments at the positions to their common type, and returns it. */
    public DataType unify(List<Integer> positions) {
        DataType type = TypeRules.unify(positions.stream().map(arguments::get).toList(), spelling);
        positions.forEach(position -> types.set(position, type));
        return type;
    }

    /** Refuses arguments that have no order or equality. */
    public Binding compares() {
        arguments.forEach(argument -> TypeRules.requireComparable(argument.type(), "compared by " + spelling));
        return this;
    }

    public Binding returns(DataType type) {
        result = type;
        return this;
    }

    /** Lets the kernel see rows in which an argument is NULL. */
    public Binding seesNulls() {
        strict = false;
        return this;
    }

    public Binding varies(Volatility newVolatility) {
        volatility = newVolatility;
        return this;
    }

    public BoundFunction kernel(Kernel kernel) {
        DataType resultType = result == null ? declaredResult() : result;
        boolean zoned = TypeRules.hasInstants(resultType) || types.stream().anyMatch(TypeRules::hasInstants);
        Volatility actual = zoned && volatility == Volatility.NEVER_CHANGES ? Volatility.PER_STATEMENT : volatility;
        return new BoundFunction(declaration.name(), spelling, types, resultType, strict, actual, kernel);
    }

    /** A kernel that computes one scalar at a time. */
    public BoundFunction eachRow(Row.Function function) {
        return kernel(call -> Row.map(call, function));
    }

    /** As {@link #eachRow(Row.Function)}, with a shortcut for batches in which only the first argument varies. */
    public BoundFunction eachRow(Function<Invocation, Shortcut> shortcut, Row.Function function) {
        return kernel(call -> {
            boolean applies = call.environment().context().allows(FastPath.TEXT_AS_BYTES)
                    && call.argumentCount() > 0
                    && !call.isConstant(0);
            for (int i = 1; i < call.argumentCount(); i++) {
                applies &= call.isConstant(i);
            }
            return Row.map(call, applies ? shortcut.apply(call) : Shortcut.NONE, function);
        });
    }

    public SkiffException mismatch() {
        String given = arguments.stream()
                .map(argument -> shownType(argument.type()))
                .collect(Collectors.joining(", ", "(", ")"));
        String forms = declaration.signatures().stream().map(Object::toString).collect(Collectors.joining(" or "));
        boolean operator = !Character.isLetter(declaration.name().charAt(0));
        return new SkiffException(
                ErrorCode.TYPE_MISMATCH,
                operator
                        ? "The operator " + spelling + " does not apply to " + given
                        : spelling + " cannot be called with " + given + "; it takes " + forms);
    }

    private static String shownType(DataType type) {
        if (type.equals(MixedInterval.TYPE)) {
            return "an INTERVAL of both months and days";
        }
        return (type.kind() == TypeKind.STRING ? StringType.STRING : type).toString();
    }

    private Signature nearestSignature() {
        Signature nearest = null;
        int least = Integer.MAX_VALUE;
        for (Signature candidate : declaration.signatures()) {
            int distance = distance(candidate);
            if (distance < least) {
                nearest = candidate;
                least = distance;
            }
        }
        if (nearest == null) {
            throw mismatch();
        }
        return nearest;
    }

    private int distance(Signature candidate) {
        if (!candidate.accepts(arguments.size())) {
            return Integer.MAX_VALUE;
        }
        int sum = 0;
        for (int i = 0; i < arguments.size(); i++) {
            DataType type = arguments.get(i).type();
            if (candidate.typeAt(i).admit(type) == null) {
                return Integer.MAX_VALUE;
            }
            sum += candidate.typeAt(i).distance(type);
        }
        return sum;
    }

    /** A result that is declared as a kind of type, such as NUMBER, has the type of the first argument of that kind. */
    private DataType declaredResult() {
        return switch (signature.result()) {
            case "T" -> common;
            case "TIMESTAMP" -> TypeRules.TIMESTAMP;
            case "TIMESTAMP_LTZ" -> TypeRules.INSTANT;
            case "ARRAY<STRING>" -> new ArrayType(StringType.STRING);
            case "MAP<STRING, STRING>" -> new MapType(StringType.STRING, StringType.STRING);
            case "NUMBER", "DATETIME", "INTERVAL", "ARRAY", "MAP" ->
                IntStream.range(0, types.size())
                        .filter(i -> signature.typeAt(i).name().equals(signature.result()))
                        .mapToObj(types::get)
                        .findFirst()
                        .orElseThrow();
            default -> ParameterType.valueOf(signature.result()).usualType();
        };
    }
}
