package dev.skiff.storage.read.lookup;

import dev.skiff.storage.bucket.BucketFunction;
import dev.skiff.storage.fs.FileKey;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.Shape;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.schema.BucketMode;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.Snapshot;
import dev.skiff.storage.source.KeyAccess;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Goes from a key straight to the files of its bucket, whose list is kept in the cache for each snapshot and partition. */
public final class TableLookup implements KeyAccess {
    /** About what a file's entry takes, with its keys and statistics. */
    private static final long FILE_BYTES = 1500;

    private final TableFiles table;
    private final Levels levels;
    private final Shape shape;
    private final List<Integer> sources;
    private final List<Integer> keyColumns;
    private final FileFilter everything;

    /** Places in the key; null if it takes an index to tell a key's bucket. */
    private final @Nullable List<Integer> bucketKey;

    private final BucketFunction bucketFunction;

    /** What names the files: a snapshot's lists, or an object of its own if a transaction has changed them. */
    private final Object version;

    private final Location root;

    /** The last request's, since a prepared statement always asks for the same. */
    private volatile @Nullable Projection projection;

    private record Projection(List<Integer> columns, ReadSpec spec) {}

    /** @param total the number of buckets when the files were written, or 0 if they do not agree */
    private record Bucket(int number, int total, List<KeyedFile> files) {}

    /** @param searchable false if some file has to be scanned, and then there are no buckets */
    private record Partition(List<Bucket> buckets, boolean searchable) {}

    private TableLookup(TableFiles table, Levels levels, Shape shape) {
        this.table = table;
        this.levels = levels;
        this.shape = shape;
        TableSchema schema = table.schema();
        sources = Stream.concat(table.keyPositions().stream(), table.partitionPositions().stream())
                .toList();
        keyColumns = sources.stream().map(shape.sources()::indexOf).toList();
        everything = table.filter(Predicate.always());
        bucketKey = SoughtKeys.tellBuckets(table)
                ? schema.bucketKeyPositions().stream().map(sources::indexOf).toList()
                : null;
        bucketFunction = BucketFunction.of(schema);
        root = table.state().store().paths().root();
        Snapshot snapshot = table.state().snapshot();
        version = snapshot == null || table.state().hasChanges()
                ? new Object()
                : String.join(
                        " ",
                        snapshot.baseManifestList().fileName(),
                        snapshot.deltaManifestList().fileName(),
                        schema.id() + "/" + levels.lowest(schema));
    }

    /** None unless the table has a key whose values lead straight to its files. */
    public static Optional<KeyAccess> of(TableFiles table, Levels levels, Shape shape) {
        TableSchema schema = table.schema();
        boolean possible = schema.hasPrimaryKey()
                && !schema.options().has("scan.bucket")
                && !schema.mergesPendingOnRead()
                && (schema.bucketMode() != BucketMode.FIXED || SoughtKeys.tellBuckets(table))
                && Stream.concat(table.keyType().types().stream(), schema.partitionType().types().stream())
                        .allMatch(SoughtKeys::isExact);
        return possible ? Optional.of(new TableLookup(table, levels, shape)) : Optional.empty();
    }

    @Override
    public List<Integer> keyColumns() {
        return keyColumns;
    }

    @Override
    public Optional<List<Batch>> find(List<FlatVector> key, List<Integer> columns, TaskContext context) {
        Projection known = projection;
        if (known == null || !known.columns().equals(columns)) {
            known = new Projection(
                    columns,
                    new ReadSpec(table, shape.sourcesOf(columns), everything, List.of(), shape.showsRetractions()));
            projection = known;
        }
        if (known.spec().columns().contains(RecordColumns.SHARD) || !context.allows(FastPath.FILE_PRUNING)) {
            return Optional.empty();
        }
        int width = table.keyPositions().size();
        List<Predicate> equalities = new ArrayList<>(key.size());
        for (int i = 0; i < key.size(); i++) {
            equalities.add(new Predicate.Comparison(
                    table.schema().rowType().field(sources.get(i)),
                    Predicate.Operator.EQUAL,
                    Objects.requireNonNull(key.get(i).getObject(0))));
        }
        table.state().noteScan(equalities.size() == 1 ? equalities.get(0) : new Predicate.And(equalities));
        Partition partition = partition(List.copyOf(equalities.subList(width, key.size())), context);
        return partition.searchable()
                ? Optional.of(read(partition, known.spec(), key.subList(0, width), context))
                : Optional.empty();
    }

    private List<Batch> read(Partition partition, ReadSpec spec, List<FlatVector> key, TaskContext context) {
        List<Batch> rows = new ArrayList<>(1);
        int total = 0;
        int own = 0;
        for (Bucket bucket : partition.buckets()) {
            if (bucketKey != null && bucket.total() > 1) {
                if (bucket.total() != total) {
                    total = bucket.total();
                    List<FlatVector> hashed = new ArrayList<>(bucketKey.size());
                    bucketKey.forEach(place -> hashed.add(key.get(place)));
                    own = bucketFunction.buckets(hashed, 1, total)[0];
                }
                if (bucket.number() != own) {
                    continue;
                }
            }
            Batch row = new LookupReader(spec, bucket.files(), key, context).next();
            if (row != null) {
                rows.add(row);
            }
        }
        return rows;
    }

    private Partition partition(List<Predicate> values, TaskContext context) {
        FileKey<Partition> name = FileKey.of(table.state().store().io(), root, "buckets", List.of(version, values));
        Partition known = context.engine().cache().find(name);
        if (known != null) {
            return known;
        }
        context.awaitTurn(Turn.Size.SHORT);
        List<ManifestEntry> files = new FileScan(table.state(), Predicate.and(values), context).files(levels);
        Partition listed = files.stream().allMatch(entry -> SoughtKeys.canSearch(table, entry))
                ? new Partition(
                        FileScan.byBucket(files).values().stream()
                                .map(this::bucket)
                                .toList(),
                        true)
                : new Partition(List.of(), false);
        context.engine().cache().put(name, listed, listed.searchable() ? FILE_BYTES * files.size() : 0);
        return listed;
    }

    private Bucket bucket(List<ManifestEntry> files) {
        int total = files.get(0).totalBuckets();
        boolean agree = files.stream().allMatch(entry -> entry.totalBuckets() == total);
        return new Bucket(files.get(0).bucket(), agree ? total : 0, KeyedFile.newestFirst(table, files));
    }
}
