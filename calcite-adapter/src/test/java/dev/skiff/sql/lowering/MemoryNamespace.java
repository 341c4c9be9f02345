package dev.skiff.sql.lowering;

import dev.skiff.sql.function.cast.ValueText;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.dialect.Dialect;
import dev.skiff.sql.pipeline.Query;
import dev.skiff.sql.schema.Namespace;
import dev.skiff.sql.schema.TableSource;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A database of tables that are held in memory, and a way to run queries on it. */
final class MemoryNamespace implements Namespace {
    final TaskContext context = TaskContext.standalone();
    final Map<String, TableSource> sources = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Adds a table with the query's columns and rows, which claims to have so many. */
    MemoryNamespace table(String name, long claimedRows, String query) {
        CompiledQuery compiled = compile(query);
        List<Batch> rows = Query.open(compiled.plan(), List.of(), context).readAll();
        RowType type = new RowType(compiled.columns().stream()
                .map(column -> new Field(column.label(), column.type(), column.nullable()))
                .toList());
        ComputedRelation relation = new ComputedRelation(name, type, claimedRows, ignored -> BatchReader.of(rows));
        sources.put(name, new TableSource.Table("default", name, relation, Set.of()));
        return this;
    }

    MemoryNamespace view(String name, String query) {
        sources.put(
                name,
                new TableSource.View(
                        "default", name, () -> SqlParser.parseQuery(query, Dialect.SKIFF), "default", List.of()));
        return this;
    }

    CompiledQuery compile(String query) {
        return new QueryCompiler().compile(SqlParser.parseQuery(query, Dialect.SKIFF), this, null, null, context);
    }

    List<String> rows(String query) {
        return rows(compile(query));
    }

    /** Each row as text, with bars between its values. */
    List<String> rows(CompiledQuery query) {
        List<String> rows = new ArrayList<>();
        for (Batch batch : Query.open(query.plan(), List.of(), context).readAll()) {
            for (int i = 0; i < batch.size(); i++) {
                int row = i;
                rows.add(batch.columns().stream()
                        .map(column -> column.isNull(row) ? "NULL" : ValueText.of(column, row, ZoneOffset.UTC))
                        .collect(Collectors.joining(" | ")));
            }
        }
        return rows;
    }

    @Override
    public String currentDatabase() {
        return "default";
    }

    @Override
    public List<String> databases() {
        return List.of("default");
    }

    @Override
    public List<String> tables(String database) {
        return List.copyOf(sources.keySet());
    }

    @Override
    public Optional<TableSource> find(String database, String name, Map<String, String> hints) {
        return Optional.ofNullable(database.equalsIgnoreCase("default") ? sources.get(name) : null);
    }
}
