package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Explainable;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.Transaction;
import dev.skiff.sql.parser.MergeClause;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Source;
import dev.skiff.sql.parser.Statement.Target;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.jspecify.annotations.Nullable;

/** An INSERT BY NAME, or a MERGE with a star, which under {@code write.merge-schema} gives the target its source's columns. */
public final class SchemaMerging implements Explainable {
    private final Statement statement;
    private final Target target;
    private final SqlNode source;
    private final Function<Statement, Explainable> commands;
    private final Explainable asWritten;
    private final KeptPlans plans = new KeptPlans();

    private SchemaMerging(
            Statement statement, Target target, SqlNode source, Function<Statement, Explainable> commands) {
        this.statement = statement;
        this.target = target;
        this.source = source;
        this.commands = commands;
        asWritten = commands.apply(statement);
    }

    /** The statement's command. One that does not take its columns by name is left as it is. */
    public static Explainable around(Statement statement, Function<Statement, Explainable> commands) {
        if (statement instanceof Statement.Insert insert
                && insert.byName()
                && insert.source() instanceof Source.Query query) {
            return new SchemaMerging(statement, insert.target(), query.query(), commands);
        }
        Statement change = statement instanceof Statement.With with ? with.change() : statement;
        if (change instanceof Statement.Merge merge && merge.clauses().stream().anyMatch(SchemaMerging::isStar)) {
            SqlNode source = Nodes.select(List.of(SqlIdentifier.star(Nodes.NOWHERE)), merge.source(), null);
            if (statement instanceof Statement.With with) {
                source = new SqlWith(with.definitions().getParserPosition(), with.definitions(), source);
            }
            return new SchemaMerging(statement, merge.target(), source, commands);
        }
        return commands.apply(statement);
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        return merging(execution, parameters, command -> command.execute(execution, parameters));
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        merging(execution, null, command -> {
            command.inferParameters(execution, types);
            return types;
        });
    }

    /** In a transaction of its own, since the open one must not keep columns that no statement has added. */
    @Override
    public List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        Execution apart = execution.withTransaction(Transaction.forReading());
        return MergedSchema.of(execution.withTransaction(Transaction.forReading()), target)
                        .isEmpty()
                ? asWritten.explain(execution, parameters, analyze)
                : merging(apart, parameters, command -> command.explain(apart, parameters, analyze));
    }

    private <T> T merging(Execution execution, @Nullable Batch parameters, Function<Explainable, T> work) {
        MergedSchema merged = MergedSchema.of(execution, target).orElse(null);
        if (merged == null) {
            return work.apply(asWritten);
        }
        List<ResultColumn> columns = parameters == null
                ? plans.describe(execution, source, null).columns()
                : plans.bind(execution, source, null, parameters).columns();
        RowType input = new RowType(columns.stream()
                .map(column -> new Field(column.label(), column.type()))
                .toList());
        return merged.run(input, () -> {
            TargetTable table = new TargetTable(execution, target);
            List<Field> targets = table.fields(table.positions(input.names()));
            for (int i = 0; i < targets.size(); i++) {
                checkFieldsLineUp(
                        targets.get(i), targets.get(i).type(), input.field(i).type());
            }
            return work.apply(commands.apply(withStarsFor(input.names(), statement)));
        });
    }

    /** An assignment pairs the fields of ROWs by position, and must not put one's values under another's name. */
    private static void checkFieldsLineUp(Field column, DataType stored, DataType given) {
        if (stored instanceof RowType table && given instanceof RowType input) {
            List<String> matched = input.names().stream()
                    .map(name -> Names.match(name, table.names()).orElse(name))
                    .toList();
            if (!matched.equals(table.names())) {
                throw new SkiffException(
                        ErrorCode.TYPE_MISMATCH,
                        "The input of the column '" + column.name() + "' has the fields " + input.names()
                                + ", and must have " + table.names() + " in this order");
            }
            for (int i = 0; i < table.size(); i++) {
                checkFieldsLineUp(column, table.field(i).type(), input.field(i).type());
            }
        } else if (stored instanceof ArrayType table && given instanceof ArrayType input) {
            checkFieldsLineUp(column, table.element(), input.element());
        } else if (stored instanceof MapType table && given instanceof MapType input) {
            checkFieldsLineUp(column, table.value(), input.value());
        }
    }

    /** A star now stands for the source's columns, so the target's others keep their values or get their defaults. */
    private static Statement withStarsFor(List<String> columns, Statement statement) {
        if (statement instanceof Statement.With with) {
            return new Statement.With(with.definitions(), withStarsFor(columns, with.change()));
        } else if (statement instanceof Statement.Merge merge) {
            List<MergeClause> clauses = merge.clauses().stream()
                    .map(clause -> isStar(clause)
                            ? new MergeClause(
                                    clause.match(),
                                    clause.condition(),
                                    clause.action(),
                                    columns.stream().map(List::of).toList(),
                                    null)
                            : clause)
                    .toList();
            return new Statement.Merge(merge.target(), merge.source(), merge.on(), clauses);
        }
        return statement;
    }

    private static boolean isStar(MergeClause clause) {
        return clause.columns() == null && clause.values() == null;
    }
}
