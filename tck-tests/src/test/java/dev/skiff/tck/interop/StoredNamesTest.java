package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that was migrated from Hive has files in which the columns are not named quite as in its schema. */
class StoredNamesTest extends SharedWarehouse {
    private static final List<String> ROWS = List.of("1 | (10) | [(10)] | {1=(10)}", "2 | (20) | [(20)] | {2=(20)}");

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void namesMayDifferInCaseIfTheTableSaysSo(String format) throws Exception {
        writeThenRename(format, Map.of("Code", "code", "Depth", "depth"));
        assertThatThrownBy(() -> skiff.query("SELECT code FROM t")).hasMessageContainingAll("`Code`", "case-sensitive");
        skiff.execute("ALTER TABLE t SET ('case-sensitive' = 'false')");
        assertThat(skiff.query("SELECT * FROM t")).isEqualTo(ROWS);
        assertThat(skiff.query("SELECT one.depth FROM t WHERE code = 2")).containsExactly("20");
        skiff.execute(
                "INSERT INTO t (code) VALUES (3)", "CALL sys.compact('default.t')", "DELETE FROM t WHERE code = 3");
        assertThat(agreedRows("t")).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "orc", "avro"})
    void aFileThatLacksAColumnOfItsSchemaIsDamaged(String format) throws Exception {
        writeThenRename(format, Map.of("Code", "serial", "Depth", "height"));
        for (String statement :
                List.of("SELECT serial FROM t", "SELECT many FROM t", "DELETE FROM t WHERE serial = 1")) {
            assertThatThrownBy(() -> skiff.execute(statement))
                    .hasMessageContainingAll("lacks the column", "." + format)
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("XX001"));
        }
    }

    private void writeThenRename(String format, Map<String, String> renames) throws Exception {
        RowType inner = RowType.builder().field("Depth", DataTypes.INT()).build();
        Table table = paimon.create(
                "t",
                Schema.newBuilder()
                        .column("Code", DataTypes.INT())
                        .column("one", inner)
                        .column("many", DataTypes.ARRAY(inner))
                        .column("pairs", DataTypes.MAP(DataTypes.INT(), inner))
                        .option("file.format", format));
        paimon.write(table, List.of(row(1), row(2)));
        Path schema = paimon.warehouse().resolve("default.db/t/schema/schema-0");
        String json = Files.readString(schema);
        for (Map.Entry<String, String> rename : renames.entrySet()) {
            json = json.replace(rename.getKey(), rename.getValue());
        }
        Files.writeString(schema, json);
    }

    private static GenericRow row(int code) {
        GenericRow inner = GenericRow.of(10 * code);
        return GenericRow.of(code, inner, new GenericArray(new Object[] {inner}), new GenericMap(Map.of(code, inner)));
    }
}
