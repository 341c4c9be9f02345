import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Takes "sql QUERY" and "write QUERY URL TABLE MODE", with tabs between the parts. */
public class SparkJob {
    public static void main(String[] args) throws Exception {
        SparkSession spark = SparkSession.builder().getOrCreate();
        spark.sparkContext().setLogLevel("ERROR");
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] command = line.split("\t");
            try {
                if (command[0].equals("write")) {
                    spark.sql(command[1])
                            .write()
                            .format("jdbc")
                            .option("driver", "dev.skiff.jdbc.SkiffDriver")
                            .option("url", command[2])
                            .option("dbtable", command[3])
                            .mode(command[4])
                            .save();
                } else {
                    for (Row row : spark.sql(command[1]).collectAsList()) {
                        System.out.println(">" + row.mkString(" | "));
                    }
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
