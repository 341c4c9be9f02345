package dev.skiff.tck.engines;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Under the dialect spark, Skiff gives Spark's answers. */
class SparkDialectIT {
    private static final Set<String> NOT_SCALAR_OR_AGGREGATE = Set.of("generator_funcs", "window_funcs");

    /** What depends on chance, the clock or the connection. Such an example only has to run. */
    private static final Pattern VARIES = Pattern.compile(
            "(?i)\\bshuffle\\(|\\(aes_encrypt\\((?!.*(ECB|unhex))|\\b(rand|randn|random|uuid|now|curdate|unix_timestamp|user|version)\\(\\)|\\b(current_(date|timestamp|user)|session_user|localtimestamp)\\b");

    private static Oracle oracle;

    @BeforeAll
    static void open(@TempDir Path folder) throws IOException, SQLException {
        oracle = new Oracle("spark", "SparkAnswers", folder);
    }

    @AfterAll
    static void close() throws IOException, SQLException {
        oracle.close();
    }

    @Test
    void ourExpressionsGiveSparksAnswers() throws Exception {
        assertThat(Report.write("spark-dialect.txt", oracle.differences(Questions.of("spark"))))
                .isEmpty();
    }

    /** A function exists if one of its examples gives Spark's answer or, if it has none, our own list asks about it. */
    @Test
    void theRegistrysExamplesGiveSparksAnswersAndFourFifthsOfItsFunctionsExist() throws Exception {
        List<String> others = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        Set<String> missing = new TreeSet<>();
        String asked = Questions.of("spark").toString();
        int functions = 0;
        int examples = 0;
        for (String line : oracle.tell("examples").lines().toList()) {
            List<String> parts = List.of(line.split("\t"));
            boolean exists = parts.size() == 2 && asked.contains(" " + parts.get(0) + "(");
            for (String query : parts.subList(2, parts.size())) {
                examples++;
                String ours = sorted(oracle.ofSkiff(query));
                if (ours.startsWith(Oracle.FAILS)) {
                    refusals.add(query + "\n  " + ours);
                    continue;
                }
                String theirs = VARIES.matcher(query).find() ? ours : sorted(oracle.ofEngine(query));
                exists |= ours.equals(theirs);
                if (theirs.startsWith(Oracle.FAILS)) {
                    // Such an example needs a setting that is not the default.
                    refusals.add(query + "\n  in Spark: " + theirs);
                } else if (!ours.equals(theirs)) {
                    others.add(oracle.describe(query, theirs, ours));
                }
            }
            if (!NOT_SCALAR_OR_AGGREGATE.contains(parts.get(1))) {
                functions++;
                if (!exists) {
                    missing.add(parts.get(0));
                }
            }
        }
        List<String> report = new ArrayList<>(List.of(
                "%d examples: %d with another answer, %d refused".formatted(examples, others.size(), refusals.size()),
                "%d scalar and aggregate functions, %d missing: %s".formatted(functions, missing.size(), missing)));
        report.addAll(others);
        report.addAll(refusals);
        Report.write("spark-examples.txt", report);
        assertThat(others).isEmpty();
        assertThat(missing).hasSizeLessThanOrEqualTo(functions / 5);
    }

    private static String sorted(String rows) {
        return rows.startsWith(Oracle.FAILS)
                ? rows
                : String.join("\n", rows.lines().sorted().toList());
    }
}
