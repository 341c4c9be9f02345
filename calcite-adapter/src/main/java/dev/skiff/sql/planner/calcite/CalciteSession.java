package dev.skiff.sql.planner.calcite;

import com.google.common.collect.ImmutableList;
import dev.skiff.sql.planner.analysis.QueryError;
import dev.skiff.sql.planner.logical.Plans;
import dev.skiff.storage.error.ErrorCode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.metadata.RelMetadataQueryBase;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Calcite's validator and converter, set up for one statement so that they arrange it but rewrite nothing. */
public final class CalciteSession {
    /** The only operators that the validator looks up by name. */
    private static final SqlOperatorTable OPERATORS = SqlOperatorTables.of(
            SqlStdOperatorTable.ROW,
            SqlStdOperatorTable.DESC,
            SqlStdOperatorTable.NULLS_FIRST,
            SqlStdOperatorTable.NULLS_LAST);

    private static final SqlValidator.Config VALIDATION = SqlValidator.Config.DEFAULT
            .withIdentifierExpansion(true)
            .withCallRewrite(false)
            .withTypeCoercionEnabled(false);

    private static final SqlToRelConverter.Config CONVERSION = SqlToRelConverter.config()
            .withRelBuilderConfigTransform(builder -> builder.withSimplify(false)
                    .withSimplifyValues(false)
                    .withPushJoinCondition(false)
                    .withBloat(-1));

    private final CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    private final CalciteCatalogReader catalog =
            new CalciteCatalogReader(schema, List.of(), CalciteTypes.FACTORY, CalciteConnectionConfig.DEFAULT);
    private final RelOptCluster cluster =
            RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new RexBuilder(CalciteTypes.FACTORY));
    private final IdentityHashMap<RelNode, List<ImmutableBitSet>> groupingSets = new IdentityHashMap<>();
    private int tables;

    @SuppressWarnings("NullAway")
    public CalciteSession() {
        // Nothing here asks for metadata. Its handlers take long to make, and would stay in the caller's thread.
        cluster.setMetadataQuerySupplier(() -> null);
        RelMetadataQueryBase.THREAD_PROVIDERS.remove();
    }

    /** Returns the name by which a SELECT refers to the table. */
    public String register(SourceTable table) {
        String name = "t" + tables++;
        schema.add(name, table);
        return name;
    }

    /** Validates and converts a SELECT. */
    RelNode convert(SqlSelect select, UnaryOperator<String> userNames) {
        SqlValidator validator = new Validator(catalog);
        try {
            return new Converter(validator).convertSelect((SqlSelect) validator.validate(select), true);
        } catch (CalciteContextException e) {
            String message = String.valueOf((e.getCause() == null ? e : e.getCause()).getMessage());
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    new SqlParserPos(e.getPosLine(), e.getPosColumn()),
                    userNames.apply(message),
                    e);
        }
    }

    /** An aggregate's grouping sets with their repeats, which the node itself cannot hold. */
    List<ImmutableBitSet> groupingSets(Aggregate aggregate) {
        return groupingSets.getOrDefault(aggregate, aggregate.getGroupSets());
    }

    private static RexNode convertCall(SqlRexContext context, SqlCall call) {
        if (call.getKind() == SqlKind.AS) {
            return context.convertExpression(call.operand(0));
        }
        List<RexNode> operands = Plans.each(call.getOperandList(), context::convertExpression);
        RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(call);
        return context.getRexBuilder()
                .makeCall(type == null ? operands.get(0).getType() : type, call.getOperator(), operands);
    }

    /** Validates one SELECT. */
    private static final class Validator extends SqlValidatorImpl {
        private @Nullable Boolean aggregates;

        Validator(CalciteCatalogReader catalog) {
            super(OPERATORS, catalog, CalciteTypes.FACTORY, VALIDATION);
        }

        /** Calcite would search the whole SELECT list again for each of its items. */
        @Override
        public boolean isAggregate(SqlSelect select) {
            if (aggregates == null) {
                aggregates = super.isAggregate(select);
            }
            return aggregates;
        }
    }

    private final class Converter extends SqlToRelConverter {
        Converter(SqlValidator validator) {
            super(
                    (rowType, sql, schemaPath, viewPath) -> {
                        throw new IllegalStateException("Views are expanded before validation");
                    },
                    validator,
                    catalog,
                    CalciteSession.this.cluster,
                    call -> CalciteSession::convertCall,
                    CONVERSION);
        }

        @Override
        protected RelNode createAggregate(
                Blackboard board,
                ImmutableBitSet keys,
                ImmutableList<ImmutableBitSet> sets,
                List<AggregateCall> calls) {
            RelNode aggregate = LogicalAggregate.create(
                    board.root(),
                    List.of(),
                    keys,
                    sets.stream().distinct().sorted(ImmutableBitSet.ORDERING).toList(),
                    calls);
            groupingSets.put(aggregate, sets);
            return aggregate;
        }
    }
}
