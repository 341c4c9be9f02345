package dev.skiff.tck.sql;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** TPC-DS's rows, from Trino's generator, and its queries, which the build unpacks from Apache Spark's tests. */
public final class TpcDs {
    private static final Path QUERIES = Path.of("target", "tpcds");

    private TpcDs() {}

    public static List<Table> tables() {
        return Table.getBaseTables().stream()
                .filter(table -> table != Table.DBGEN_VERSION)
                .toList();
    }

    /** The rows as text, without those of the child table that the generator makes along with them. */
    public static Stream<List<String>> rows(Results generated) {
        return StreamSupport.stream(generated.spliterator(), false)
                .filter(family -> !family.isEmpty())
                .map(family -> family.get(0));
    }

    public static Session session(Table table, double scale) {
        return Session.getDefaultSession().withScale(scale).withTable(table);
    }

    /** By name, in a spelling that both Skiff and DuckDB take. Four of the 99 have two parts. */
    public static Map<String, String> queries() throws IOException {
        Map<String, String> queries = new LinkedHashMap<>();
        for (int number = 1; number <= 99; number++) {
            for (String part : Files.exists(QUERIES.resolve("q" + number + ".sql")) ? List.of("") : List.of("a", "b")) {
                String name = "q" + number + part;
                queries.put(
                        name,
                        Files.readString(QUERIES.resolve(name + ".sql"))
                                .replace('`', '"')
                                .replace(") at,", ") morning,")
                                .replace("c_last_review_date,", "c_last_review_date_sk,"));
            }
        }
        return queries;
    }
}
