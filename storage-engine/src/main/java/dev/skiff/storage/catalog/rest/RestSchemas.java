package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.schema.SchemaStore;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.HistoryFiles;
import dev.skiff.storage.snapshot.TableHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The current schema is the server's. The others, and the times of all, are in the table's folder. */
final class RestSchemas implements SchemaStore {
    private final RestTable remote;
    private final String branch;
    private final SchemaStore files;

    RestSchemas(RestTable remote, TableHandle table) {
        this.remote = remote;
        this.branch = table.paths().branch();
        this.files = HistoryFiles.of(table).schemas();
    }

    @Override
    public TableName table() {
        return files.table();
    }

    @Override
    public boolean exists() {
        return remote.describe(branch).isPresent();
    }

    @Override
    public List<Long> ids() {
        return findLatest()
                .map(latest -> Stream.concat(
                                files.ids().stream().filter(id -> id < latest.id()), Stream.of(latest.id()))
                        .toList())
                .orElse(List.of());
    }

    @Override
    public Optional<TableSchema> findLatest() {
        return remote.describe(branch).map(table -> table.isExternal() ? ofFolder(table.schema()) : table.schema());
    }

    @Override
    public Optional<TableSchema> find(long id) {
        return files.find(id).or(() -> findLatest().filter(latest -> latest.id() == id));
    }

    @Override
    public TableSchema byId(long id) {
        return find(id).orElseGet(() -> files.byId(id));
    }

    /** The server's identity decides. The columns are compared too, since a fast-forward gives ids to other schemas. */
    @Override
    public boolean isSameTable(TableSchema seen) {
        return findLatest()
                .flatMap(latest -> latest.id() == seen.id() ? Optional.of(latest) : files.find(seen.id()))
                .filter(then -> then.rowType().equals(seen.rowType())
                        && then.primaryKeys().equals(seen.primaryKeys())
                        && then.partitionKeys().equals(seen.partitionKeys()))
                .isPresent();
    }

    /** Others alter an external table without the server's knowing, and its files are written under their schemas. */
    private TableSchema ofFolder(TableSchema registered) {
        return files.findLatest()
                .filter(stored -> stored.id() > registered.id())
                .map(stored -> registered.options().flag("query-auth.enabled")
                        ? stored.with(stored.options().with(Map.of("query-auth.enabled", "true")))
                        : stored)
                .orElse(registered);
    }
}
