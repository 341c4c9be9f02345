package dev.skiff.sql.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Bits;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Checks an expression over a batch against a plain function of each row. */
final class Oracle {
    private Oracle() {}

    /**
     * The expected value of a row is an {@link ErrorCode} if it must fail. Failing rows are checked alone, and the
     * others together with NULL in their place, which must hide whatever made them fail.
     */
    static void check(Expression expression, Batch batch, Function<List<Object>, Object> expected) {
        Evaluator evaluator = Evaluator.of(expression, Samples.UTC);
        long[] sound = Bits.all(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            if (expected.apply(batch.row(row)) instanceof ErrorCode code) {
                Bits.clear(sound, row);
                Batch alone = batch.slice(row, 1);
                assertThatThrownBy(() -> evaluator.evaluate(alone), "%s on %s", expression, alone)
                        .isInstanceOfSatisfying(
                                SkiffException.class,
                                e -> assertThat(e.code())
                                        .as("%s on %s", expression, alone)
                                        .isEqualTo(code));
            }
        }
        Batch rest = Bits.count(sound, batch.size()) == batch.size() ? batch : hide(batch, sound);
        Vector actual = evaluator.evaluate(rest);
        assertThat(actual.type()).isEqualTo(expression.type());
        assertThat(actual.size()).isEqualTo(rest.size());
        List<Integer> trueRows = new ArrayList<>();
        for (int row = 0; row < rest.size(); row++) {
            Object wanted = expected.apply(rest.row(row));
            if (!Objects.equals(actual.getObject(row), wanted)) {
                assertThat(actual.getObject(row))
                        .as("%s on %s of %s", expression, rest.row(row), rest.types())
                        .isEqualTo(wanted);
            }
            if (Boolean.TRUE.equals(wanted)) {
                trueRows.add(row);
            }
        }
        if (expression.type() == SimpleType.BOOLEAN) {
            int[] passed = new int[rest.size()];
            assertThat(Arrays.stream(passed, 0, evaluator.select(rest, passed))
                            .boxed()
                            .toList())
                    .as("%s on %s", expression, rest)
                    .isEqualTo(trueRows);
        }
    }

    /** For a function that is NULL where an argument is. */
    static Function<List<Object>, Object> strict(Function<List<Object>, Object> function) {
        return row -> row.stream().anyMatch(Objects::isNull) ? null : function.apply(row);
    }

    private static Batch hide(Batch batch, long[] shown) {
        return new Batch(
                batch.flatten().columns().stream()
                        .map(FlatVector.class::cast)
                        .<Vector>map(column -> column.withValidity(Bits.and(column.validity(), shown, batch.size())))
                        .toList(),
                batch.size());
    }
}
