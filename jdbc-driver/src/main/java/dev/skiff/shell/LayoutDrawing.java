package dev.skiff.shell;

import dev.skiff.shell.TableLayout.Bucket;
import dev.skiff.shell.TableLayout.DataFile;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Draws a table's files as bars over their key ranges. A large table shows its worst buckets, and sums up the rest. */
record LayoutDrawing(TableLayout table, Screen screen) {
    private static final int MAX_BUCKETS = 12;
    private static final int MAX_LEVEL_0_LINES = 6;
    /** What a line needs beside its bar, for the level and the counts. */
    private static final int MARGIN = 48;

    private static final int NARROWEST_BAR = 16;

    void draw() {
        List<Bucket> buckets = table.buckets();
        long merging = buckets.stream().filter(table::mustMerge).count();
        line(table.name() + ": " + DisplayText.count(buckets.size(), "bucket") + ", " + totals(filesOf(buckets)));
        line(
                switch (table.kind()) {
                    case APPEND ->
                        "An append table: reads are raw. Many small files slow them, and CALL sys.compact joins those.";
                    case MERGE_ON_WRITE -> "Writers merge, so reads are raw. They skip level 0.";
                    case MERGE_ON_READ ->
                        merging == 0
                                ? "No read has to merge."
                                : "Reads must merge in " + DisplayText.count(merging, "bucket")
                                        + "; CALL sys.compact makes them raw.";
                });
        List<Bucket> shown = buckets.size() <= MAX_BUCKETS
                ? buckets
                : buckets.stream()
                        .sorted(Comparator.comparingInt(
                                        (Bucket bucket) -> -bucket.files().size())
                                .thenComparingLong(bucket -> -bucket.records()))
                        .toList();
        shown.stream().limit(MAX_BUCKETS).forEach(this::drawBucket);
        if (shown.size() > MAX_BUCKETS) {
            List<Bucket> rest = shown.subList(MAX_BUCKETS, shown.size());
            line("");
            line(DisplayText.count(rest.size(), "more bucket") + ", none with more files than these: "
                    + totals(filesOf(rest)));
        }
    }

    private void drawBucket(Bucket bucket) {
        line("");
        if (table.kind() == TableLayout.Kind.APPEND) {
            long largest =
                    table.buckets().stream().mapToLong(Bucket::records).max().orElse(1);
            line(bucket.name() + ": raw read");
            line("     "
                    + DisplayText.pad(
                            "█".repeat((int) Math.max(1, barWidth() * bucket.records() / Math.max(1, largest))),
                            barWidth(),
                            false)
                    + "  " + totals(bucket.files()));
            return;
        }
        int depth = table.depth(bucket);
        line(bucket.name() + ": "
                + (!table.mustMerge(bucket)
                        ? "raw read"
                        : depth > 1
                                ? "merge read, up to " + depth + " files for a key"
                                : "merge read, to drop delete markers"));
        // Keys may be text, so the axis spaces the files' first and last keys evenly in their order.
        List<String> axis = bucket.files().stream()
                .flatMap(file -> Stream.of(file.minKey(), file.maxKey()))
                .distinct()
                .sorted(table.keyOrder())
                .toList();
        Map<Integer, List<DataFile>> levels = bucket.files().stream()
                .collect(Collectors.groupingBy(DataFile::level, TreeMap::new, Collectors.toList()));
        levels.forEach((level, files) -> {
            int alone = level > 0 ? 0 : files.size() <= MAX_LEVEL_0_LINES ? files.size() : MAX_LEVEL_0_LINES - 1;
            files.subList(0, alone).forEach(file -> drawRun(level, List.of(file), axis));
            if (alone < files.size()) {
                drawRun(level, files.subList(alone, files.size()), axis);
            }
        });
        String first = DisplayText.shorten(DisplayText.escape(axis.get(0)), barWidth() / 2);
        String last = DisplayText.shorten(DisplayText.escape(axis.get(axis.size() - 1)), barWidth() / 2 - 1);
        line("     " + first + DisplayText.pad(last, barWidth() - DisplayText.width(first), true));
    }

    private void drawRun(int level, List<DataFile> files, List<String> axis) {
        char[] bar = new char[barWidth()];
        Arrays.fill(bar, '·');
        List<DataFile> inOrder = files.stream()
                .sorted(Comparator.comparing(DataFile::minKey, table.keyOrder()))
                .toList();
        for (int i = 0; i < inOrder.size(); i++) {
            int from = position(inOrder.get(i).minKey(), axis) * bar.length / axis.size();
            int to = (position(inOrder.get(i).maxKey(), axis) + 1) * bar.length / axis.size();
            Arrays.fill(bar, from, Math.max(to, from + 1), i % 2 == 0 ? '█' : '▓');
        }
        line("  " + DisplayText.pad("L" + level, 3, false) + new String(bar) + "  " + totals(files));
    }

    private int position(String key, List<String> axis) {
        return Math.max(0, Collections.binarySearch(axis, key, table.keyOrder()));
    }

    private int barWidth() {
        return Math.max(NARROWEST_BAR, screen.width() - MARGIN);
    }

    private void line(String text) {
        screen.out().println(DisplayText.escape(text));
    }

    private static List<DataFile> filesOf(List<Bucket> buckets) {
        return buckets.stream().flatMap(bucket -> bucket.files().stream()).toList();
    }

    private static String totals(List<DataFile> files) {
        return DisplayText.count(files.size(), "file") + ", "
                + DisplayText.count(files.stream().mapToLong(DataFile::records).sum(), "record")
                + ", "
                + DisplayText.size(files.stream().mapToLong(DataFile::bytes).sum());
    }
}
