package dev.skiff.tck.benchmark;

import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import dev.skiff.tck.engines.ChildEngine;
import dev.skiff.tck.engines.EngineProgram;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** A new JVM without flags connects and answers a small query, beside Flink SQL in one process. */
final class ColdStart {
    private static final String QUERY = "SELECT n_name FROM nation WHERE n_regionkey = 2 ORDER BY n_name";

    private ColdStart() {}

    static void measure() throws Exception {
        String warehouse = Datasets.tpch().toString();
        Path ownClasses = JavaProcess.homeOf(ColdStart.class);
        List<String> skiff =
                List.of("-cp", ownClasses + File.pathSeparator + Skiff.jar(), ColdStart.class.getName(), warehouse);
        EngineProgram flink = EngineProgram.compile("flink", "FlinkBatch", Datasets.scratch("flink"));
        Race.of(
                        () -> JavaProcess.run("", skiff).out().lines().toList(),
                        () -> {
                            try (ChildEngine engine = flink.start(List.of(), "FlinkBatch", warehouse, "1", "256m")) {
                                return engine.ask(QUERY);
                            }
                        },
                        List::equals)
                .print("cold", "Flink");
    }

    public static void main(String[] args) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:paimon:" + args[0]);
                ResultSet rows = connection.createStatement().executeQuery(QUERY)) {
            while (rows.next()) {
                System.out.println(rows.getString(1));
            }
        }
    }
}
