package dev.skiff.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Effort;
import dev.skiff.tck.JavaProcess;
import dev.skiff.tck.Skiff;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A BLOB goes in and out through JDBC as a stream. */
class BlobStreamsTest {
    private static final String CREATE = "CREATE TABLE t (id INT, pic BYTES COMMENT '__BLOB_FIELD')"
            + " WITH ('row-tracking.enabled' = 'true', 'data-evolution.enabled' = 'true')";
    private static final int MB = 1 << 20;

    @TempDir
    private Path warehouse;

    @Test
    void blobsThatExceedTheHeapAloneOrTogether() throws Exception {
        long bytes = (long) Effort.of(270, 1024) * MB;
        JavaProcess program = JavaProcess.run(
                "",
                List.of(
                        "-Xmx256m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeap.class.getName(),
                        warehouse.toString(),
                        String.valueOf(bytes)));

        assertThat(program.out().lines())
                .as(program.err())
                .containsExactly(bytes + " " + checksum(new Counting(bytes)), "54000", "1", String.valueOf(300 * MB));
    }

    @Test
    void aBlobIsReadInPartsAlsoAfterItsResultIsClosed() throws Exception {
        try (Skiff skiff = Skiff.open(warehouse);
                PreparedStatement insert = skiff.connection().prepareStatement("INSERT INTO t VALUES (?, ?)")) {
            skiff.execute(CREATE);
            insert.setInt(1, 1);
            insert.setBlob(2, new Counting(3 * MB));
            insert.executeUpdate();
            Blob blob;
            try (Statement statement = skiff.connection().createStatement();
                    ResultSet row = statement.executeQuery("SELECT pic FROM t")) {
                assertThat(row.next()).isTrue();
                assertThat(row.getMetaData().getColumnType(1)).isEqualTo(Types.BLOB);
                assertThat(row.getBytes(1)).hasSize(3 * MB);
                blob = (Blob) row.getObject(1);
            }

            assertThat(blob.getBytes(252, 3)).containsExactly(0, 1, 2);
            assertThat(blob.getBytes(3 * MB, 9)).hasSize(1);
            assertThat(blob.getBinaryStream(3, 2).readAllBytes()).containsExactly(2, 3);
            assertThat(blob.position(new byte[] {0, 1}, 2)).isEqualTo(252);
            assertThat(blob.position(new byte[] {1, 0}, 1)).isEqualTo(-1);
            assertThatThrownBy(() -> blob.getBinaryStream(3 * MB, 2)).isInstanceOf(SQLException.class);
            insert.setBlob(2, blob);
            insert.executeUpdate();
            assertThat(skiff.query("SELECT COUNT(*), COUNT(DISTINCT md5(pic)) FROM t"))
                    .containsExactly("2 | 1");
        }
    }

    @Test
    void streamsOutliveTheirStatementInATransactionAndMixWithBytesInABatch() throws Exception {
        try (Skiff skiff = Skiff.open(warehouse)) {
            skiff.execute(CREATE);
            skiff.connection().setAutoCommit(false);
            try (PreparedStatement insert = skiff.connection().prepareStatement("INSERT INTO t VALUES (?, ?)")) {
                for (int id = 0; id < 4; id++) {
                    insert.setInt(1, id);
                    insert.setBinaryStream(2, new Counting(9 * MB), id % 2 == 0 ? id : 2L * MB + id);
                    insert.addBatch();
                }
                insert.executeBatch();
                insert.setInt(1, 4);
                insert.executeUpdate();
                assertThatThrownBy(() -> insert.setBinaryStream(2, new Counting(2 * MB), 3L << 30))
                        .hasMessageContaining("ends after " + 2 * MB);
            }
            try (PreparedStatement update = skiff.connection().prepareStatement("UPDATE t SET pic = ? WHERE id = 0")) {
                update.setObject(1, new Counting(2 * MB), Types.BLOB);
                update.executeUpdate();
            }
            skiff.connection().commit();

            assertThat(skiff.query("SELECT length(pic) FROM t ORDER BY id"))
                    .containsExactly("2097152", "2097153", "2", "2097155", "2097155");
        }
    }

    private static long checksum(InputStream bytes) throws IOException {
        try (CheckedInputStream checked = new CheckedInputStream(bytes, new CRC32())) {
            checked.transferTo(OutputStream.nullOutputStream());
            return checked.getChecksum().getValue();
        }
    }

    /** Bytes that count up to a prime and start again, so that a misplaced piece shows. */
    private static final class Counting extends InputStream {
        private final long length;
        private long position;

        Counting(long length) {
            this.length = length;
        }

        @Override
        public int read() {
            return position < length ? (int) (position++ % 251) : -1;
        }

        @Override
        public int read(byte[] target, int offset, int most) {
            int count = (int) Math.min(most, length - position);
            for (int i = 0; i < count; i++) {
                target[offset + i] = (byte) (position++ % 251);
            }
            return count == 0 && most > 0 ? -1 : count;
        }
    }

    /** Stores and reads one large BLOB, and then many that are large only together. */
    static final class SmallHeap {
        private SmallHeap() {}

        public static void main(String[] arguments) throws Exception {
            try (Connection connection = DriverManager.getConnection("jdbc:paimon:" + arguments[0]);
                    Statement statement = connection.createStatement();
                    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?)")) {
                statement.execute(CREATE);
                for (int id = 0; id <= 150; id++) {
                    insert.setInt(1, id);
                    insert.setBinaryStream(2, new Counting(id == 0 ? Long.parseLong(arguments[1]) : 2 * MB));
                    insert.addBatch();
                }
                insert.executeBatch();
                try (ResultSet row = statement.executeQuery("SELECT pic FROM t ORDER BY id")) {
                    row.next();
                    System.out.println(row.getBlob(1).length() + " " + checksum(row.getBinaryStream(1)));
                    row.getBytes(1);
                } catch (SQLException e) {
                    System.out.println(e.getSQLState());
                }
                statement.execute("CREATE TABLE copied AS SELECT * FROM t WHERE id > 0");
                for (String query : List.of(
                        "SELECT COUNT(DISTINCT md5(pic)) FROM t WHERE id > 0", "SELECT SUM(length(pic)) FROM copied")) {
                    try (ResultSet row = statement.executeQuery(query)) {
                        row.next();
                        System.out.println(row.getLong(1));
                    }
                }
            }
        }
    }
}
