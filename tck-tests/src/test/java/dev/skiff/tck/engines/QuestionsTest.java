package dev.skiff.tck.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.sql.parser.dialect.Dialect;
import java.io.IOException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Flink has no examples of its own to run, so our list must have every name that its dialect allows. */
class QuestionsTest {
    /** They are written as {@code a[1]}, {@code FLOOR(x TO unit)}, {@code IS JSON} and {@code MAP[...]}. */
    private static final Set<String> WITH_OWN_SYNTAX = Set.of("item", "date_floor", "date_ceil", "json_valid", "map");

    /** Flink has sessions only on streams, and is asked in batch. */
    private static final String ONLY_ON_STREAMS = "session";

    @Test
    void flinkIsAskedAboutEveryName() throws IOException {
        String asked = Questions.of("flink").stream()
                .flatMap(group -> group.expressions().stream().map(group::query))
                .collect(Collectors.joining(" "));
        assertThat(Dialect.FLINK.names())
                .filteredOn(name -> !WITH_OWN_SYNTAX.contains(name) && !name.startsWith(ONLY_ON_STREAMS))
                .allMatch(name -> Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(name) + "(?!\\w)")
                        .matcher(asked)
                        .find());
    }
}
