import dev.skiff.tck.RowText;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.unsafe.types.CalendarInterval;
import scala.jdk.javaapi.CollectionConverters;

/** Takes the commands of the tests' Oracle, and "examples", which lists each function's name, group and queries. */
public class SparkAnswers {
    private static final Pattern EXAMPLE = Pattern.compile("(?ims)^\\s*> (SELECT\\b(?:(?!^\\s*> ).)*?); *$");

    public static void main(String[] args) throws Exception {
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.session.timeZone", args[0])
                .config("spark.sql.datetime.java8API.enabled", "true")
                .config("spark.sql.shuffle.partitions", "1")
                .config("spark.sql.adaptive.enabled", "false")
                .config("spark.sql.codegen.wholeStage", "false")
                .config("spark.sql.codegen.factoryMode", "NO_CODEGEN")
                .getOrCreate();
        spark.sparkContext().setLogLevel("OFF");
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            String[] command = line.split("\t", 2);
            try {
                switch (command[0]) {
                    case "examples" ->
                        CollectionConverters.asJava(FunctionRegistry.builtin().listFunction())
                                .forEach(SparkAnswers::printExamples);
                    case "check" -> spark.sql(command[1]);
                    default ->
                        spark.sql(command[1])
                                .collectAsList()
                                .forEach(row -> System.out.println(">"
                                        + fields(row).stream()
                                                .map(cell -> RowText.of(Collections.singletonList(cell))
                                                        .replace("\t", "\\t"))
                                                .collect(Collectors.joining("\t"))));
                }
            } catch (Exception e) {
                System.out.println(">FAILS " + e.toString().lines().findFirst().orElse(""));
            }
            System.out.println(".");
        }
        System.exit(0);
    }

    private static void printExamples(FunctionIdentifier function) {
        ExpressionInfo info =
                FunctionRegistry.builtin().lookupFunction(function).get();
        System.out.println(">" + function.funcName() + "\t" + info.getGroup()
                + EXAMPLE.matcher(info.getExamples())
                        .results()
                        .map(query -> "\t"
                                + query.group(1).replaceAll("\\s*\\n\\s*", " ").replace("\t", " "))
                        .collect(Collectors.joining()));
    }

    private static List<Object> fields(Row row) {
        List<Object> fields = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            fields.add(plain(row.get(i)));
        }
        return fields;
    }

    private static Object plain(Object value) {
        if (value instanceof Row row) {
            return new RowText.Fields(fields(row));
        } else if (value instanceof scala.collection.Seq<?> items) {
            return CollectionConverters.asJava(items).stream()
                    .map(SparkAnswers::plain)
                    .toList();
        } else if (value instanceof scala.collection.Map<?, ?> pairs) {
            Map<Object, Object> map = new HashMap<>();
            CollectionConverters.asJava(pairs).forEach((key, item) -> map.put(plain(key), plain(item)));
            return map;
        }
        return value instanceof CalendarInterval interval ? text(interval) : value;
    }

    /** JDBC has no class for an interval of both months and days, so Skiff gives this text. It is for positive ones only. */
    private static String text(CalendarInterval interval) {
        Duration time = Duration.of(interval.microseconds, ChronoUnit.MICROS);
        String clock = time.isZero() ? "" : RowText.of(List.of(LocalTime.MIDNIGHT.plus(time)));
        return (amount(interval.months / 12, "year")
                        + amount(interval.months % 12, "month")
                        + amount(interval.days, "day")
                        + clock)
                .strip();
    }

    private static String amount(int count, String unit) {
        return count == 0 ? "" : count + " " + unit + (count == 1 ? " " : "s ");
    }
}
