package dev.skiff.tck.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each engine reads the shared-shredding maps that the other has written. */
class SlottedMapsTest extends SharedWarehouse {
    @ParameterizedTest
    @CsvSource({"parquet, zstd, lru, 3", "parquet, lz4, plain, 2", "orc, none, sequential, 4", "orc, zstd, lru, 256"})
    void bothReadWhatBothWrote(String format, String codec, String policy, int slots) throws Exception {
        String columns = "(id INT, m MAP<STRING NOT NULL, ROW<n INT, s STRING>>)";
        skiff.execute(
                "CREATE TABLE plain " + columns,
                "CREATE TABLE t " + columns + " WITH ('fields.m.map.storage-layout' = 'shared-shredding',"
                        + " 'file.format' = '" + format + "', 'file.compression' = '" + codec + "',"
                        + " 'fields.m.map.shared-shredding.column-placement-policy' = '" + policy + "',"
                        + " 'fields.m.map.shared-shredding.max-columns' = '" + slots + "')");
        List<GenericRow> rows = new ArrayList<>();
        for (int id = 0; id < 1500; id++) {
            Map<BinaryString, GenericRow> map = new LinkedHashMap<>();
            for (int entry = 0; entry < id % 7; entry++) {
                map.put(
                        BinaryString.fromString("k\"é" + (id * 5 + entry * 3) % 23),
                        entry == 2 ? null : GenericRow.of(id, BinaryString.fromString("s" + entry)));
            }
            rows.add(GenericRow.of(id, id % 11 == 0 ? null : new GenericMap(map)));
        }
        paimon.write(paimon.table("plain"), rows);
        paimon.write(paimon.table("t"), rows.subList(0, 200));
        skiff.execute("INSERT INTO t SELECT * FROM plain WHERE id >= 200");

        assertThat(agreedRows("t")).isEqualTo(paimon.rows("plain"));
        String filtered = " WHERE id % 9 = 1 AND m IS NOT NULL ORDER BY id";
        assertThat(skiff.query("SELECT m['k\"é5'] FROM t" + filtered))
                .isEqualTo(skiff.query("SELECT m['k\"é5'] FROM plain" + filtered));

        skiff.execute("ALTER TABLE t RESET ('fields.m.map.storage-layout')", "ALTER TABLE t RENAME COLUMN m TO other");
        assertThat(agreedRows("t")).isEqualTo(paimon.rows("plain"));
    }
}
