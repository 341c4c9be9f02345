package dev.skiff.jdbc;

import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.vector.Batch;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A result set's movement, and the names of its columns. */
abstract class MovingResultSet extends LabelledResultSet {
    private final List<ResultColumn> columns;
    private final RowCursor cursor;
    private final ColumnCursor[] columnCursors;
    private final Map<String, Integer> positions = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private int fetchSize;
    private int fetchDirection = FETCH_FORWARD;

    MovingResultSet(List<ResultColumn> columns, RowCursor cursor) {
        this.columns = columns;
        this.cursor = cursor;
        columnCursors =
                columns.stream().map(column -> new ColumnCursor(column.type())).toArray(ColumnCursor[]::new);
    }

    @Override
    final void checkOpen() throws SQLException {
        cursor.checkOpen();
    }

    final RowCursor cursor() {
        return cursor;
    }

    final List<ResultColumn> columns() {
        return columns;
    }

    final ColumnCursor column(int position) throws SQLException {
        return columnCursors[SqlErrors.indexOf(position, columnCursors.length, "column")];
    }

    @Override
    public final boolean next() throws SQLException {
        checkOpen();
        return cursor.step() || show(cursor.stepToNextBatch());
    }

    @Override
    public final int findColumn(String label) throws SQLException {
        checkOpen();
        for (int i = positions.isEmpty() ? 0 : columns.size(); i < columns.size(); i++) {
            positions.putIfAbsent(columns.get(i).label(), i + 1);
        }
        Integer position = positions.get(String.valueOf(label));
        if (position == null) {
            throw SqlErrors.of(
                    ErrorCode.UNKNOWN_COLUMN,
                    "The result has no column '" + label + "'; it has "
                            + columns.stream().map(ResultColumn::label).toList(),
                    null);
        }
        return position;
    }

    @Override
    public final boolean isClosed() {
        return cursor.isClosed();
    }

    @Override
    public final int getRow() throws SQLException {
        checkOpen();
        return (int) Math.min(cursor.rowNumber(), Integer.MAX_VALUE);
    }

    @Override
    public final boolean isBeforeFirst() throws SQLException {
        checkOpen();
        return !cursor.hasStarted() && cursor.peek() != null;
    }

    @Override
    public final boolean isFirst() throws SQLException {
        return getRow() == 1;
    }

    @Override
    public final boolean isLast() throws SQLException {
        checkOpen();
        return cursor.isLast();
    }

    @Override
    public final boolean isAfterLast() throws SQLException {
        checkOpen();
        return cursor.isAfterLast();
    }

    /** Tools call this on any result before they read, which needs no move. */
    @Override
    public final void beforeFirst() throws SQLException {
        checkOpen();
        if (cursor.hasStarted()) {
            jumpTo(0);
        }
    }

    @Override
    public final boolean first() throws SQLException {
        return absolute(1);
    }

    @Override
    public final boolean absolute(int row) throws SQLException {
        checkOpen();
        return moveTo(row < 0 ? cursor.count() + 1 + row : row);
    }

    @Override
    public final boolean relative(int rows) throws SQLException {
        checkOpen();
        return moveTo(cursor.position() + rows);
    }

    @Override
    public final boolean previous() throws SQLException {
        return relative(-1);
    }

    @Override
    public final boolean last() throws SQLException {
        return absolute(-1);
    }

    @Override
    public final void afterLast() throws SQLException {
        checkOpen();
        jumpTo(Long.MAX_VALUE);
    }

    /** A result that cannot scroll gets to a later row by stepping. */
    private boolean moveTo(long number) throws SQLException {
        if (cursor.canScroll() || number < cursor.position()) {
            return jumpTo(number);
        }
        boolean more = true;
        while (more && cursor.position() < number) {
            more = next();
        }
        return cursor.rowNumber() > 0;
    }

    private boolean jumpTo(long number) throws SQLException {
        return show(cursor.jumpTo(number));
    }

    private boolean show(@Nullable Batch batch) {
        for (int i = 0; batch != null && i < columnCursors.length; i++) {
            columnCursors[i].load(batch.column(i));
        }
        return batch != null;
    }

    @Override
    public final int getType() throws SQLException {
        checkOpen();
        return cursor.canScroll() ? TYPE_SCROLL_INSENSITIVE : TYPE_FORWARD_ONLY;
    }

    @Override
    public final int getHoldability() throws SQLException {
        checkOpen();
        return HOLD_CURSORS_OVER_COMMIT;
    }

    @Override
    public final int getFetchDirection() throws SQLException {
        checkOpen();
        return fetchDirection;
    }

    @Override
    public final void setFetchDirection(int direction) throws SQLException {
        checkOpen();
        SqlErrors.checkConstant(direction, "a fetch direction", FETCH_FORWARD, FETCH_REVERSE, FETCH_UNKNOWN);
        if (direction != FETCH_FORWARD) {
            cursor.checkCanScroll();
        }
        fetchDirection = direction;
    }

    @Override
    public final int getFetchSize() throws SQLException {
        checkOpen();
        return fetchSize;
    }

    /** A hint that changes nothing: rows always arrive in the engine's batches. */
    @Override
    public final void setFetchSize(int rows) throws SQLException {
        checkOpen();
        SqlErrors.checkNotNegative(rows, "fetch size");
        fetchSize = rows;
    }

    @Override
    public final String getCursorName() throws SQLException {
        throw SqlErrors.unsupported("A named cursor");
    }
}
