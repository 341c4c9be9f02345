package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.tck.RowText;
import dev.skiff.tck.Skiff;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetaDataTest {
    @TempDir
    private Path warehouse;

    private Skiff skiff;
    private DatabaseMetaData metadata;

    @BeforeEach
    void createTables() throws SQLException {
        skiff = Skiff.open(warehouse);
        metadata = skiff.connection().getMetaData();
        skiff.execute(
                "CREATE DATABASE shop",
                "CREATE TABLE shop.a_b (z INT COMMENT 'last', a VARCHAR(9), price DECIMAL(7, 2), PRIMARY KEY (z, a)) COMMENT 'stock'",
                "CREATE TABLE shop.axb (n INT)",
                "CREATE VIEW shop.all_z AS SELECT z FROM shop.a_b");
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void patternsEscapesAndTypesNarrowTheTables() throws SQLException {
        assertThat(values(metadata.getTables(null, null, "%", null), 3, 4, 5))
                .containsExactly("a_b | TABLE | stock", "axb | TABLE | NULL", "all_z | VIEW | NULL");
        assertThat(values(metadata.getTables("", "SHOP", "a_b", null), 3)).containsExactly("a_b", "axb");
        assertThat(values(metadata.getTables(null, "s%p", "a\\_b", null), 3)).containsExactly("a_b");
        assertThat(values(metadata.getTables(null, null, "%l%z", new String[] {"VIEW", "SYNONYM"}), 3))
                .containsExactly("all_z");
        assertThat(values(metadata.getTables("elsewhere", null, null, null), 3)).isEmpty();
    }

    @Test
    void columnsAndKeysComeInTheStandardShape() throws SQLException {
        assertThat(values(metadata.getColumns(null, "shop", "a\\_b", null), 4, 5, 6, 7, 9, 12, 17, 18))
                .containsExactly(
                        "z | 4 | INTEGER | 10 | 0 | last | 1 | NO",
                        "a | 12 | VARCHAR | 9 | NULL | NULL | 2 | NO",
                        "price | 3 | DECIMAL | 7 | 2 | NULL | 3 | YES");
        assertThat(values(metadata.getColumns(null, "shop", "all_z", "%"), 4, 6))
                .containsExactly("z | INTEGER");
        assertThat(values(metadata.getPrimaryKeys(null, "shop", "a_b"), 4, 5)).containsExactly("a | 2", "z | 1");
    }

    @Test
    void listingsNeedNoManifestAndABrokenTableHidesNoOther() throws Exception {
        skiff.execute("INSERT INTO shop.axb VALUES (1)");
        Files.move(warehouse.resolve("shop.db/axb/manifest"), warehouse.resolve("elsewhere"));
        Files.writeString(warehouse.resolve("shop.db/a_b/schema/schema-0"), "{broken");
        assertThat(values(metadata.getTables(null, "shop", null, new String[] {"TABLE"}), 3))
                .containsExactly("a_b", "axb");
        assertThat(values(metadata.getColumns(null, "shop", null, null), 3, 4)).containsExactly("axb | n");
        assertThat(skiff.connection().getWarnings().getMessage()).contains("schema-0");
    }

    @Test
    void everyListedTypeCanBeCreatedAndIsDescribedAlikeEverywhere() throws SQLException {
        ResultSet types = metadata.getTypeInfo();
        while (types.next()) {
            String name = types.getString("TYPE_NAME");
            skiff.execute(
                    "DROP TABLE IF EXISTS typed",
                    "CREATE TABLE typed (c " + name + (types.getString("CREATE_PARAMS") == null ? ")" : "(3))"));
            ResultSetMetaData result =
                    skiff.connection().prepareStatement("SELECT c FROM typed").getMetaData();
            assertThat(values(metadata.getColumns(null, "default", "typed", "c"), 6, 5))
                    .containsExactly(name + " | " + types.getInt("DATA_TYPE"))
                    .containsExactly(result.getColumnTypeName(1) + " | " + result.getColumnType(1));
        }
    }

    @Test
    void everyMethodAnswers() throws Exception {
        Map<Class<?>, Object> blanks = Map.of(int.class, 0, boolean.class, false);
        for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
            Object answer = method.invoke(
                    metadata,
                    Arrays.stream(method.getParameterTypes()).map(blanks::get).toArray());
            assertThat(answer).as(method.getName()).isNotNull();
            if (answer instanceof ResultSet listing) {
                assertThat(listing.getMetaData().getColumnCount())
                        .as(method.getName())
                        .isPositive();
                Skiff.rows(listing);
            }
        }
        assertThat(metadata.getStringFunctions().split(",")).contains("UPPER");
        assertThat(values(metadata.getProcedures(null, "sys", "comp%t"), 3))
                .containsExactly("compact", "compact_manifest");
    }

    private static List<String> values(ResultSet listing, int... columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (listing.next()) {
            List<Object> row = new ArrayList<>();
            for (int column : columns) {
                row.add(listing.getObject(column));
            }
            rows.add(RowText.of(row));
        }
        return rows;
    }
}
