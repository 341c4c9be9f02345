package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.transaction.Maintenance;
import dev.skiff.storage.transaction.Maintenance.Task;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code sys.maintain}, which does the {@link Maintenance} of one table after another. */
final class MaintainProcedure {
    static final List<Procedure> ALL = List.of(Procedure.onTable(
                    "maintain",
                    "Does the upkeep that the options of a table ('db.t'), or of many ('db.*', '*'), ask for.")
            .optional("dry_run", SimpleType.BOOLEAN)
            .optional("remove_orphan_files", SimpleType.BOOLEAN)
            .returns("table_name", StringType.STRING)
            .returnsNullable("task", StringType.STRING)
            .returns("status", StringType.STRING)
            .returnsNullable("detail", StringType.STRING)
            .onlyReads()
            .rows(call -> new MaintainProcedure(call).run()));

    private final ProcedureCall call;
    private final boolean dryRun;
    private final List<Task> tasks = new ArrayList<>(List.of(Task.values()));
    private final List<List<@Nullable Object>> rows = new ArrayList<>();
    private final Map<Status, Integer> counts = new EnumMap<>(Status.class);

    private enum Status {
        /** The table needed nothing. */
        OK,
        DONE,
        DUE,
        /** The work is a running job's, or the table has gone. */
        SKIPPED,
        FAILED
    }

    private MaintainProcedure(ProcedureCall call) {
        this.call = call;
        dryRun = call.arguments().flag("dry_run");
        if (!call.arguments().flag("remove_orphan_files")) {
            tasks.remove(Task.REMOVE_ORPHAN_FILES);
        }
    }

    private List<List<@Nullable Object>> run() {
        if (!dryRun && call.execution().readOnly()) {
            throw new SkiffException(
                    ErrorCode.READ_ONLY,
                    "The connection or transaction is read-only, so maintain needs dry_run => TRUE");
        }
        if (tasks.contains(Task.REMOVE_ORPHAN_FILES) && call.execution().readOnly()) {
            throw new SkiffException(
                    ErrorCode.READ_ONLY,
                    "The connection or transaction is read-only, and to count orphans it must finish interrupted transactions");
        }
        List<QualifiedName> tables = TablePattern.match(call.text("table"), call.execution());
        Tally progress = call.context().tally();
        progress.add(Tally.Counter.WORK_PLANNED, tables.size());
        call.context().awaitTurn(Turn.Size.LONG);
        for (QualifiedName table : tables) {
            maintain(table);
            progress.add(Tally.Counter.WORK_DONE, 1);
        }
        progress.add(Tally.Counter.FAILURES, count(Status.FAILED));
        call.report("Looked at " + Amounts.of(tables.size(), "table") + ": "
                + Amounts.of(count(dryRun ? Status.DUE : Status.DONE), "task") + (dryRun ? " due, " : " done, ")
                + count(Status.SKIPPED) + " skipped, " + count(Status.FAILED) + " failed");
        return rows;
    }

    /** A failure ends the table's turn, since expiry could take the snapshots that are needed to repair it. */
    private void maintain(QualifiedName name) {
        int before = rows.size();
        Task current = null;
        try {
            Table table = call.execution().tableToAlter(name);
            call.execution().checkHints(table.schema(), Map.of(), Use.WRITE);
            // The progress is counted in tables, so the rows that a compaction plans to read stay out of it.
            Maintenance maintenance = new Maintenance(
                    table.store(), table.schema(), dryRun, call.context().withTally(new Tally()));
            for (Task task : tasks) {
                current = task;
                run(name, maintenance, task);
            }
        } catch (SkiffException e) {
            if (e.code() == ErrorCode.CANCELLED || e.code() == ErrorCode.TIMEOUT) {
                throw e;
            }
            add(name, current, hasGone(name) ? Status.SKIPPED : Status.FAILED, e.getMessage());
        } catch (RuntimeException | OutOfMemoryError e) {
            add(name, current, Status.FAILED, e.toString());
        }
        if (rows.size() == before) {
            add(name, null, Status.OK, null);
        }
    }

    private void run(QualifiedName name, Maintenance maintenance, Task task) {
        try {
            maintenance.run(task).ifPresent(detail -> add(name, task, dryRun ? Status.DUE : Status.DONE, detail));
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.IN_USE) {
                throw e;
            }
            add(name, task, Status.SKIPPED, e.getMessage());
        }
    }

    /** Whether the table was dropped or renamed after it was listed. */
    private boolean hasGone(QualifiedName name) {
        try {
            return call.execution().find(name).isEmpty();
        } catch (SkiffException e) {
            return false;
        }
    }

    private void add(QualifiedName table, @Nullable Task task, Status status, @Nullable String detail) {
        counts.merge(status, 1, Integer::sum);
        if (status == Status.FAILED) {
            // A terminal may leave the row out, or cut it short.
            call.report("Failed on " + table + ". " + detail);
        }
        rows.add(ListingCommand.row(
                table.toString(),
                task == null ? null : task.name().toLowerCase(Locale.ROOT),
                status.name().toLowerCase(Locale.ROOT),
                detail == null ? null : Secrets.hide(detail)));
    }

    private int count(Status status) {
        return counts.getOrDefault(status, 0);
    }
}
