package dev.skiff.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.snapshot.History;
import dev.skiff.storage.task.Cache;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderCatalogTest extends CatalogContract {
    @Override
    protected Catalog open(Path folder) {
        return Catalogs.link(folder.toString(), Map.of()).catalog(Cache.shareOfHeap());
    }

    @Test
    void itGrantsEverything(@TempDir Path folder) {
        History history = open(folder)
                .createTable(ContractTables.T, ContractTables.PLAIN)
                .store()
                .history();
        assertThat(history.upkeep()).isPresent();
        assertThat(history.files()).isPresent();
        assertThat(history.intents()).isPresent();
    }
}
