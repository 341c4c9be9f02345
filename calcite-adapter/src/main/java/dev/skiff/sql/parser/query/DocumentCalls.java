package dev.skiff.sql.parser.query;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.function.json.JsonNesting;
import dev.skiff.sql.function.records.JsonStructure;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.TypeReader;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** What the functions of JSON and CSV need of the parser: the standard's clauses, and the types that strings spell. */
record DocumentCalls(Tokens tokens) {
    /** Pairs may be written {@code KEY k VALUE v}, {@code k VALUE v}, {@code k: v} or {@code k, v}. */
    SqlCall jsonObject(Lexeme function) {
        List<SqlNode> arguments = new ArrayList<>();
        while (!tokens.at(")") && (arguments.isEmpty() || tokens.acceptAny(",", ":", "VALUE"))) {
            if (tokens.at("KEY") && !tokens.peek(1).isAny(",", ":", ")", "VALUE")) {
                tokens.next();
            }
            arguments.add(tokens.expression());
        }
        finishJson(function, arguments);
        return Nodes.call(function.image, tokens.positionSince(function), arguments.toArray(SqlNode[]::new));
    }

    /**
     * Reads an aggregate's ON NULL, which becomes its last argument. And as in the standard, JSON from another function
     * nests in a document, where any other text is a string.
     */
    void finishJson(Lexeme function, List<SqlNode> arguments) {
        if (!function.text.startsWith("JSON")) {
            return;
        }
        if (function.isAny("JSON_ARRAYAGG", "JSON_OBJECTAGG") && tokens.peek().isAny("NULL", "ABSENT")) {
            arguments.add(SqlLiteral.createBoolean(tokens.next().is("NULL"), Nodes.NOWHERE));
            tokens.expect("ON", "NULL");
        }
        if (JsonNesting.nests(function.text)) {
            arguments.replaceAll(argument -> givesJson(argument)
                    ? Nodes.call(
                            "named_struct",
                            argument.getParserPosition(),
                            Nodes.string(JsonNesting.MARK, Nodes.NOWHERE),
                            argument)
                    : argument);
        }
    }

    private static boolean givesJson(SqlNode node) {
        if (!(node instanceof SqlCall call)) {
            return false;
        }
        return switch (call.getKind()) {
            case OVER, FILTER, WITHIN_GROUP -> givesJson(call.operand(0));
            default -> JsonNesting.givesJson(call.getOperator().getName());
        };
    }

    /** A call whose second argument is a schema, with a NULL of the schema's type in its place. */
    SqlCall withSchema(SqlCall call) {
        String schema =
                call.getKind() == SqlKind.OTHER_FUNCTION && call.operandCount() > 1 ? text(call.operand(1)) : null;
        if (schema == null) {
            return call;
        }
        SqlParserPos position = call.operand(1).getParserPosition();
        boolean structure = schema.stripLeading().matches("(?s)[\\[{\"].*");
        DataType type;
        try {
            type = structure ? JsonStructure.read(schema, this::type) : typeOrFields(schema);
        } catch (SkiffException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The schema " + tokens.place(position) + " cannot be read: " + e.getMessage(),
                    e);
        }
        SqlNode[] operands = call.getOperandList().toArray(SqlNode[]::new);
        operands[1] = Nodes.cast(SqlLiteral.createNull(position), type, position);
        return structure && call.getOperator().getName().equalsIgnoreCase("from_json")
                ? Nodes.call("json_transform", call.getParserPosition(), operands)
                : call.getOperator().createCall(call.getFunctionQuantifier(), call.getParserPosition(), operands);
    }

    /** Null unless it is a literal, or the schema of a sample that is one. */
    private static @Nullable String text(SqlNode node) {
        if (node instanceof SqlCharStringLiteral literal) {
            return literal.getValueAs(String.class);
        }
        if (node instanceof SqlCall call
                && call.getOperator().getName().matches("(?i)schema_of_(json|csv)")
                && call.operandCount() == 1
                && call.operand(0) instanceof SqlCharStringLiteral sample) {
            Expression schema = Expressions.call(
                    call.getOperator().getName(), Expressions.literal(sample.getValueAs(String.class)));
            return (String) Evaluator.constant(schema, Environment.of(TaskContext.standalone()))
                    .getObject(0);
        }
        return null;
    }

    /** A list of fields begins with a name and a word or colon, which no nested type does. */
    private DataType typeOrFields(String schema) {
        Lexeme second = new Tokens(schema, tokens.dialect()).peek(1);
        return type(second.form == Form.WORD || second.is(":") ? "ROW(" + schema + "\n)" : schema);
    }

    /** A document may lack any part, so nothing in the type is NOT NULL. */
    private DataType type(String text) {
        Tokens spelling = new Tokens(text, tokens.dialect());
        DataType type = TypeReader.castType(spelling);
        if (spelling.peek().form != Form.END) {
            throw spelling.unexpected(spelling.peek());
        }
        return nullable(type);
    }

    private static DataType nullable(DataType type) {
        if (type instanceof RowType row) {
            return new RowType(row.fields().stream()
                    .map(field -> new Field(field.name(), nullable(field.type())))
                    .toList());
        }
        if (type instanceof MapType map) {
            return new MapType(map.key(), nullable(map.value()));
        }
        return type instanceof ArrayType array ? new ArrayType(nullable(array.element())) : type;
    }

    /** ARRAYS_ZIP names its fields after the columns that it is given, so it gets them as a ROW. */
    static SqlCall withColumnNames(SqlCall call) {
        if (call.getKind() != SqlKind.OTHER_FUNCTION || call.operandCount() < 2) {
            return call;
        }
        List<SqlNode> fields = new ArrayList<>();
        for (SqlNode list : call.getOperandList()) {
            String name = list instanceof SqlIdentifier column ? Nodes.nameInFrom(column) : null;
            fields.add(Nodes.string(name == null ? String.valueOf(fields.size() / 2) : name, Nodes.NOWHERE));
            fields.add(list);
        }
        SqlParserPos position = call.getParserPosition();
        return call.getOperator()
                .createCall(
                        call.getFunctionQuantifier(),
                        position,
                        Nodes.call("named_struct", position, fields.toArray(SqlNode[]::new)));
    }
}
