package dev.skiff.storage.format;

import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.Field;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;

/** An open data file, read a column at a time by one thread. Rows are numbered from 0 across the whole file. */
public interface DataFileReader extends RowPruner, AutoCloseable {
    long rowCount();

    StoredNames names();

    /** A format without statistics rules nothing out. */
    @Override
    default List<RowRange> candidateRows(Predicate predicate) {
        return predicate.equals(Predicate.never()) ? List.of() : RowRanges.between(0, rowCount());
    }

    /** The ids of the time zones by one of which the file's instants are shifted; none if it does not tell, or they are not. */
    default List<String> writerZones() {
        return List.of();
    }

    /** About the bytes that a row takes before compression, or 0 if the format does not record that. */
    default long rowBytes() {
        return 0;
    }

    /**
     * From the file's index alone: for the first row of each page, a value at or below all of the page's. Pages of which
     * that is not known are left out.
     */
    default NavigableMap<Long, Object> minimums(Field column) {
        return Collections.emptyNavigableMap();
    }

    /**
     * Opens one reader for each of the columns, which are found by name (also inside ROWs) and typed as they were
     * written. A column that the file lacks reads as NULL. Only the given rows will be asked for, so a format may fetch
     * their bytes ahead, and no others.
     */
    List<ColumnReader> columns(List<Field> columns, List<RowRange> rows);

    /** As {@link #columns}, for a page or so, where the number of requests counts for more than their bytes. */
    default List<ColumnReader> columnsOfLookup(List<Field> columns, RowRange rows) {
        return columns(columns, List.of(rows));
    }

    @Override
    void close();
}
