package dev.skiff.shell;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes a result as a table. For a terminal it keeps the first and the last rows and fits the width. For a file or a
 * pipe it leaves nothing out, and takes the widths from the first rows, so that it needs no memory for the rest.
 */
final class TablePrinter implements Printer {
    private static final int ROWS_AT_EACH_END = 20;
    /** So few rows are written vertically rather than lose columns. */
    private static final int MOST_ROWS_TO_TURN = 3;

    private static final int ROWS_FOR_WIDTHS = 1000;
    private static final int STREAM_COLUMN_WIDTH = 24;

    private final List<Column> columns;
    private final Screen screen;
    private final List<List<String>> head = new ArrayList<>();
    private final Deque<List<String>> tail = new ArrayDeque<>();
    private long omitted;
    private @Nullable Grid grid;

    TablePrinter(List<Column> columns, Screen screen, boolean endless) {
        this.columns = columns;
        this.screen = screen;
        if (endless) {
            List<String> widest = columns.stream()
                    .map(column -> " ".repeat(Math.min(column.displaySize(), STREAM_COLUMN_WIDTH)))
                    .toList();
            grid = startGrid(List.of(widest));
        }
    }

    @Override
    public void row(List<@Nullable String> values) {
        List<String> cells =
                values.stream().map(value -> value == null ? "NULL" : value).toList();
        if (grid != null) {
            grid.row(cells);
        } else if (screen.isTerminal() && head.size() == ROWS_AT_EACH_END) {
            tail.addLast(cells);
            if (tail.size() > ROWS_AT_EACH_END) {
                tail.removeFirst();
                omitted++;
            }
        } else {
            head.add(cells);
            if (head.size() == ROWS_FOR_WIDTHS) {
                grid = startGrid(head);
                head.forEach(grid::row);
            }
        }
    }

    @Override
    public void finish() {
        if (grid == null) {
            List<List<String>> shown = new ArrayList<>(head);
            if (omitted > 0) {
                shown.add(Collections.nCopies(columns.size(), "⋮"));
            }
            shown.addAll(tail);
            if (!head.isEmpty()
                    && head.size() <= MOST_ROWS_TO_TURN
                    && newGrid(shown).hiddenColumns() > 0) {
                head.forEach(new VerticalPrinter(columns, screen.out())::row);
                return;
            }
            grid = startGrid(shown);
            shown.forEach(grid::row);
        }
        grid.end();
        if (omitted > 0 || grid.hiddenColumns() > 0) {
            screen.message("Not shown: " + DisplayText.count(omitted, "row") + ", "
                    + DisplayText.count(grid.hiddenColumns(), "column")
                    + ". After .format vertical or csv, everything shows.");
        }
    }

    private Grid newGrid(List<List<String>> sample) {
        return new Grid(columns, sample, screen.isTerminal() ? screen.width() : Grid.UNLIMITED, screen.out());
    }

    private Grid startGrid(List<List<String>> sample) {
        Grid started = newGrid(sample);
        started.begin();
        return started;
    }
}
