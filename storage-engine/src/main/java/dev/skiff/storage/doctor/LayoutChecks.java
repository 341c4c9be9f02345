package dev.skiff.storage.doctor;

import dev.skiff.storage.doctor.Finding.Severity;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.maintain.ManifestCompaction;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What makes the latest snapshot slow to read: how its rows lie in files and buckets, and its files in manifests. */
final class LayoutChecks {
    /** Compaction leaves a file alone from this share of the target size on. */
    private static final double SMALL_SHARE = 0.7;

    private static final int MANY_SMALL_FILES = 5;
    private static final double MANY_DELETED_SHARE = 0.2;
    private static final int SKEW_FACTOR = 4;
    private static final long FEWEST_SKEWED_ROWS = 10_000;

    /** In files of the target size: by default a bucket is too large from 2 GB on, and 512 MB is a good size. */
    private static final int LARGE_BUCKET = 16;

    private static final int GOOD_BUCKET = 4;
    private static final int MANY_MANIFESTS = 30;
    private static final int MANY_DEAD_ENTRIES = 500;

    private final TableState state;
    private final TableSchema schema;
    private final Cures cures;
    private final long targetSize;
    private final List<ManifestEntry> all;

    /** The files of each real bucket. */
    private final List<List<ManifestEntry>> buckets;

    private final List<Finding> findings = new ArrayList<>();

    LayoutChecks(TableState state, List<ManifestEntry> files) {
        this.state = state;
        schema = state.schema();
        cures = new Cures(state.store());
        targetSize = schema.options().bytes("target-file-size", schema.hasPrimaryKey() ? 128 << 20 : 256 << 20);
        all = files;
        buckets = FileScan.byBucket(files).values().stream()
                .filter(bucket -> bucket.get(0).bucket() != DataPaths.POSTPONED_BUCKET)
                .toList();
    }

    List<Finding> run() {
        hiddenRows();
        // Where level 0 is hidden, a key has one live record above it, and queries merge nothing.
        if (schema.hasPrimaryKey() && !schema.hidesLevel0()) {
            sortedRuns();
        }
        smallFiles();
        deletedRows();
        if (schema.bucketMode() == BucketMode.FIXED) {
            skewedBuckets();
            oversizedBuckets();
        }
        manifests();
        return findings;
    }

    private void hiddenRows() {
        List<ManifestEntry> hidden = all.stream()
                .filter(entry -> entry.bucket() == DataPaths.POSTPONED_BUCKET
                        || (schema.hidesLevel0() && entry.file().level() == 0))
                .toList();
        if (!hidden.isEmpty()) {
            toCompact(
                    "waiting rows",
                    Severity.WARNING,
                    Amounts.of(Section.storedRows(hidden), "record") + " in " + Amounts.filesInPartitions(hidden)
                            + " are committed, but wait for a compaction before every reader sees them");
        }
    }

    private void sortedRuns() {
        IdentityHashMap<List<ManifestEntry>, Integer> runs = new IdentityHashMap<>();
        buckets.forEach(bucket -> runs.put(bucket, overlappingRuns(bucket)));
        List<List<ManifestEntry>> merged = buckets.stream()
                .filter(bucket -> runs.getOrDefault(bucket, 0) > 1)
                .toList();
        merged.stream().max(Comparator.comparing(runs::get)).ifPresent(worst -> {
            int most = runs.getOrDefault(worst, 0);
            toCompact(
                    "sorted runs",
                    most >= schema.options().integer("num-sorted-run.compaction-trigger", 5)
                            ? Severity.WARNING
                            : Severity.INFO,
                    "Queries must merge " + merged.size() + " of " + Amounts.of(buckets.size(), "bucket")
                            + ". The most runs that overlap are " + most + ", in " + describe(worst));
        });
    }

    private int overlappingRuns(List<ManifestEntry> bucket) {
        return UnsortedFiles.sections(schema, bucket).stream()
                .filter(section -> !schema.hasDeletionVectors()
                        || section.files().stream()
                                .anyMatch(entry -> entry.file().level() == 0))
                .mapToInt(section -> section.runs().size())
                .max()
                .orElse(0);
    }

    private void smallFiles() {
        List<ManifestEntry> small = buckets.stream()
                .map(bucket -> bucket.stream()
                        .filter(entry ->
                                entry.file().level() == 0 && entry.file().fileSize() < SMALL_SHARE * targetSize)
                        .toList())
                .filter(files -> files.size() >= MANY_SMALL_FILES)
                .flatMap(List::stream)
                .toList();
        if (!small.isEmpty()) {
            toCompact(
                    "small files",
                    Severity.WARNING,
                    "A scan opens " + Amounts.filesInPartitions(small)
                            + " that are below 'target-file-size' and could be joined");
        }
    }

