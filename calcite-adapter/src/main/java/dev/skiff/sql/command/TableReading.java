package dev.skiff.sql.command;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.scan.BranchOptions;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.snapshot.HistoryWatch;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.FastPath;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a statement found when it looked for a table's present rows. Its next run keeps that if it would find the same. */
final class TableReading {
    private final Table table;
    private final TableState state;
    private final List<String> warnings;

    /** Null if only the transaction that read the state can vouch for it. */
    private final @Nullable HistoryWatch watch;

    private TableReading(Table table, TableState state, Execution execution) {
        this.table = table;
        this.state = state;
        warnings = execution.warningsAbout(state.schema(), Use.QUERY);
        watch = execution.transaction().onlyReads()
                ? execution.catalog().watch(state).orElse(null)
                : null;
    }

    /** Null if the rows depend on more than the state: on a catalog's rules, on other branches, or on a place in history. */
    static @Nullable TableReading of(Table table, TableState state, Execution execution) {
        TableOptions options = state.schema().options();
        boolean plain = execution.context().allows(FastPath.UNCHANGED_TABLES)
                && table.store().paths().isMain()
                && !Features.isGuarded(state.schema())
                && !BranchOptions.readsOthers(table.store(), state.schema())
                && !options.has("scan.mode")
                && TimeTravel.positionOption(options).isEmpty();
        return plain ? new TableReading(table, state, execution) : null;
    }

    /** Whether another run reads the same state under this name. If so, it has now done that. */
    boolean repeatIn(Execution next, Sources.Reference written) {
        TableName name = table.name();
        boolean exact = name.table().equals(written.name()) && name.database().equals(written.database());
        boolean same = (exact
                        || next.find(new QualifiedName(written.database(), written.name()))
                                .equals(Optional.of(name)))
                && next.transaction().readsAgain(table, state, watch, next.context());
        if (same) {
            warnings.forEach(next.context()::warn);
        }
        return same;
    }
}
