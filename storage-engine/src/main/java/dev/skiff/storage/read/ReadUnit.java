package dev.skiff.storage.read;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.ChainedReader;
import dev.skiff.storage.read.file.FilePart;
import dev.skiff.storage.read.file.RawReader;
import dev.skiff.storage.read.file.ReadSpec;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.read.lookup.LookupReader;
import dev.skiff.storage.read.merge.MergeReader;
import dev.skiff.storage.read.merge.UnsortedMerge;
import dev.skiff.storage.read.shard.ShardBorder;
import dev.skiff.storage.read.shard.ShardReader;
import dev.skiff.storage.scan.RowSource;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.UnsortedFiles;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import java.util.List;

/** Something that one reader reads. A split is a few of these. */
public sealed interface ReadUnit {
    /** All of a section, each of whose files is a source by itself. */
    static ReadUnit of(Section section) {
        return section.merged()
                ? new Merge(section, Predicate.always(), section.storedRows())
                : new Raw(section.files().stream().map(FilePart::whole).toList());
    }

    /** All of a section, which under data evolution has every file of its sources. */
    static ReadUnit of(Section section, TableFiles table) {
        return section.merged()
                ? of(section)
                : new Raw(table.sources(section.files()).stream()
                        .map(FilePart::whole)
                        .toList());
    }

    /** Reads the units in turn, and opens each when it is reached. */
    static BatchReader openAll(List<ReadUnit> units, ReadSpec spec, TaskContext context) {
        return ChainedReader.of(units, unit -> unit.open(spec, context));
    }

    long storedRows();

    List<ManifestEntry> files();

    boolean merges();

    BatchReader open(ReadSpec spec, TaskContext context);

    /** Parts of files that need no merge. */
    record Raw(List<FilePart> parts) implements ReadUnit {
        @Override
        public List<ManifestEntry> files() {
            return RowSource.filesOf(parts.stream().map(FilePart::source).toList());
        }

        @Override
        public boolean merges() {
            return false;
        }

        @Override
        public long storedRows() {
            return parts.stream().mapToLong(part -> part.rows().length()).sum();
        }

        @Override
        public BatchReader open(ReadSpec spec, TaskContext context) {
            return new RawReader(spec, parts, context);
        }
    }

    /** The keys of a section that lie in a range. */
    record Merge(Section section, Predicate keyRange, long storedRows) implements ReadUnit {
        @Override
        public List<ManifestEntry> files() {
            return section.files();
        }

        @Override
        public boolean merges() {
            return true;
        }

        @Override
        public BatchReader open(ReadSpec spec, TaskContext context) {
            // A section with unsorted files is never cut into ranges.
            return UnsortedFiles.anyIn(spec.table().schema(), files())
                    ? new UnsortedMerge(spec, files(), List.of(), context)
                    : new MergeReader(spec, section, keyRange, context);
        }
    }

    /** Some keys of a section, or of one file that needs no merge. */
    record Lookup(Section section, Batch keys) implements ReadUnit {
        /** About the rows of a page. */
        private static final long ROWS_PER_KEY = 20_000;

        @Override
        public long storedRows() {
            return Math.min(section.storedRows(), ROWS_PER_KEY * keys.size());
        }

        @Override
        public List<ManifestEntry> files() {
            return section.files();
        }

        @Override
        public boolean merges() {
            return section.merged();
        }

        @Override
        public BatchReader open(ReadSpec spec, TaskContext context) {
            return LookupReader.open(spec, files(), keys, context);
        }
    }

    /** Part of one file or section, which starts in a shard and enters the next at each border. */
    record Sharded(ReadUnit rows, int firstShard, List<ShardBorder> borders) implements ReadUnit {
        @Override
        public long storedRows() {
            return rows.storedRows();
        }

        @Override
        public List<ManifestEntry> files() {
            return rows.files();
        }

        @Override
        public boolean merges() {
            return rows.merges();
        }

        @Override
        public BatchReader open(ReadSpec spec, TaskContext context) {
            return new ShardReader(this, spec, context);
        }
    }
}
