package dev.skiff.sql.function.core;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.BooleanVector;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's use of a function at one place in an expression. It shows the kernel the current batch's arguments, each
 * either flat or constant, and keeps what is worth keeping from one batch to the next.
 */
public final class Invocation {
    /** The length of all the patterns that are kept compiled. */
    private static final int MAX_PATTERN_CHARACTERS = 1 << 15;

    private final BoundFunction function;
    private final Environment environment;
    private final FlatVector[] values;

    /** For each argument 0 if it is constant and -1 if not, so that a row's index is found without a branch. */
    private final int[] rowMasks;

    private final @Nullable FlatVector[] repeated;
    private Vector @Nullable [] given;
    private int size;
    private long @Nullable [] validity;
    private final Memo forRows = new Memo();
    private final Memo forShortcut = new Memo();
    private final Map<List<String>, Object> patterns = new HashMap<>();
    private long patternCharacters;

    public Invocation(BoundFunction function, Environment environment) {
        this.function = function;
        this.environment = environment;
        int count = function.argumentTypes().size();
        values = new FlatVector[count];
        rowMasks = new int[count];
        repeated = new FlatVector[count];
    }

    /** The function of the arguments, which may have any shape. No kernel sees the padding of a CHAR. */
    public Vector apply(Vector[] arguments, int rows) {
        BatchTooLarge.check(Arrays.asList(arguments), rows);
        size = rows;
        validity = null;
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof ConstantVector constant) {
                if (function.strict() && constant.mayHaveNulls()) {
                    return ConstantVector.of(function.resultType(), null, rows);
                }
                values[i] = Chars.trim(constant.value()).flatten();
                rowMasks[i] = 0;
            } else {
                values[i] = Chars.trim(arguments[i]).flatten();
                rowMasks[i] = -1;
                validity = function.strict() ? Bits.and(validity, values[i].validity(), rows) : null;
            }
        }
        given = arguments;
        FlatVector result = function.kernel().apply(this);
        given = null;
        Arrays.fill(values, null);
        return result;
    }

    public int size() {
        return size;
    }

    /** The rows that a strict function has to compute: those where no argument is NULL. */
    public long @Nullable [] validity() {
        return validity;
    }

    /** The argument's values: one for each row, or a single one if it is constant. See {@link #index}. */
    public FlatVector argument(int argument) {
        return values[argument];
    }

    /** The argument as it was given, with the padding that a CHAR is stored with. */
    public Vector untrimmed(int argument) {
        return Objects.requireNonNull(given)[argument];
    }

    public int argumentCount() {
        return values.length;
    }

    public DataType resultType() {
        return function.resultType();
    }

    public String name() {
        return function.name();
    }

    Environment environment() {
        return environment;
    }

    public ZoneId zone() {
        return environment.zone();
    }

    public boolean isLive(int row) {
        return validity == null || Bits.get(validity, row);
    }

    public boolean isConstant(int argument) {
        return rowMasks[argument] == 0;
    }

    /** Where a row's value lies in {@link #argument}. */
    public int index(int argument, int row) {
        return row & rowMasks[argument];
    }

    /** The argument with at least a slot for each row. Repeating a constant lets one plain loop serve every shape. */
    public FlatVector expanded(int argument) {
        FlatVector value = values[argument];
        if (!isConstant(argument) || size <= 1) {
            return value;
        }
        FlatVector copies = repeated[argument];
        if (copies == null || copies.size() < size || copies.compareNullsLast(0, value, 0) != 0) {
            copies = value.gather(new int[size], size);
            repeated[argument] = copies;
        }
        return copies;
    }

    public int[] ints(int argument) {
        return ((IntVector) expanded(argument)).values();
    }

    public long[] longs(int argument) {
        return ((LongVector) expanded(argument)).values();
    }

    public double[] doubles(int argument) {
        return ((DoubleVector) expanded(argument)).values();
    }

    public BytesVector bytes(int argument) {
        return (BytesVector) values[argument];
    }

    @Nullable
    Object scalar(int argument, int row) {
        return values[argument].getObject(index(argument, row));
    }

    /** Something costly to make. It is made again only when the key differs from the last. */
    public <T> T remember(Object key, Supplier<T> maker) {
        return forRows.get(key, maker);
    }

    /** As {@link #remember}, but the first patterns stay too, since a join brings the same ones again for each row. */
    @SuppressWarnings("unchecked")
    public <T> T rememberPattern(String pattern, String option, Supplier<T> compiler) {
        List<String> key = List.of(pattern, option);
        return remember(key, () -> {
            T compiled = (T) patterns.get(key);
            if (compiled == null) {
                compiled = compiler.get();
                patternCharacters += pattern.length() + option.length();
                if (patternCharacters <= MAX_PATTERN_CHARACTERS) {
                    patterns.put(key, compiled);
                }
            }
            return compiled;
        });
    }

    /** As {@link #remember}, but apart from what the rows need that the {@link Shortcut} leaves. */
    public <T> T rememberForShortcut(Object key, Supplier<T> maker) {
        return forShortcut.get(key, maker);
    }

    /** A constant argument that may be left out. */
    public String constantText(int argument, String absent) {
        return argument < values.length ? bytes(argument).getString(0) : absent;
    }

    /** The call as it stands for one row, for messages. */
    public String describe(int row) {
        String name = function.spelling();
        StringJoiner text = Character.isLetter(name.charAt(0))
                ? new StringJoiner(", ", name + "(", ")")
                : new StringJoiner(" " + name + " ");
        for (int i = 0; i < values.length; i++) {
            text.add(ValueText.quoted(scalar(i, row), values[i].type(), zone()));
        }
        return text.toString();
    }

    public SkiffException invalid(int row, String reason) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, "Cannot compute " + describe(row) + ": " + reason);
    }

    public SkiffException overflow(int row) {
        return new SkiffException(
                ErrorCode.NUMERIC_OVERFLOW,
                "Numeric overflow: the result of " + describe(row) + " does not fit " + resultType());
    }

    public SkiffException divisionByZero(int row) {
        return new SkiffException(ErrorCode.DIVISION_BY_ZERO, "Division by zero in " + describe(row));
    }

    public IntVector result(int[] results) {
        return new IntVector(resultType(), results, validity, size);
    }

    public LongVector result(long[] results) {
        return new LongVector(resultType(), results, validity, size);
    }

    public DoubleVector result(double[] results) {
        return new DoubleVector(resultType(), results, validity, size);
    }

    public BooleanVector truth(long[] bits) {
        return new BooleanVector(bits, validity, size);
    }

    private static final class Memo {
        private @Nullable Object key;
        private @Nullable Object value;

        @SuppressWarnings("unchecked")
        <T> T get(Object wanted, Supplier<T> maker) {
            if (value == null || !wanted.equals(key)) {
                value = maker.get();
                key = wanted;
            }
            return (T) value;
        }
    }
}
