package dev.skiff.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.jdbc.SkiffDataSource;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.jdbc.JdbcCatalogOptions;
import org.apache.paimon.options.CatalogOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.rest.RESTCatalogOptions;
import org.apache.paimon.security.SecurityConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The keys of Flink's CREATE CATALOG as connection properties: each is followed, harmless or refused. */
class CatalogKeysTest {
    @TempDir
    private Path folder;

    @Test
    void everyKeyOfPaimonIsRefusedByNameUnlessItTunesOrLogsIn() throws Exception {
        List<String> accepted = new ArrayList<>();
        for (String key : keysOf(
                CatalogOptions.class,
                JdbcCatalogOptions.class,
                RESTCatalogOptions.class,
                SecurityConfiguration.class)) {
            try (Skiff skiff = Skiff.open(folder, key + "=other")) {
                assertThat((Object) skiff.connection().getWarnings()).as(key).isNull();
                accepted.add(key);
            } catch (SQLException e) {
                assertThat(e.getMessage()).contains("The property " + key);
            }
        }
        assertThat(accepted)
                .filteredOn(key -> !key.contains("cache") && !key.startsWith("security."))
                .containsExactlyInAnyOrder(
                        "lock-check-max-sleep",
                        "lock-acquire-timeout",
                        "client-pool-size",
                        "sync-all-properties",
                        "format-table.enabled",
                        "catalog-options-table.enabled",
                        "resolving-file-io.enabled");
    }

    @Test
    void theKeysOfAnotherCatalogAreRefusedWithoutTheirSecrets() {
        assertThatThrownBy(() -> Skiff.open(folder, "uri=x:hunter2", "Metastore=glue"))
                .isInstanceOf(SQLFeatureNotSupportedException.class)
                .hasMessageContainingAll("metastore=glue", "rest, jdbc, hive")
                .hasMessageNotContaining("hunter2");
        for (String property :
                List.of("uri=x:hunter2", "jdbc.password=hunter2", "lock.enabled=true", "case-sensitive=true")) {
            assertThatThrownBy(() -> Skiff.open(folder, property))
                    .hasMessageContaining(property.substring(0, property.indexOf('=')))
                    .hasMessageNotContaining("hunter2");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theKeysOfAFileSystemCatalogAreFollowed() throws Exception {
        String url = "jdbc:paimon:?type=paimon&metastore=filesystem&lock.enabled=false&default-database=shop"
                + "&table-default.file.format=avro&table-default.bucket=3&warehouse=" + folder;
        try (Skiff skiff = new Skiff(Skiff.driver().connect(url, null))) {
            assertThat((Object) skiff.connection().getWarnings()).isNull();
            skiff.execute(
                    "CREATE DATABASE shop",
                    "CREATE TABLE t (n INT PRIMARY KEY) WITH ('bucket' = '2')",
                    "INSERT INTO t VALUES (1)");
            assertThat(skiff.query("SELECT * FROM shop.t$options")).contains("bucket | 2", "file.format | avro");
        }
        try (Paimon paimon = Paimon.open(folder)) {
            assertThat(Paimon.rows(paimon.catalog().getTable(Identifier.create("shop", "t"))))
                    .containsExactly("1");
        }
    }

    @Test
    void aMisspeltKeyGetsASuggestion() throws SQLException {
        for (String[] typo : new String[][] {
            {"metastor", "metastore"},
            {"default_database", "default-database"},
            {"table-defaults.bucket", "table-default.bucket"},
            {"nestedAsJsn", "nestedAsJson"},
            {"single_writer", "single-writer"}
        }) {
            try (Skiff skiff = Skiff.open(folder, typo[0] + "=1")) {
                assertThat(skiff.connection().getWarnings().getMessage()).contains("did you mean '" + typo[1] + "'");
            }
        }
    }

    @Test
    void twoValuesForOnePropertyAreRefusedButTheUrlStillOverridesTheProperties() throws SQLException {
        assertThatThrownBy(() -> Skiff.open(folder, "readOnly=true", "read-only=false"))
                .hasMessageContaining("readOnly is given two");
        Properties given = new Properties();
        given.put("read_only", false);
        try (Connection connection = Skiff.driver().connect("jdbc:paimon:" + folder + "?readOnly=true", given)) {
            connection.setReadOnly(false);
            assertThat(connection.isReadOnly()).isTrue();
            assertThat(connection.getWarnings().getMessage()).contains("stays read-only");
        }
    }

    @Test
    @Timeout(60)
    void theLoginTimeoutEndsTheWaitForASilentStore() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"))) {
            SkiffDataSource source =
                    new SkiffDataSource("jdbc:paimon:s3://bucket/lake?s3.region=us-east-1&s3.access-key=a"
                            + "&s3.secret-key=b&s3.path.style.access=true&s3.endpoint=http://127.0.0.1:"
                            + silent.getLocalPort());
            source.setLoginTimeout(1);
            assertThatThrownBy(source::getConnection)
                    .isInstanceOf(SQLTimeoutException.class)
                    .hasMessageContaining("login timeout");
        }
    }

    private static List<String> keysOf(Class<?>... holders) throws IllegalAccessException {
        List<String> keys = new ArrayList<>();
        for (Class<?> holder : holders) {
            for (Field field : holder.getFields()) {
                if (field.get(null) instanceof ConfigOption<?> option) {
                    keys.add(option.key());
                    option.fallbackKeys().forEach(older -> keys.add(older.getKey()));
                }
            }
        }
        return keys;
    }
}
