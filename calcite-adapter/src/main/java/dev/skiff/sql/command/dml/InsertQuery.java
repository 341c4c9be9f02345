package dev.skiff.sql.command.dml;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** INSERT of a query's rows. */
public final class InsertQuery implements InsertSource {
    private final Statement.Insert statement;
    private final SqlNode query;
    private final KeptPlans plans = new KeptPlans();

    public InsertQuery(Statement.Insert statement, SqlNode query) {
        this.statement = statement;
        this.query = query;
    }

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        TargetTable table = new TargetTable(execution, statement.target());
        return table.write(writer -> {
            Insertion insertion = insertion(execution, table);
            KeptPlans.Bound source = bind(execution, table, insertion, parameters);
            Map<String, @Nullable Object> partition = insertion.begin(writer, parameters);
            return source.forEachBatch(batch -> writer.insert(insertion.complete(batch, partition)));
        });
    }

    @Override
    public List<Integer> feed(Execution execution, TargetTable table, Batch parameters, Consumer<Batch> rows) {
        Insertion insertion = insertion(execution, table);
        Map<String, @Nullable Object> partition = insertion.partitionValues(parameters);
        bind(execution, table, insertion, parameters)
                .forEachBatch(batch -> rows.accept(insertion.complete(batch, partition)));
        return insertion.given();
    }

    @Override
    public boolean isOneRow() {
        return false;
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        Insertion insertion = insertion(execution, new TargetTable(execution, statement.target()));
        plans.inferParameters(execution, query, TargetTable.types(insertion.filledFields()), types);
        insertion.inferParameters(types);
    }

    @Override
    public List<String> explain(Execution execution, Batch parameters, boolean analyze) {
        TargetTable table = new TargetTable(execution, statement.target());
        Insertion insertion = insertion(execution, table);
        return insertion.explain(bind(execution, table, insertion, parameters).explain(analyze));
    }

    private KeptPlans.Bound bind(Execution execution, TargetTable table, Insertion insertion, Batch parameters) {
        KeptPlans.Bound source = plans.bind(execution, query, TargetTable.types(insertion.filledFields()), parameters);
        table.checkValueCount(insertion.filled(), source.columns().size());
        table.checkTypes(insertion.filledFields(), source.columns());
        return source;
    }

    private Insertion insertion(Execution execution, TargetTable table) {
        List<String> names = statement.byName()
                ? plans.describe(execution, query, null).columns().stream()
                        .map(ResultColumn::label)
                        .toList()
                : statement.columns();
        return new Insertion(statement, table, names);
    }
}
