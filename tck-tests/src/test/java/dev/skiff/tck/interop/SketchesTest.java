package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.paimon.utils.HllSketchUtil;
import org.apache.paimon.utils.ThetaSketch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The aggregate functions hll_sketch and theta_sketch. */
class SketchesTest extends SharedWarehouse {
    @BeforeEach
    void create() throws SQLException {
        skiff.execute(
                "CREATE TABLE t (k INT PRIMARY KEY, h BYTES, th BYTES) WITH ('bucket' = '1', 'write-only' = 'true',"
                        + " 'merge-engine' = 'aggregation', 'fields.h.aggregate-function' = 'hll_sketch',"
                        + " 'fields.th.aggregate-function' = 'theta_sketch')");
    }

    @Test
    void unionsOfAnySizeHavePaimonsBytes() throws Exception {
        try (PreparedStatement insert = skiff.connection().prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
            for (int commit = 0; commit < 3; commit++) {
                for (int size : List.of(0, 3, 200, 20_000)) {
                    int[] values = IntStream.range(commit * size / 2, (commit + 2) * size / 2)
                            .toArray();
                    insert.setInt(1, size);
                    insert.setBytes(2, HllSketchUtil.sketchOf(values));
                    insert.setBytes(3, commit == 1 ? null : ThetaSketch.sketchOf(values));
                    insert.addBatch();
                }
                insert.executeBatch();
            }
        }
        List<String> merged = agreedRows("t");
        skiff.execute("CALL sys.compact('default.t')");

        assertThat(agreedRows("t")).hasSize(4).isEqualTo(merged);
    }

    @Test
    void bytesThatAreNoSketchAreRefusedBeforeTheyAreStored() throws Exception {
        for (String bytes : List.of("x''", "x'00'", "x'02030300001acc930300'", "x'ffffffffffffffffffffffffffffffff'")) {
            assertThatThrownBy(() -> skiff.execute("INSERT INTO t VALUES (1, " + bytes + ", NULL)"))
                    .hasMessageContaining("column h is not an HLL sketch");
            assertThatThrownBy(() -> skiff.execute("INSERT INTO t VALUES (1, NULL, " + bytes + ")"))
                    .hasMessageContaining("column th is not a theta sketch");
        }
        assertThat(agreedRows("t")).isEmpty();
    }
}
