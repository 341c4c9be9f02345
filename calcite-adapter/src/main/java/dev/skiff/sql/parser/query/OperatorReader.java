package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.dialect.Trait;
import dev.skiff.sql.parser.dialect.Translator;
import dev.skiff.sql.parser.lexer.Lexeme;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.SqlParserUtil;
import org.apache.calcite.sql.parser.SqlParserUtil.ToTreeListItem;
import org.jspecify.annotations.Nullable;

/** Reads the operators that Calcite lacks, and turns the operands and operators of an expression into a tree. */
public final class OperatorReader {
    // As in PostgreSQL, || and the operators on bits bind less than + does, and ^ more than * does.
    private static final int BELOW_PLUS = SqlStdOperatorTable.PLUS.getLeftPrec() - 4;
    private static final int AS_PLUS = SqlStdOperatorTable.PLUS.getLeftPrec();
    private static final int AS_TIMES = SqlStdOperatorTable.MULTIPLY.getLeftPrec();
    private static final int ABOVE_TIMES = AS_TIMES + 2;
    private static final int AS_LIKE = SqlStdOperatorTable.LIKE.getLeftPrec() & ~1;

    /** The operators on bits where they bind as in C: the later, the less, and all less than + does. */
    private static final List<List<String>> BITS_IN_C =
            List.of(List.of("<<", ">"), List.of("&"), List.of("^"), List.of("|"));

    private final Tokens tokens;
    private final @Nullable Translator translator;
    private @Nullable SqlNode lastCast;
    private int castsInARow;

    public OperatorReader(Tokens tokens, @Nullable Translator translator) {
        this.tokens = tokens;
        this.translator = translator;
    }

    /** An operator that stands for a function: the tree gets the function's call. */
    private static final class Shorthand extends SqlBinaryOperator {
        private final BinaryOperator<SqlNode> meaning;

        Shorthand(String name, int precedence, BinaryOperator<SqlNode> meaning) {
            super(name, SqlKind.OTHER, precedence, true, null, null, null);
            this.meaning = meaning;
        }

        @Override
        public SqlCall createCall(@Nullable SqlLiteral qualifier, SqlParserPos position, SqlNode... operands) {
            return (SqlCall) meaning.apply(operands[0], operands[1]);
        }
    }

    private static final class IsJson extends SqlPostfixOperator {
        private final boolean negated;

        IsJson(boolean negated) {
            super("IS JSON", SqlKind.OTHER, SqlStdOperatorTable.IS_NULL.getLeftPrec(), null, null, null);
            this.negated = negated;
        }

        @Override
        public SqlCall createCall(@Nullable SqlLiteral qualifier, SqlParserPos position, SqlNode... operands) {
            SqlCall valid = Nodes.call("json_valid", position, operands);
            return negated ? SqlStdOperatorTable.NOT.createCall(position, valid) : valid;
        }
    }

    public void readRest(List<Object> items) {
        Lexeme symbol = tokens.previous();
        if (symbol.is("::")) {
            SqlNode operand = removeLastOperand(items);
            castsInARow = operand == lastCast ? castsInARow + 1 : 1;
            checkChain(castsInARow);
            SqlCall cast = CallReader.castToNextType(tokens, operand, symbol);
            lastCast = translator == null ? cast : translator.cast(cast);
            items.add(lastCast);
            return;
        }
        if (symbol.is("IS")) {
            boolean negated = tokens.accept("NOT");
            tokens.expect("JSON");
            items.add(new ToTreeListItem(new IsJson(negated), symbol.position()));
            return;
        }
        if (symbol.is("COLLATE")) {
            skipCollation();
            return;
        }
        if (symbol.isAny("ISNULL", "NOTNULL")) {
            SqlOperator test = symbol.is("ISNULL") ? SqlStdOperatorTable.IS_NULL : SqlStdOperatorTable.IS_NOT_NULL;
            items.add(new ToTreeListItem(test, symbol.position()));
            return;
        }
        items.add(new ToTreeListItem(operator(symbol), symbol.position()));
        tokens.read(grammar -> {
            grammar.AddOperand(items);
            return items;
        });
    }

    /** A slice is the list of its two bounds. */
    public SqlNode subscript() {
        Lexeme start = tokens.peek();
        SqlNode first = start.is(":") ? Nodes.number(1) : tokens.expression();
        if (!tokens.accept(":")) {
            return first;
        }
        return SqlNodeList.of(
                start.position(), List.of(first, tokens.at("]") ? Nodes.number(-1) : tokens.expression()));
    }

