package dev.skiff.tck.catalog;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.catalog.CatalogContract;
import dev.skiff.storage.catalog.CatalogLink;
import dev.skiff.storage.catalog.Catalogs;
import dev.skiff.storage.task.Cache;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;

class RestContractTest extends CatalogContract {
    private RestServer server;
    private CatalogLink link;

    @Override
    protected Catalog open(Path folder) throws IOException {
        server = new RestServer(folder);
        link = Catalogs.link(RestServer.WAREHOUSE, server.properties());
        return link.catalog(Cache.shareOfHeap());
    }

    @Override
    protected boolean canRepartition() {
        return false;
    }

    @AfterEach
    void stop() throws IOException {
        link.close();
        server.close();
    }
}
