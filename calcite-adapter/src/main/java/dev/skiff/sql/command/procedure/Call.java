package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Cells;
import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Argument;
import dev.skiff.sql.schema.ResultColumn;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlDynamicParam;
import org.jspecify.annotations.Nullable;

/** CALL: matches the arguments to a procedure's parameters, by name or position. */
public final class Call implements ListingCommand {
    private final Procedure procedure;
    private final List<Field> given = new ArrayList<>();
    private final Map<String, Integer> namedParameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Cells values;

    public Call(Statement.Call statement) {
        procedure = Procedures.find(statement.procedure());
        boolean named = false;
        for (Argument argument : statement.arguments()) {
            if (named && argument.name() == null) {
                throw invalid("cannot take an argument by position after one by name");
            }
            named = argument.name() != null;
            Field parameter = argument.name() == null ? next() : named(argument.name());
            if (named && given.contains(parameter)) {
                throw invalid("is given '" + parameter.name() + "' twice");
            }
            given.add(parameter);
            if (argument.value() instanceof SqlDynamicParam mark) {
                namedParameters.putIfAbsent(parameter.name(), mark.getIndex());
            }
        }
        values = new Cells(statement.arguments().stream().map(Argument::value).toList());
    }

    public Procedure.Effect effect() {
        return procedure.effect();
    }

    /** The index of each {@code ?} that is a whole argument, by its parameter's name in any case. */
    public Map<String, Integer> namedParameters() {
        return namedParameters;
    }

    private Field next() {
        int count = procedure.parameters().size();
        if (given.size() == count && !procedure.repeats()) {
            throw invalid("is given too many arguments");
        }
        return procedure.parameters().get(Math.min(given.size(), count - 1));
    }

    private Field named(String name) {
        String own = Names.match(name, List.copyOf(procedure.aliases().keySet()))
                .map(procedure.aliases()::get)
                .orElse(name);
        return procedure.parameters().stream()
                .filter(parameter -> parameter.name().equalsIgnoreCase(own))
                .findFirst()
                .orElseThrow(() -> invalid("has no parameter '" + name + "'"));
    }

    @Override
    public List<ResultColumn> columns(Execution execution) {
        return procedure.results().stream()
                .map(column -> new ResultColumn(column.name(), column.type(), false, null))
                .toList();
    }

    @Override
    public void inferParameters(Execution execution, DataType[] types) {
        values.inferParameters(execution, given, types);
    }

    @Override
    public List<? extends List<? extends @Nullable Object>> rows(Execution execution, Batch parameters) {
        List<Vector> evaluated = values.evaluate(execution, given, parameters);
        Map<String, String> arguments = new HashMap<>();
        for (int i = 0; i < given.size(); i++) {
            Object value = evaluated.get(i).getObject(0);
            // As in Flink, an empty string holds the place of an argument that is left out.
            if (value != null && !value.equals("")) {
                arguments.merge(given.get(i).name(), value.toString(), (earlier, next) -> earlier + ";" + next);
            }
        }
        for (Field parameter : procedure.parameters()) {
            if (!parameter.nullable() && !arguments.containsKey(parameter.name())) {
                throw invalid("needs a value for '" + parameter.name() + "'");
            }
        }
        ProcedureCall call = new ProcedureCall(procedure, execution, arguments);
        try {
            return procedure.body().run(call);
        } finally {
            call.publish();
        }
    }

    private SkiffException invalid(String problem) {
        List<String> names = procedure.parameters().stream().map(Field::name).toList();
        return new SkiffException(
                ErrorCode.INVALID_ARGUMENT,
                "The procedure " + procedure.sqlName() + " " + problem + "; its parameters are "
                        + String.join(", ", names));
    }
}
