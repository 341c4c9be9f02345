package dev.skiff.sql.command.ddl;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Command;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.KeptPlans;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.command.Variables;
import dev.skiff.sql.command.Variables.Variable;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Declares, sets or drops variables. A statement that fails changes none. */
public record VariableChange(Statement.OfVariables statement) implements Command {
    /** Variables are outside the memory budget, and each plan that uses one has it as a constant. */
    private static final long MOST_BYTES = 16 << 20;

    @Override
    public Outcome execute(Execution execution, Batch parameters) {
        if (statement instanceof Statement.DeclareVariables declare) {
            declare(declare, execution);
        } else if (statement instanceof Statement.SetVariables set) {
            set(set, execution, parameters);
        } else if (statement instanceof Statement.DropVariable drop) {
            Variables variables = execution.temporary().variables();
            if (!drop.ifExists() && variables.find(drop.name()).isEmpty()) {
                throw unknown(drop.name(), variables);
            }
            variables.remove(drop.name());
        }
        return new Outcome.Count(0);
    }

    private static void declare(Statement.DeclareVariables declare, Execution execution) {
        Variables variables = execution.temporary().variables();
        for (String name : declare.names()) {
            if (!declare.replace() && variables.find(name).isPresent()) {
                throw new SkiffException(
                        ErrorCode.ALREADY_EXISTS,
                        "The variable '" + name + "' exists already; DECLARE OR REPLACE makes it anew");
            }
        }
        Expression.Literal value = evaluate(
                declare.names().get(0), declare.type(), declare.defaultValue(), execution, Cells.NO_PARAMETERS);
        Expression.Literal typed =
                value.type() == SimpleType.NULL ? new Expression.Literal(StringType.STRING, null) : value;
        declare.names().forEach(name -> variables.put(name, new Variable(typed, true, declare.defaultValue())));
    }

    private static void set(Statement.SetVariables set, Execution execution, Batch parameters) {
        Variables variables = execution.temporary().variables();
        List<Variable> changed = new ArrayList<>();
        for (String name : set.names()) {
            Variable declared = variables.find(name).filter(Variable::declared).orElse(null);
            if (set.mustExist() && variables.find(name).isEmpty()) {
                throw unknown(name, variables);
            }
            SqlNode usual = declared == null ? null : declared.defaultValue();
            SqlNode given = set.values().get(changed.size());
            DataType type = declared == null ? null : declared.value().type();
            changed.add(new Variable(
                    evaluate(name, type, given == null ? usual : given, execution, parameters),
                    declared != null,
                    usual));
        }
        for (int i = 0; i < changed.size(); i++) {
            variables.put(set.names().get(i), changed.get(i));
        }
    }

    private static Expression.Literal evaluate(
            String name, @Nullable DataType type, @Nullable SqlNode expression, Execution execution, Batch parameters) {
        SqlNode query = Nodes.select(
                List.of(expression == null ? SqlLiteral.createNull(Nodes.NOWHERE) : expression), null, null);
        Batch row = new KeptPlans()
                .bind(execution, query, type == null ? null : List.of(type), parameters)
                .open()
                .readAll()
                .get(0);
        Vector value = type == null ? row.column(0) : Cells.stored(row.column(0), new Field(name, type), execution);
        if (new RowType(List.of(new Field(name, value.type()))).contains(TypeKind.BLOB)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "The variable '" + name + "' cannot hold a BLOB, whose file may go; cast it to BYTES");
        }
        Object scalar = value.getObject(0);
        if (Vector.of(value.type(), new Object[] {scalar}).retainedBytes() > MOST_BYTES) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The value of the variable '" + name + "' is over " + (MOST_BYTES >> 20)
                            + " MB; use a temporary table");
        }
        return new Expression.Literal(value.type(), scalar);
    }

    private static SkiffException unknown(String name, Variables variables) {
        return new SkiffException(
                ErrorCode.UNKNOWN_OBJECT,
                "There is no variable '" + name + "'; DECLARE makes one"
                        + Spelling.suggestion(name, variables.names()));
    }
}