    private void deletedRows() {
        long deleted = all.stream().mapToLong(state::deletedRows).sum();
        long stored = Section.storedRows(all);
        if (deleted > MANY_DELETED_SHARE * stored) {
            toCompact(
                    "deleted rows",
                    Severity.WARNING,
                    "Deletion vectors mask " + deleted + " of " + Amounts.of(stored, "stored row"));
        }
    }

    /** Compares each partition's largest bucket with the mean of its others, empty ones included. */
    private void skewedBuckets() {
        Map<BinaryRow, Long> totals = new HashMap<>();
        buckets.forEach(bucket -> totals.merge(bucket.get(0).partition(), Section.storedRows(bucket), Long::sum));
        List<List<ManifestEntry>> skewed = buckets.stream()
                .filter(bucket -> {
                    long rows = Section.storedRows(bucket);
                    long others = totals.getOrDefault(bucket.get(0).partition(), rows) - rows;
                    return rows >= FEWEST_SKEWED_ROWS
                            && rows * (bucket.get(0).totalBuckets() - 1L) > SKEW_FACTOR * others;
                })
                .toList();
        skewed.stream()
                .max(Comparator.comparingLong(Section::storedRows))
                .ifPresent(worst -> findings.add(new Finding(
                        "skewed buckets",
                        Severity.WARNING,
                        "In " + Amounts.of(skewed.size(), "bucket") + " lie over " + SKEW_FACTOR
                                + " times the mean of the other buckets' records. Of "
                                + totals.get(worst.get(0).partition()) + " for "
                                + worst.get(0).totalBuckets() + " buckets, "
                                + Section.storedRows(worst) + " are in " + describe(worst) + ". They are placed by "
                                + schema.rowType()
                                        .project(schema.bucketKeyPositions())
                                        .names(),
                        spreading())));
    }

    /** What places the rows cannot change in a table with data, so it takes a copy. If that is the whole key, old versions are the cause. */
    private String spreading() {
        boolean byWholeKey = Set.copyOf(schema.bucketKeyPositions()).equals(Set.copyOf(schema.keyPositions()));
        if (byWholeKey
                && schema.options().string("bucket-function.type", "default").equalsIgnoreCase("default")) {
            return cures.call("compact");
        }
        return "CREATE TABLE " + cures.table("_even")
                + " WITH ('bucket-key' = '', 'bucket-function.type' = 'default') LIKE " + cures.table("")
                + "; INSERT INTO " + cures.table("_even") + " SELECT * FROM " + cures.table("");
    }

    private void oversizedBuckets() {
        List<List<ManifestEntry>> large = buckets.stream()
                .filter(bucket -> bytes(bucket) / LARGE_BUCKET > targetSize)
                .toList();
        large.stream().max(Comparator.comparingLong(LayoutChecks::bytes)).ifPresent(worst -> {
            BinaryRow partition = worst.get(0).partition();
            long total = bytes(all.stream()
                    .filter(entry -> entry.partition().equals(partition))
                    .toList());
            long count = Math.max(2L * worst.get(0).totalBuckets(), total / GOOD_BUCKET / targetSize);
            findings.add(new Finding(
                    "oversized buckets",
                    Severity.WARNING,
                    "Only one task at a time can write or compact a bucket, and over " + LARGE_BUCKET
                            + " times 'target-file-size' lies in " + large.size() + " of them. The largest is "
                            + describe(worst) + ", with " + Amounts.files(worst),
                    cures.alter("SET ('bucket' = '" + count + "')") + "; " + cures.call("rescale")));
        });
    }

    private void manifests() {
        ManifestCompaction.Census census = ManifestCompaction.Census.of(state);
        if (census.small() > MANY_MANIFESTS || census.deletedEntries() > Math.max(MANY_DEAD_ENTRIES, all.size())) {
            findings.add(new Finding(
                    "manifests",
                    Severity.WARNING,
                    "To find " + Amounts.of(all.size(), "file") + ", planning reads "
                            + Amounts.of(census.manifests(), "manifest") + ", which also list "
                            + census.deletedEntries() + " that are deleted",
                    cures.call("compact_manifest")));
        }
    }

    private void toCompact(String subject, Severity severity, String detail) {
        String cause = schema.isWriteOnly() ? ". The table is 'write-only', so its writers compact nothing" : "";
        findings.add(new Finding(subject, severity, detail + cause, cures.call("compact")));
    }

    private String describe(List<ManifestEntry> bucket) {
        String partition =
                state.store().paths().data(schema).partitionName(bucket.get(0).partition());
        return "bucket " + bucket.get(0).bucket() + (partition.isEmpty() ? "" : " of " + partition);
    }

    private static long bytes(List<ManifestEntry> files) {
        return files.stream().mapToLong(entry -> entry.file().fileSize()).sum();
    }
}
