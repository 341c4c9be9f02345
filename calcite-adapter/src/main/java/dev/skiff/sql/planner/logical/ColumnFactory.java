package dev.skiff.sql.planner.logical;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.schema.ResultColumn.Origin;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the columns of one statement, and remembers which table column each shows. */
public final class ColumnFactory {
    private final List<@Nullable Origin> origins = new ArrayList<>();

    private final BitSet processingTimes = new BitSet();

    public Column create(DataType type) {
        return create(type, null);
    }

    public Column create(DataType type, @Nullable Origin origin) {
        origins.add(origin);
        return new Column(origins.size() - 1, type);
    }

    /** A new column for the same values. */
    public Column like(Column column) {
        Column copy = create(column.type(), origin(column));
        processingTimes.set(copy.index(), isProcessingTime(column));
        return copy;
    }

    /** Notes that the column holds {@code PROCTIME()}, which a lookup join may refer to. */
    public void markProcessingTime(Column column) {
        processingTimes.set(column.index());
    }

    public boolean isProcessingTime(Column column) {
        return processingTimes.get(column.index());
    }

    public @Nullable Origin origin(Column column) {
        return origins.get(column.index());
    }

    /**
     * A copy of the plan whose columns have new numbers, so that both can be part of one statement.
     *
     * @param renamed the copy's column for each number of the original; what it lacks is added
     */
    public Plan copy(Plan plan, Map<Integer, Column> renamed) {
        Plans.forEachNode(
                plan,
                node -> node.defined().forEach(column -> renamed.computeIfAbsent(column.index(), id -> like(column))));
        return Plans.substitute(plan, new HashMap<>(renamed));
    }
}
