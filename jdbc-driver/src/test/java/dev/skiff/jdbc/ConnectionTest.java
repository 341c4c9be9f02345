package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionTest {
    @TempDir
    private Path folder;

    @Test
    void aMissingWarehouseIsMadeOnlyByTheFirstCreate() throws SQLException {
        Path warehouse = folder.resolve("mistyped");
        try (Skiff skiff = Skiff.open(warehouse)) {
            assertThat(skiff.connection().getWarnings().getMessage()).contains("mistyped", "does not exist");
            assertThat(skiff.query("SHOW TABLES")).isEmpty();
            assertThat(Skiff.rows(skiff.connection().getMetaData().getSchemas()))
                    .containsExactly("default | NULL");
            assertThatThrownBy(() -> skiff.query("SELECT * FROM t")).isInstanceOf(SQLException.class);
            assertThat(warehouse).doesNotExist();
            skiff.execute("CREATE TABLE t (n INT)");
            assertThat(warehouse).isDirectory();
        }
    }

    @Test
    void everySpellingOfAPlaceOpensTheSameWarehouse() throws SQLException {
        Path warehouse = folder.resolve("my lake+50% 湖");
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute("CREATE TABLE t AS SELECT 7 AS n");
        }
        String relative = Path.of("").toAbsolutePath().relativize(warehouse).toString();
        String fromHome = "~/" + Path.of(System.getProperty("user.home")).relativize(warehouse);
        for (String place : List.of(
                warehouse + "/",
                relative,
                fromHome,
                warehouse.toUri().toString(),
                "file:" + warehouse,
                "file://localhost" + warehouse)) {
            try (Connection connection = Skiff.driver().connect("jdbc:paimon:" + place, null)) {
                assertThat(Skiff.query(connection, "SELECT n FROM t")).as(place).containsExactly("7");
            }
        }
    }

    @Test
    void otherUrlsAreLeftToOtherDriversAndAnEmptyOneIsExplained() throws SQLException {
        assertThat(Skiff.driver().connect("jdbc:h2:mem:", null)).isNull();
        assertThatThrownBy(() -> Skiff.driver().connect("jdbc:paimon:", null))
                .hasMessageContaining("names no warehouse");
        assertThatThrownBy(() -> Skiff.open(folder, "threads=many"))
                .hasMessageContaining("threads")
                .hasMessageContaining("many");
    }

    @Test
    void aMisspeltPropertyIsNamedButNoSecretIsShown() throws SQLException {
        try (Skiff skiff = Skiff.open(folder, "redOnly=true", "password=hunter2", "user=ann", "threads=1")) {
            assertThat(skiff.connection().getWarnings().getMessage()).contains("redOnly", "readOnly");
            assertThat((Object) skiff.connection().getWarnings().getNextWarning())
                    .isNull();
            assertThat(skiff.connection().getMetaData().getURL()).isEqualTo("jdbc:paimon:" + folder + "?threads=1");
        }
    }

    @Test
    void propertiesAreDescribedWithTheirValues() throws SQLException {
        DriverPropertyInfo[] properties = Skiff.driver().getPropertyInfo("jdbc:paimon:x?threads=3", null);
        assertThat(properties)
                .allMatch(property -> !property.description.isEmpty())
                .extracting(property -> property.name + "=" + property.value)
                .contains("threads=3", "database=default", "readOnly=false", "fileAccess=false");
    }

    @Test
    void readOnlyInTheUrlCannotBeSwitchedOff() throws SQLException {
        try (Skiff skiff = Skiff.open(folder, "readOnly=true")) {
            catchThrowable(() -> skiff.connection().setReadOnly(false));
            catchThrowable(() -> skiff.execute("SET readOnly = false"));
            assertThat(skiff.connection().isReadOnly()).isTrue();
            assertThatThrownBy(() -> skiff.execute("CREATE TABLE t (n INT)")).hasMessageContaining("read");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void theDataSourceConnects() throws SQLException {
        SkiffDataSource source = new SkiffDataSource("jdbc:paimon:" + folder);
        source.setProperty("timeZone", "Asia/Tokyo");
        try (Connection connection = source.unwrap(DataSource.class).getConnection("ignored", "too")) {
            assertThat(Skiff.query(
                            connection, "SELECT CAST(CAST('2026-01-01 00:00:00Z' AS TIMESTAMP_LTZ) AS TIMESTAMP)"))
                    .containsExactly("2026-01-01 09:00:00");
        }
    }
}
