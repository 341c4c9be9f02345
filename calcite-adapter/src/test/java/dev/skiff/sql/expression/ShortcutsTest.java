package dev.skiff.sql.expression;

import static dev.skiff.sql.expression.Expressions.call;
import static dev.skiff.sql.expression.Expressions.column;
import static dev.skiff.sql.expression.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.function.core.Environment;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.Vector;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Each function on bytes gives what it gives on strings, and fails as it does there. */
class ShortcutsTest {
    private static final Expression TEXT = column(0, StringType.STRING);
    private static final Environment PLAIN = Environment.of(
            TaskContext.standalone(TaskContext.Settings.defaults().withDisabled(Set.of(FastPath.TEXT_AS_BYTES))));
    private static final List<String> LETTERS =
            List.of("a", "a", "b", "ab", "A", "k", "\u212A", "/", ".", "1", " ", "\n", "\r", "é", "É", "数", "🚢");
    private static final List<String> REGEX_PARTS = List.of(
            "a",
            "b",
            "ab",
            "k",
            "é",
            "/",
            ".",
            "\\.",
            "\\d",
            "\\w",
            "\\S",
            "\\n",
            "[ab]",
            "[^/]",
            "[^a]",
            "[a-zé]",
            "[[:upper:]]",
            "\\p{L}",
            "^",
            "$",
            "|",
            "\\b",
            "]");
    private static final List<String> REPETITIONS =
            List.of("", "", "", "", "", "", "?", "?", "*", "+", "*?", "+?", "??", "{2}", "{1,2}", "{0,}", "*+");
    private static final List<String> JSON_SCALARS = List.of(
            "0",
            "-12.50",
            "1e+3",
            "12345678901234567",
            "true",
            "false",
            "null",
            "\"\"",
            "\"x: y\"",
            "\"é数🚢\"",
            "\"a longer text\"",
            "\"a\\\"\\n\"",
            "\"\\u00e9\"");

    private final Samples samples = new Samples(11);
    private final Random random = samples.random;

    @Test
    void splitting() {
        for (int round = 0; round < 300; round++) {
            Batch texts = texts(() -> several(LETTERS, 12));
            Expression separator = literal(samples.pick(List.of("a", "aa", "ab", "/", "é", "🚢", "")));
            Expression number = number(samples.pick(List.of(0, 1, 2, 3, -1, -2, Integer.MIN_VALUE, Integer.MAX_VALUE)));
            for (String name : List.of("split_part", "split_index", "substring_index", "overlapping_substring_index")) {
                check(call(name, TEXT, separator, number), texts);
            }
            check(call("replace", TEXT, separator, literal(several(LETTERS, 2))), texts);
        }
    }

    @Test
    void regularExpressions() {
        List<String> replacements = List.of("x", "é", "\\0", "\\&", "\\1", "\\\\", "\\");
        for (int round = 0; round < 1200; round++) {
            Batch texts = texts(() -> several(LETTERS, 7));
            Expression regex = literal((random.nextInt(8) == 0 ? "(?i)" : "") + regex(2));
            Expression flags = literal(samples.pick(List.of("", "g", "g", "gi", "s", "m")));
            check(call("regexp_replace", TEXT, regex, literal(several(replacements, 3)), flags), texts);
            check(call("regexp_extract", TEXT, regex, number(random.nextInt(3))), texts);
            check(call(samples.pick(List.of("regexp_like", "regexp_full_match")), TEXT, regex, flags), texts);
            check(
                    call(
                            samples.pick(List.of("regexp_substr", "regexp_count", "regexp_instr", "similar_to")),
                            TEXT,
                            regex),
                    texts);
        }
    }

    @Test
    void aCostlySearchIsLeftToJava() {
        Batch texts = Batch.of(Vector.of(StringType.STRING, "a".repeat(60) + "!ab", "ab"));
        check(call("regexp_instr", TEXT, literal("a*a*a*a*b")), texts);
    }

    @Test
    void jsonPaths() {
        List<String> steps = List.of(".a", ".a", ".b", ".é", ".0", "[0]", "[1]", "[-1]", "[*]");
        for (int round = 0; round < 600; round++) {
            Batch documents = texts(() -> random.nextInt(4) == 0 ? damaged(json(3)) : json(3));
            Expression path = literal(
                    random.nextInt(6) == 0 ? samples.pick(List.of("a", "0", "/a", "$[")) : "$" + several(steps, 2));
            for (String name : List.of("json_value", "json_extract", "json_extract_string", "json_exists")) {
                check(call(name, TEXT, path), documents);
            }
            check(call("json_extract_path_text", TEXT, literal("a"), literal("0")), documents);
            check(call("json_valid", TEXT), documents);
        }
    }

