package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.Sources;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.iceberg.IcebergMetadata;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.task.TaskContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** One call of a procedure: its arguments, and the table that they name. */
public final class ProcedureCall {
    private final Procedure procedure;
    private final Execution execution;
    private final TableOptions arguments;
    private @Nullable Table opened;

    ProcedureCall(Procedure procedure, Execution execution, Map<String, String> arguments) {
        this.procedure = procedure;
        this.execution = execution;
        this.arguments = new TableOptions(arguments);
    }

    Execution execution() {
        return execution;
    }

    TaskContext context() {
        return execution.context();
    }

    /** The arguments that are given, as text, which gives them the typed getters and messages of options. */
    TableOptions arguments() {
        return arguments;
    }

    /** An argument that the procedure requires. */
    String text(String parameter) {
        return arguments.string(parameter).orElseThrow();
    }

    /** The argument {@code table}. */
    QualifiedName tableName() {
        return tableName(arguments.string("table", ""));
    }

    /** The name may be quoted as in SQL or, as in Flink, just be cut at its first dot. */
    public static QualifiedName tableName(String text) {
        if (text.contains("`") || text.contains("\"")) {
            return SqlParser.parseName(text);
        }
        int dot = text.indexOf('.');
        return new QualifiedName(dot < 0 ? null : text.substring(0, dot), text.substring(dot + 1));
    }

    /** Opens the table, for a change that takes effect at once. */
    Table table() {
        opened = execution.tableToAlter(tableName());
        return opened;
    }

    /** Shows Iceberg's readers what the call has done to its table, even if it failed half way. */
    void publish() {
        if (opened != null
                && procedure.effect() != Procedure.Effect.READS
                && !arguments.string("dry_run", "").equalsIgnoreCase("true")) {
            IcebergMetadata.publish(opened.store(), opened.schema().options(), context());
        }
    }

    /** Tells the user what the call did, in a warning that starts with the procedure's name. */
    void report(String sentence) {
        context().warn(Procedure.DATABASE + "." + procedure.sqlName() + ": " + sentence);
    }

    /** The error for arguments that do not go together; the problem follows the procedure's name. */
    SkiffException invalid(String problem) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, procedure.sqlName() + " " + problem);
    }

    /** The argument {@code older_than}, in milliseconds. */
    @Nullable
    Long olderThan() {
        return arguments
                .string("older_than")
                .map(time -> Sources.instant(time, execution).toEpochMilli())
                .orElse(null);
    }

    /** The argument {@code options}, which is yet to be checked. */
    Map<String, String> options() {
        return arguments.has("options") ? pairs("options", text("options")) : Map.of();
    }

    /** Tests whole names against the argument, a regular expression; if that is left out, gives {@code otherwise}. */
    Predicate<String> matcher(String parameter, boolean otherwise) {
        try {
            return arguments.has(parameter) ? Pattern.compile(text(parameter)).asMatchPredicate() : name -> otherwise;
        } catch (PatternSyntaxException e) {
            throw arguments.invalid(parameter, "a regular expression");
        }
    }

    /** The argument {@code options}, checked as hints on the table. */
    Map<String, String> options(Table table, Use use) {
        Map<String, String> options = options();
        execution.checkHints(table.schema(), options, use);
        return options;
    }

    /** Reads {@code a=1,b=x}, which is the parameter's argument or a part of it. */
    Map<String, String> pairs(String parameter, String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : text.split(",", -1)) {
            int equals = pair.indexOf('=');
            if (equals <= 0) {
                throw arguments.invalid(parameter, "pairs such as a=1,b=2");
            }
            String key = pair.substring(0, equals).strip();
            if (pairs.put(key, pair.substring(equals + 1).strip()) != null) {
                throw arguments.invalid(parameter, "pairs in which '" + key + "' comes only once");
            }
        }
        return pairs;
    }

    /** After a change of history, which may have changed the table's columns and partitions. */
    void tellCatalog(TableHandle store) {
        try {
            execution.catalog().repair(store.name().database(), store.name().table(), context());
        } catch (SkiffException e) {
            context()
                    .warn("The catalog may describe " + store.name() + " wrongly until you call sys.repair. "
                            + e.getMessage());
        }
    }
}
