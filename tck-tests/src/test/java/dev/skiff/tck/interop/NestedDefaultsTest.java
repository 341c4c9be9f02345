package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default of an ARRAY, MAP or ROW column has the value that Paimon's writer gives it. */
class NestedDefaultsTest extends SharedWarehouse {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
                ARRAY<INT> | ARRAY(1, null, 3)
                ARRAY<INT> | '[]'
                ARRAY<STRING> | array('a', "b,c", d)
                ARRAY<ARRAY<DATE>> | [[2024-01-02], []]
                MAP<STRING, INT> | {"a,b" -> 1, c -> null}
                MAP<INT, ARRAY<DOUBLE>> | MAP(1, [1.5, 2])
                ROW<a INT, b ROW<c DECIMAL(4, 1), d TIMESTAMP(3)>> | STRUCT(1, {2.55, 2024-01-02 03:04:05})
                ROW<a INT, b STRING> | {}
                """)
    void everyWayToAskForTheDefaultGivesPaimonsValue(String type, String text) throws Exception {
        skiff.execute("CREATE TABLE t (k INT, c " + type + ")", "INSERT INTO t VALUES (1, NULL)");
        paimon.catalog()
                .alterTable(
                        Identifier.create("default", "t"),
                        SchemaChange.updateColumnDefaultValue(new String[] {"c"}, text),
                        false);
        paimon.write(paimon.table("t"), List.of(GenericRow.of(0, null)));
        String row = paimon.rows("t").get(0);

        skiff.execute(
                "UPDATE t SET k = 0, c = DEFAULT WHERE k = 1",
                "INSERT INTO t (k) VALUES (0)",
                "INSERT INTO t VALUES (0, DEFAULT)",
                "MERGE INTO t USING (VALUES (9)) s (k) ON t.k = s.k WHEN NOT MATCHED THEN INSERT VALUES (0, DEFAULT)");
        assertThat(agreedRows("t")).hasSize(5).containsOnly(row);

        String definition = skiff.query("SHOW CREATE TABLE t").get(0).replace("\\n", "\n");
        skiff.execute("DROP TABLE t", definition, "INSERT INTO t (k) VALUES (0)");
        paimon.write(paimon.table("t"), List.of(GenericRow.of(0, null)));
        assertThat(agreedRows("t")).containsExactly(row, row);
    }

    @Test
    void aChangeThatTheDefaultDoesNotFitIsRefused() throws Exception {
        skiff.execute("CREATE TABLE t (r ROW<a INT, b INT> DEFAULT 'STRUCT(1, 2)')");
        assertThatThrownBy(() -> skiff.execute("ALTER TABLE t ADD r.c INT")).hasMessageContaining("set another");
        assertThatThrownBy(() -> skiff.execute("ALTER TABLE t ALTER r SET DEFAULT 'STRUCT(1)'"))
                .hasMessageContaining("STRUCT(1)");
    }
}
