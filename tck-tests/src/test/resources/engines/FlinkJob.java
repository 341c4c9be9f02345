import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;

/** Takes "sql STATEMENT", which leaves a job running, and "take COUNT" for the next rows of the last query. */
public class FlinkJob {
    public static void main(String[] args) throws Exception {
        TableEnvironment tables = TableEnvironment.create(Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "execution.checkpointing.interval", "1s",
                "restart-strategy.type", "none",
                "rest.address", "127.0.0.1",
                "rest.bind-address", "127.0.0.1",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1")));
        Iterator<Row> rows = null;
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] command = line.split("\t");
            try {
                if (command[0].equals("take")) {
                    for (int i = Integer.parseInt(command[1]); i > 0; i--) {
                        System.out.println(">" + rows.next());
                    }
                } else {
                    TableResult result = tables.executeSql(command[1]);
                    rows = command[1].startsWith("SELECT") ? result.collect() : rows;
                }
                System.out.println(".");
            } catch (Exception e) {
                e.printStackTrace();
                System.out.println("!" + e.toString().replace('\n', ' '));
            }
        }
        System.exit(0);
    }
}
