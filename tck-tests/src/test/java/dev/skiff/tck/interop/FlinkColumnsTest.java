package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The options in which Flink keeps computed columns and a watermark stay true to the table's columns. */
class FlinkColumnsTest extends SharedWarehouse {
    @BeforeEach
    void createAsFlinkDoes() throws Exception {
        skiff.execute("""
                CREATE TABLE t (a INT, b INT, r ROW<x INT, y INT>, ts TIMESTAMP(3)) WITH (
                  'schema.2.name' = 'twice', 'schema.2.data-type' = 'INT', 'schema.2.expr' = '`a` * 2',
                  'schema.5.name' = 'label', 'schema.5.data-type' = 'VARCHAR(2147483647)',
                  'schema.5.expr' = '''`b`'' || CAST(`r`.`x` AS VARCHAR)',
                  'schema.watermark.0.rowtime' = 'ts', 'schema.watermark.0.strategy.data-type' = 'TIMESTAMP(3)',
                  'schema.watermark.0.strategy.expr' = '`ts` - INTERVAL ''5'' SECOND')""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                DROP b | a twice r ts label
                ADD c INT | a b twice r ts label c
                ADD c INT FIRST | c a b twice r ts label
                ADD c INT AFTER b, DROP b | a c twice r ts label
                MODIFY ts TIMESTAMP(3) FIRST | ts a b twice r label
                MODIFY a BIGINT AFTER r | b twice r a ts label
                RENAME b TO c | a c twice r ts label
                DROP r.y | a b twice r ts label
                """)
    void computedColumnsKeepTheirPlaces(String change, String columns) throws Exception {
        skiff.execute("ALTER TABLE t " + change);
        assertThat(columnsInFlink("t")).isEqualTo(columns);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                DROP a | twice
                RENAME a TO c | twice
                MODIFY a STRING | twice
                DROP r.x | label
                MODIFY r ROW<y INT> | label
                RENAME ts TO seen | watermark
                MODIFY ts TIMESTAMP(6) | watermark
                ADD twice INT | twice
                RENAME b TO label | label
                RESET ('schema.2.expr') | schema.2.name
                """)
    void whatTheyNeedCannotChange(String change, String user) {
        assertThatThrownBy(() -> skiff.execute("ALTER TABLE t " + change)).hasMessageContainingAll("Flink", user);
    }

    @Test
    void copiesOfTheDefinitionHaveThem() throws Exception {
        String definition = skiff.query("SHOW CREATE TABLE t").get(0).replace("\\n", "\n");
        skiff.execute(definition.replaceFirst("([`\"])t[`\"]", "shown"), "CREATE TABLE alike (c INT) LIKE t");

        assertThat(paimon.table("shown").options()).containsEntry("schema.watermark.0.rowtime", "ts");
        assertThat(columnsInFlink("shown")).isEqualTo("a b twice r ts label");
        assertThat(columnsInFlink("alike")).isEqualTo("a b twice r ts label c");
        assertThatThrownBy(() -> skiff.execute("CREATE TABLE clash (twice INT) LIKE t"))
                .hasMessageContaining("computed column 'twice'");
    }

    @Test
    void theyFollowTheirOwnClausesOfLike() throws Exception {
        skiff.execute(
                "CREATE TABLE bare LIKE t (EXCLUDING OPTIONS EXCLUDING WATERMARKS)",
                "CREATE TABLE plain LIKE t (EXCLUDING GENERATED)");

        assertThat(columnsInFlink("bare")).isEqualTo("a b twice r ts label");
        assertThat(paimon.table("bare").options()).doesNotContainKey("schema.watermark.0.rowtime");
        assertThat(columnsInFlink("plain")).isEqualTo("a b r ts");
        assertThat(paimon.table("plain").options()).containsKey("schema.watermark.0.rowtime");
    }

    @Test
    void aChangeOfColumnsRepairsPlacesThatADropLeftWrong() throws Exception {
        paimon.catalog().alterTable(Identifier.create("default", "t"), SchemaChange.dropColumn("b"), false);
        skiff.execute("ALTER TABLE t MODIFY a INT FIRST");
        assertThat(columnsInFlink("t")).isEqualTo("a r twice ts label");
    }

    /** Flink takes each place's column from the options or, if they have none for it, the next stored one. */
    private String columnsInFlink(String name) throws Exception {
        Table table = paimon.table(name);
        Map<String, String> options = table.options();
        Iterator<String> stored = table.rowType().getFieldNames().iterator();
        long computed = options.keySet().stream()
                .filter(key -> key.matches("schema\\.\\d+\\.expr"))
                .count();
        List<String> columns = new ArrayList<>();
        for (int place = 0; place < table.rowType().getFieldCount() + computed; place++) {
            String described = options.get("schema." + place + ".name");
            columns.add(described == null ? stored.next() : described);
        }
        return String.join(" ", columns);
    }
}
