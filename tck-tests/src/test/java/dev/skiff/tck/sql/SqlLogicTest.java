package dev.skiff.tck.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * SQLite's sqllogictest corpus. By default this is a thin sample; {@code -Dlong=true} runs all of {@link #ALL}. With
 * that, {@code -Dfiles=REGEX} picks among them, and {@code -Dstride=N} runs every Nth query.
 */
class SqlLogicTest {
    private static final double LEAST_SHARE_RIGHT = 0.995;

    private static final List<String> QUICK = List.of(
            "select1",
            "select2",
            "random/aggregates/slt_good_129",
            "random/groupby/slt_good_13",
            "random/select/slt_good_124",
            "index/commute/10/slt_good_10");
    private static final int QUICK_STRIDE = 12;

    private static final List<String> ALL = List.of(
            "select1",
            "select2",
            "select3",
            "select4",
            "select5",
            "random/aggregates/slt_good_0",
            "random/aggregates/slt_good_64",
            "random/aggregates/slt_good_129",
            "random/expr/slt_good_1",
            "random/expr/slt_good_60",
            "random/expr/slt_good_119",
            "random/groupby/slt_good_0",
            "random/groupby/slt_good_13",
            "random/select/slt_good_0",
            "random/select/slt_good_63",
            "random/select/slt_good_124",
            "index/between/10/slt_good_5",
            "index/commute/10/slt_good_10",
            "index/commute/1000/slt_good_0",
            "index/delete/10/slt_good_5",
            "index/in/10/slt_good_5",
            "index/orderby/10/slt_good_4",
            "index/orderby_nosort/10/slt_good_14",
            "index/random/10/slt_good_5",
            "index/view/10/slt_good_1");

    @TempDir
    Path warehouses;

    @Test
    void nearlyEveryQueryGivesSqlitesAnswer() throws IOException, SQLException {
        boolean thorough = Boolean.getBoolean("long");
        List<String> report = new ArrayList<>();
        int queries = 0;
        List<LogicTestFile.Miss> misses = new ArrayList<>();
        for (String name : thorough ? ALL : QUICK) {
            if (!name.matches(System.getProperty("files", ".*"))) {
                continue;
            }
            try (Skiff skiff = Skiff.open(warehouses.resolve(name))) {
                LogicTestFile file = new LogicTestFile(
                        skiff.connection(), thorough ? Integer.getInteger("stride", 1) : QUICK_STRIDE);
                file.run(name);
                queries += file.queries();
                misses.addAll(file.misses());
                report.add(name + ": " + file.queries() + " queries, "
                        + file.misses().size() + " missed");
                file.misses()
                        .forEach(miss -> report.add("  "
                                + String.join(" | ", miss.kind(), miss.sql(), miss.detail())
                                        .replaceAll("\\s+", " ")));
            }
            Files.write(Files.createDirectories(Path.of("target")).resolve("sqllogictest.txt"), report);
        }
        assertThat(queries).isPositive();
        assertThat(misses)
                .as("Only the kinds of miss that docs/sql-conformance.md explains")
                .allMatch(SqlLogicTest::isExplained);
        if (thorough) {
            assertThat(1 - (double) misses.size() / queries)
                    .as("The share of %d queries that is right", queries)
                    .isGreaterThanOrEqualTo(LEAST_SHARE_RIGHT);
        }
    }

    private static boolean isExplained(LogicTestFile.Miss miss) {
        return switch (miss.kind()) {
            case "42000" -> miss.detail().contains("is not being grouped");
            case "22012" -> true;
            case "rows" -> miss.sql().matches("(?s).*/ (COALESCE|CASE) .*AVG.*");
            default -> false;
        };
    }
}
