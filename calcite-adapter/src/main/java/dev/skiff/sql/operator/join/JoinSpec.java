package dev.skiff.sql.operator.join;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.operator.JoinKey;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a join computes.
 *
 * @param residual over the probe's columns and then the build's, with its parameters bound
 * @param probeOutput the probe columns to return
 * @param buildOutput the build columns to return after those; a MARK join returns its mark instead
 */
public record JoinSpec(
        JoinKind kind,
        List<DataType> probeTypes,
        List<DataType> buildTypes,
        List<JoinKey> keys,
        @Nullable Expression residual,
        List<Integer> probeOutput,
        List<Integer> buildOutput,
        Environment environment) {
    List<Integer> probeKeys() {
        return keys.stream().map(JoinKey::probe).toList();
    }

    List<Integer> buildKeys() {
        return keys.stream().map(JoinKey::build).toList();
    }

    /** Otherwise it only matters which keys there are. */
    boolean needsEveryBuildRow() {
        return kind.returnsBuildColumns() || residual != null;
    }

    /** The inequalities that a {@link RangeIndex} may use. */
    List<RangeBound> rangeBounds() {
        return environment.context().allows(FastPath.RANGE_JOINS)
                ? RangeBound.of(residual, probeTypes.size())
                : List.of();
    }

    /** Whether the result has a row for each matching pair. */
    boolean returnsPairs() {
        return kind.returnsProbeColumns() && kind.returnsBuildColumns();
    }

    /** The columns that the residual reads, of the side whose columns are {@code from} up to {@code to} in a pair. */
    List<Integer> residualColumns(int from, int to) {
        List<Integer> all = residual == null ? List.of() : residual.columns();
        return all.stream()
                .filter(column -> column >= from && column < to)
                .map(column -> column - from)
                .toList();
    }
}
