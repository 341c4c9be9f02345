package dev.skiff.storage.read;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.manifest.ManifestFile;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.RowFilter;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.RecordColumns;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.lookup.TableLookup;
import dev.skiff.storage.read.shard.ShardLayout;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableEstimates;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.scan.TimeTravel;
import dev.skiff.storage.source.KeyAccess;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.source.ScanPlan;
import dev.skiff.storage.source.ScanRequest;
import dev.skiff.storage.source.Split;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.MemoryPool;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A relation that is read straight from a table's files: its rows at one moment, or the records of some commits. */
final class FileRelation implements Relation {
    /** Which files. */
    sealed interface Content {}

    /** The live files on some levels, merged. */
    record Live(Levels levels) implements Content {}

    /** The files that these manifests add, each record as it is. */
    record Added(List<ManifestFile> manifests) implements Content {}

    /** About what a manifest entry takes, with its keys and statistics. */
    private static final long PLANNED_FILE_BYTES = 1000;

    private final String name;
    private final TableFiles table;
    private final Shape shape;
    private final Content content;
    private volatile @Nullable KeyAccess lookup;

    FileRelation(String name, TableState state, Shape shape, Content content) {
        // As in Paimon, an audit log has no pending rows.
        this(
                name,
                new TableFiles(
                        shape.showsRetractions()
                                ? state.withSchema(state.schema().withoutPendingRows())
                                : state),
                shape,
                content);
    }

    private FileRelation(String name, TableFiles table, Shape shape, Content content) {
        this.name = name;
        this.table = table;
        this.shape = shape;
        this.content = content;
    }