    private void skipCollation() {
        List<String> path = tokens.path();
        String name = path.get(path.size() - 1);
        if (!name.toUpperCase(Locale.ROOT).matches("C|POSIX|BINARY|UCS_BASIC|UTF8_BINARY")) {
            throw Tokens.unsupported("The collation " + name
                    + " is not supported: strings compare by code point, as in \"C\". To ignore case, use lower()");
        }
    }

    private SqlOperator operator(Lexeme symbol) {
        SqlParserPos at = symbol.position();
        return switch (symbol.text) {
            case "ESCAPE" -> SqlStdOperatorTable.ESCAPE;
            case "NOT" -> {
                tokens.next();
                yield regularExpression(symbol);
            }
            case "~~" -> SqlStdOperatorTable.LIKE;
            case "!~~" -> SqlStdOperatorTable.NOT_LIKE;
            case "~~*" -> SqlLibraryOperators.ILIKE;
            case "!~~*" -> SqlLibraryOperators.NOT_ILIKE;
            case "^@" -> function("starts_with", AS_LIKE, at);
            case "&&" -> function("arrays_overlap", AS_LIKE, at);
            case "@>" -> function("array_has_all", AS_LIKE, at);
            case "<@" -> new Shorthand("<@", AS_LIKE, (part, whole) -> Nodes.call("array_has_all", at, whole, part));
            case "<=>" -> SqlStdOperatorTable.IS_NOT_DISTINCT_FROM;
            case "AT" -> {
                tokens.expect("TIME", "ZONE");
                yield new Shorthand("AT", AS_TIMES, (time, zone) -> Nodes.call("timezone", at, zone, time));
            }
            case ">" -> {
                tokens.expect(">");
                yield function(tokens.accept(">") ? "shiftrightunsigned" : "shiftright", precedence(symbol), at);
            }
            case "|" -> function("bitor", precedence(symbol), at);
            case "&" -> function("bitand", precedence(symbol), at);
            case "<<" -> function("shiftleft", precedence(symbol), at);
            case "||" ->
                new Shorthand(
                        "||",
                        precedence(symbol),
                        (left, right) -> SqlStdOperatorTable.CONCAT.createCall(at, left, right));
            case "^" -> function(tokens.dialect().forms("^").isEmpty() ? "power" : "^", precedence(symbol), at);
            case "DIV" -> function("div", AS_TIMES, at);
            case "->" -> function("json_extract", AS_TIMES, at);
            case "->>" -> function("json_extract_string", AS_TIMES, at);
            default -> regularExpression(symbol);
        };
    }

    /** Of {@code ||} or an operator on bits. */
    private int precedence(Lexeme symbol) {
        if (tokens.dialect().has(Trait.PRECEDENCE_OF_C)) {
            for (int level = 0; level < BITS_IN_C.size(); level++) {
                if (BITS_IN_C.get(level).contains(symbol.text)) {
                    return AS_PLUS - 2 * (level + 1);
                }
            }
            return AS_PLUS;
        }
        if (symbol.is("||") && tokens.dialect().has(Trait.CONCATENATION_BINDS_AS_TIMES)) {
            return AS_TIMES;
        }
        return symbol.is("^") ? ABOVE_TIMES : BELOW_PLUS;
    }

    private static SqlOperator function(String name, int precedence, SqlParserPos at) {
        return new Shorthand(name, precedence, (left, right) -> Nodes.call(name, at, left, right));
    }

    private static SqlOperator regularExpression(Lexeme symbol) {
        return new Shorthand(symbol.text, AS_LIKE, (text, pattern) -> matches(symbol, text, pattern));
    }

    private static SqlNode matches(Lexeme symbol, SqlNode text, SqlNode pattern) {
        SqlParserPos at = symbol.position();
        SqlNode match = symbol.text.endsWith("*")
                ? Nodes.call("regexp_like", at, text, pattern, Nodes.string("i", at))
                : Nodes.call("regexp_like", at, text, pattern);
        return symbol.text.startsWith("!") || symbol.is("NOT") ? SqlStdOperatorTable.NOT.createCall(at, match) : match;
    }

    /** Takes the last operand off the list, with the fields and elements that are picked from it. */
    private SqlNode removeLastOperand(List<Object> items) {
        int start = items.size() - 1;
        if (!(items.get(start) instanceof SqlNode)) {
            throw tokens.syntaxError(tokens.previous(), "put the expression before :: in parentheses");
        }
        while (start >= 2 && (is(items.get(start - 1), SqlKind.DOT) || is(items.get(start - 1), SqlKind.ITEM))) {
            start -= 2;
        }
        List<Object> last = items.subList(start, items.size());
        SqlNode operand = toTree(new ArrayList<>(last));
        last.clear();
        return operand;
    }

