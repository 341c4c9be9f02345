package dev.skiff.sql.pipeline;

import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.JoinKind;
import dev.skiff.sql.operator.MoreThanOneRow;
import dev.skiff.sql.operator.OutputColumns;
import dev.skiff.sql.spill.Footprint;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the right side of a {@link PlanNode.Correlate} for each row of one stream of left rows. */
final class CorrelatedReader implements BatchReader {
    private final BatchReader input;
    private final PlanNode.Correlate node;
    private final List<DataType> rightTypes;
    private final Loop loop;
    private final int batchSize;
    private Batch left = new Batch(List.of(), 0);
    private int row;

    /** The run for the current row, while there is one. */
    private @Nullable RunScope round;

    private BatchReader right = () -> null;
    private long matches;

    private CorrelatedReader(BatchReader input, PlanNode.Correlate node, Loop loop, int batchSize) {
        this.input = input;
        this.node = node;
        this.loop = loop;
        this.batchSize = batchSize;
        rightTypes = node.right().types();
    }

    static Flow flow(RunScope scope, PlanNode.Correlate node, List<DynamicFilter> filters) {
        Set<Integer> parameters = node.bindings().stream()
                .map(PlanNode.Correlate.Binding::parameter)
                .collect(Collectors.toSet());
        Loop loop = Loop.overParameters(scope, node.right(), parameters);
        int width = node.left().types().size();
        return scope.open(node.left(), DynamicFilter.moved(filters, column -> column < width ? column : -1))
                .map(input ->
                        new CorrelatedReader(input, node, loop, scope.context().batchSize()));
    }

    @Override
    public @Nullable Batch next() {
        List<Batch> output = new ArrayList<>();
        int size = 0;
        while (size < batchSize && (row < left.size() || size == 0)) {
            if (row == left.size()) {
                Batch next = input.next();
                if (next == null) {
                    return null;
                }
                left = next;
                row = 0;
            }
            Batch rows = step();
            if (rows != null) {
                output.add(rows);
                size += rows.size();
            }
        }
        return Footprint.concat(output);
    }

    @Override
    public void close() {
        if (round != null) {
            round.close();
            round = null;
        }
    }

    /** Takes one batch of the right side. */
    private @Nullable Batch step() {
        if (round == null) {
            Map<Integer, ConstantVector> values = new HashMap<>();
            for (PlanNode.Correlate.Binding binding : node.bindings()) {
                values.put(
                        binding.parameter(),
                        new ConstantVector(
                                left.column(binding.column()).slice(row, 1).flatten(), 1));
            }
            round = loop.roundWith(values);
            right = round.read(round.open(node.right()));
            matches = 0;
        }
        Batch found = right.next();
        matches += found == null ? 0 : found.size();
        JoinKind kind = node.kind();
        if (kind == JoinKind.SINGLE && matches > 1) {
            throw new MoreThanOneRow();
        }
        if (found != null && kind.returnsBuildColumns()) {
            return OutputColumns.beside(
                    OutputColumns.pick(left.slice(row, 1), new int[found.size()], found.size()), found.columns());
        }
        close();
        Batch single = left.slice(row++, 1);
        return switch (kind) {
            case SEMI -> matches > 0 ? single : null;
            case ANTI -> matches > 0 ? null : single;
            case MARK -> OutputColumns.beside(single, List.of(ConstantVector.of(SimpleType.BOOLEAN, matches > 0, 1)));
            case LEFT, SINGLE ->
                matches > 0
                        ? null
                        : OutputColumns.beside(
                                single, OutputColumns.nulls(rightTypes, 1).columns());
            default -> null;
        };
    }
}
