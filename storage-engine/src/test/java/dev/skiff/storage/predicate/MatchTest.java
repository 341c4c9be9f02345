package dev.skiff.storage.predicate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MatchTest {
    private static final Field TEXT = new Field("s", StringType.STRING);
    private static final List<String> WORDS = List.of("", "a", "ab", "abc", "ac", "b", "ba");

    private final Random random = new Random(5);

    @Test
    void statisticsNeverContradictTheRows() {
        int decided = 0;
        for (int round = 0; round < 5000; round++) {
            List<String> rows = Stream.generate(() -> random.nextInt(6) == 0 ? null : word())
                    .limit(1 + random.nextInt(3))
                    .toList();
            List<String> values =
                    rows.stream().filter(Objects::nonNull).sorted().toList();
            ColumnBounds bounds = values.isEmpty()
                    ? ColumnBounds.ALL_NULL
                    : ColumnBounds.of(
                            values.get(0),
                            values.get(values.size() - 1),
                            (long) rows.size() - values.size(),
                            rows.size());
            Predicate predicate = predicate(2);
            Match match = Match.of(predicate, field -> bounds);
            if (match != Match.SOME) {
                decided++;
                assertThat(rows)
                        .as("%s is %s", predicate, match)
                        .allMatch(row -> holds(predicate, row) == (match == Match.ALL));
            }
        }
        assertThat(decided).isGreaterThan(2500);
    }

    @Test
    void bothZerosAreEqualAndNanIsAboveEveryNumber() {
        Field number = new Field("d", SimpleType.DOUBLE);
        assertThat(Match.of(
                        new Predicate.Comparison(number, Predicate.Operator.EQUAL, 0.0),
                        field -> ColumnBounds.exactly(-0.0)))
                .isEqualTo(Match.ALL);
        assertThat(Match.of(
                        new Predicate.Comparison(number, Predicate.Operator.GREATER, 9.0),
                        field -> ColumnBounds.exactly(Double.NaN)))
                .isEqualTo(Match.ALL);
    }

    @Test
    void droppingAColumnFromADisjunctionDropsTheDisjunction() {
        Predicate onText = new Predicate.IsNull(TEXT);
        Predicate onOther = new Predicate.IsNull(new Field("n", SimpleType.INT));
        assertThat(Predicate.and(onText, Predicate.or(List.of(onText, onOther))).onlyOn(TEXT::equals))
                .isEqualTo(onText);
    }

    private String word() {
        return WORDS.get(random.nextInt(WORDS.size()));
    }

    private Predicate predicate(int depth) {
        return switch (random.nextInt(depth == 0 ? 5 : 7)) {
            case 0 -> new Predicate.IsNull(TEXT);
            case 1 -> new Predicate.IsNotNull(TEXT);
            case 2 -> new Predicate.In(TEXT, List.of(word(), word()));
            case 3 -> new Predicate.StartsWith(TEXT, word());
            case 4 -> new Predicate.Comparison(TEXT, Predicate.Operator.values()[random.nextInt(6)], word());
            case 5 -> Predicate.and(predicate(depth - 1), predicate(depth - 1));
            default -> Predicate.or(List.of(predicate(depth - 1), predicate(depth - 1)));
        };
    }

    private static boolean holds(Predicate predicate, String value) {
        if (predicate instanceof Predicate.And and) {
            return and.parts().stream().allMatch(part -> holds(part, value));
        } else if (predicate instanceof Predicate.Or or) {
            return or.parts().stream().anyMatch(part -> holds(part, value));
        } else if (value == null || predicate instanceof Predicate.IsNull) {
            return value == null && predicate instanceof Predicate.IsNull;
        } else if (predicate instanceof Predicate.In in) {
            return in.literals().contains(value);
        } else if (predicate instanceof Predicate.StartsWith start) {
            return value.startsWith(start.prefix());
        } else if (predicate instanceof Predicate.Comparison comparison) {
            return comparison.operator().holds(value.compareTo((String) comparison.literal()));
        }
        return true;
    }
}
