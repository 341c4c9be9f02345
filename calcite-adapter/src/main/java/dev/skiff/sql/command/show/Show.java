package dev.skiff.sql.command.show;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.command.procedure.Procedure;
import dev.skiff.sql.command.procedure.Procedures;
import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.planner.analysis.ListedFunction;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.table.WarehouseTables;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Batch;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** SHOW of the databases, tables, views, functions, procedures or settings. */
public record Show(Statement.Show statement) implements ListingCommand {
    @Override
    public List<ResultColumn> columns(Execution execution) {
        return switch (statement.listing()) {
            case DATABASES, CURRENT_DATABASE -> ListingCommand.textColumns("database_name");
            case TABLES -> ListingCommand.textColumns("table_name");
            case VIEWS -> ListingCommand.textColumns("view_name");
            case FUNCTIONS -> ListingCommand.textColumns("function_name", "description");
            case PROCEDURES -> ListingCommand.textColumns("procedure_name", "description");
            case SETTINGS -> ListingCommand.textColumns("name", "value");
        };
    }

    @Override
    public List<List<String>> rows(Execution execution, Batch parameters) {
        String pattern = statement.pattern();
        return all(execution)
                .filter(row -> pattern == null || matches(row.get(0), pattern, execution) != statement.negated())
                .toList();
    }

    private Stream<List<String>> all(Execution execution) {
        // Every database has the same functions and procedures, but one that is named must exist.
        if (statement.database() != null && !statement.database().equalsIgnoreCase(Procedure.DATABASE)) {
            database(execution);
        }
        return switch (statement.listing()) {
            case DATABASES -> execution.catalog().databases().stream().map(List::of);
            case CURRENT_DATABASE -> Stream.of(List.of(execution.database()));
            case TABLES ->
                (WarehouseTables.DATABASE.equalsIgnoreCase(statement.database())
                                ? WarehouseTables.NAMES
                                : execution.tablesAndViews(database(execution)))
                        .stream().map(List::of);
            case VIEWS -> execution.views(database(execution)).stream().map(List::of);
            case FUNCTIONS -> functions();
            case PROCEDURES ->
                Procedures.all().stream().map(procedure -> List.of(procedure.sqlName(), procedure.description()));
            case SETTINGS ->
                execution.settings().get().entrySet().stream()
                        .map(setting -> List.of(setting.getKey(), setting.getValue()));
        };
    }

    private String database(Execution execution) {
        return Execution.existingDatabase(
                execution.catalog(), statement.database() == null ? execution.database() : statement.database());
    }

    private static Stream<List<String>> functions() {
        return ListedFunction.all().stream()
                .filter(function -> Character.isLetter(function.name().charAt(0)))
                .sorted(Comparator.comparing(ListedFunction::name).thenComparing(ListedFunction::kind))
                .map(function -> List.of(function.name(), function.description()));
    }

    /** The pattern is LIKE's, in any case; Spark's {@code *} works too. */
    private static boolean matches(String name, String pattern, Execution execution) {
        Expression like = Expressions.call(
                "ilike",
                List.of(
                        new Expression.Literal(StringType.STRING, name),
                        new Expression.Literal(StringType.STRING, pattern.replace('*', '%'))));
        return Boolean.TRUE.equals(
                Evaluator.constant(like, Environment.of(execution.context())).getObject(0));
    }
}
