package dev.skiff.jdbc.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An expression whose values outgrow a batch is computed a few rows at a time. */
class LargeValuesTest {
    @Test
    void needNoMoreThanASmallHeap(@TempDir Path warehouse) throws IOException, InterruptedException {
        String script = """
    CREATE TABLE t AS SELECT id, repeat('x', 24000) AS s, repeat(md5(CAST(id AS STRING)), 750) AS u FROM range(5000) r (id);
    SELECT 'concat', sum(length(s || id)), sum(length(u || id)) FROM t;
    SELECT 'filter', count(*), sum(id) FROM t WHERE s || id LIKE '%7';
    SELECT 'join', count(*) FROM t JOIN range(2) r (n) ON id % 2 = n AND length(s || id || n) > 24004;
    SELECT 'array', sum(length(ARRAY[s, s, s, s, s, CAST(id AS STRING)][6])) FROM t;
    SELECT 'case', sum(length(CASE WHEN id % 2 = 0 THEN repeat('y', 200000) ELSE CAST(id AS STRING) END)) FROM t;
    SELECT 'char', count(CAST(id AS CHAR(100000))) FROM t;
    """;
        JavaProcess shell = JavaProcess.run(
                "", Skiff.shellArguments(List.of("-Xmx512m"), warehouse.toString(), "--format", "csv", "-e", script));

        assertThat(shell.out().lines())
                .as(shell.err())
                .contains(
                        "concat,120018890,120018890",
                        "filter,500,1251000",
                        "join,4000",
                        "array,18890",
                        "case,500009445",
                        "char,5000");
    }
}
