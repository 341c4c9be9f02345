package dev.skiff.storage.scan;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Cuts a bucket's files where no key range spans the cut, so that as little as possible is merged. */
public final class SortedRuns {
    private SortedRuns() {}

    /** The sections in key order, each with the fewest runs that it can have. One with a single file is not merged. */
    public static List<Section> sections(List<ManifestEntry> files, List<DataType> keyTypes) {
        Comparator<BinaryRow> keyOrder = BinaryRow.comparator(keyTypes);
        List<ManifestEntry> sorted = new ArrayList<>(files);
        sorted.sort(Comparator.comparing(entry -> entry.file().minKey(), keyOrder));
        List<Section> sections = new ArrayList<>();
        int start = 0;
        while (start < sorted.size()) {
            BinaryRow reach = sorted.get(start).file().maxKey();
            int end = start + 1;
            for (;
                    end < sorted.size()
                            && keyOrder.compare(sorted.get(end).file().minKey(), reach) <= 0;
                    end++) {
                BinaryRow maxKey = sorted.get(end).file().maxKey();
                reach = keyOrder.compare(maxKey, reach) > 0 ? maxKey : reach;
            }
            sections.add(new Section(runs(sorted.subList(start, end), keyOrder), end - start > 1));
            start = end;
        }
        return sections;
    }

    /** Each file extends the run that ends first, if that one ends before the file starts. */
    private static List<List<ManifestEntry>> runs(List<ManifestEntry> sorted, Comparator<BinaryRow> keyOrder) {
        List<List<ManifestEntry>> runs = new ArrayList<>();
        PriorityQueue<List<ManifestEntry>> byEnd =
                new PriorityQueue<>(Comparator.comparing(SortedRuns::lastKey, keyOrder));
        for (ManifestEntry entry : sorted) {
            boolean fits = !byEnd.isEmpty()
                    && keyOrder.compare(lastKey(byEnd.element()), entry.file().minKey()) < 0;
            List<ManifestEntry> run = fits ? byEnd.remove() : new ArrayList<>();
            if (!fits) {
                runs.add(run);
            }
            run.add(entry);
            byEnd.add(run);
        }
        return runs;
    }

    private static BinaryRow lastKey(List<ManifestEntry> run) {
        return run.get(run.size() - 1).file().maxKey();
    }
}
