package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.parser.DataTypeSpec;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil.ToTreeListItem;

/** Turns what the readers have just read in another engine's SQL into what it means in Skiff's. */
public final class Translator {
    private static final Set<SqlKind> CLAUSES =
            Set.of(SqlKind.OVER, SqlKind.FILTER, SqlKind.WITHIN_GROUP, SqlKind.IGNORE_NULLS, SqlKind.RESPECT_NULLS);

    private final Tokens tokens;
    private final Dialect dialect;
    private final Peers peers;

    public Translator(Tokens tokens) {
        this.tokens = tokens;
        dialect = tokens.dialect();
        peers = new Peers(dialect);
    }

    /** Takes a call that starts at the token and has just ended. {@link #operand} finishes it, once its clauses are read. */
    public SqlCall call(SqlIdentifier function, Lexeme first, SqlCall read) {
        String name = function.names.get(function.names.size() - 1).toLowerCase(Locale.ROOT);
        if (dialect.forms(name).isEmpty() || name.startsWith(Form.OWN_RULE)) {
            throw unknown(name, first);
        }
        if (isCast(read)) {
            // RETURNING has put a cast around the call.
            return cast(name.equals("json_value") ? withFirst(read, operand(marked(read.operand(0)))) : read);
        }
        // The reader gives the standard's TRIM(a FROM b) as trim(b, a), which an engine may mean otherwise.
        return name.equals("trim") && hasOwnFrom(first) ? read : marked(read);
    }

