package dev.skiff.sql.operator.window;

import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.hash.SortKey;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.operator.WindowCall;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds the results of window functions to rows that arrive partition by partition, each in the window's order. It cuts
 * them into sections, which threads compute side by side.
 */
final class WindowFlow implements Flow {
    private static final long WAVE_BYTES = 8 << 20;

    private final MarkedRows.Reader input;
    private final List<SortKey> orderBy;
    private final List<WindowCall> calls;
    private final Environment environment;
    private final Workspace workspace;

    /** Rows that have been read but belong to the next section. */
    private @Nullable MarkedRows waiting;

    private boolean ended;

    WindowFlow(
            MarkedRows.Reader input,
            List<SortKey> orderBy,
            List<WindowCall> calls,
            Environment environment,
            Workspace workspace) {
        this.input = input;
        this.orderBy = orderBy;
        this.calls = calls;
        this.environment = environment;
        this.workspace = workspace;
    }

    @Override
    public @Nullable List<Morsel> nextWave() {
        List<Morsel> wave = new ArrayList<>();
        long room = Math.min(WAVE_BYTES, workspace.context().memory().limit() / 16);
        while (room >= 0) {
            MarkedRows first = nextPiece(0);
            if (first == null) {
                break;
            }
            WindowSection section = new WindowSection(workspace);
            List<WindowColumn> columns = fill(section, first);
            wave.add(new Morsel(section.size(), () -> results(section, columns)));
            room -= section.bytes();
        }
        return wave.isEmpty() ? null : wave;
    }

    /** Reads whole partitions until they are at least a batch. */
    private List<WindowColumn> fill(WindowSection section, MarkedRows first) {
        List<WindowColumn> columns = calls.stream()
                .map(call -> WindowColumn.of(call, first.rows().types(), orderBy, section, environment))
                .toList();
        for (MarkedRows piece = first; piece != null; piece = nextPiece(section.size())) {
            section.add(piece.rows(), piece.partitionStarts(), piece.peerStarts());
            for (WindowColumn column : columns) {
                column.add(piece.rows());
            }
        }
        section.finish();
        return columns;
    }

    private static BatchReader results(WindowSection section, List<WindowColumn> columns) {
        Supplier<@Nullable Places> rows = section.read();
        return new BatchReader() {
            @Override
            public @Nullable Batch next() {
                Places places = rows.get();
                return places == null
                        ? null
                        : OutputColumns.beside(
                                places.rows(),
                                columns.stream()
                                        .map(column -> column.compute(places))
                                        .toList());
            }

            @Override
            public void close() {
                section.close();
            }
        };
    }

    /** The next rows of a section that has so many already, or null if it is complete. */
    private @Nullable MarkedRows nextPiece(int sectionSize) {
        MarkedRows piece = waiting != null ? waiting : readPiece();
        waiting = null;
        if (piece == null) {
            return null;
        }
        int end = piece.partitionStarts()
                .nextSetBit(Math.max(0, workspace.context().batchSize() - sectionSize));
        if (end < 0) {
            return piece;
        }
        waiting = piece.slice(end, piece.rows().size());
        return end == 0 ? null : piece.slice(0, end);
    }

    private @Nullable MarkedRows readPiece() {
        MarkedRows rows = ended ? null : input.next();
        ended = rows == null;
        return rows;
    }
}
