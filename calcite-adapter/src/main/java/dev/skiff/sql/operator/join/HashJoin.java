package dev.skiff.sql.operator.join;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.sql.spill.HashPartitions;
import dev.skiff.sql.spill.Memory;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs a join within the memory budget. If the build side does not fit, both sides are divided by key and the parts are
 * joined one by one. If dividing cannot help, as there is no key or the rows all share one, the probe side is read once
 * for each piece of the build side that fits.
 */
public final class HashJoin {
    /** Opens the probe side. */
    public interface Probe {
        /** The table is null if the build side did not fit in memory. */
        Flow open(@Nullable JoinTable table);
    }

    private final JoinSpec spec;
    private final Workspace workspace;
    private final TaskContext context;
    private final int depth;
    private final Memory memory;
    private BuildRows loaded;

    private HashJoin(JoinSpec spec, Workspace workspace, int depth) {
        this.spec = spec;
        this.workspace = workspace;
        this.depth = depth;
        context = workspace.context();
        memory = workspace.newMemory();
        loaded = new BuildRows(spec);
    }

    /** Reads the whole build side, and opens the probe side only if the result depends on it. */
    public static Flow run(JoinSpec spec, BatchReader build, Probe probe, Workspace workspace) {
        return new HashJoin(spec, workspace, spec.keys().isEmpty() ? HashPartitions.MAX_DEPTH : 0).run(build, probe);
    }

    /** A table that can be probed again and again, while the workspace is open; null if it does not fit in memory. */
    public static @Nullable JoinTable lastingTable(JoinSpec spec, BatchReader build, Workspace workspace) {
        HashJoin join = new HashJoin(spec, workspace, 0);
        return join.load(build) ? join.buildTable() : null;
    }

    /** Probes a {@link #lastingTable}, for a kind of join that does not end with build rows. */
    public static Flow probe(JoinSpec spec, JoinTable table, Flow probe) {
        return table.size() == 0 && !spec.kind().keepsUnmatchedProbe()
                ? Flow.empty()
                : probe.map(input -> new Prober(input, spec, table, null));
    }

    private Flow run(BatchReader build, Probe probe) {
        if (!load(build)) {
            return depth < HashPartitions.MAX_DEPTH ? joinByParts(build, probe) : joinByPieces(build, probe);
        }
        if (loaded.size() == 0 && !spec.kind().keepsUnmatchedProbe()) {
            return Flow.empty().thenClose(memory);
        }
        JoinTable table = buildTable();
        return join(probe.open(table), table, null).thenClose(memory);
    }

    /** Reads build rows until the budget is used up; true if they ended before that. */
    private boolean load(BatchReader build) {
        long bytes = 0;
        boolean ranges = !spec.rangeBounds().isEmpty();
        for (Batch batch = build.next(); batch != null; batch = build.next()) {
            Batch compact = loaded.add(batch);
            if (compact.size() == 0) {
                continue;
            }
            // The rows are there twice while they are put together.
            bytes += 2 * Footprint.of(compact) + (long) JoinTable.BYTES_PER_ROW * batch.size();
            bytes += ranges ? Footprint.of(compact) + (long) RangeIndex.BYTES_PER_ROW * batch.size() : 0;
            if (!memory.tryHold(bytes + loaded.keys().retainedBytes())
                    && loaded.batches().size() > 1) {
                return false;
            }
        }
        return true;
    }

    private JoinTable buildTable() {
        JoinTable table = new JoinTable(spec, loaded);
        loaded = new BuildRows(spec);
        memory.hold(table.retainedBytes());
        return table;
    }

    private Flow join(Flow probe, JoinTable table, Prober.@Nullable Pass pass) {
        Flow matches = probe.map(input -> new Prober(input, spec, table, pass));
        if (!spec.kind().endsWithBuildRows()) {
            return matches;
        }
        // Mapping drops the batches in which no row remains.
        Flow remaining = Flow.of(Morsel.ofRanges(table.size(), table.remainingRows(), context))
                .mapBatches(() -> batch -> batch);
        return Flow.inTurn(List.of(() -> matches, () -> remaining));
    }

    private Flow joinByParts(BatchReader build, Probe probe) {
        HashPartitions buildParts = new HashPartitions(BatchStore.onDisk(workspace), spec.buildKeys(), depth);
        HashPartitions.Writer writer = buildParts.newWriter();
        loaded.batches().forEach(writer::add);
        loaded = new BuildRows(spec);
        memory.close();
        for (Batch batch = build.next(); batch != null; batch = build.next()) {
            writer.add(batch);
        }
        writer.flush();

        HashPartitions probeParts = new HashPartitions(BatchStore.onDisk(workspace), spec.probeKeys(), depth);
        Map<Integer, HashPartitions.Writer> writers = new ConcurrentHashMap<>();
        probe.open(null).drain(thread -> writers.computeIfAbsent(thread, any -> probeParts.newWriter())::add, context);
        writers.values().forEach(HashPartitions.Writer::flush);

        long buildRows = 0;
        for (int i = 0; i < HashPartitions.COUNT; i++) {
            buildRows += buildParts.part(i).rows();
        }
        List<Morsel> morsels = new ArrayList<>();
        for (int i = 0; i < HashPartitions.COUNT; i++) {
            BatchStore.Sequence buildPart = buildParts.part(i);
            BatchStore.Sequence probePart = probeParts.part(i);
            int nextDepth = buildPart.rows() == buildRows ? HashPartitions.MAX_DEPTH : depth + 1;
            if (probePart.rows() > 0 || spec.kind().keepsUnmatchedBuild()) {
                morsels.add(new Morsel(
                        buildPart.rows() + probePart.rows(),
                        () -> new HashJoin(spec, workspace, nextDepth)
                                .run(buildPart.read(), table -> Flow.serial(probePart::read))
                                .readSerially()));
            }
        }
        return Flow.of(morsels).thenClose(buildParts).thenClose(probeParts);
    }

    private Flow joinByPieces(BatchReader build, Probe probe) {
        BatchStore store = BatchStore.onDisk(workspace);
        BatchStore.Sequence probeRows = store.newSequence();
        probe.open(null).drain(thread -> probeRows::add, context);
        List<boolean[]> matched = new ArrayList<>();
        Flow passes = new Flow() {
            private boolean last;
            private Flow current = nextPass();

            @Override
            public @Nullable List<Morsel> nextWave() {
                List<Morsel> wave = current.nextWave();
                while (wave == null && !last) {
                    current = Flow.empty();
                    last = load(build);
                    current = nextPass();
                    wave = current.nextWave();
                }
                return wave;
            }

            private Flow nextPass() {
                return join(Flow.serial(probeRows::read), buildTable(), new Prober.Pass(matched, last));
            }
        };
        return passes.thenClose(store).thenClose(memory);
    }
}
