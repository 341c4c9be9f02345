package dev.skiff.storage.read;

import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.read.file.TableFiles;
import dev.skiff.storage.scan.FileFilter;
import dev.skiff.storage.scan.FileScan;
import dev.skiff.storage.scan.Levels;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableEstimates;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.util.List;
import java.util.Optional;

/** A table's count of rows and the extremes of its columns, where the manifests prove them. */
final class ExactStatistics {
    private ExactStatistics() {}

    static Optional<RelationStatistics> of(TableFiles table, Levels levels, List<Field> columns, TaskContext context) {
        if (!table.keepsRecordsWhole() || !columns.stream().allMatch(column -> isRecordedAsItIs(table, column))) {
            return Optional.empty();
        }
        List<Section> sections = new FileScan(table.state(), Predicate.always(), context).sections(levels, true);
        List<ManifestEntry> files = sections.stream()
                .flatMap(section -> section.files().stream())
                .filter(entry -> entry.file().rowCount() > 0)
                .toList();
        if (sections.stream().anyMatch(Section::merged)
                || !files.stream().allMatch(entry -> isShownWhole(table, entry))
                || table.sources(files).size() < files.size()) {
            return Optional.empty();
        }
        FileFilter filter = table.filter(Predicate.always());
        List<ColumnBounds> bounds = columns.stream()
                .map(column -> files.isEmpty() ? ColumnBounds.ALL_NULL : TableEstimates.bounds(files, column, filter))
                .toList();
        return bounds.stream().allMatch(each -> !each.mayHaveValues() || (each.min() != null && each.max() != null))
                ? Optional.of(new RelationStatistics(Section.storedRows(files), bounds, List.of()))
                : Optional.empty();
    }

    /** Statistics cut strings short and may overlook NaN, and writers round some timestamps. A partition's value is whole. */
    private static boolean isRecordedAsItIs(TableFiles table, Field column) {
        DataType type = column.type();
        if (type instanceof TimestampType timestamp) {
            return !timestamp.localZone() && (timestamp.precision() == 3 || timestamp.precision() == 6);
        }
        if (type.kind() == TypeKind.STRING) {
            return !Chars.isChar(type) && table.schema().partitionType().indexOfId(column.id()) >= 0;
        }
        return type.kind().isInteger() || type.kind() == TypeKind.DATE || type.kind() == TypeKind.DECIMAL;
    }

    /** Whether each record is a row. Only Parquet's bounds are taken from the values as they will be read. */
    private static boolean isShownWhole(TableFiles table, ManifestEntry entry) {
        return entry.file().fileName().endsWith(".parquet")
                && !table.mayHaveRetractions(entry)
                && table.state().deletedRows(entry) == 0;
    }
}
