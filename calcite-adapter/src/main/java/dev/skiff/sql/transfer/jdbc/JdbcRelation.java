package dev.skiff.sql.transfer.jdbc;

import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.source.ComputedRelation;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A table or a query of another database. Each scan is one query there, on a connection of its own. */
public final class JdbcRelation implements Relation {
    /** Counting would cost a scan, so the planner is told of a table that it had better not hold in memory. */
    private static final long ASSUMED_ROWS = 1_000_000;

    private final SourceLogin login;
    private final SourceTable table;

    private JdbcRelation(SourceLogin login, SourceTable table) {
        this.login = login;
        this.table = table;
    }

    /** @param account the properties {@code user} and {@code password}, where they are not in the URL */
    public static Relation open(String url, String tableOrQuery, Map<String, String> account, TaskContext context) {
        SourceLogin login = new SourceLogin(url, account);
        try (SourceConnection source = new SourceConnection(login, context.cancellation())) {
            return new JdbcRelation(login, source.call(() -> SourceTable.describe(source, tableOrQuery)));
        }
    }

    @Override
    public String name() {
        return "read_jdbc(" + login.kind() + ")";
    }

    @Override
    public RowType rowType() {
        return table.rowType();
    }

    @Override
    public boolean isLive() {
        return true;
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        return RelationStatistics.ofRowCount(ASSUMED_ROWS);
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext planning) {
        List<Integer> needed = Stream.concat(request.columns().stream(), request.tested().stream())
                .distinct()
                .toList();
        String sql = table.select(needed) + new SourceConditions(table).clause(request.predicate());
        Split whole = new Split() {
            @Override
            public long estimatedRows() {
                return ASSUMED_ROWS;
            }

            @Override
            public BatchReader open(List<RowFilter> filters, TaskContext context) {
                return ComputedRelation.narrow(
                        new SourceRows(login, table, sql, needed, request.limit(), context),
                        filters,
                        request.columns());
            }
        };
        return new ScanPlan(
                List.of(whole), "read=jdbc, sql=" + Secrets.hide(sql).replaceAll("\\s+", " "));
    }
}
