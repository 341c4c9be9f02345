package dev.skiff.sql.function.nested;

import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.Invocation;
import dev.skiff.sql.function.core.Limits;
import dev.skiff.sql.function.core.Row;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.DoubleVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that place the elements of arrays, and that take arrays of numbers as vectors. */
public enum ListFunction implements ScalarFunction {
    GET(
            "get(list ARRAY, index INT) ANY",
            "The element at the index, counted from 0; NULL if there is none.",
            "get(ARRAY[7, 8], 1) => 8"),
    ARRAY_INSERT(
            "array_insert(list ARRAY, index INT, element ANY) ARRAY",
            "With the element at the index, counted from 1, or from the end if negative. NULLs fill any gap.",
            "array_insert(ARRAY[7], 3, 9) => [7, NULL, 9]"),
    ARRAYS_ZIP(
            "arrays_zip(list ARRAY...) ARRAY; (lists ANY) ARRAY",
            "A ROW for each place in the arrays, which may be the fields of a ROW. Its fields are named as their columns, or else from 0.",
            "arrays_zip(ARRAY[7, 8], ARRAY['a']) => [(7, a), (8, NULL)]"),
    SHUFFLE("shuffle(list ARRAY) ARRAY", "In a random order.", "shuffle(ARRAY[7, 7]) => [7, 7]"),
    DOT_PRODUCT(
            "array_dot_product, array_inner_product, list_dot_product, list_inner_product(a ARRAY, b ARRAY) DOUBLE",
            "The sum of the products. Here and below, the arrays have one length and no NULL.",
            "array_dot_product(ARRAY[1, 2], ARRAY[3, 4]) => 11.0"),
    COSINE_SIMILARITY(
            "array_cosine_similarity, list_cosine_similarity(a ARRAY, b ARRAY) DOUBLE",
            "The cosine of the angle between two vectors; NULL if one is zero.",
            "array_cosine_similarity(ARRAY[1, 0], ARRAY[0, 2]) => 0.0"),
    DISTANCE(
            "array_distance, list_distance(a ARRAY, b ARRAY) DOUBLE",
            "The Euclidean distance.",
            "array_distance(ARRAY[1, 1], ARRAY[4, 5]) => 5.0");

    /** Being a constant, this can be read without loading the class. */
    public static final String NAMES = " get array_insert arrays_zip shuffle array_dot_product array_inner_product"
            + " list_dot_product list_inner_product array_cosine_similarity list_cosine_similarity array_distance"
            + " list_distance ";

    private final Declaration declaration;

    ListFunction(String spec, String doc, String example) {
        declaration = new Declaration(Category.ARRAY, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case GET -> NestedKernels.bindIndex(call, true);
            case ARRAY_INSERT ->
                ArrayFunction.withElement(call, 0, 2)
                        .seesNulls()
                        .eachRow(row -> row.nullable(0) == null || row.nullable(1) == null ? null : insert(row));
            case ARRAYS_ZIP -> zip(call);
            case SHUFFLE -> call.varies(Volatility.PER_ROW).eachRow(ListFunction::shuffle);
            case DOT_PRODUCT, COSINE_SIMILARITY, DISTANCE ->
                call.castAll(new ArrayType(SimpleType.DOUBLE)).kernel(this::measure);
        };
    }

    private static List<@Nullable Object> insert(Row row) {
        long index = row.integer(1);
        if (index == 0) {
            throw row.invalid("elements are counted from 1");
        }
        List<@Nullable Object> elements = new ArrayList<>(row.list(0));
        int size = Limits.checkArray(Math.max(elements.size() + 1, Math.abs(index)));
        elements.addAll(index > 0 ? elements.size() : 0, Collections.nCopies(size - 1 - elements.size(), null));
        elements.add((int) (index > 0 ? index - 1 : size + index), row.nullable(2));
        return elements;
    }

    private static List<@Nullable Object> shuffle(Row row) {
        List<@Nullable Object> elements = new ArrayList<>(row.list(0));
        Collections.shuffle(elements, ThreadLocalRandom.current());
        return elements;
    }

    private static BoundFunction zip(Binding call) {
        List<Field> lists = call.type(0) instanceof RowType row
                ? row.fields()
                : IntStream.range(0, call.count())
                        .mapToObj(i -> new Field(String.valueOf(i), call.type(i)))
                        .toList();
        List<Field> fields = new ArrayList<>();
        for (Field list : lists) {
            if (list.type().kind() != TypeKind.ARRAY && list.type().kind() != TypeKind.NULL) {
                throw new SkiffException(ErrorCode.TYPE_MISMATCH, "ARRAYS_ZIP takes arrays, not " + list.type());
            }
            fields.add(new Field(list.name(), list.type() instanceof ArrayType array ? array.element() : list.type()));
        }
        return call.returns(new ArrayType(new RowType(fields)))
                .eachRow(row -> zip(
                        row.type(0) instanceof RowType
                                ? row.list(0)
                                : IntStream.range(0, row.count())
                                        .mapToObj(row::nullable)
                                        .toList()));
    }

    private static @Nullable List<?> zip(List<@Nullable Object> values) {
        if (values.stream().anyMatch(Objects::isNull)) {
            return null;
        }
        List<? extends List<?>> lists =
                values.stream().map(value -> (List<?>) value).toList();
        return IntStream.range(0, lists.stream().mapToInt(List::size).max().orElse(0))
                .mapToObj(i -> lists.stream()
                        .map(list -> i < list.size() ? list.get(i) : null)
                        .toList())
                .toList();
    }

    private FlatVector measure(Invocation call) {
        ListVector left = (ListVector) call.argument(0);
        ListVector right = (ListVector) call.argument(1);
        DoubleVector.Builder results = new DoubleVector.Builder(call.resultType(), call.size());
        for (int row = 0; row < call.size(); row++) {
            int a = call.index(0, row);
            int b = call.index(1, row);
            if (!call.isLive(row)) {
                results.appendNull();
            } else if (left.length(a) != right.length(b)) {
                throw call.invalid(row, "the arrays differ in length");
            } else if (hasNull(left, a) || hasNull(right, b)) {
                throw call.invalid(row, "an element is NULL");
            } else {
                results.appendObject(
                        measure(numbers(left), left.start(a), numbers(right), right.start(b), left.length(a)));
            }
        }
        return results.build();
    }

    private @Nullable Double measure(double[] xs, int xStart, double[] ys, int yStart, int length) {
        double sum = 0;
        double xSquares = 0;
        double ySquares = 0;
        for (int i = 0; i < length; i++) {
            double x = xs[xStart + i];
            double y = ys[yStart + i];
            sum += this == DISTANCE ? (x - y) * (x - y) : x * y;
            xSquares += x * x;
            ySquares += y * y;
        }
        if (this != COSINE_SIMILARITY) {
            return this == DISTANCE ? Math.sqrt(sum) : sum;
        }
        return xSquares == 0 || ySquares == 0 ? null : Math.max(-1, Math.min(1, sum / Math.sqrt(xSquares * ySquares)));
    }

    private static double[] numbers(ListVector lists) {
        return ((DoubleVector) lists.entries()).values();
    }

    private static boolean hasNull(ListVector lists, int row) {
        return lists.entries().mayHaveNulls()
                && IntStream.range(lists.start(row), lists.end(row)).anyMatch(lists.entries()::isNull);
    }
}
