package dev.skiff.sql.command;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.number.EngineDecimals;
import dev.skiff.sql.parser.DataTypeSpec;
import dev.skiff.sql.parser.dialect.ForeignOperator;
import dev.skiff.sql.parser.dialect.Trait;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.Bytes;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlBinaryStringLiteral;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.jspecify.annotations.Nullable;

/**
 * Expressions that read no row: the values of an INSERT, of a partition, or of a procedure's arguments. Literals,
 * parameters and casts of them need no planner. Each value goes to its target's type on its own, so the other rows of
 * a VALUES list never cost it a digit.
 */
public final class Cells {
    public static final Batch NO_PARAMETERS = new Batch(List.of(), 1);

    /** A long list is cut up, which keeps the time to plan it linear. */
    private static final int CHUNK_SIZE = 100;

    /** Cells that need the planner, and the query that has them as its columns. */
    private record Chunk(List<Integer> positions, SqlNode query, KeptPlans plans) {}

    private final List<? extends @Nullable SqlNode> cells;
    private final List<Chunk> chunks = new ArrayList<>();

    /** A null cell is NULL. */
    public Cells(List<? extends @Nullable SqlNode> cells) {
        this.cells = cells;
        List<Integer> planned = new ArrayList<>();
        for (int i = 0; i < cells.size(); i++) {
            if (!isDirect(cells.get(i))) {
                planned.add(i);
            }
        }
        for (int from = 0; from < planned.size(); from += CHUNK_SIZE) {
            List<Integer> positions = planned.subList(from, Math.min(planned.size(), from + CHUNK_SIZE));
            List<SqlNode> items = positions.stream()
                    .<SqlNode>map(i -> Objects.requireNonNull(cells.get(i)))
                    .toList();
            chunks.add(new Chunk(positions, Nodes.select(items, null, null), new KeptPlans()));
        }
    }

    /** Whether the node is a literal, perhaps inside casts, which may be another engine's. */
    static boolean isLiteral(SqlNode node) {
        return (withoutCasts(node) instanceof SqlCall call && call.getOperator() instanceof ForeignOperator rule)
                ? rule.getName().equals("cast") && isLiteral(call.operand(0))
                : withoutCasts(node) instanceof SqlLiteral;
    }

    /** Whether a cell has a subquery. */
    public boolean readsTables() {
        return chunks.stream()
                .flatMap(chunk -> chunk.positions().stream())
                .anyMatch(position -> Nodes.hasQuery(cells.get(position)));
    }

    private static boolean isDirect(@Nullable SqlNode node) {
        return node == null
                || withoutCasts(node) instanceof SqlLiteral
                || withoutCasts(node) instanceof SqlDynamicParam;
    }

    private static SqlNode withoutCasts(SqlNode node) {
        return node.getKind() == SqlKind.CAST ? withoutCasts(((SqlCall) node).operand(0)) : node;
    }

    /**
     * The values of each cell, one for each row of parameters.
     *
     * @param targets where each cell goes; if there are fewer than cells, they repeat
     */
    public List<Vector> evaluate(Execution execution, List<Field> targets, Batch parameters) {
        Vector[] values = new Vector[cells.size()];
        for (Chunk chunk : chunks) {
            evaluate(chunk, execution, targets, parameters, values);
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                values[i] = stored(direct(cells.get(i), parameters, execution), target(targets, i), execution);
            }
        }
        return List.of(values);
    }

    /** The values as the column stores them. */
    public static Vector stored(Vector values, Field column, Execution execution) {
        TypeKind kind = values.type().kind();
        boolean cuts = column.type().kind().isInteger()
                && kind.isNumeric()
                && !kind.isInteger()
                && execution.dialect().has(Trait.STORING_CUTS_FRACTIONS);
        return Casts.assign(cuts ? EngineDecimals.withoutFractions(values) : values, column, execution.zone());
    }

    private static void evaluate(
            Chunk chunk, Execution execution, List<Field> targets, Batch parameters, Vector[] values) {
        List<DataType> types = types(chunk, targets);
        List<VectorBuilder> builders = types.stream()
                .map(type -> VectorBuilder.of(type, parameters.size()))
                .toList();
        for (int row = 0; row < parameters.size(); row++) {
            Batch result = chunk.plans()
                    .bind(execution, chunk.query(), types, parameters.slice(row, 1))
                    .open()
                    .readAll()
                    .get(0);
            for (int i = 0; i < builders.size(); i++) {
                builders.get(i)
                        .append(stored(
                                result.column(i),
                                target(targets, chunk.positions().get(i)),
                                execution));
            }
        }
        for (int i = 0; i < builders.size(); i++) {
            values[chunk.positions().get(i)] = builders.get(i).build();
        }
    }

    public void inferParameters(Execution execution, List<Field> targets, DataType[] types) {
        for (Chunk chunk : chunks) {
            chunk.plans().inferParameters(execution, chunk.query(), types(chunk, targets), types);
        }
        for (int i = 0; i < cells.size(); i++) {
            SqlNode cell = cells.get(i);
            if (cell != null && withoutCasts(cell) instanceof SqlDynamicParam parameter) {
                types[parameter.getIndex()] =
                        cell == parameter ? target(targets, i).type() : castType(cell);
            }
        }
    }

    private static List<DataType> types(Chunk chunk, List<Field> targets) {
        return chunk.positions().stream()
                .map(position -> target(targets, position).type())
                .toList();
    }

    private static Field target(List<Field> targets, int position) {
        return targets.get(position % targets.size());
    }

    private static Vector direct(@Nullable SqlNode cell, Batch parameters, Execution execution) {
        if (cell instanceof SqlDynamicParam parameter) {
            return parameters.column(parameter.getIndex());
        }
        if (cell instanceof SqlCall cast) {
            return Casts.cast(direct(cast.operand(0), parameters, execution), castType(cast), execution.zone());
        }
        return new ConstantVector(literal((SqlLiteral) cell), parameters.size());
    }

    private static DataType castType(SqlNode cast) {
        return ((DataTypeSpec) ((SqlCall) cast).<SqlDataTypeSpec>operand(1).getTypeNameSpec()).type();
    }

    private static FlatVector literal(@Nullable SqlLiteral literal) {
        if (literal instanceof SqlCharStringLiteral) {
            return Vector.of(StringType.STRING, literal.getValueAs(String.class));
        }
        if (literal instanceof SqlBinaryStringLiteral) {
            return Vector.of(BinaryType.BYTES, new Bytes(literal.getValueAs(byte[].class)));
        }
        if (literal instanceof SqlNumericLiteral number) {
            return number(number.getValueAs(BigDecimal.class), number.isExact());
        }
        Object value = literal == null ? null : literal.getValue();
        return ConstantVector.of(value == null ? SimpleType.NULL : SimpleType.BOOLEAN, value, 1)
                .value();
    }

    private static FlatVector number(BigDecimal value, boolean exact) {
        if (exact && value.scale() == 0 && value.precision() <= DecimalType.MAX_LONG_PRECISION) {
            return Vector.of(SimpleType.BIGINT, value.longValue());
        }
        if (exact && TypeRules.literalType(value) instanceof DecimalType type) {
            return Vector.of(type, value.setScale(type.scale()));
        }
        if (Double.isInfinite(value.doubleValue())) {
            throw new SkiffException(ErrorCode.NUMERIC_OVERFLOW, "The number " + value + " is too large for a DOUBLE");
        }
        return Vector.of(SimpleType.DOUBLE, value.doubleValue());
    }
}
