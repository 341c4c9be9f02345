package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.generated.GrammarConstants;
import dev.skiff.sql.parser.lexer.Hints;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.lexer.QueryForms;
import dev.skiff.sql.parser.lexer.SortClauses;
import dev.skiff.storage.error.Secrets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlHint;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlStarExclude;
import org.apache.calcite.sql.SqlStarReplace;
import org.apache.calcite.sql.SqlTableRef;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads queries through the grammar, and adds what it lacks: hints, time travel, streams and column labels. */
public final class QueryReader {
    private static final int MAX_LABEL_LENGTH = 128;

    private final Tokens tokens;
    private final IdentityHashMap<SqlNode, String> labels = new IdentityHashMap<>();
    private final DistinctOn distinctOn;
    private final PivotReader pivots;

    /** The items of select lists that go on where the grammar has ended them, each with the whole. */
    private final IdentityHashMap<SqlNode, SqlNode> wholeItems = new IdentityHashMap<>();

    private final IdentityHashMap<SqlSelect, Lexeme> streams = new IdentityHashMap<>();

    public QueryReader(Tokens tokens) {
        this.tokens = tokens;
        distinctOn = new DistinctOn(tokens);
        pivots = new PivotReader(tokens);
    }

    /** A whole query, whose columns without a name are labelled with their text. */
    public Statement.Select select() {
        if (!tokens.atQuery()) {
            throw tokens.expected("a query");
        }
        SqlNode query = tokens.read(Grammar::WholeQuery);
        label(query);
        return new Statement.Select(query, firstLeaf(query) instanceof SqlSelect select && streams.containsKey(select));
    }

    private void label(SqlNode query) {
        if (query instanceof SqlSelect select) {
            select.getSelectList()
                    .replaceAll(item -> labels.containsKey(item) ? Nodes.alias(item, labels.get(item)) : item);
        } else if (query instanceof SqlWith with) {
            label(with.body);
        } else if (query instanceof SqlOrderBy || query.isA(SqlKind.SET_QUERY)) {
            ((SqlCall) query)
                    .getOperandList()
                    .subList(0, UnionByName.is(query) ? 2 : 1)
                    .forEach(this::label);
        }
    }

    /** The SELECT or VALUES that names a query's columns. */
    public static SqlNode firstLeaf(SqlNode query) {
        SqlNode top = query;
        while (top instanceof SqlOrderBy || top instanceof SqlWith || top.isA(SqlKind.SET_QUERY)) {
            top = top instanceof SqlWith with ? with.body : ((SqlCall) top).operand(0);
        }
        return top;
    }

    /** A stream never ends, so it can only be the result of a statement. */
    public void checkStreams(Statement statement) {
        Statement inner = statement instanceof Statement.Explain explain ? explain.statement() : statement;
        int allowed = inner instanceof Statement.Select select && select.endless() ? 1 : 0;
        if (streams.size() > allowed) {
            throw Tokens.unsupported("SELECT STREAM never ends, so it cannot be part of another statement");
        }
    }

    public void beforeSelectList(SqlNodeList keywords) {
        distinctOn.read(keywords);
        if (tokens.at("TOP") && tokens.peek(1).form == Form.NUMBER) {
            throw tokens.syntaxError(tokens.peek(), "use LIMIT at the end of the query in place of TOP");
        }
    }

    public void afterSelectItem(SqlNode item, Lexeme before) {
        SqlParserPos position = item.getParserPosition();
        if (tokens.peek().form == Form.SYMBOL && tokens.accept("AS")) {
            SqlNodeList names = new SqlNodeList(tokens.parenthesized(() -> Nodes.name(tokens.name())), position);
            wholeItems.put(item, Construct.NAMED_COLUMNS.call(position, item, names));
        } else if (item instanceof SqlStarExclude && tokens.accept("REPLACE")) {
            SqlNodeList replacements = new SqlNodeList(tokens.parenthesized(this::replacement), position);
            wholeItems.put(item, Construct.EXCLUDE_AND_REPLACE.call(position, item, replacements));
        } else if (!(item instanceof SqlIdentifier) && item.getKind() != SqlKind.AS && !isStar(item)) {
            Lexeme first = tokens.all().get(before.index + 1);
            boolean field = item.getKind() == SqlKind.DOT;
            if (field
                    || (tokens.previous().end - first.start <= MAX_LABEL_LENGTH
                            && !Secrets.hasLogin(tokens.textSince(first)))) {
                labels.put(item, field ? tokens.previous().image : tokens.textSince(first));
            }
        }
    }

    private SqlNode replacement() {
        SqlNode value = tokens.expression();
        tokens.expect("AS");
        return Nodes.alias(value, tokens.name());
    }

