package dev.skiff.tck.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.jdbc.ArrowExport;
import dev.skiff.jdbc.ArrowImport;
import dev.skiff.jdbc.SkiffDataSource;
import dev.skiff.tck.EveryType;
import dev.skiff.tck.Paimon;
import dev.skiff.tck.Skiff;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the plain artifact, whose Arrow classes are the caller's. The JVM has no flags. */
class ArrowTest {
    @TempDir
    private Path warehouse;

    private Skiff skiff;
    private ArrowImport loader;

    @BeforeEach
    void createTables() throws SQLException {
        skiff = new Skiff(new SkiffDataSource("jdbc:paimon:" + warehouse + "?batchSize=2").getConnection());
        loader = skiff.connection().unwrap(ArrowImport.class);
        EveryType.create(skiff);
    }

    @AfterEach
    void close() throws SQLException {
        skiff.close();
    }

    @Test
    void everyTypeGoesOutAndInAsBatches() throws Exception {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader batches = export("SELECT * FROM every_type").batches(allocator)) {
            assertThat(loader.load("copied", batches)).isEqualTo(6);
        }
        assertCopied();
    }

    @Test
    void everyTypeGoesOutAndInAsAStream() throws Exception {
        assertThat(loader.loadIpc("`default`.COPIED", new ByteArrayInputStream(stream("SELECT * FROM every_type"))))
                .isEqualTo(6);
        assertCopied();
    }

    @Test
    void arrowReadsTheValuesThatJdbcReturns() throws Exception {
        try (BufferAllocator allocator = new RootAllocator();
                ArrowReader batches = export("SELECT * FROM every_type WHERE b").batches(allocator)) {
            assertThat(batches.loadNextBatch()).isTrue();
            VectorSchemaRoot root = batches.getVectorSchemaRoot();
            assertThat(Stream.of("ti", "si", "bi", "f", "d9", "d38", "ts", "ts9", "a", "m")
                            .map(name -> root.getVector(name).getObject(0).toString()))
                    .containsExactly(
                            "-128",
                            "-32768",
                            "-9223372036854775808",
                            "0.1",
                            "-9999999.99",
                            "-1234567890123456789012345678.0123456789",
                            "1500-03-01T01:02:03.000004",
                            "1969-12-31T23:59:59.999999999",
                            "[\"\",null,\"null\"]",
                            "[{\"key\":1,\"value\":[1234567890123456789.5]},{\"key\":2}]");
            assertThat(batches.loadNextBatch()).isFalse();
        }
    }

    @Test
    void aCutOffStreamOrAnUnknownColumnLoadsNothing() throws Exception {
        byte[] whole = stream("SELECT * FROM every_type");
        assertThatThrownBy(() -> loader.loadIpc("copied", new ByteArrayInputStream(whole, 0, whole.length - 20)))
                .hasMessageContaining("cut off");
        assertThatThrownBy(() -> loader.loadIpc("copied", new ByteArrayInputStream(stream("SELECT 1 AS extra"))))
                .hasMessageContaining("extra");
        assertThat(skiff.query("SELECT * FROM copied")).isEmpty();
    }

    private ArrowExport export(String query) throws SQLException {
        return skiff.connection().createStatement().executeQuery(query).unwrap(ArrowExport.class);
    }

    private byte[] stream(String query) throws SQLException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        export(query).writeIpc(out);
        return out.toByteArray();
    }

    private void assertCopied() throws Exception {
        try (Paimon paimon = Paimon.open(warehouse)) {
            assertThat(paimon.rows("copied")).hasSize(6).isEqualTo(paimon.rows("every_type"));
        }
    }
}