    private SqlCall marked(SqlCall call) {
        if (CLAUSES.contains(call.getKind())) {
            return withFirst(call, marked(call.operand(0)));
        }
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT);
        if (!(call.getOperator() instanceof SqlUnresolvedFunction)
                || dialect.forms(name).isEmpty()) {
            return call;
        }
        ForeignOperator operator = new ForeignOperator(dialect, name, call.getOperandList());
        if (operator.isRefused()) {
            throw operator.refusal("these arguments, " + tokens.place(call.getParserPosition()));
        }
        return operator.isUnchanged()
                ? call
                : operator.createCall(call.getFunctionQuantifier(), call.getParserPosition(), call.getOperandList());
    }

    private boolean hasOwnFrom(Lexeme first) {
        int depth = 0;
        for (Lexeme token : tokens.all().subList(first.index, tokens.previous().index)) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 1 && token.is("FROM")) {
                return true;
            }
        }
        return false;
    }

    private SkiffException unknown(String name, Lexeme first) {
        String place = tokens.place(first.position());
        if (FunctionCatalog.find(name).isPresent() || GroupFunction.find(name).isPresent()) {
            return Tokens.unsupported("Function '" + name + "' " + place + " is not supported under the dialect "
                    + dialect.label() + ": that engine lacks it, or means by it something that Skiff lacks");
        }
        return new SkiffException(
                ErrorCode.UNKNOWN_FUNCTION,
                "Function '" + name + "' " + place + " not found under the dialect " + dialect.label()
                        + Spelling.suggestion(name, dialect.names()));
    }

    /** The table's rule prepares the value, for which it gets a NULL of the type too. The cast itself stays. */
    public SqlCall cast(SqlCall cast) {
        if (!isCast(cast) || SqlUtil.isNullLiteral(cast.operand(0), false)) {
            return cast;
        }
        SqlParserPos at = cast.getParserPosition();
        SqlNode target = SqlStdOperatorTable.CAST.createCall(at, SqlLiteral.createNull(at), cast.operand(1));
        return withFirst(
                cast, apply(cast.getKind() == SqlKind.CAST ? "cast" : "try_cast", at, cast.operand(0), target));
    }

    private static boolean isCast(SqlCall call) {
        return call.getKind() == SqlKind.CAST || call.getKind() == SqlKind.SAFE_CAST;
    }

    /** A literal is a cast of its text, and an instant depends on how the engine reads that. One in brackets is a call. */
    public SqlNode literal(SqlNode read) {
        if (read instanceof SqlCall call && tokens.previous().is("]")) {
            return marked(call);
        }
        return read instanceof SqlCall call
                        && isCast(call)
                        && call.<SqlDataTypeSpec>operand(1).getTypeNameSpec() instanceof DataTypeSpec spec
                        && spec.type().kind() == TypeKind.TIMESTAMP_LTZ
                ? cast(call)
                : read;
    }

    /** Finishes an operand: a call gets its meaning, and its window and order get the engine's place for NULL. */
    public SqlNode operand(SqlNode node) {
        if (node instanceof SqlCase choice) {
            peers.choose(choice);
        }
        List<SqlCall> clauses = new ArrayList<>();
        SqlNode inner = node;
        while (CLAUSES.contains(inner.getKind())) {
            SqlCall clause = (SqlCall) inner;
            clauses.add(0, clause);
            if (clause.getKind() == SqlKind.WITHIN_GROUP) {
                order(clause.operand(1));
            } else if (clause.getKind() == SqlKind.OVER && clause.operand(1) instanceof SqlWindow window) {
                order(window.getOrderList());
            }
            inner = clause.operand(0);
        }
        if (!(inner instanceof SqlCall call && call.getOperator() instanceof ForeignOperator operator)) {
            return node;
        }
        SqlLiteral quantifier = call.getFunctionQuantifier();
        if ((quantifier != null || !clauses.isEmpty()) && !operator.takesClauses()) {
            throw operator.refusal("DISTINCT, FILTER or OVER, " + tokens.place(call.getParserPosition()));
        }
        return ForeignOperator.translate(call, aggregate -> {
            SqlCall whole = quantifier == null
                    ? aggregate
                    : aggregate
                            .getOperator()
                            .createCall(quantifier, call.getParserPosition(), aggregate.getOperandList());
            for (SqlCall clause : clauses) {
                whole = withFirst(clause, whole);
            }
            return whole;
        });
    }

    /** Finishes an operator that is still an item between its operands. */
    public ToTreeListItem operator(ToTreeListItem item) {
        return peers.combine(item);
    }

    /** Gives their meanings to the operators of a tree, down to the operands that it was made of. */
    public SqlNode operators(SqlNode tree, List<Object> operands) {
        Set<Object> leaves = Collections.newSetFromMap(new IdentityHashMap<>());
        leaves.addAll(operands);
        return operators(tree, leaves);
    }

    private SqlNode operators(SqlNode node, Set<Object> leaves) {
        if (leaves.contains(node) || !(node instanceof SqlCall call)) {
            return node;
        }
        SqlNode[] operands = call.getOperandList().stream()
                .map(operand -> operators(operand, leaves))
                .toArray(SqlNode[]::new);
        SqlParserPos at = call.getParserPosition();
        boolean negated = call.getOperator() instanceof SqlLikeOperator like && like.isNegated();
        String name = call.getOperator().getName().toLowerCase(Locale.ROOT).substring(negated ? "not ".length() : 0);
        ForeignOperator operator = new ForeignOperator(dialect, name, List.of(operands));
        if (operator.isRefused() || operator.isUnchanged() || operands[operands.length - 1] instanceof SqlNodeList) {
            for (int i = 0; i < operands.length; i++) {
                call.setOperand(i, operands[i]);
            }
            return peers.compare(call);
        }
        SqlNode meaning = apply(name, at, operands);
        return negated ? SqlStdOperatorTable.NOT.createCall(at, meaning) : meaning;
    }

    private SqlNode apply(String rule, SqlParserPos at, SqlNode... arguments) {
        SqlCall call = new ForeignOperator(dialect, rule, List.of(arguments)).createCall(at, arguments);
        return ForeignOperator.translate(call, UnaryOperator.identity());
    }

    /** Gives its meaning to a function that is an item of FROM. One that the table lacks, such as {@code read_csv}, is Skiff's. */
    public void tableFunction(SqlNode item) {
        if (item.getKind() == SqlKind.AS || item.getKind() == SqlKind.LATERAL) {
            tableFunction(((SqlCall) item).operand(0));
        } else if (item.getKind() == SqlKind.COLLECTION_TABLE && item instanceof SqlCall table) {
            SqlCall call = table.operand(0);
            if (!dialect.forms(call.getOperator().getName().toLowerCase(Locale.ROOT))
                    .isEmpty()) {
                table.setOperand(0, operand(marked(call)));
            }
        }
    }

    /** The table of an INSERT OVERWRITE, with the engine's way to overwrite unless a hint says which. */
    public static Statement.Target overwritten(Statement.Target target, Dialect dialect) {
        if (!dialect.has(Trait.STATIC_OVERWRITE)) {
            return target;
        }
        Map<String, String> hints = new LinkedHashMap<>(target.hints());
        hints.putIfAbsent(Statement.Target.DYNAMIC_OVERWRITE, "false");
        return new Statement.Target(target.name(), hints, target.alias());
    }

    /** Says in each item of an ORDER BY where NULL goes. */
    public void order(SqlNodeList items) {
        if (dialect.has(Trait.NULL_IS_LEAST)) {
            items.replaceAll(NullIsLeast::around);
        }
    }

    private static SqlCall withFirst(SqlCall call, SqlNode first) {
        SqlNode[] operands = call.getOperandList().toArray(SqlNode[]::new);
        operands[0] = first;
        return call.getOperator().createCall(call.getParserPosition(), operands);
    }
}