    /** Reads Spark's and MySQL's {@code WITH ROLLUP} and {@code WITH CUBE}. */
    public void afterGroupBy(List<SqlNode> elements) {
        if (tokens.accept("WITH", "ROLLUP") || tokens.accept("WITH", "CUBE")) {
            SqlOperator sets = tokens.previous().is("CUBE") ? SqlStdOperatorTable.CUBE : SqlStdOperatorTable.ROLLUP;
            SqlNode all = sets.createCall(tokens.previous().position(), List.copyOf(elements));
            elements.clear();
            elements.add(all);
        }
    }

    public void afterSelect(SqlSelect select) {
        Set<String> windows = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (SqlNode window : select.getWindowList()) {
            String name = String.valueOf(((SqlWindow) window).getDeclName());
            if (!windows.add(name)) {
                throw tokens.syntaxError(tokens.previous(), "WINDOW defines '" + name + "' twice");
            }
        }
        select.getSelectList().replaceAll(item -> wholeItems.getOrDefault(item, item));
        ByAll.expandGroupBy(select);
        distinctOn.apply(select);
        SqlNodeList keywords = (SqlNodeList) select.getOperandList().get(0);
        if (keywords.removeIf(word -> ((SqlLiteral) word).getValue() == SqlSelectKeyword.STREAM)) {
            SqlNode from = select.getFrom();
            if (from == null || !isTable(withoutAlias(from))) {
                throw Tokens.unsupported("SELECT STREAM reads exactly one table, without joins or subqueries in FROM");
            }
            select.setFrom(withOptions(from, Map.of(Hints.STREAM, "true")));
            streams.put(select, tokens.previous());
        }
    }

    public SqlNode afterOrderBy(SqlOrderBy ordered) {
        if (tokens.accept(SortClauses.DISTRIBUTE_BY)) {
            return restOfDistribution(ordered.query);
        }
        distinctOn.order(ordered);
        if (ordered.offset != null) {
            checkOneOffset();
        }
        if (ordered.fetch == null || !tokens.previous().image.equals(QueryForms.WITH_TIES)) {
            return ordered;
        }
        if (ordered.orderList.isEmpty()) {
            throw tokens.syntaxError(tokens.previous(), "WITH TIES needs an ORDER BY");
        }
        SqlNode count = Construct.WITH_TIES.call(ordered.fetch.getParserPosition(), ordered.fetch);
        return new SqlOrderBy(ordered.getParserPosition(), ordered.query, ordered.orderList, ordered.offset, count);
    }

    /** Reads the keys of DISTRIBUTE BY, and the query's real ORDER BY and LIMIT, which follow them. */
    private SqlNode restOfDistribution(SqlNode query) {
        List<SqlNode> keys = tokens.list(tokens::expression);
        return NameChecks.add(tokens.read(grammar -> grammar.OrderByLimitOpt(query)), Construct.DISTRIBUTE_BY, keys);
    }

    /** The grammar takes both {@code LIMIT skip, count} and OFFSET, and would keep the later. */
    private void checkOneOffset() {
        boolean comma = false;
        int offsets = 0;
        for (int back = -1, depth = 0; depth >= 0 && tokens.peek(back).index > 0; back--) {
            Lexeme token = tokens.peek(back);
            depth += token.isAny(")", "]") ? 1 : token.isAny("(", "[") ? -1 : 0;
            if (depth == 0) {
                if (token.isAny("SELECT", "ORDER", "VALUES")) {
                    break;
                }
                offsets += token.kind == GrammarConstants.OFFSET || (comma && token.kind == GrammarConstants.LIMIT)
                        ? 1
                        : 0;
                comma |= token.is(",");
            }
        }
        if (offsets > 1) {
            throw tokens.syntaxError(tokens.previous(), "LIMIT with two numbers has an offset already");
        }
    }

    public SqlNode afterTableName(SqlIdentifier name) {
        Map<String, String> options = Hints.take(tokens);
        SqlNode timeOfRows = null;
        int clause = tokens.at("FOR") ? 1 : 0;
        if (tokens.peek(clause + 1).is("AS") && tokens.peek(clause + 2).is("OF")) {
            tokens.accept("FOR");
            if (tokens.acceptAny("VERSION", "SYSTEM_VERSION")) {
                tokens.expect("AS", "OF");
                Hints.put(
                        options,
                        "scan.version",
                        tokens.peek().form == Form.NUMBER ? tokens.next().text : tokens.string());
            } else if (tokens.acceptAny("TIMESTAMP", "SYSTEM_TIME")) {
                tokens.expect("AS", "OF");
                Lexeme first = tokens.peek();
                SqlNode time = tokens.expression();
                if (first.is("PROCTIME")
                        || (Nodes.any(time, SqlIdentifier.class::isInstance) && !Nodes.hasQuery(time))) {
                    timeOfRows = time;
                } else {
                    options.put(Hints.AS_OF, pointInTime(first));
                    options.put(Hints.AS_OF_DIALECT, tokens.dialect().label());
                }
            }
            Hints.takeInto(options, tokens);
        }
        if (timeOfRows == null) {
            return Nodes.table(name, options);
        }
        // This tells a lookup join how often to refresh its copy of the table. Here each statement reads the table
        // anew.
        options.remove("continuous.discovery-interval");
        return Construct.LOOKUP.call(name.getParserPosition(), Nodes.table(name, options), timeOfRows);
    }

