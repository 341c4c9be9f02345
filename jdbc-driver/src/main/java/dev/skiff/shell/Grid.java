package dev.skiff.shell;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Draws the lines of a table whose column widths are settled. */
final class Grid {
    static final int UNLIMITED = Integer.MAX_VALUE;

    private static final int NARROWEST = 10;
    /** The space on both sides of a cell, and the rule after it. */
    private static final int CELL_MARGIN = 3;

    private final List<Column> columns;
    private final int[] widths;
    private final boolean shortens;
    private final PrintWriter out;

    /** Narrows the widest columns until the table fits; if that is not enough, leaves out the last ones. */
    Grid(List<Column> columns, List<List<String>> sample, int maxWidth, PrintWriter out) {
        this.columns = columns;
        this.out = out;
        shortens = maxWidth != UNLIMITED;
        int[] wanted = IntStream.range(0, columns.size())
                .map(i -> Math.max(
                        width(columns.get(i).label()),
                        sample.stream().mapToInt(row -> width(row.get(i))).max().orElse(0)))
                .toArray();
        int shown = wanted.length;
        while (shown > 1 && total(wanted, shown, NARROWEST) > maxWidth) {
            shown--;
        }
        int cap = maxWidth;
        while (cap > NARROWEST && total(wanted, shown, cap) > maxWidth) {
            cap--;
        }
        widths = capped(wanted, shown, cap).toArray();
    }

    int hiddenColumns() {
        return columns.size() - widths.length;
    }

    void begin() {
        rule("┌", "┬", "┐");
        row(columns.stream().map(Column::label).toList());
        rule("├", "┼", "┤");
    }

    void row(List<String> cells) {
        StringBuilder line = new StringBuilder("│");
        for (int i = 0; i < widths.length; i++) {
            String text = DisplayText.escape(cells.get(i));
            String fitted = shortens ? DisplayText.shorten(text, widths[i]) : text;
            line.append(' ')
                    .append(DisplayText.pad(fitted, widths[i], columns.get(i).kind() == Column.Kind.NUMBER))
                    .append(" │");
        }
        out.println(line);
    }

    void end() {
        rule("└", "┴", "┘");
    }

    private void rule(String left, String middle, String right) {
        out.println(Arrays.stream(widths)
                .mapToObj(width -> "─".repeat(width + 2))
                .collect(Collectors.joining(middle, left, right)));
    }

    private static int width(String text) {
        return DisplayText.width(DisplayText.escape(text));
    }

    private static IntStream capped(int[] wanted, int shown, int cap) {
        return Arrays.stream(wanted, 0, shown).map(width -> Math.min(width, cap));
    }

    private static long total(int[] wanted, int shown, int cap) {
        return 1
                + capped(wanted, shown, cap)
                        .mapToLong(width -> width + CELL_MARGIN)
                        .sum();
    }
}
