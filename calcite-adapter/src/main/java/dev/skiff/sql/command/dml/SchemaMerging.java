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
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.jspecify.annotations.Nullable;

/** An INSERT BY NAME, or a MERGE with a star. Its fields go by name too, and under {@code write.merge-schema} it gives the target its source's columns. */
public final class SchemaMerging implements Explainable {
    private static final String SOURCE = "$source";

    /** A column of the source, and the way into the target's. */
    private record Given(Field field, FieldsByName stored) {
        boolean linesUp() {
            return stored.linesUp(field.type());
        }

        SqlNode value(String sourceAlias, @Nullable String oldAlias) {
            SqlNode old = oldAlias == null
                    ? null
                    : Nodes.name(oldAlias, stored.column().name());
            return stored.arrange(Nodes.name(sourceAlias, field.name()), field.type(), old);
        }
    }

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
                ? unmerged(execution, parameters).explain(execution, parameters, analyze)
                : merging(apart, parameters, command -> command.explain(apart, parameters, analyze));
    }

    private <T> T merging(Execution execution, @Nullable Batch parameters, Function<Explainable, T> work) {
        MergedSchema merged = MergedSchema.of(execution, target).orElse(null);
        if (merged == null) {
            return work.apply(unmerged(execution, parameters));
        }
        RowType input = input(execution, parameters);
        return merged.run(new MergedSchema.Input(input, false), () -> {
            TargetTable table = new TargetTable(execution, target);
            List<Field> targets = table.fields(table.positions(input.names()));
            List<Given> columns = IntStream.range(0, input.size())
                    .mapToObj(i -> new Given(input.field(i), new FieldsByName(targets.get(i), true)))
                    .toList();
            return work.apply(commands.apply(taking(columns, statement)));
        });
    }

    /** Columns that one side lacks are left for the statement to refuse. */
    private Explainable unmerged(Execution execution, @Nullable Batch parameters) {
        RowType stored = new TargetTable(execution, target).columns();
        if (stored.types().stream().noneMatch(FieldsByName::hasFields)) {
            return asWritten;
        }
        RowType input = input(execution, parameters);
        List<Given> columns = input.fields().stream()
                .flatMap(field -> Names.match(field.name(), stored.names()).stream()
                        .map(name -> new Given(field, new FieldsByName(stored.field(stored.indexOf(name)), false))))
                .toList();
        int needed = statement instanceof Statement.Insert ? input.size() : stored.size();
        return columns.size() != needed || columns.stream().allMatch(Given::linesUp)
                ? asWritten
                : commands.apply(taking(columns, statement));
    }

    private RowType input(Execution execution, @Nullable Batch parameters) {
        List<ResultColumn> columns = parameters == null
                ? plans.describe(execution, source, null).columns()
                : plans.bind(execution, source, null, parameters).columns();
        return new RowType(columns.stream()
                .map(column -> new Field(column.label(), column.type()))
                .toList());
    }

    /** A star now stands for these columns, so the target's others keep their values or get their defaults. */
    private Statement taking(List<Given> columns, Statement change) {
        if (change instanceof Statement.With with) {
            return new Statement.With(with.definitions(), taking(columns, with.change()));
        } else if (change instanceof Statement.Merge merge) {
            String alias = MergeQuery.sourceAlias(merge);
            List<MergeClause> clauses = merge.clauses().stream()
                    .map(clause -> isStar(clause) ? taking(columns, alias, clause) : clause)
                    .toList();
            return new Statement.Merge(merge.target(), merge.source(), merge.on(), clauses);
        } else if (change instanceof Statement.Insert insert
                && !columns.stream().allMatch(Given::linesUp)) {
            List<SqlNode> items = columns.stream()
                    .map(column -> Nodes.alias(
                            column.value(SOURCE, null), column.field().name()))
                    .toList();
            Source query = new Source.Query(Nodes.select(items, Nodes.alias(source, SOURCE), null));
            return new Statement.Insert(target, insert.overwrite(), insert.partition(), null, true, query);
        }
        return change;
    }

    private MergeClause taking(List<Given> columns, String alias, MergeClause star) {
        String old = star.action() == MergeClause.Action.UPDATE ? target.alias() : null;
        List<@Nullable SqlNode> values = new ArrayList<>();
        columns.forEach(column -> values.add(column.value(alias, old)));
        return new MergeClause(
                star.match(),
                star.condition(),
                star.action(),
                columns.stream().map(column -> List.of(column.field().name())).toList(),
                values);
    }

    private static boolean isStar(MergeClause clause) {
        return clause.columns() == null && clause.values() == null;
    }
}