    /** The text of the expression that has been read from this token on. */
    private String pointInTime(Lexeme first) {
        if (tokens.all().subList(first.index, tokens.peek().index).stream().anyMatch(token -> token.is("?"))) {
            throw Tokens.unsupported(
                    "The time after AS OF cannot be a parameter, since it decides the table's columns");
        }
        return tokens.textSince(first);
    }

    public SqlNode afterAlias(SqlNode table) {
        SqlNode hinted = tokens.peek().hints.isEmpty() || !isTable(withoutAlias(table))
                ? table
                : withOptions(table, Hints.take(tokens));
        SqlNode item = tokens.accept("TABLESAMPLE") ? new SampleReader(tokens).readRest(hinted) : hinted;
        while (tokens.peek(2).form == Form.SYMBOL
                && (tokens.at("LATERAL", "VIEW", "PIVOT") || tokens.at("LATERAL", "VIEW", "UNPIVOT"))) {
            tokens.next();
            item = restOfLateralView(item);
        }
        return pivots.atKeyword() ? pivots.read(item) : item;
    }

    /** Spark's {@code LATERAL VIEW [OUTER] generator(x) t AS c} is a join. The lexer lets PIVOT and UNPIVOT begin alike. */
    public SqlNode restOfLateralView(SqlNode tables) {
        tokens.expect("VIEW");
        if (pivots.atKeyword()) {
            return pivots.read(tables);
        }
        boolean outer = tokens.accept("OUTER");
        Lexeme generator = tokens.peek();
        SqlCall call = tokens.read(Grammar::OwnCall);
        if (generator.is("EXPLODE")) {
            call = Nodes.call(
                    "spark_explode",
                    call.getParserPosition(),
                    call.getOperandList().toArray(SqlNode[]::new));
        }
        SqlNode rows = SqlStdOperatorTable.COLLECTION_TABLE.createCall(generator.position(), call);
        List<SqlNode> aliased =
                new ArrayList<>(List.of(rows, Nodes.name(tokens.at("AS") ? "$view" + generator.index : tokens.name())));
        if (tokens.accept("AS") || tokens.peek().kind == GrammarConstants.IDENTIFIER) {
            tokens.list(tokens::name).forEach(column -> aliased.add(Nodes.name(column)));
        }
        SqlNode view = SqlStdOperatorTable.AS.createCall(generator.position(), aliased);
        return Nodes.join(
                tables, outer ? JoinType.LEFT : JoinType.INNER, view, SqlLiteral.createBoolean(true, Nodes.NOWHERE));
    }

    public static boolean isStar(SqlNode item) {
        return item instanceof SqlStarExclude
                || item instanceof SqlStarReplace
                || Construct.EXCLUDE_AND_REPLACE.is(item)
                || (item instanceof SqlIdentifier name && name.isStar());
    }

    private static SqlNode withoutAlias(SqlNode node) {
        return node.getKind() == SqlKind.AS ? ((SqlCall) node).operand(0) : node;
    }

    private static boolean isTable(SqlNode node) {
        return node instanceof SqlIdentifier || node instanceof SqlTableRef;
    }

    private static SqlNode withOptions(SqlNode table, Map<String, String> more) {
        if (table instanceof SqlIdentifier name) {
            return Nodes.table(name, more);
        }
        List<SqlNode> operands = ((SqlCall) table).getOperandList();
        if (table instanceof SqlTableRef) {
            SqlHint hint = (SqlHint) ((SqlNodeList) operands.get(1)).get(0);
            Map<String, String> options = new LinkedHashMap<>(hint.getOptionKVPairs());
            more.forEach((key, value) -> Hints.put(options, key, value));
            return Nodes.table((SqlIdentifier) operands.get(0), options);
        }
        SqlNode[] aliased = operands.toArray(SqlNode[]::new);
        aliased[0] = withOptions(aliased[0], more);
        return SqlStdOperatorTable.AS.createCall(table.getParserPosition(), aliased);
    }
}
