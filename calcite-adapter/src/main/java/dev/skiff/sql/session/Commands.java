package dev.skiff.sql.session;

import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Explainable;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.ddl.AlterTable;
import dev.skiff.sql.command.ddl.Analyze;
import dev.skiff.sql.command.ddl.CatalogChanges;
import dev.skiff.sql.command.ddl.CreateTable;
import dev.skiff.sql.command.ddl.VariableChange;
import dev.skiff.sql.command.dml.CopyInto;
import dev.skiff.sql.command.dml.Delete;
import dev.skiff.sql.command.dml.InsertOnConflict;
import dev.skiff.sql.command.dml.InsertQuery;
import dev.skiff.sql.command.dml.InsertSource;
import dev.skiff.sql.command.dml.InsertValues;
import dev.skiff.sql.command.dml.Load;
import dev.skiff.sql.command.dml.Merge;
import dev.skiff.sql.command.dml.Rewrite;
import dev.skiff.sql.command.dml.SchemaMerging;
import dev.skiff.sql.command.dml.Truncate;
import dev.skiff.sql.command.dml.Update;
import dev.skiff.sql.command.procedure.Call;
import dev.skiff.sql.command.query.CopyTo;
import dev.skiff.sql.command.query.Explain;
import dev.skiff.sql.command.query.Select;
import dev.skiff.sql.command.show.DescribeQuery;
import dev.skiff.sql.command.show.Show;
import dev.skiff.sql.command.show.ShowTable;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Source;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Picks the command for a statement. */
final class Commands {
    private Commands() {}

    /** The session itself runs the statements that are about it. */
    static Command of(Statement statement) {
        if (statement instanceof Statement.CopyFrom copy) {
            return Load.ofFile(copy);
        } else if (statement instanceof Statement.CopyInto copy) {
            return new CopyInto(copy);
        } else if (statement instanceof Statement.CopyTo copy) {
            return CopyTo.of(copy);
        } else if (statement instanceof Statement.Select || statement instanceof Statement.RowChange) {
            return explainable(statement);
        } else if (statement instanceof Statement.Explain explain) {
            return new Explain(explainable(explain.statement()), explain.analyze());
        } else if (statement instanceof Statement.Call call) {
            return new Call(call);
        } else if (statement instanceof Statement.OfVariables change) {
            return new VariableChange(change);
        } else if (statement instanceof Statement.Refresh refresh) {
            return (execution, parameters) -> {
                if (execution.find(refresh.name()).isEmpty()) {
                    throw execution.unknown(refresh.name());
                }
                return new Outcome.Count(0);
            };
        } else if (statement instanceof Statement.Show show) {
            return new Show(show);
        } else if (statement instanceof Statement.ShowTable show) {
            return new ShowTable(show);
        } else if (statement instanceof Statement.DescribeQuery describe) {
            return new DescribeQuery(describe.query());
        }
        return definition((Statement.Definition) statement);
    }

    private static Explainable explainable(Statement statement) {
        return SchemaMerging.around(statement, Commands::asWritten);
    }

    private static Explainable asWritten(Statement statement) {
        if (statement instanceof Statement.Select select) {
            return new Select(select);
        } else if (statement instanceof Statement.Insert insert) {
            return insert(insert);
        } else if (statement instanceof Statement.OnConflict upsert) {
            return new InsertOnConflict(upsert, insert(upsert.insert()));
        } else if (statement instanceof Statement.Truncate truncate) {
            return new Truncate(truncate);
        } else if (statement instanceof Statement.With with) {
            return rewrite(with.change(), with.definitions());
        }
        return rewrite(statement, null);
    }

    private static InsertSource insert(Statement.Insert insert) {
        return insert.source() instanceof Source.Values values
                ? new InsertValues(insert, values.rows())
                : new InsertQuery(insert, ((Source.Query) insert.source()).query());
    }

    private static Rewrite rewrite(Statement statement, @Nullable SqlNodeList with) {
        if (statement instanceof Statement.Update update) {
            return new Update(update, with);
        }
        return statement instanceof Statement.Delete delete
                ? new Delete(delete, with)
                : new Merge((Statement.Merge) statement, with);
    }

    private static Command definition(Statement.Definition statement) {
        if (statement instanceof Statement.CreateTable create) {
            return new CreateTable(create);
        } else if (statement instanceof Statement.AlterTable alter) {
            return new AlterTable(alter);
        } else if (statement instanceof Statement.Analyze analyze) {
            return new Analyze(analyze);
        }
        return (execution, parameters) -> {
            new CatalogChanges(execution).apply(statement);
            return new Outcome.Count(0);
        };
    }
}
