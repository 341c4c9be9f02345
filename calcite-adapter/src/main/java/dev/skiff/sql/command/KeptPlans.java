package dev.skiff.sql.command;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.core.Argument;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.lowering.CompiledQuery;
import dev.skiff.sql.lowering.QueryCompiler;
import dev.skiff.sql.pipeline.PlanNode;
import dev.skiff.sql.pipeline.Query;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BatchReader;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/**
 * The kept plans of one query. A parameter acts as a literal of the type that its value came in, so that nothing is
 * rounded before a comparison; hence there is a plan for each combination of types that has been used lately.
 */
public final class KeptPlans {
    private static final int MAX_KEPT = 8;
    /** After this a plan is made anew, since the sizes that chose its joins may have changed. */
    private static final Duration MAX_AGE = Duration.ofMinutes(1);

    /** A plan with its parameters, ready to run on the snapshots of one execution. */
    public record Bound(
            PlanNode plan, List<ResultColumn> columns, List<ConstantVector> parameters, TaskContext context) {
        public BatchReader open() {
            return Query.open(plan, parameters, context);
        }

        /** Runs the plan, and returns the number of rows. */
        public long forEachBatch(Consumer<Batch> action) {
            return Batches.forEach(open(), action);
        }

        public List<String> explain(boolean analyze) {
            return analyze ? Query.explainAnalyze(plan, parameters, context) : Query.explain(plan, parameters, context);
        }
    }

    /** Without parameter types the plan only describes, so that describing never re-points one that is running. */
    private record Key(
            @Nullable List<DataType> targetTypes, @Nullable List<DataType> parameterTypes) {}

    private record Kept(CompiledQuery query, KeptNames names, long madeAtNanos) {}

    /** In the order of their last use. */
    private final Map<Key, Kept> kept = new LinkedHashMap<>(MAX_KEPT, 1, true);

    private final @Nullable Relation ownRows;

    public KeptPlans() {
        this(null);
    }

    /** For a query that finds these rows in the database {@link KeptNames#OWN_ROWS}. */
    public KeptPlans(@Nullable Relation ownRows) {
        this.ownRows = ownRows;
    }

    /** Compiles a query that is not kept, and has no parameters. */
    public static CompiledQuery compile(SqlNode query, KeptNames names, TaskContext context) {
        return new QueryCompiler().compile(query, names, null, null, context);
    }

    /** The plan in which each parameter has the type that its place calls for. */
    public CompiledQuery describe(Execution execution, SqlNode query, @Nullable List<DataType> targetTypes) {
        return get(execution, query, new Key(targetTypes, null)).query();
    }

    public void inferParameters(
            Execution execution, SqlNode query, @Nullable List<DataType> targetTypes, DataType[] types) {
        List<DataType> inferred = inferredTypes(execution, query, targetTypes);
        for (int i = 0; i < inferred.size(); i++) {
            types[i] = types[i].equals(StringType.STRING) ? inferred.get(i) : types[i];
        }
    }

    /** None if the query has no plan until a parameter has its type, as in {@code posexplode(?)}. Binding finds any real mismatch. */
    private List<DataType> inferredTypes(Execution execution, SqlNode query, @Nullable List<DataType> targetTypes) {
        try {
            return describe(execution, query, targetTypes).parameterTypes();
        } catch (SkiffException e) {
            if (e.code() != ErrorCode.TYPE_MISMATCH) {
                throw e;
            }
            return List.of();
        }
    }

    /** The plan for one row of parameters. */
    public Bound bind(Execution execution, SqlNode query, @Nullable List<DataType> targetTypes, Batch parameters) {
        // The types that were inferred last time still hold if the plan that was made with them does.
        Kept described = kept.get(new Key(targetTypes, null));
        List<ConstantVector> values = adapt(
                parameters, described == null ? List.of() : described.query().parameterTypes(), execution);
        Kept plan = refreshed(execution, key(targetTypes, values));
        if (plan == null) {
            if (parameters.types().stream().anyMatch(KeptPlans::isOpen)) {
                values = adapt(parameters, inferredTypes(execution, query, targetTypes), execution);
            }
            plan = get(execution, query, key(targetTypes, values));
        }
        return new Bound(plan.query().plan(), plan.query().columns(), values, execution.context());
    }

    private static Key key(@Nullable List<DataType> targetTypes, List<ConstantVector> values) {
        return new Key(targetTypes, values.stream().map(ConstantVector::type).toList());
    }

    private static boolean isOpen(DataType type) {
        return type == SimpleType.NULL || type.kind() == TypeKind.STRING;
    }

    private static List<ConstantVector> adapt(Batch parameters, List<DataType> inferred, Execution execution) {
        List<ConstantVector> values = new ArrayList<>();
        for (int i = 0; i < parameters.columnCount(); i++) {
            DataType expected = i < inferred.size() ? inferred.get(i) : StringType.STRING;
            values.add(new ConstantVector(
                    adapt(parameters.column(i), expected, execution).flatten(), 1));
        }
        return values;
    }

    /** NULL and text take their type from their place; decimals get one of few types, so that plans are reused. */
    private static Vector adapt(Vector value, DataType expected, Execution execution) {
        if (value.type() instanceof DecimalType decimal && decimal.precision() < DecimalType.MAX_LONG_PRECISION) {
            return value.withType(new DecimalType(DecimalType.MAX_LONG_PRECISION, decimal.scale()));
        }
        if (!isOpen(value.type())) {
            return value;
        }
        if (value.isNull(0)) {
            return ConstantVector.of(expected, null, 1);
        }
        if (expected.kind().isNested()) {
            // JSON is read in its place, since a lenient cast would turn the elements that do not fit into NULLs.
            return value.withType(StringType.STRING);
        }
        DataType type =
                TypeRules.comparisonType(new Argument(StringType.STRING, value.getObject(0)), new Argument(expected));
        Vector converted =
                type == null || type.kind() == TypeKind.STRING ? null : Casts.tryCast(value, type, execution.zone());
        return converted == null || converted.isNull(0) ? value.withType(StringType.STRING) : converted;
    }

    private Kept get(Execution execution, SqlNode query, Key key) {
        Kept plan = refreshed(execution, key);
        if (plan == null) {
            KeptNames names = new KeptNames(execution, ownRows);
            CompiledQuery compiled = new QueryCompiler()
                    .compile(query, names, key.targetTypes(), key.parameterTypes(), execution.context());
            plan = new Kept(compiled, names, System.nanoTime());
            kept.put(key, plan);
            if (kept.size() > MAX_KEPT) {
                kept.remove(kept.keySet().iterator().next());
            }
        }
        return plan;
    }

    /** The kept plan on this execution's snapshots. If it no longer fits, neither do the others. */
    private @Nullable Kept refreshed(Execution execution, Key key) {
        Kept plan = kept.get(key);
        if (plan != null
                && (System.nanoTime() - plan.madeAtNanos() > MAX_AGE.toNanos()
                        || !plan.names().refresh(execution))) {
            kept.clear();
            return null;
        }
        return plan;
    }
}