    /**
     * Calcite's own way takes quadratic time and makes a tree as deep as the list is long. So the chains that tools
     * make long (of OR, AND, or one kind of UNION) are cut out first, and become balanced trees.
     */
    public SqlNode toTree(List<Object> items) {
        if (translator != null) {
            items.replaceAll(item -> item instanceof SqlNode operand
                    ? translator.operand(operand)
                    : translator.operator((ToTreeListItem) item));
        }
        for (Object item : items) {
            if (item instanceof SqlCase choice && spend(choice, SqlParser.MAX_TOKENS) < 0) {
                throw tokens.limitExceeded(
                        tokens.previous(), "has a CASE that unfolds into more than " + SqlParser.MAX_TOKENS + " terms");
            }
        }
        if (items.size() == 1) {
            return (SqlNode) items.get(0);
        }
        for (SqlOperator chained : List.of(SqlStdOperatorTable.OR, SqlStdOperatorTable.AND)) {
            List<SqlNode> operands = split(items, chained);
            if (!operands.isEmpty()) {
                return balance(chained, operands);
            }
        }
        if (is(items.get(1), SqlKind.UNION)) {
            SqlOperator union = ((ToTreeListItem) items.get(1)).getOperator();
            if (items.stream().allMatch(item -> !(item instanceof ToTreeListItem op) || op.getOperator() == union)) {
                return balance(union, split(items, union));
            }
        }
        checkChain(items.stream().filter(ToTreeListItem.class::isInstance).count());
        checkEscapes(items);
        SqlNode tree = Objects.requireNonNull(SqlParserUtil.toTree(new ArrayList<>(items)));
        return translator == null ? tree : translator.operators(tree, items);
    }

    /** Takes a tree's size from the budget. {@code CASE x WHEN} repeats x, so nesting there multiplies the size. */
    private static int spend(@Nullable SqlNode node, int budget) {
        List<? extends @Nullable SqlNode> children = node instanceof SqlCall call
                ? call.getOperandList()
                : node instanceof SqlNodeList list ? list : List.of();
        int left = budget - 1;
        for (int i = 0; i < children.size() && left >= 0; i++) {
            left = spend(children.get(i), left);
        }
        return left;
    }

    private void checkChain(long operators) {
        if (operators > SqlParser.MAX_CHAIN) {
            throw tokens.limitExceeded(tokens.previous(), "chains more than " + SqlParser.MAX_CHAIN + " operators");
        }
    }

    private void checkEscapes(List<Object> items) {
        boolean inPattern = false;
        for (Object item : items) {
            if (is(item, SqlKind.ESCAPE) && !inPattern) {
                throw tokens.syntaxError(tokens.previous(), "ESCAPE belongs after the pattern of a LIKE");
            }
            inPattern = !is(item, SqlKind.ESCAPE) && (inPattern || is(item, SqlKind.LIKE) || is(item, SqlKind.SIMILAR));
        }
    }

    /** The trees between the occurrences of the operator; none if it does not occur. */
    private List<SqlNode> split(List<Object> items, SqlOperator operator) {
        List<SqlNode> operands = new ArrayList<>();
        int start = 0;
        int openBetweens = 0;
        for (int i = 0; i < items.size(); i++) {
            if (is(items.get(i), SqlKind.BETWEEN)) {
                openBetweens++;
            } else if (openBetweens > 0 && is(items.get(i), SqlKind.AND)) {
                openBetweens--;
            } else if (items.get(i) instanceof ToTreeListItem item && item.getOperator() == operator) {
                operands.add(toTree(items.subList(start, i)));
                start = i + 1;
            }
        }
        if (start > 0) {
            operands.add(toTree(items.subList(start, items.size())));
        }
        return operands;
    }

    private static SqlNode balance(SqlOperator operator, List<SqlNode> operands) {
        if (operands.size() == 1) {
            return operands.get(0);
        }
        int middle = (operands.size() + 1) / 2;
        SqlNode left = balance(operator, operands.subList(0, middle));
        SqlNode right = balance(operator, operands.subList(middle, operands.size()));
        return operator.createCall(left.getParserPosition().plus(right.getParserPosition()), left, right);
    }

    private static boolean is(Object item, SqlKind kind) {
        return item instanceof ToTreeListItem operator && operator.getOperator().getKind() == kind;
    }
}