    /** See {@link TableRelations#withShard}. */
    FileRelation withShard() {
        return content instanceof Live ? new FileRelation(name, table, shape.withShard(), content) : this;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public RowType rowType() {
        return shape.rowType();
    }

    @Override
    public RelationStatistics statistics(Predicate predicate, TaskContext context) {
        if (content instanceof Added added) {
            return RelationStatistics.ofRowCount(
                    Section.storedRows(new FileScan(table.state(), predicate, context).addedBy(added.manifests())));
        }
        RelationStatistics estimates = TableEstimates.of(table.state(), predicate, table.keepsRecordsWhole(), context);
        if (shape.sources().get(0) < 0
                || shape.sources().contains(RecordColumns.POSITION)
                || shape.sources().contains(RecordColumns.ROW_ID)) {
            return RelationStatistics.ofRowCount(estimates.rowCount());
        }
        List<ColumnBounds> columns = new ArrayList<>(estimates.columns());
        if (!columns.isEmpty() && shape.sources().contains(RecordColumns.SHARD)) {
            columns.add(new ColumnBounds(0, ShardLayout.SHARDS - 1, false, true));
        }
        return new RelationStatistics(estimates.rowCount(), columns, estimates.uniqueKey(), estimates.distinctCounts());
    }

    @Override
    public Optional<RelationStatistics> exactStatistics(List<Integer> columns, TaskContext context) {
        List<Integer> sources = shape.sourcesOf(columns);
        if (!(content instanceof Live live) || sources.stream().anyMatch(source -> source < 0)) {
            return Optional.empty();
        }
        table.state().noteScan(Predicate.always());
        return ExactStatistics.of(
                table, live.levels(), table.schema().rowType().project(sources).fields(), context);
    }

    @Override
    public ScanPlan plan(ScanRequest request, TaskContext context) {
        int shard = shape.sources().indexOf(RecordColumns.SHARD);
        boolean sharded = request.columns().contains(shard) || request.tested().contains(shard);
        if (request.tested().contains(shard)) {
            checkPinned(rowType().field(shard).name());
        }
        // A change to any row can move the others to another shard.
        table.state().noteScan(sharded ? Predicate.always() : request.predicate());
        ReadSpec spec = new ReadSpec(
                table.readingOnly(request.parts()),
                shape.sourcesOf(request.columns()),
                table.filter(request.predicate()),
                List.of(),
                shape.showsRetractions());
        FileScan scan = new FileScan(table.state(), request.predicate(), context);
        if (sharded && content instanceof Live live) {
            return planShards(
                    spec, SplitPlanner.planShards(table, live.levels(), request, context), scan.totalFiles(), context);
        }
        List<Section> sections;
        long totalFiles;
        if (content instanceof Added added) {
            sections = List.of(Section.raw(scan.addedBy(added.manifests())));
            totalFiles = added.manifests().stream()
                    .mapToLong(ManifestFile::addedFiles)
                    .sum();
        } else {
            sections = scan.sections(((Live) content).levels(), table.keepsRecordsWhole());
            totalFiles = scan.totalFiles();
        }
        if (request.limit() != ScanRequest.NO_LIMIT
                && request.predicate().equals(Predicate.always())
                && context.allows(FastPath.METADATA_ANSWERS)) {
            sections = enoughFor(request.limit(), sections);
        }

        return new ScanPlan(
                splits(spec, SplitPlanner.plan(table, sections, request, context), context),
                describe(
                        sections.stream().anyMatch(Section::merged),
                        sections.stream()
                                .mapToInt(section -> section.files().size())
                                .sum(),
                        totalFiles));
    }

    @Override
    public Optional<KeyAccess> byKey() {
        KeyAccess known = lookup;
        if (known == null && content instanceof Live live) {
            known = TableLookup.of(table, live.levels(), shape).orElse(null);
            lookup = known;
        }
        return Optional.ofNullable(known);
    }

    /** Tasks that each take some shards of the latest snapshot would lose or repeat rows at the next commit. */
    private void checkPinned(String column) {
        if (TimeTravel.positionOption(table.schema().options()).isEmpty()) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A condition on " + column + " needs a fixed snapshot, since each commit deals the shards of "
                            + name + " anew. Give all tasks the same VERSION AS OF, with a snapshot or a tag");
        }
    }

    private ScanPlan planShards(ReadSpec spec, List<SplitPlanner.Share> shares, long totalFiles, TaskContext context) {
        List<ReadUnit> units =
                shares.stream().flatMap(share -> share.units().stream()).toList();
        long files = units.stream()
                .flatMap(unit -> unit.files().stream())
                .map(ManifestEntry::identity)
                .distinct()
                .count();
        return new ScanPlan(
                splits(spec, shares, context), describe(units.stream().anyMatch(ReadUnit::merges), files, totalFiles));
    }

    private List<Split> splits(ReadSpec spec, List<SplitPlanner.Share> shares, TaskContext context) {
        List<Split> splits = new ArrayList<>();
        for (SplitPlanner.Share share : shares) {
            Tally progress = context.tally().newPart();
            progress.planRows(share.weight());
            MemoryPool.Reservation memory = context.memory().newReservation();
            // Only the end of a statement frees what the splits hold that are never opened.
            if (context.turn() != null) {
                share.units()
                        .forEach(unit -> memory.resize(memory.bytes()
                                + PLANNED_FILE_BYTES * unit.files().size()));
            }
            splits.add(new FileSplit(share, progress, memory, filters -> spec.withFilters(shape.translate(filters))));
        }
        return splits;
    }

    /** Leaves out the files after those that are sure to have so many rows. */
    private List<Section> enoughFor(long limit, List<Section> sections) {
        List<Section> kept = new ArrayList<>();
        long rows = 0;
        for (int i = 0; i < sections.size() && rows < limit; i++) {
            Section section = sections.get(i);
            if (section.merged()) {
                kept.add(section);
                continue;
            }
            int count = 0;
            List<RowSource> sources = table.sources(section.files());
            for (; count < sources.size() && rows < limit; count++) {
                ManifestEntry file = sources.get(count).anchor();
                rows += table.mayHaveRetractions(file)
                        ? 0
                        : file.file().rowCount() - table.state().deletedRows(file);
            }
            kept.add(Section.raw(RowSource.filesOf(sources.subList(0, count))));
        }
        return kept;
    }

    private static String describe(boolean merges, long files, long totalFiles) {
        return "read=" + (merges ? "merge" : "raw") + ", files=" + files + "/" + totalFiles;
    }

    private record FileSplit(
            SplitPlanner.Share share,
            Tally progress,
            MemoryPool.Reservation memory,
            Function<List<RowFilter>, ReadSpec> specs)
            implements Split {
        @Override
        public long estimatedRows() {
            return share.weight();
        }

        @Override
        public BatchReader open(List<RowFilter> filters, TaskContext context) {
            BatchReader rows = ReadUnit.openAll(share.units(), specs.apply(filters), context.withTally(progress));
            return new BatchReader() {
                @Override
                public @Nullable Batch next() {
                    return rows.next();
                }

                @Override
                public void close() {
                    progress.skipPlannedRows();
                    memory.close();
                    rows.close();
                }
            };
        }
    }
}
