package dev.skiff.storage.read.branch;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.PendingFiles;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The partitions of one branch.
 *
 * @param state at the moment that is to be read, with no option that names another
 * @param view how a state is shown, such as {@link TableRelations#of}
 */
public record BranchLayer(TableState state, Levels levels, Function<TableState, Relation> view) implements Layer {
    @Override
    public Map<BinaryRow, List<ManifestEntry>> partitions(Predicate condition, TaskContext context) {
        state.noteScan(condition);
        // A partition is there even if the one bucket that is read is empty.
        Map<String, String> options = new HashMap<>(state.schema().options().asMap());
        options.remove("scan.bucket");
        TableState whole = state.withSchema(state.schema().with(new TableOptions(options)));
        List<ManifestEntry> files = new ArrayList<>(new FileScan(whole, condition, context).files(levels));
        if (levels == Levels.VISIBLE && state.schema().mergesPendingOnRead()) {
            files.addAll(PendingFiles.in(state.liveFiles(condition, context)));
        }
        return files.stream()
                .collect(Collectors.groupingBy(ManifestEntry::partition, LinkedHashMap::new, Collectors.toList()));
    }

    @Override
    public Relation rows(Map<BinaryRow, List<ManifestEntry>> chosen, TaskContext context) {
        return view.apply(empty().withChanges(
                        chosen.values().stream().flatMap(List::stream).toList(), state.indexEntries()));
    }

    @Override
    public RowType rowType() {
        return view.apply(empty()).rowType();
    }

    TableState empty() {
        return new TableState(state.store(), state.schema(), null);
    }
}
