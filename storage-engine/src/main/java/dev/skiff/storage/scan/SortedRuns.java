package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/** Cuts a bucket's files where no key range spans the cut, so that as little as possible is merged. */
public final class SortedRuns {
    private SortedRuns() {}

    private record Span(ManifestEntry file, BinaryRow low, BinaryRow high) {}

    /** The sections in key order, each with the fewest runs that it can have. One with a single file is not merged. */
    public static List<Section> sections(List<ManifestEntry> files, List<DataType> keyTypes) {
        Comparator<BinaryRow> keyOrder = BinaryRow.comparator(keyTypes);
        List<Span> sorted = new ArrayList<>(files.size());
        for (ManifestEntry entry : files) {
            sorted.add(new Span(
                    entry, entry.file().lowestKey(keyTypes), entry.file().highestKey(keyTypes)));
        }
        sorted.sort(Comparator.comparing(Span::low, keyOrder));
        List<Section> sections = new ArrayList<>();
        int start = 0;
        while (start < sorted.size()) {
            BinaryRow reach = sorted.get(start).high();
            int end = start + 1;
            for (; end < sorted.size() && keyOrder.compare(sorted.get(end).low(), reach) <= 0; end++) {
                BinaryRow high = sorted.get(end).high();
                reach = keyOrder.compare(high, reach) > 0 ? high : reach;
            }
            sections.add(new Section(runs(sorted.subList(start, end), keyOrder), end - start > 1));
            start = end;
        }
        return sections;
    }

    /** Each file extends the run that ends first, if that one ends before the file starts. */
    private static List<List<ManifestEntry>> runs(List<Span> sorted, Comparator<BinaryRow> keyOrder) {
        List<List<ManifestEntry>> runs = new ArrayList<>();
        PriorityQueue<Map.Entry<BinaryRow, List<ManifestEntry>>> byEnd =
                new PriorityQueue<>(Map.Entry.comparingByKey(keyOrder));
        for (Span span : sorted) {
            boolean fits = !byEnd.isEmpty() && keyOrder.compare(byEnd.element().getKey(), span.low()) < 0;
            List<ManifestEntry> run = fits ? byEnd.remove().getValue() : new ArrayList<>();
            if (!fits) {
                runs.add(run);
            }
            run.add(span.file());
            byEnd.add(Map.entry(span.high(), run));
        }
        return runs;
    }
}
