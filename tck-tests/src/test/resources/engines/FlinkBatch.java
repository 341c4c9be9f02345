import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/** Answers a query on each line, in batch mode. Its arguments are the warehouse, the parallelism and the managed memory. */
public class FlinkBatch {
    public static void main(String[] args) throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "execution.runtime-mode", "batch",
                "parallelism.default", args[1],
                "taskmanager.memory.managed.size", args[2],
                "table.optimizer.join-reorder-enabled", "true",
                "rest.address", "127.0.0.1",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1")));
        tables.executeSql("CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = 'file:" + args[0] + "')");
        tables.useCatalog("lake");
        BufferedReader queries = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String sql = queries.readLine(); sql != null; sql = queries.readLine()) {
            try (CloseableIterator<Row> rows = tables.executeSql(sql).collect()) {
                rows.forEachRemaining(row -> System.out.println(">" + text(row)));
            }
            System.out.println(".");
        }
    }

    private static String text(Row row) {
        StringJoiner cells = new StringJoiner(" | ");
        for (int i = 0; i < row.getArity(); i++) {
            cells.add(cell(row.getField(i)));
        }
        return cells.toString();
    }

    /** Numbers and strings as the tests' RowText spells them, which is not on Flink's class path. */
    private static String cell(Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        return value instanceof String text && !text.strip().equals(text) ? "'" + text + "'" : String.valueOf(value);
    }
}
