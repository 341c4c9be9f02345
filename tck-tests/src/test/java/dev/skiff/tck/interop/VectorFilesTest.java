package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.paimon.data.BinaryVector;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each engine reads the vectors that the other has written. */
class VectorFilesTest extends SharedWarehouse {
    @ParameterizedTest
    @ValueSource(
            strings = {"'file.format' = 'parquet'", "'file.format' = 'avro'", "'primary-key' = 'id', 'bucket' = '1'"})
    void bothReadWhatBothWrote(String options) throws Exception {
        skiff.execute(
                "CREATE TABLE t (id INT, e ARRAY<FLOAT> COMMENT '__VECTOR_FIELD;3') WITH (" + options + ")",
                "INSERT INTO t VALUES (1, ARRAY[1, 0.5, -2]), (2, NULL)");
        paimon.write(
                paimon.table("t"),
                List.of(
                        GenericRow.of(3, BinaryVector.fromPrimitiveArray(new float[] {4, 5, 6})),
                        GenericRow.of(4, null)));
        skiff.execute("UPDATE t SET e = array_reverse(e) WHERE id = 1");

        assertThat(paimon.table("t").rowType().getTypeAt(1)).isEqualTo(DataTypes.VECTOR(3, DataTypes.FLOAT()));
        assertThat(agreedRows("t")).containsExactly("1 | [-2, 0.5, 1]", "2 | NULL", "3 | [4, 5, 6]", "4 | NULL");
    }
}
