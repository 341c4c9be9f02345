package dev.skiff.jdbc.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Debezium's, Canal's and Maxwell's messages. They are written here with apostrophes for quotes. */
class ChangeFeedTest extends FileScenario {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, v STRING NOT NULL)";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WITH ('bucket' = '2')",
                "WITH ('bucket' = '-1', 'changelog-producer' = 'input')",
                "WITH ('bucket' = '-2')",
                "WITH ('bucket' = '1', 'deletion-vectors.enabled' = 'true', 'changelog-producer' = 'lookup')",
                "PARTITIONED BY (v) WITH ('bucket' = '-1')"
            })
    void randomChangesEndAsInTheSource(String layout) throws Exception {
        skiff.execute(TABLE + " " + layout);
        Random random = new Random(layout.hashCode());
        Map<Integer, String> source = new TreeMap<>();
        for (int file = 8; file < 12; file++) {
            List<String> events = new ArrayList<>();
            while (events.size() < 150) {
                int id = random.nextInt(30);
                int newId = random.nextInt(3) == 0 ? random.nextInt(30) : id;
                String value = "v" + random.nextInt(3);
                String old = source.remove(id);
                String before = random.nextBoolean() ? row(id, old) : "{'id':" + id + "}";
                if (old != null && (random.nextInt(3) == 0 || source.containsKey(newId))) {
                    events.addAll(List.of(event("d", before, null), "null"));
                } else if (!source.containsKey(newId)) {
                    events.add(event(old == null ? "c" : "u", old == null ? null : before, row(newId, value)));
                    source.put(newId, value);
                }
            }
            feed("part-" + file, events.toArray(String[]::new));
            if (file % 3 != 0) {
                copy("DEBEZIUM_JSON");
            }
        }
        assertThat(rows())
                .isEqualTo(source.entrySet().stream()
                        .map(row -> row.getKey() + " | " + row.getValue())
                        .toList());
    }

    @Test
    void noFileThatComesAgainOrLateBringsARowBack() throws Exception {
        skiff.execute(TABLE);
        String insert = "{'op':'c','ts_ms':1000,'after':{'id':1,'v':'a'}}";
        feed("1", insert);
        feed("2", "{'op':'d','ts_ms':2000,'before':{'id':1}}", "{'schema':null,'payload':null}", "{'ts_ms':9000}");
        copy("DEBEZIUM_JSON");
        feed("1", insert);
        feed("3-copy", insert);
        feed("3-last", "{'op':'d','ts_ms':2000,'before':{'id':1}}", "{'schema':null,'payload':null}", "{'ts_ms':9000}");
        assertThat(copy("DEBEZIUM_JSON")).allMatch(row -> row.contains("SKIPPED"));

        feed("4", insert, insert);
        assertRefused(() -> copy("DEBEZIUM_JSON"), "could undo", "CHECK_ORDER");
        feed("4", "{'op':'c','after':{'id':'four','v':'d'}}");
        feed("5", event("c", null, row(5, "e")));
        assertThat(copy("DEBEZIUM_JSON", "ON_ERROR = SKIP_FILE").get(1)).contains("LOAD_FAILED", "waits for");
        assertThat(rows()).isEmpty();

        feed("4", event("c", null, row(4, "d")));
        copy("DEBEZIUM_JSON");
        feed("4", event("c", null, row(4, "d")), event("t", null, null), event("r", null, row(6, "f")));
        assertThat(copy("DEBEZIUM_JSON").get(0)).startsWith("4 | LOADED | 1 |");
        assertThat(rows()).containsExactly("6 | f");
    }

    @Test
    void debeziumsEncodingsAreReadWithAndWithoutTheSchema() throws Exception {
        skiff.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, d DATE, t TIME(3), ms TIMESTAMP, us TIMESTAMP, z TIMESTAMP_LTZ,"
                        + " n DECIMAL(10, 2), free DECIMAL(10, 3), b BYTES, ds ARRAY<DATE>)");
        String values = "'d':19000,'t':36001000000,'ms':1700000000123,'us':1700000000123456,'z':'2023-11-14T22:13:20Z',"
                + "'n':'z8c=','free':{'scale':1,'value':'AQ=='},'b':'AP8=','ds':[1,null]";
        String schema = "{'fields':[{'field':'after','fields':[" + field("d", "time.Date")
                + field("t", "time.MicroTime")
                + field("ms", "time.Timestamp") + field("us", "time.MicroTimestamp") + field("z", "time.ZonedTimestamp")
                + field("free", "data.VariableScaleDecimal") + field("added", "time.Date")
                + "{'field':'n','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}},"
                + "{'field':'b','type':'bytes'},{'field':'ds','type':'array','items':{'name':'io.debezium.time.Date'}}]}]}";
        feed(
                "1",
                "{'schema':" + schema + ",'payload':" + event("c", null, "{'id':1,'added':2," + values + "}") + "}",
                event("c", null, "{'id':2," + values + "}"));
        skiff.execute("ALTER TABLE t SET ('write.merge-schema' = 'true')");
        copy("DEBEZIUM_JSON");
        String expected = " | 2022-01-08 | 10:00:01 | 2023-11-14 22:13:20.123 | 2023-11-14 22:13:20.123456 | true"
                + " | -123.45 | 0.1 | x'00ff' | [1970-01-02, NULL] | ";
        assertThat(skiff.query("SELECT * REPLACE (z = TIMESTAMPTZ '2023-11-14 22:13:20+00' AS z) FROM t ORDER BY id"))
                .containsExactly(1 + expected + "1970-01-03", 2 + expected + "NULL");

        feed("2", event("c", null, "{'id':3,'us':28800000000}"));
        assertRefused(() -> copy("DEBEZIUM_JSON"), "'us'", "TIME_UNIT");
        feed("2", event("c", null, "{'id':3,'n':{'scale':2000000000,'value':'AQ=='}}"));
        assertRefused(() -> copy("DEBEZIUM_JSON"), "line 1", "'n'");
        feed("2", event("c", null, "{'id':3,'n':'1234','t':36000000}"));
        assertRefused(() -> copy("DEBEZIUM_JSON"), "line 1", "'n'", "DECIMAL_HANDLING");
        assertRefused(() -> copy("DEBEZIUM_JSON, DECIMAL_HANDLING = STRING"), "'t'", "TIME_UNIT");
        copy("DEBEZIUM_JSON, DECIMAL_HANDLING = STRING, TIME_UNIT = MILLIS");
        assertThat(skiff.query("SELECT n, t FROM t WHERE id = 3")).containsExactly("1234 | 10:00:00");

        feed("3", event("c", null, "{'id':4,'us':9223372036825200000}"));
        assertRefused(() -> copy("DEBEZIUM_JSON"), "'us'", "infinity");
        feed(
                "3",
                "{'schema':{'fields':[{'field':'after','fields':[" + field("us", "time.IsoTimestamp")
                        + "]}]},'payload':"
                        + event("c", null, "{'id':4,'d':'2024-03-15Z','t':'04:05:11Z','us':'2019-07-09T02:28:57Z'}")
                        + "}");
        skiff.execute("SET TIME ZONE 'Asia/Tokyo'");
        copy("DEBEZIUM_JSON");
        assertThat(skiff.query("SELECT d, t, us FROM t WHERE id = 4"))
                .containsExactly("2024-03-15 | 04:05:11 | 2019-07-09 02:28:57");
    }

    @Test
    void canalAndMaxwellChangeKeysByTheirOldValues() throws Exception {
        skiff.execute("CREATE TABLE t (id INT PRIMARY KEY, v STRING, b BYTES) WITH ('changelog-producer' = 'input')");
        String canal = "{'database':'shop','table':'t','isDdl':false,'mysqlType':{'v':'enum(`a`,`b`)'},'type':";
        feed(
                "1",
                canal + "'INSERT','data':[{'id':'1','v':'1','b':'\\u0000ÿ'},{'id':'2','v':'1'},{'id':'3','v':null}]}",
                "{'type':'ALTER','isDdl':true,'data':null}",
                canal + "'UPDATE','data':[{'id':'4','v':'1'},{'id':'3','v':'2'}],'old':[{'id':'2'},{'v':null}]}");
        copy("CANAL_JSON");
        assertThat(rows()).containsExactly("1 | a | x'00ff'", "3 | b | NULL", "4 | a | NULL");

        String maxwell = "{'database':'shop','table':'t','type':";
        feed(
                "2",
                maxwell + "'bootstrap-start','data':{}}",
                maxwell + "'update','data':{'id':5,'v':'a','b':'AQ=='},'old':{'id':1}}",
                maxwell + "'update','data':{'id':3},'old':{'v':'b'}}",
                maxwell + "'delete','data':{'id':4,'v':'a'}}",
                "{'database':'shop','table':'other','type':'delete','data':{'id':3}}");
        assertRefused(
                () -> copy("MAXWELL_JSON", "ON_ERROR = CONTINUE"), "line 5", "shop.t", "shop.other", "SOURCE_TABLE");
        copy("MAXWELL_JSON, SOURCE_TABLE = 't'");
        assertThat(rows()).containsExactly("3 | NULL | NULL", "5 | a | x'01'");
        assertThat(skiff.query("SELECT rowkind, id, v FROM t$audit_log /*+ OPTIONS('incremental-between' = '1,2') */"))
                .containsExactlyInAnyOrder("-D | 1 | a", "+I | 5 | a", "-U | 3 | b", "+U | 3 | NULL", "-D | 4 | a");
    }

    @Test
    void aBadEventIsPassedOverWhole() throws Exception {
        skiff.execute(TABLE, "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
        String unavailable = "__debezium_unavailable_value";
        feed(
                "1",
                event("u", row(1, "a"), "{'id':9,'v':null}"),
                event("u", null, row(1, unavailable)),
                event("u", row(2, "b"), row(3, unavailable)),
                event("d", "{'v':'a'}", null),
                row(4, "flat"),
                "{'op':");
        assertRefused(() -> copy("DEBEZIUM_JSON"), "line 1", "NOT NULL");
        copy("DEBEZIUM_JSON", "ON_ERROR = CONTINUE");
        assertThat(rows()).containsExactly("1 | a", "3 | b");
        assertThat(String.join("\n", skiff.query("SELECT line, cause FROM t$load_errors")))
                .containsSubsequence(
                        "1 | ", "2 | ", "REPLICA IDENTITY FULL", "4 | ", "primary key", "5 | ", "'op'", "6 | ");
    }

    @Test
    void aTableThatWouldNotFollowTheFeedIsRefused() throws Exception {
        feed("1", event("d", "{'id':1,'v':''}", null));
        Map<String, String> tables = Map.of(
                "no primary key", "CREATE TABLE t (id INT)",
                "partial-update", TABLE + " WITH ('merge-engine' = 'partial-update')",
                "ignore-delete", TABLE + " WITH ('ignore-delete' = 'true')",
                "sequence.field", TABLE + " WITH ('sequence.field' = 'v')");
        for (Map.Entry<String, String> table : tables.entrySet()) {
            skiff.execute("DROP TABLE IF EXISTS t", table.getValue());
            assertRefused(() -> copy("DEBEZIUM_JSON"), table.getKey());
        }
    }

    private static String field(String name, String type) {
        return "{'field':'" + name + "','name':'io.debezium." + type + "'},";
    }

    private static String row(int id, String value) {
        return "{'id':" + id + ",'v':'" + value + "'}";
    }

    private static String event(String operation, String before, String after) {
        return "{'op':'" + operation + "','before':" + before + ",'after':" + after + "}";
    }

    private void feed(String name, String... messages) throws IOException {
        write("feed/" + name, String.join("\n", messages).replace('\'', '"').replace('`', '\'') + "\n");
    }

    private List<String> copy(String type, String... clauses) throws SQLException {
        return skiff.query("COPY INTO t FROM '" + folder.resolve("feed") + "' FILE_FORMAT = (TYPE = " + type + ") "
                + String.join(" ", clauses));
    }

    private List<String> rows() throws SQLException {
        return skiff.query("SELECT * FROM t ORDER BY id");
    }
}
