package dev.skiff.storage.read.branch;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.index.DeletionVector;
import dev.skiff.storage.manifest.BucketId;
import dev.skiff.storage.manifest.DataFile;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.TableRelations;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.scan.Chain;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.SystemFields;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.Features;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * The partitions of a chain's delta branch, each merged with all that it rests on. Those files are entered as if they lay on
 * level 0 of that partition, so the usual merge reads them, under its values, by the delta branch's engine.
 */
public record ChainLayer(Chain chain, BranchLayer full, BranchLayer delta) implements Layer {
    /** Each branch numbers its own schemas, so those of the full branch are counted from here. */
    private static final long FULL_SCHEMAS = 1L << 40;

    public ChainLayer {
        TableSchema fullSchema = full.state().schema();
        TableSchema deltaSchema = delta.state().schema();
        if (!fullSchema.hasPrimaryKey() || !layout(fullSchema).equals(layout(deltaSchema))) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    full.state().store().key() + " and " + delta.state().store().key()
                            + " cannot be merged: they need the same columns, added in the same order, and the same"
                            + " primary key and 'bucket-key'");
        }
    }

    @Override
    public TableState state() {
        return delta.state();
    }

    @Override
    public RowType rowType() {
        return delta.rowType();
    }

    @Override
    public Map<BinaryRow, List<ManifestEntry>> partitions(Predicate condition, TaskContext context) {
        return delta.partitions(condition, context);
    }

    @Override
    public Relation rows(Map<BinaryRow, List<ManifestEntry>> chosen, TaskContext context) {
        // No condition on the requested partitions may prune those that they rest on.
        Map<BinaryRow, List<ManifestEntry>> fullFiles = full.partitions(Predicate.always(), context);
        Map<BinaryRow, List<ManifestEntry>> deltaFiles = delta.partitions(Predicate.always(), context);
        NavigableSet<BinaryRow> anchors = chain.inOrder(fullFiles.keySet());
        NavigableSet<BinaryRow> deltas = chain.inOrder(deltaFiles.keySet());
        Inputs fromFull = new Inputs(full.state(), FULL_SCHEMAS, fullFiles);
        Inputs fromDelta = new Inputs(delta.state(), 0, deltaFiles);
        List<ManifestEntry> all = new ArrayList<>();
        for (BinaryRow partition : chain.inOrder(chosen.keySet())) {
            context.checkCancelled();
            BinaryRow anchor = chain.anchorOf(partition, anchors).orElse(null);
            List<ManifestEntry> files = new ArrayList<>(anchor == null ? List.of() : fromFull.moved(anchor, partition));
            chain.deltasOf(partition, anchor, deltas).forEach(link -> files.addAll(fromDelta.moved(link, partition)));
            checkBuckets(partition, files);
            all.addAll(files);
        }
        LongFunction<TableSchema> fullSchemas = full.state().store().schemas().remembering();
        LongFunction<TableSchema> deltaSchemas = state().store().schemas().remembering();
        TableState merged = delta.empty()
                .withChanges(all, List.of())
                .withFileSchemas(
                        id -> id < FULL_SCHEMAS ? deltaSchemas.apply(id) : fullSchemas.apply(id - FULL_SCHEMAS));
        Map<String, Supplier<DeletionVector>> vectors = new HashMap<>(fromFull.vectors);
        vectors.putAll(fromDelta.vectors);
        if (vectors.isEmpty()) {
            return delta.view().apply(merged);
        }
        if (rowType().indexOfId(SystemFields.ROW_KIND.id()) >= 0) {
            throw Features.refusal("read the $audit_log of", "deletion vectors in its chain of partitions");
        }
        return new UnmaskedRows(TableRelations.located(merged), vectors);
    }

    private void checkBuckets(BinaryRow partition, List<ManifestEntry> files) {
        if (files.stream().mapToInt(ManifestEntry::totalBuckets).distinct().count() > 1) {
            throw new SkiffException(
                    ErrorCode.INVALID_DEFINITION,
                    "The partition " + chain.valuesOf(partition) + " of "
                            + state().store().name()
                            + " rests on partitions with different numbers of buckets; rescale them to one 'bucket'");
        }
    }

    /** What must agree for the records of two branches to be those of one table. */
    private static List<Object> layout(TableSchema schema) {
        return List.of(
                schema.rowType().fields().stream().map(Field::id).toList(),
                schema.rowType().types(),
                schema.primaryKeyPositions(),
                schema.bucketKeyPositions(),
                schema.options().string("bucket-function.type", "default"));
    }

    /** The files of one branch, and the deletion vectors of those that have been taken, by their names. */
    private static final class Inputs {
        private final TableState state;
        private final long firstSchema;
        private final Map<BinaryRow, List<ManifestEntry>> files;
        private final DataPaths paths;
        private final Map<String, DataFile> placed = new HashMap<>();
        private final Map<String, Supplier<DeletionVector>> vectors = new HashMap<>();

        Inputs(TableState state, long firstSchema, Map<BinaryRow, List<ManifestEntry>> files) {
            this.state = state;
            this.firstSchema = firstSchema;
            this.files = files;
            paths = state.store().paths().data(state.schema());
        }

        List<ManifestEntry> moved(BinaryRow from, BinaryRow to) {
            return files.getOrDefault(from, List.of()).stream()
                    .map(entry -> ManifestEntry.add(
                            new BucketId(to, entry.bucket()),
                            entry.totalBuckets(),
                            placed.computeIfAbsent(entry.file().fileName(), name -> withOwnPath(entry))))
                    .toList();
        }

        private DataFile withOwnPath(ManifestEntry entry) {
            DataFile file = entry.file();
            if (state.deletedRows(entry) > 0) {
                vectors.put(file.fileName(), () -> state.deletionVector(entry));
            }
            return file.toBuilder()
                    .place(file.fileName(), entry.location(paths).toUri())
                    .schemaId(firstSchema + file.schemaId())
                    .level(0)
                    .build();
        }
    }
}
