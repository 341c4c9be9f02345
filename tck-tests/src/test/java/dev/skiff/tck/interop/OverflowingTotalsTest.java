package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.skiff.tck.Skiff;
import java.math.BigDecimal;
import java.util.List;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An INSERT that would make later merges fail is refused, and what Paimon has overflowed reads as it does there. */
class OverflowingTotalsTest extends SharedWarehouse {
    private static final String SUM = "'merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'sum'";
    private static final String PRODUCT = "'merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'product'";
    private static final String KINDS = ", 'rowkind.field' = 'op'";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "TINYINT | 100 | 27 | 28 | " + SUM,
                "INT | -2000000000 | -147483648 | -147483649 | " + SUM + ", 'metadata.stats-mode' = 'none'",
                "BIGINT | 9223372036854775800 | 7 | 8 | " + SUM + ", 'deletion-vectors.enabled' = 'true'",
                "TINYINT | 100 | 27 | 28 | " + SUM + ", 'changelog-producer' = 'lookup', 'bucket' = '2'",
                "DECIMAL(3, 1) | 90 | 9.9 | 10 | " + SUM,
                "DECIMAL(20, 0) | 90000000000000000000 | 1 | 10000000000000000000 | " + SUM,
                "SMALLINT | 200 | 163 | 164 | " + PRODUCT,
                "DECIMAL(3, 1) | 50 | 1.9 | 2 | " + PRODUCT,
                "TINYINT | 100 | 27 | 28 | 'merge-engine' = 'partial-update', 'fields.op.sequence-group' = 'n',"
                        + " 'fields.n.aggregate-function' = 'sum'"
            })
    void aTotalThatWouldOverflowIsRefused(String type, String first, String fits, String tooMuch, String options)
            throws Exception {
        create(type, options);
        skiff.execute("INSERT INTO t VALUES (1, " + first + ", '+I'), (3, 1, '+I')");
        List<String> before = agreedRows("t");

        assertThatThrownBy(() -> skiff.execute("INSERT INTO t VALUES (0, 1, '+I'), (1, " + tooMuch + ", '+I')"))
                .hasMessageContainingAll("column n", "Widen");
        assertThat(agreedRows("t")).isEqualTo(before);

        skiff.execute("INSERT INTO t VALUES (1, " + fits + ", '+I'), (2, " + first + ", '+I')");
        assertThat(agreedRows("t")).hasSize(3).noneMatch(row -> row.contains("NULL"));
    }

    @Test
    void theLaterOfTwoTransactionsIsRefused() throws Exception {
        create("TINYINT", SUM);
        try (Skiff other = Skiff.open(paimon.warehouse())) {
            other.execute("BEGIN", "INSERT INTO t VALUES (1, 100, 'a')");
            skiff.execute("INSERT INTO t VALUES (1, 100, 'b')");
            assertThatThrownBy(() -> other.execute("COMMIT")).hasMessageContaining("does not fit TINYINT");
        }
        assertThat(agreedRows("t")).containsExactly("1 | 100 | b");
    }

    @Test
    void soIsOneThatOnlyAPartialCompactionWouldOverflow() throws Exception {
        create("TINYINT", SUM);
        String insert = "INSERT INTO t VALUES (1, 100, 'a')";
        skiff.execute("INSERT INTO t VALUES (1, -100, 'a')", insert);
        assertThatThrownBy(() -> skiff.execute(insert)).hasMessageContaining("sys.compact");

        skiff.execute("CALL sys.compact('default.t')", insert);
        assertThat(agreedRows("t")).containsExactly("1 | 100 | a");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "INT | 1, '-D' | retraction | 'merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'max'"
                        + KINDS,
                "INT | 1, '-U' | delete record | 'merge-engine' = 'partial-update'" + KINDS,
                "INT | 1, '-D' | delete record | 'merge-engine' = 'first-row'" + KINDS,
                "INT | 0, '-U' | zero | " + PRODUCT + KINDS,
                "INT NOT NULL | 1, '-U' | NOT NULL | 'merge-engine' = 'aggregation'" + KINDS,
                "BYTES | X'0102', '+I' | bitmap | 'merge-engine' = 'aggregation', 'fields.n.aggregate-function' = 'rbm32'",
                "ARRAY<ROW<a INT, b INT>> | ARRAY[ROW(NULL, 1)], '+I' | nested-key | 'merge-engine' = 'aggregation',"
                        + " 'fields.n.aggregate-function' = 'nested_update', 'fields.n.nested-key' = 'a',"
                        + " 'fields.n.nested-key-null-strategy' = 'error'"
            })
    void aRecordThatNoMergeCouldTakeIsRefusedEvenForANewKey(String type, String values, String cause, String options)
            throws Exception {
        create(type, options);
        assertThatThrownBy(() -> skiff.execute("INSERT INTO t VALUES (1, " + values + ")"))
                .hasMessageContaining(cause);
        assertThat(skiff.query("SELECT * FROM `t$snapshots`")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "3, sum, parquet",
        "3, sum, orc",
        "3, sum, avro",
        "9, sum, parquet",
        "18, sum, parquet",
        "20, sum, parquet",
        "3, product, parquet"
    })
    void whatPaimonWrotePastADecimalsPrecisionReadsAsInPaimon(int precision, String function, String format)
            throws Exception {
        create("DECIMAL(" + precision + ", 0)", SUM.replace("sum", function) + ", 'file.format' = '" + format + "'");
        Decimal largest = Decimal.fromBigDecimal(new BigDecimal("9".repeat(precision)), precision, 0);
        GenericRow merged = GenericRow.of(1, largest, null);
        GenericRow stored = GenericRow.of(2, largest, null);
        paimon.write(paimon.table("t"), List.of(merged, stored, stored));
        for (int commit = 0; commit < 2; commit++) {
            assertThat(agreedRows("t")).hasSize(2);
            paimon.write(paimon.table("t"), List.of(merged));
        }
        assertThat(agreedRows("t")).hasSize(2);
        skiff.execute("INSERT INTO t VALUES (0, 1, NULL), (3, 1, NULL)", "CALL sys.compact('default.t')");
        assertThat(agreedRows("t")).hasSize(4);
    }

    @Test
    void aWiderColumnRepairsASumThatPaimonOverflowed() throws Exception {
        create("INT", SUM);
        for (int commit = 0; commit < 2; commit++) {
            paimon.write(paimon.table("t"), List.of(GenericRow.of(1, 2_000_000_000, null)));
        }
        assertThatThrownBy(() -> skiff.query("SELECT * FROM t")).hasMessageContaining("does not fit INT");

        skiff.execute("ALTER TABLE t MODIFY n BIGINT", "INSERT INTO t VALUES (1, 1, NULL)");
        assertThat(agreedRows("t")).containsExactly("1 | 4000000001 | NULL");
    }

    private void create(String type, String options) throws Exception {
        String bucket = options.contains("'bucket'") ? "" : ", 'bucket' = '1'";
        skiff.execute("CREATE TABLE t (k INT PRIMARY KEY, n " + type + ", op STRING) WITH (" + options + bucket + ")");
    }
}
