package dev.skiff.sql.parser.query;

import dev.skiff.sql.function.LambdaFunction;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.lexer.Lexeme;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.jspecify.annotations.Nullable;

/** Reads {@code x -> body}, {@code (a, b) -> body} and {@code lambda a, b: body}. */
final class LambdaReader {
    private final Tokens tokens;

    LambdaReader(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Whether an argument that begins here is a lambda. {@code x -> y} could pick from JSON, so its place decides. */
    boolean atLambda(String function) {
        if (tokens.at("LAMBDA")) {
            return tokens.peek(endOfNames(1)).is(":");
        }
        int end = tokens.at("(") ? endOfNames(1) : 0;
        boolean arrow = end == 0
                ? tokens.peek(1).is("->") && tokens.peek().isName()
                : tokens.peek(end).is(")") && tokens.peek(end + 1).is("->");
        return arrow
                && (end > 2
                        || (tokens.previous().is(",")
                                && LambdaFunction.find(function).isPresent()));
    }

    /** The distance of the token after the names, with commas between them, that begin at a distance. */
    private int endOfNames(int start) {
        int last = start;
        while (tokens.peek(last).isName() && tokens.peek(last + 1).is(",")) {
            last += 2;
        }
        return tokens.peek(last).isName() ? last + 1 : 0;
    }

    SqlNode read() {
        Lexeme first = tokens.peek();
        boolean worded = tokens.accept("LAMBDA");
        List<String> names = tokens.at("(") ? tokens.parenthesized(tokens::name) : tokens.list(tokens::name);
        tokens.expect(worded ? ":" : "->");
        Set<String> parameters = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        SqlNodeList declared = new SqlNodeList(first.position());
        for (String name : names) {
            if (!parameters.add(name)) {
                throw tokens.syntaxError(first, "the lambda has two parameters called '" + name + "'");
            }
            declared.add(Nodes.string(name, first.position()));
        }
        SqlNode body = tokens.expression();
        if (Nodes.hasQuery(body)) {
            throw Tokens.unsupported("A lambda cannot hold a subquery; make it a column of the rows first");
        }
        return Construct.LAMBDA.call(
                tokens.positionSince(first), declared, Objects.requireNonNull(body.accept(new Variables(parameters))));
    }

    /** Tells the parameters from columns, for good: a statement may be rewritten before its names are resolved. */
    private static final class Variables extends SqlShuttle {
        private final Set<String> parameters;

        Variables(Set<String> parameters) {
            this.parameters = parameters;
        }

        @Override
        public SqlNode visit(SqlIdentifier id) {
            if (id.isStar() || !parameters.contains(id.names.get(0))) {
                return id;
            }
            SqlParserPos position = id.getParserPosition();
            SqlNode value = Construct.VARIABLE.call(position, Nodes.string(id.names.get(0), position));
            for (String field : id.names.subList(1, id.names.size())) {
                value = SqlStdOperatorTable.DOT.createCall(position, value, Nodes.name(field));
            }
            return value;
        }

        @Override
        public @Nullable SqlNode visit(SqlCall call) {
            return call.getKind() == SqlKind.DOT
                    ? SqlStdOperatorTable.DOT.createCall(
                            call.getParserPosition(), call.operand(0).accept(this), call.operand(1))
                    : super.visit(call);
        }
    }
}