    /** Compared after {@code json_extract}, since a plain document keeps its white space. */
    @Test
    void jsonAsTheEnginesReadIt() {
        List<String> digits = List.of("0", "0", "00", "1", "25", "987654");
        for (int round = 0; round < 300; round++) {
            String whole = samples.pick(List.of("0", "-0", "7", "-30", "9999999", "10000000"));
            Batch documents =
                    texts(() -> random.nextBoolean() ? json(3) : "[" + whole + "." + several(digits, 4) + "]");
            for (int row = 0; row < documents.size(); row++) {
                for (String name : List.of("json_with_doubles", "json_with_decimals")) {
                    // One row that fails would hide the others.
                    check(call("json_extract", call(name, TEXT), literal("$")), documents.slice(row, 1));
                }
            }
        }
    }

    @Test
    void everyCodePointChangesItsCaseAsInJava() {
        for (int first = 0; first < 0x1F000; first += 32) {
            if (first < Character.MIN_SURROGATE || first > Character.MAX_SURROGATE) {
                int[] points = IntStream.range(first, first + 32)
                        .flatMap(point -> IntStream.of(point, 'q', 'Z'))
                        .toArray();
                Batch text = Batch.of(Vector.of(StringType.STRING, new String(points, 0, points.length)));
                assertThat(outcome(call("upper", TEXT), text, Samples.UTC))
                        .isEqualTo(mapped(points, Character::toUpperCase));
                assertThat(outcome(call("lower", TEXT), text, Samples.UTC))
                        .isEqualTo(mapped(points, Character::toLowerCase));
            }
        }
    }

    private static List<String> mapped(int[] points, IntUnaryOperator change) {
        return List.of(new String(Arrays.stream(points).map(change).toArray(), 0, points.length));
    }

    private String regex(int depth) {
        StringBuilder regex = new StringBuilder();
        for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
            regex.append(
                            depth > 0 && random.nextInt(4) == 0
                                    ? samples.pick(List.of("(", "(", "(?:")) + regex(depth - 1) + ")"
                                    : samples.pick(REGEX_PARTS))
                    .append(samples.pick(REPETITIONS));
        }
        return regex.toString();
    }

    private String json(int depth) {
        int kind = depth == 0 ? 0 : random.nextInt(4);
        if (kind == 0) {
            return space() + samples.pick(JSON_SCALARS) + space();
        }
        List<String> keys = List.of("a", "a", "a", "b", "b", "é", "0", "ab", "\\u0061");
        return Stream.generate(() ->
                        (kind == 1 ? "" : space() + '"' + samples.pick(keys) + '"' + space() + ":") + json(depth - 1))
                .limit(random.nextInt(4))
                .collect(Collectors.joining(",", space() + (kind == 1 ? "[" : "{"), kind == 1 ? "]" : "}"));
    }

    private String space() {
        return samples.pick(List.of("", "", " ", "\r\n\t"));
    }

    private String damaged(String json) {
        int at = random.nextInt(json.length());
        String inserted = samples.pick(List.of("", ",", "\"", "\\", "0", "-", ".", "e", "}", "]", "\n", "\f", " 1"));
        return json.substring(0, at) + inserted + json.substring(at + random.nextInt(2));
    }

    /** A few are NULL, and a few are not UTF-8. */
    private Batch texts(Supplier<String> maker) {
        BytesVector.Builder texts = new BytesVector.Builder(StringType.STRING, 0);
        for (int row = 0; row < 16; row++) {
            byte[] text = maker.get().getBytes(StandardCharsets.UTF_8);
            if (text.length > 0 && random.nextInt(20) == 0) {
                text[random.nextInt(text.length)] = (byte) 0xC3;
            }
            if (random.nextInt(12) == 0) {
                texts.appendNull();
            } else {
                texts.append(text);
            }
        }
        return Batch.of(texts.build().slice(1, 15));
    }

    private String several(List<String> pieces, int most) {
        return Stream.generate(() -> samples.pick(pieces))
                .limit(random.nextInt(most + 1))
                .collect(Collectors.joining());
    }

    private static Expression number(int value) {
        return literal(SimpleType.INT, value);
    }

    private static void check(Expression expression, Batch batch) {
        assertThat(outcome(expression, batch, Samples.UTC))
                .as("%s on %s", expression, batch)
                .isEqualTo(outcome(expression, batch, PLAIN));
    }

    private static Object outcome(Expression expression, Batch batch, Environment environment) {
        try {
            return Evaluator.of(expression, environment).evaluate(batch).toList();
        } catch (SkiffException e) {
            return e.getMessage();
        }
    }
}
