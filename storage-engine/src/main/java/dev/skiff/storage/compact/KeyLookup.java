package dev.skiff.storage.compact;

import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.read.BucketReader;
import dev.skiff.storage.read.RecordReader;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.IntVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.RollingWriter;
import dev.skiff.storage.write.RowPositions;
import dev.skiff.storage.write.RowSorter;
import dev.skiff.storage.write.TableOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks the keys of a bucket's fresh files up in its settled ones, to learn what each key was and what it becomes. */
final class KeyLookup {
    private static final int KEYS_PER_STEP = 65_536;
    private static final int ABSENT = -1;

    private final BucketReader reader;
    private final TableOutput output;
    private final TableSchema schema;
    private final MergeEngine engine;
    private final Tasks tasks;
    private final TaskContext context;
    private final RowPositions superseded = new RowPositions();

    /**
     * What is wanted of the lookup.
     *
     * @param log write the changelog
     * @param locate find the positions of the old records
     * @param complete write the new records merged with the old ones
     */
    record Tasks(boolean log, boolean locate, boolean complete) {
        boolean any() {
            return log || locate || complete;
        }
    }

    record Result(
            List<ManifestEntry> changelog, Map<String, DeletionVector> superseded, List<ManifestEntry> completed) {
        static final Result NONE = new Result(List.of(), Map.of(), List.of());
    }

    /** A record, or {@link #ABSENT}, for each key of a step. */
    private static final class KeyRecords {
        final Records records;
        final int[] rowOfKey;

        KeyRecords(Records records, int[] keyRows, int keys) {
            this.records = records;
            rowOfKey = new int[keys];
            Arrays.fill(rowOfKey, ABSENT);
            for (int row = 0; row < records.size(); row++) {
                rowOfKey[keyRows[row]] = row;
            }
        }

        boolean hasRow(int key) {
            return rowOfKey[key] != ABSENT && !records.isRetraction(rowOfKey[key]);
        }

        List<FlatVector> columns(List<Integer> positions) {
            return records.values().project(positions).columns().stream()
                    .map(Vector::flatten)
                    .toList();
        }
    }

    KeyLookup(BucketReader reader, TableOutput output, MergeEngine engine, Tasks tasks, TaskContext context) {
        this.reader = reader;
        this.output = output;
        this.schema = output.schema();
        this.engine = engine;
        this.tasks = tasks;
        this.context = context;
    }

    Result run(List<ManifestEntry> fresh, List<ManifestEntry> settled, int level) {
        ManifestEntry sample = fresh.get(0);
        List<ManifestEntry> all =
                Stream.concat(settled.stream(), fresh.stream()).toList();
        try (RecordReader merged = reader.merged(fresh, true);
                RollingWriter changelog = output.changelogFiles(sample.bucketId(), sample.totalBuckets(), context);
                RollingWriter completed = output.rewrittenFiles(sample, level, context)) {
            for (Records step = nextStep(merged); step != null; step = nextStep(merged)) {
                Batch keys = step.values().project(schema.keyPositions());
                BucketReader.Found old = reader.lookup(settled, keys);
                KeyRecords before = new KeyRecords(old.records(), old.keyRows(), step.size());
                KeyRecords after =
                        new KeyRecords(step, IntStream.range(0, step.size()).toArray(), step.size());
                if (engine.kind() == MergeEngine.Kind.FIRST_ROW) {
                    int[] newKeys = IntStream.range(0, step.size())
                            .filter(key -> !before.hasRow(key))
                            .toArray();
                    after = new KeyRecords(step.gather(newKeys, newKeys.length), newKeys, step.size());
                } else if (!engine.highestSequenceWins() && old.records().size() > 0) {
                    BucketReader.Found current = reader.lookup(all, keys);
                    after = new KeyRecords(current.records(), current.keyRows(), step.size());
                }
                if (tasks.locate() && engine.kind() != MergeEngine.Kind.FIRST_ROW) {
                    superseded.add(old.files(), old.positions());
                }
                if (tasks.log()) {
                    changelog.write(changes(before, after));
                }
                if (tasks.complete()) {
                    completed.write(after.records);
                }
            }
            return new Result(changelog.finish(), superseded.byFile(), completed.finish());
        }
    }

    private @Nullable Records nextStep(RecordReader merged) {
        List<Records> parts = new ArrayList<>();
        long room = context.memory().limit() / 8 / context.threads();
        for (int keys = 0; keys < KEYS_PER_STEP && room >= 0; ) {
            Records part = merged.next();
            if (part == null) {
                break;
            }
            parts.add(part);
            keys += part.size();
            room -= part.values().retainedBytes();
        }
        return parts.isEmpty() ? null : Records.concat(schema.rowType().types(), parts);
    }

    private Records changes(KeyRecords before, KeyRecords after) {
        boolean skipsEqual = schema.options().flag("changelog-producer.row-deduplicate");
        List<String> ignored = schema.options().list("changelog-producer.row-deduplicate-ignore-fields");
        List<Integer> compared = IntStream.range(0, schema.rowType().size())
                .filter(column -> skipsEqual
                        && !ignored.contains(schema.rowType().field(column).name()))
                .boxed()
                .toList();
        List<FlatVector> oldValues = before.columns(compared);
        List<FlatVector> newValues = after.columns(compared);
        int[] rows = new int[2 * before.rowOfKey.length];
        int[] kinds = new int[rows.length];
        int count = 0;
        for (int key = 0; key < before.rowOfKey.length; key++) {
            boolean was = before.hasRow(key);
            boolean is = after.hasRow(key);
            if (after.rowOfKey[key] == ABSENT
                    || (was
                            && is
                            && skipsEqual
                            && RowSorter.compare(oldValues, before.rowOfKey[key], newValues, after.rowOfKey[key])
                                    == 0)) {
                continue;
            }
            if (was) {
                rows[count] = before.rowOfKey[key];
                kinds[count++] = is ? Records.UPDATE_BEFORE : Records.DELETE;
            }
            if (is) {
                rows[count] = before.records.size() + after.rowOfKey[key];
                kinds[count++] = was ? Records.UPDATE_AFTER : Records.INSERT;
            }
        }
        Records images = Records.concat(schema.rowType().types(), List.of(before.records, after.records))
                .gather(rows, count);
        return new Records(images.values(), images.sequences(), new IntVector(SimpleType.TINYINT, kinds, null, count));
    }
}
