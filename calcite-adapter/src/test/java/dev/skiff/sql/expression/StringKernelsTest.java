package dev.skiff.sql.expression;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StringKernelsTest {
    private static final Expression TEXT = column(0, StringType.STRING);
    private static final Expression OTHER = column(1, StringType.STRING);

    private final Samples samples = new Samples(3);

    @Test
    void likeAgreesWithRegularExpressions() {
        for (int round = 0; round < 1500; round++) {
            String pattern = Stream.generate(
                            () -> samples.pick(List.of("%", "%", "_", "a", "ab", "b", "A", "🚢", "!%", "!_")))
                    .limit(samples.random.nextInt(6))
                    .collect(Collectors.joining());
            String regex = pattern.replaceAll("(?<!!)%", ".*")
                    .replaceAll("(?<!!)_", ".")
                    .replace("!", "");
            Pattern exact = Pattern.compile(regex);
            Pattern loose = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
            Batch batch = Batch.of(samples.vector(StringType.STRING, 30));
            ComparisonTest.check(
                    call("like", TEXT, literal(pattern), literal("!")),
                    batch,
                    Oracle.strict(row -> exact.matcher((String) row.get(0)).matches()));
            Oracle.check(
                    call("ilike", TEXT, literal(pattern), literal("!")),
                    batch,
                    Oracle.strict(row -> loose.matcher((String) row.get(0)).matches()));
        }
    }

    @Test
    void searchesAndCutsAgreeWithJavaStrings() {
        for (int round = 0; round < 200; round++) {
            Batch batch = Batch.of(
                    samples.vector(StringType.STRING, 20),
                    samples.vector(new StringType(2, false), 20).withType(StringType.STRING));
            check(call("||", TEXT, OTHER), batch, (a, b) -> a + b);
            check(call("contains", TEXT, OTHER), batch, String::contains);
            check(call("starts_with", TEXT, OTHER), batch, String::startsWith);
            check(call("ends_with", TEXT, OTHER), batch, String::endsWith);
            check(
                    call("strpos", TEXT, OTHER),
                    batch,
                    (a, b) -> a.contains(b) ? a.codePointCount(0, a.indexOf(b)) + 1 : 0);
            check(
                    call("trim", TEXT, OTHER),
                    batch,
                    (a, b) -> b.isEmpty() ? a : a.replaceAll("^[" + b + "]+|[" + b + "]+$", ""));
            Batch single = batch.project(List.of(0, 0));
            int start = 1 + samples.random.nextInt(6);
            int length = samples.random.nextInt(6);
            check(call("length", TEXT), single, (a, b) -> a.codePointCount(0, a.length()));
            check(call("upper", TEXT), single, (a, b) -> a.toUpperCase(Locale.ROOT));
            check(
                    call("substring", TEXT, literal(SimpleType.INT, start), literal(SimpleType.INT, length)),
                    single,
                    (a, b) -> points(a, start - 1, length));
            check(call("right", TEXT, literal(SimpleType.INT, -start)), single, (a, b) -> points(a, start, 99));
        }
    }

    @Test
    void resultsThatExplodeAreRefused() {
        Expression billion = literal(SimpleType.INT, 1_000_000_000);
        Expression longText = call("repeat", literal("ab"), literal(SimpleType.INT, 100_000));
        for (Expression expression : List.of(
                call("repeat", literal("ab"), billion),
                call("lpad", literal("a"), billion, literal("xy")),
                call("replace", longText, literal("a"), longText),
                call("regexp_replace", longText, literal("a"), longText, literal("g")),
                call("regexp_like", longText, literal("^(a|b|cc)*$")),
                call("regexp_like", literal("a".repeat(50) + "!"), literal("^(a+)+\\1$")),
                call("sequence", literal(SimpleType.INT, 1), billion))) {
            assertThatThrownBy(() -> Evaluator.constant(expression, Samples.UTC), "%s", expression)
                    .isInstanceOfSatisfying(
                            SkiffException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
        }
    }

    private static String points(String text, int skipped, int count) {
        return text.codePoints()
                .skip(skipped)
                .limit(count)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private static void check(Expression expression, Batch batch, BiFunction<String, String, Object> expected) {
        Oracle.check(expression, batch, Oracle.strict(row -> expected.apply((String) row.get(0), (String) row.get(1))));
    }
}
