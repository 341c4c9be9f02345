package dev.skiff.storage.catalog;

import static dev.skiff.storage.catalog.ContractTables.CONTEXT;
import static dev.skiff.storage.catalog.ContractTables.PARTITIONED;
import static dev.skiff.storage.catalog.ContractTables.PLAIN;
import static dev.skiff.storage.catalog.ContractTables.T;
import static dev.skiff.storage.catalog.ContractTables.assertFails;
import static dev.skiff.storage.catalog.ContractTables.insert;
import static dev.skiff.storage.catalog.ContractTables.keyed;
import static dev.skiff.storage.catalog.ContractTables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.schema.evolution.SchemaChange;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Holds that nothing above a history takes it for files. */
class ServedCatalogTest extends CatalogContract {
    private ServedCatalog served;

    @Override
    protected Catalog open(Path folder) {
        served = new ServedCatalog(Location.of(folder));
        return served;
    }

    @Test
    void noSchemaOrSnapshotIsWrittenBehindTheCatalogsBack() {
        served.createTable(T, PLAIN, table -> insert(table, "1 10"), CONTEXT);
        served.replaceTable(
                T,
                keyed(Map.of("bucket", "1", "deletion-vectors.enabled", "true")),
                table -> insert(table, "2 20"),
                null,
                CONTEXT);
        Table table = served.table(T).alter(List.of(new SchemaChange.SetComment("altered")), TaskContext.standalone());
        insert(table, "2 21", "3 30");
        assertThat(rows(table)).containsExactly("2 21", "3 30");
        assertThat(table.store().io().names(table.store().paths().root())).isSubsetOf("bucket-0", "index", "manifest");
    }

    @Test
    void aCommitWithoutAnAnswerKeepsItsFiles() {
        Table table = served.createTable(T, PLAIN);
        served.entry(T).losesAnswers = true;
        assertFails(() -> insert(table, "1 10"), ErrorCode.COMMIT_UNKNOWN);
        assertThat(rows(table)).containsExactly("1 10");
    }

    @Test
    void theCatalogIsToldWhatEachPartitionGainsAndLoses() {
        insert(served.createTable(T, PARTITIONED), "1 10", "1 11", "2 20");
        assertThat(recordsByPartition()).isEqualTo(Map.of(1, 2L, 2, 1L));
        served.replaceTable(T, PARTITIONED, table -> insert(table, "1 12", "3 30"), null, CONTEXT);
        assertThat(recordsByPartition()).isEqualTo(Map.of(1, 1L, 2, 0L, 3, 1L));
    }

    private Map<Object, Long> recordsByPartition() {
        return served.entry(T).records.entrySet().stream()
                .collect(Collectors.toMap(totals -> totals.getKey().value(0, SimpleType.INT), Map.Entry::getValue));
    }
}
