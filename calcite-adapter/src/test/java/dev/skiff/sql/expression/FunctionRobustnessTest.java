package dev.skiff.sql.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.ComposedFunction;
import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.function.core.ParameterType;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.core.Signature;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Calls every function with arguments of any types, fitting or not, in every shape. */
class FunctionRobustnessTest {
    private static final List<DataType> TYPES = Stream.concat(
                    Samples.FLAT_TYPES.stream(),
                    Stream.of(
                            new ArrayType(SimpleType.INT),
                            new ArrayType(StringType.STRING),
                            new ArrayType(new ArrayType(SimpleType.DOUBLE)),
                            new ArrayType(RowType.of(new Field("a", SimpleType.INT), new Field("b", SimpleType.DATE))),
                            new MapType(StringType.STRING, SimpleType.BIGINT),
                            new MultisetType(SimpleType.INT, true),
                            RowType.of(new Field("a", SimpleType.INT))))
            .toList();
    private static final List<String> WORDS = List.of(
            "year",
            "second",
            "nanosecond",
            "epoch",
            "week",
            "UTC",
            "hex",
            "g",
            "$.a[0]",
            "{\"a\": [1]}",
            "yyyy-MM",
            "%Y",
            "2024-02-29",
            "12",
            "99",
            "");

    private final Samples samples = new Samples(6);

    @Test
    void failuresAreExplainedAndShapesMakeNoDifference() {
        List<String> neverRun = new ArrayList<>();
        Set<String> faults = new TreeSet<>();
        for (ScalarFunction function : Stream.concat(
                        FunctionCatalog.all().stream(), FunctionCatalog.unlisted().stream())
                .toList()) {
            if (function instanceof ComposedFunction) {
                // It has no kernel: the planner replaces it by calls of the others.
                continue;
            }
            int runs = 0;
            for (int round = 0; round < Integer.getInteger("rounds", 40) || (runs == 0 && round < 2000); round++) {
                try {
                    runs += run(function, samples.pick(function.declaration().signatures())) ? 1 : 0;
                } catch (RuntimeException | AssertionError e) {
                    faults.add(function.declaration().name() + ": " + e + " at "
                            + Arrays.stream(e.getStackTrace())
                                    .filter(frame -> frame.getClassName().contains("skiff"))
                                    .findFirst());
                }
            }
            if (runs == 0) {
                neverRun.add(function.declaration().name());
            }
        }
        assertThat(faults).isEmpty();
        assertThat(neverRun).isEmpty();
    }

    @Test
    void noNameIsDeclaredTwice() {
        assertThat(FunctionCatalog.all().stream().flatMap(function -> function.declaration().names().stream()))
                .doesNotHaveDuplicates();
    }

    private boolean run(ScalarFunction function, Signature signature) {
        List<Vector> columns = new ArrayList<>();
        List<Expression> arguments = new ArrayList<>();
        int count = signature.required()
                + samples.random.nextInt(
                        signature.parameters().size() - signature.required() + (signature.repeats() ? 3 : 1));
        for (int i = 0; i < count; i++) {
            ParameterType wanted = signature
                    .parameters()
                    .get(Math.min(i, signature.parameters().size() - 1))
                    .type();
            List<DataType> fitting = TYPES.stream()
                    .filter(type -> type.kind()
                            .name()
                            .startsWith(wanted == ParameterType.DATETIME ? "TIMESTAMP" : wanted.name()))
                    .toList();
            DataType type = samples.pick(fitting.isEmpty() || samples.random.nextInt(6) == 0 ? TYPES : fitting);
            columns.add(samples.vector(type, 4));
            arguments.add(
                    switch (samples.random.nextInt(10)) {
                        case 0 -> Expressions.literal(SimpleType.NULL, null);
                        case 1, 2, 3 ->
                            type.kind() == TypeKind.STRING
                                    ? Expressions.literal(samples.pick(WORDS))
                                    : Expressions.literal(type, samples.value(type));
                        default -> Expressions.column(i, type);
                    });
        }
        Batch batch = new Batch(columns, 4);
        Expression call;
        Vector result;
        try {
            call = Expressions.call(function.declaration().name(), arguments);
            result = Evaluator.of(call, Samples.UTC).evaluate(batch);
        } catch (SkiffException e) {
            assertThat(e.code()).isNotEqualTo(ErrorCode.INTERNAL);
            return function.declaration().name().equals("raise_error");
        }
        assertThat(result.type()).as("%s", call).isEqualTo(call.type());
        assertThat(result.size()).isEqualTo(4);
        for (int row = 0; row < 4 && call.isDeterministic(); row++) {
            Batch alone = Batch.ofRows(batch.types(), List.of(batch.row(row)));
            assertThat(result.getObject(row))
                    .as("%s on %s", call, alone)
                    .isEqualTo(Evaluator.of(call, Samples.UTC).evaluate(alone).getObject(0));
        }
        return true;
    }
}
