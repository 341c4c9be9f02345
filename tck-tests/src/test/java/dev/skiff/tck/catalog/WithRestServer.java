package dev.skiff.tck.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.table.FileStoreTable;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty REST catalog, with Skiff and Paimon connected to it. */
abstract class WithRestServer {
    @TempDir
    Path folder;

    RestServer server;
    Skiff skiff;
    Paimon paimon;

    @BeforeEach
    void start() throws Exception {
        server = new RestServer(folder);
        skiff = server.skiff();
        paimon = new Paimon(server.paimon(), folder);
    }

    @AfterEach
    void stop() throws Exception {
        skiff.close();
        paimon.close();
        server.close();
    }

    static Identifier id(String table) {
        return Identifier.create("default", table);
    }

    static AbstractThrowableAssert<?, ?> assertState(String sqlState, ThrowingCallable work) {
        return assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(e.getSQLState()).as(e.getMessage()).isEqualTo(sqlState));
    }

    AbstractThrowableAssert<?, ?> assertFails(String sqlState, String sql) {
        return assertState(sqlState, () -> skiff.execute(sql));
    }

    FileStoreTable table(String name) throws Exception {
        return (FileStoreTable) paimon.table(name);
    }

    /** Skiff and Paimon both read these rows. */
    void assertRows(String table, String... rows) throws Exception {
        assertThat(skiff.query("SELECT * FROM `" + table + "`"))
                .as("Skiff's rows")
                .containsExactlyInAnyOrder(rows);
        assertThat(paimon.rows(table)).as("Paimon's rows").containsExactlyInAnyOrder(rows);
    }
}
