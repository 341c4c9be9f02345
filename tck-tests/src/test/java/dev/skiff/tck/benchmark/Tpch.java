package dev.skiff.tck.benchmark;

import dev.skiff.tck.engines.ChildEngine;
import dev.skiff.tck.engines.EngineProgram;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** TPC-H's 22 queries at scale factor 1, on append tables. */
final class Tpch {
    private static final int QUERIES = 22;

    private Tpch() {}

    static Suite suite(String name) throws Exception {
        return new Suite(name, Datasets.tpch(), queries());
    }

    static Map<String, String> queries() throws IOException {
        Map<String, String> queries = new LinkedHashMap<>();
        for (int number = 1; number <= QUERIES; number++) {
            queries.put("q" + number, query(number));
        }
        return queries;
    }

    static void besideFlink() throws Exception {
        String cores = String.valueOf(Runtime.getRuntime().availableProcessors());
        try (ChildEngine flink = EngineProgram.compile("flink", "FlinkBatch", Datasets.scratch("flink"))
                .start(List.of("-Xmx6g"), "FlinkBatch", Datasets.tpch().toString(), cores, "3g")) {
            suite("tpch-flink").beside("Flink", flink::ask);
        }
    }

    /** The text that the generator ships, in standard spelling and with query 15's view as a WITH clause. */
    private static String query(int number) throws IOException {
        try (InputStream text = Tpch.class.getResourceAsStream("/io/trino/tpch/queries/q" + number + ".sql")) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8)
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
                    .replaceAll("(?i)\\bdate ?\\(('[^']*')\\)", "DATE $1")
                    .replaceAll("\\bvalue\\b", "stock_value")
                    .replaceAll("--.*|;", "");
        }
    }
}
