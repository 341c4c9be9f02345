package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.TemporaryObjects;
import dev.skiff.sql.command.ddl.AlterTable;
import dev.skiff.sql.command.dml.Merge;
import dev.skiff.sql.parser.Alteration;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The procedures by which Flink says what its SQL cannot. Each runs the statement that does. */
final class StatementProcedures {
    private static final Pattern TEMPORARY_VIEW =
            Pattern.compile("(?is)\\s*CREATE\\s+TEMPORARY\\s+VIEW\\s+(`[^`]+`|\\S+)\\s+AS\\b(.*)");

    static final List<Procedure> ALL = List.of(
            Procedure.onTable(
                            "alter_column_default_value",
                            "Sets a column's default, as ALTER COLUMN ... SET DEFAULT does.")
                    .required("column")
                    .required("default_value")
                    .does(StatementProcedures::setDefault),
            Procedure.named("merge_into", "Runs the MERGE statement whose parts it is given.")
                    .required("target_table")
                    .optional("target_alias")
                    .optional("source_sqls")
                    .required("source_table")
                    .required("merge_condition")
                    .optional("matched_upsert_condition")
                    .optional("matched_upsert_setting")
                    .optional("not_matched_insert_condition")
                    .optional("not_matched_insert_values")
                    .optional("matched_delete_condition")
                    .optional("not_matched_by_source_upsert_condition")
                    .optional("not_matched_by_source_upsert_setting")
                    .optional("not_matched_by_source_delete_condition")
                    .changesRows()
                    .does(call -> merge(call, clauses(call))));

    private StatementProcedures() {}

    /** The value is as Paimon stores it: its quotes may be left out, and hold no escapes. */
    private static void setDefault(ProcedureCall call) {
        String column = call.text("column");
        String text = new Field(column, StringType.STRING)
                .withDefaultValue(call.text("default_value"))
                .defaultText();
        Alteration change = new Alteration.SetDefault(
                List.of(column.split("\\.", -1)), text == null ? null : Nodes.string(text, Nodes.NOWHERE));
        new AlterTable(new Statement.AlterTable(call.tableName(), false, List.of(change)))
                .execute(call.execution(), Cells.NO_PARAMETERS);
        call.report("Set the default of '" + column + "' in " + call.tableName() + " to " + call.text("default_value"));
    }

    static void merge(ProcedureCall call, List<String> clauses) {
        QualifiedName target = ProcedureCall.tableName(call.text("target_table"));
        QualifiedName source = ProcedureCall.tableName(call.text("source_table"));
        String database = call.execution().databaseOf(target);
        Map<String, String> views = views(call);
        TemporaryObjects temporary = call.execution().temporary();
        boolean bare = source.database() == null
                && (views.keySet().stream().anyMatch(source.name()::equalsIgnoreCase)
                        || temporary.has(source)
                        || temporary.has(target));
        List<String> lines = new ArrayList<>();
        if (!views.isEmpty()) {
            lines.add(views.entrySet().stream()
                    .map(view -> SqlParser.quoteName(view.getKey()) + " AS (" + view.getValue() + "\n)")
                    .collect(Collectors.joining(", ", "WITH ", "")));
        }
        lines.add("MERGE INTO " + quoted(database, target.name()) + " AS "
                + SqlParser.quoteName(call.arguments().string("target_alias", target.name())));
        lines.add("USING "
                + (bare
                        ? SqlParser.quoteName(source.name())
                        : quoted(Objects.requireNonNullElse(source.database(), database), source.name())));
        lines.add("ON " + condition(call, "merge_condition"));
        lines.addAll(clauses);
        SqlParser.Parsed parsed =
                SqlParser.parse(String.join("\n", lines), call.execution().dialect());
        if (parsed.parameterCount() > 0) {
            throw call.invalid("cannot have a parameter (?) inside an argument");
        }
        Merge merge = parsed.statement() instanceof Statement.With with
                ? new Merge((Statement.Merge) with.change(), with.definitions())
                : new Merge((Statement.Merge) parsed.statement(), null);
        Outcome.Count changed = (Outcome.Count) merge.execute(call.execution(), Cells.NO_PARAMETERS);
        call.report("Changed " + Amounts.of(changed.rows(), "row") + " of " + database + "." + target.name());
    }

    /** A row that meets the conditions of both a delete and an upsert is deleted. */
    private static List<String> clauses(ProcedureCall call) {
        List<String> clauses = new ArrayList<>();
        for (String kind : List.of("matched", "not_matched_by_source")) {
            String when = "WHEN " + kind.replace('_', ' ');
            if (call.arguments().has(kind + "_delete_condition")) {
                clauses.add(when + " AND " + condition(call, kind + "_delete_condition") + " THEN DELETE");
            }
            action(call, kind + "_upsert_condition", kind + "_upsert_setting", setting -> "UPDATE SET " + setting)
                    .ifPresent(action -> clauses.add(when + action));
        }
        action(
                        call,
                        "not_matched_insert_condition",
                        "not_matched_insert_values",
                        values -> values.strip().equals("*") ? "INSERT *" : "INSERT VALUES (" + values + "\n)")
                .ifPresent(action -> clauses.add("WHEN NOT MATCHED" + action));
        if (clauses.isEmpty()) {
            throw call.invalid("needs something to upsert, insert or delete");
        }
        return clauses;
    }

    private static Optional<String> action(
            ProcedureCall call, String condition, String values, UnaryOperator<String> verb) {
        TableOptions arguments = call.arguments();
        if (arguments.has(condition) && !arguments.has(values)) {
            throw call.invalid("takes " + condition + " only with " + values);
        }
        return arguments
                .string(values)
                .map(given -> (arguments.has(condition) ? " AND " + condition(call, condition) : "") + " THEN "
                        + verb.apply(given));
    }

    /** It is parsed alone first, so that an error has its place in the argument. */
    private static String condition(ProcedureCall call, String parameter) {
        SqlParser.parseExpression(call.text(parameter), call.execution().dialect());
        return "(" + call.text(parameter) + "\n)";
    }

    /** The queries of the temporary views in {@code source_sqls}, by name. */
    private static Map<String, String> views(ProcedureCall call) {
        Map<String, String> views = new LinkedHashMap<>();
        for (String sql : call.arguments().string("source_sqls", "").split(";", -1)) {
            Matcher view = TEMPORARY_VIEW.matcher(sql);
            if (view.matches()) {
                SqlParser.parseQuery(view.group(2), call.execution().dialect());
                views.put(SqlParser.parseName(view.group(1)).name(), view.group(2));
            } else if (!sql.isBlank()) {
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "merge_into takes only CREATE TEMPORARY VIEW name AS query in source_sqls");
            }
        }
        return views;
    }

    private static String quoted(String database, String table) {
        return SqlParser.quoteName(database) + "." + SqlParser.quoteName(table);
    }
}
