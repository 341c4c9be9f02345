import dev.skiff.tck.RowText;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Takes the commands of the tests' Oracle, in batch mode. Its argument is the time zone. */
public class FlinkAnswers {
    public static void main(String[] args) throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "execution.runtime-mode", "batch",
                "parallelism.default", "1",
                "table.local-time-zone", args[0],
                "rest.address", "127.0.0.1",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1")));
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] command = line.split("\t", 2);
            try {
                if (command[0].equals("check")) {
                    tables.sqlQuery(command[1]);
                } else {
                    print(tables.executeSql(command[1]).collect());
                }
            } catch (Exception | AssertionError e) {
                Throwable cause = e;
                while (cause.getCause() != null && cause.getCause() != cause) {
                    cause = cause.getCause();
                }
                System.out.println(
                        ">FAILS " + cause.toString().lines().findFirst().orElse(""));
            }
            System.out.println(".");
        }
        System.exit(0);
    }

    private static void print(CloseableIterator<Row> rows) throws Exception {
        try (rows) {
            rows.forEachRemaining(row -> System.out.println(">"
                    + fields(row).stream()
                            .map(cell ->
                                    RowText.of(Collections.singletonList(cell)).replace("\t", "\\t"))
                            .collect(Collectors.joining("\t"))));
        }
    }

    private static List<Object> fields(Row row) {
        List<Object> fields = new ArrayList<>();
        for (int i = 0; i < row.getArity(); i++) {
            fields.add(plain(row.getField(i)));
        }
        return fields;
    }

    private static Object plain(Object value) {
        if (value instanceof Row row) {
            return new RowText.Fields(fields(row));
        } else if (value instanceof Object[] items) {
            return Arrays.stream(items).map(FlinkAnswers::plain).toList();
        } else if (value instanceof Map<?, ?> pairs) {
            Map<Object, Object> map = new HashMap<>();
            pairs.forEach((key, item) -> map.put(plain(key), plain(item)));
            return map;
        }
        return value;
    }
}
