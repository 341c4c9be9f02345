package dev.skiff.shell;

import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes each row as a block with a line for each column, and shortens nothing. */
final class VerticalPrinter implements Printer {
    private final List<String> labels;
    private final int labelWidth;
    private final PrintWriter out;
    private long rows;

    VerticalPrinter(List<Column> columns, PrintWriter out) {
        this.out = out;
        labels = columns.stream()
                .map(column -> DisplayText.escape(column.label()))
                .toList();
        labelWidth = labels.stream().mapToInt(DisplayText::width).max().orElse(0);
    }

    @Override
    public void row(List<@Nullable String> values) {
        out.println("── row " + ++rows + " ──");
        for (int i = 0; i < labels.size(); i++) {
            String value = values.get(i);
            String label = labels.get(i);
            for (String line : (value == null ? "NULL" : value).split("\n", -1)) {
                out.println(DisplayText.pad(label, labelWidth, false) + " │ " + DisplayText.escape(line));
                label = "";
            }
        }
    }
}
