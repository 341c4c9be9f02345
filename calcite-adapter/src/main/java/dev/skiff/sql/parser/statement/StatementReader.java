package dev.skiff.sql.parser.statement;

import dev.skiff.sql.function.FunctionCatalog;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Aspect;
import dev.skiff.sql.parser.Statement.Listing;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.generated.GrammarConstants;
import dev.skiff.sql.parser.lexer.Keywords;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.NameChecks;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.parser.query.QueryReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/** Reads a statement: the short ones itself, and the others through the reader for their kind. */
public final class StatementReader {
    private final Tokens tokens;
    private final QueryReader queries;

    public StatementReader(Tokens tokens, QueryReader queries) {
        this.tokens = tokens;
        this.queries = queries;
    }

    public Statement statement() {
        if (tokens.at("WITH") && withLeadsToChange()) {
            return changeAfterWith();
        }
        if (tokens.atQuery()) {
            return query();
        }
        if (tokens.accept("{")) {
            if (tokens.at("?", "=")) {
                // The place of the result counts among the parameters.
                tokens.read(Grammar::DynamicParam);
                tokens.next();
            }
            tokens.expect("CALL");
            Statement call = call();
            tokens.expect("}");
            return call;
        }
        if (tokens.peek().form != Form.WORD) {
            throw tokens.expected("a statement, such as SELECT");
        }
        Lexeme verb = tokens.next();
        return switch (verb.text) {
            case "INSERT" -> new InsertReader(tokens, queries).insert();
            case "UPSERT" -> new InsertReader(tokens, queries).upsert();
            case "UPDATE" -> new RowChangeReader(tokens).update();
            case "DELETE" -> new RowChangeReader(tokens).delete();
            case "MERGE" -> new RowChangeReader(tokens).merge();
            case "TRUNCATE" -> new RowChangeReader(tokens).truncate();
            case "CREATE" -> new DefinitionReader(tokens, queries).create();
            case "REPLACE" -> {
                if (tokens.at("INTO")) {
                    throw Tokens.unsupported("REPLACE INTO is not supported; write INSERT OR REPLACE INTO");
                }
                yield new DefinitionReader(tokens, queries).replace();
            }
            case "DROP" -> new DefinitionReader(tokens, queries).drop();
            case "ALTER" -> new AlterReader(tokens).alter();
            case "COMMENT" -> new AlterReader(tokens).commentOn();
            case "COPY" -> new CopyReader(tokens, queries).read();
            case "CALL" -> call();
            case "ANALYZE" -> analyze();
            case "EXPLAIN" -> explain();
            case "SHOW" -> show();
            case "DESCRIBE", "DESC" -> describe();
            case "USE" -> new SessionReader(tokens).use();
            case "SET" -> new SessionReader(tokens).set();
            case "RESET" -> new SessionReader(tokens).reset();
            case "BEGIN", "START" -> new SessionReader(tokens).begin(verb);
            case "COMMIT", "END" -> new SessionReader(tokens).commit();
            case "ROLLBACK", "ABORT" -> new SessionReader(tokens).rollback();
            case "SAVEPOINT" -> new Statement.SetSavepoint(tokens.name());
            case "RELEASE" -> new SessionReader(tokens).release();
            case "DECLARE" -> new VariableReader(tokens).declare();
            case "REFRESH" -> {
                acceptBeforeMore(tokens, "TABLE");
                yield new Statement.Refresh(tokens.qualifiedName());
            }
            case "CACHE", "UNCACHE" ->
                throw Tokens.unsupported(verb.text + " TABLE is not supported; a temporary table keeps a query's rows");
            case "MSCK" ->
                throw Tokens.unsupported(
                        "MSCK REPAIR TABLE is not supported; CALL sys.repair makes a catalog agree with the files");
            case "ADD", "LOAD", "GRANT", "REVOKE", "LOCK", "VACUUM", "PREPARE", "EXECUTE" ->
                throw Tokens.unsupported(verb.text + " statements are not supported");
            default -> throw tokens.syntaxError(verb, "no statement starts with " + verb.image);
        };
    }

    /** No row is locked, so nobody waits. The clause holds for all the query's tables, whichever it names. */
    private Statement query() {
        for (int i = 0, depth = 0; tokens.peek(i).form != Form.END; i++) {
            depth += tokens.peek(i).is("(") ? 1 : tokens.peek(i).is(")") ? -1 : 0;
            if (depth > 0 && tokens.peek(i).is("FOR") && tokens.peek(i + 1).is("UPDATE")) {
                throw Tokens.unsupported(
                        "FOR UPDATE goes at the end of the whole query, and holds for its subqueries too");
            }
            if (depth == 0
                    && tokens.peek(i).is("FOR")
                    && tokens.peek(i + 1).isAny("UPDATE", "SHARE", "NO", "KEY", "READ")) {
                // After a table, the grammar would take it for the start of FOR SYSTEM_TIME.
                tokens.peek(i).kind = GrammarConstants.SEMICOLON;
            }
        }
        Statement.Select select = queries.select();
        if (tokens.accept("FOR", "READ", "ONLY") || select.endless() || !tokens.accept("FOR")) {
            return select;
        }
        if (!tokens.acceptAny("UPDATE", "SHARE")
                && !tokens.accept("NO", "KEY", "UPDATE")
                && !tokens.accept("KEY", "SHARE")) {
            throw tokens.expected("UPDATE or SHARE");
        }
        SqlNode query = tokens.accept("OF")
                ? NameChecks.add(select.query(), Construct.FOR_UPDATE_OF, tokens.list(this::lockedName))
                : select.query();
        if (tokens.at("SKIP")) {
            throw Tokens.unsupported(
                    "SKIP LOCKED is not supported: FOR UPDATE locks nothing, so two transactions can get"
                            + " the same rows, and the second to commit fails");
        }
        if (!tokens.accept("NOWAIT") && tokens.accept("WAIT")) {
            tokens.integer();
        }
        return new Statement.Select(query, false, true);
    }

    private SqlNode lockedName() {
        Lexeme first = tokens.peek();
        return new SqlIdentifier(tokens.path(), tokens.positionSince(first));
    }

    private boolean withLeadsToChange() {
        int depth = 0;
        for (int i = 0; tokens.peek(i).form != Form.END; i++) {
            Lexeme token = tokens.peek(i);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && token.is(")") && !tokens.peek(i + 1).isAny(",", "AS")) {
                return tokens.peek(i + 1).isAny("INSERT", "UPDATE", "DELETE", "MERGE");
            }
        }
        return false;
    }

    private Statement changeAfterWith() {
        SqlNodeList definitions = tokens.read(Grammar::WithList);
        Statement change = statement();
        if (change instanceof Statement.OnConflict upsert) {
            return new Statement.OnConflict(
                    afterWith(definitions, upsert.insert()),
                    upsert.key(),
                    upsert.resolution(),
                    upsert.update(),
                    definitions);
        }
        return change instanceof Statement.Insert insert
                ? afterWith(definitions, insert)
                : new Statement.With(definitions, change);
    }

    private static Statement.Insert afterWith(SqlNodeList definitions, Statement.Insert insert) {
        SqlNode query = new SqlWith(definitions.getParserPosition(), definitions, asQuery(insert.source()));
        return new Statement.Insert(
                insert.target(),
                insert.overwrite(),
                insert.partition(),
                insert.columns(),
                insert.byName(),
                new Statement.Source.Query(query));
    }

    private static SqlNode asQuery(Statement.Source source) {
        if (source instanceof Statement.Source.Query query) {
            return query.query();
        }
        List<SqlNode> rows = new ArrayList<>();
        for (List<@Nullable SqlNode> row : ((Statement.Source.Values) source).rows()) {
            if (row.isEmpty()) {
                throw Tokens.unsupported("DEFAULT VALUES cannot follow WITH");
            }
            // A column's default replaces a NULL.
            List<SqlNode> values = row.stream()
                    .map(value -> value == null ? SqlLiteral.createNull(Nodes.NOWHERE) : value)
                    .toList();
            rows.add(SqlStdOperatorTable.ROW.createCall(Nodes.NOWHERE, values));
        }
        return SqlStdOperatorTable.VALUES.createCall(Nodes.NOWHERE, rows);
    }

    /** JDBC's escape calls functions too, and tools ask for the current schema in this way. No procedure has a function's name. */
    private Statement call() {
        Lexeme first = tokens.peek();
        if (Keywords.NILADIC.contains(first.text)
                || (tokens.peek(1).is("(")
                        && FunctionCatalog.find(first.text.toLowerCase(Locale.ROOT))
                                .isPresent())) {
            return new Statement.Select(
                    Nodes.select(List.of(Nodes.alias(tokens.expression(), first.image)), null, null), false);
        }
        QualifiedName procedure = tokens.qualifiedName();
        boolean none = !tokens.at("(") || tokens.accept("(", ")");
        return new Statement.Call(procedure, none ? List.of() : tokens.parenthesized(this::argument));
    }

    private Statement.Argument argument() {
        String name = null;
        if (tokens.peek(1).is("=>")) {
            name = tokens.next().image;
            tokens.next();
        }
        return new Statement.Argument(name, tokens.expression());
    }

    private Statement analyze() {
        boolean spelledOut = acceptBeforeMore(tokens, "TABLE");
        QualifiedName table = tokens.qualifiedName();
        if (!spelledOut && atEnd(tokens)) {
            return new Statement.Analyze(table, null);
        }
        if (tokens.at("PARTITION")) {
            throw Tokens.unsupported("Paimon keeps statistics only for a whole table: leave out PARTITION");
        }
        tokens.expect("COMPUTE", "STATISTICS");
        if (tokens.at("NOSCAN")) {
            throw Tokens.unsupported("Paimon's statistics need the number of rows: leave out NOSCAN");
        }
        if (!tokens.accept("FOR")) {
            return new Statement.Analyze(table, List.of());
        }
        boolean all = tokens.accept("ALL");
        tokens.expect("COLUMNS");
        return new Statement.Analyze(table, all ? null : tokens.list(tokens::name));
    }

    private Statement explain() {
        boolean analyze = tokens.accept("ANALYZE") || tokens.accept("(", "ANALYZE", ")");
        tokens.accept("PLAN", "FOR");
        Lexeme first = tokens.peek();
        Statement explained = first.isAny("EXPLAIN", "COPY") ? null : statement();
        if (!(explained instanceof Statement.Select || explained instanceof Statement.RowChange)) {
            throw tokens.syntaxError(first, "EXPLAIN takes a query, INSERT, UPDATE, DELETE, MERGE or TRUNCATE");
        }
        return new Statement.Explain(explained, analyze);
    }

    private Statement show() {
        if (tokens.accept("CREATE")) {
            if (!tokens.accept("VIEW")) {
                tokens.expect("TABLE");
            }
            return new Statement.ShowTable(Aspect.DEFINITION, tokens.qualifiedName());
        }
        if (tokens.accept("CURRENT")) {
            if (!tokens.acceptAny("DATABASE", "SCHEMA")) {
                throw tokens.expected("DATABASE");
            }
            return new Statement.Show(Listing.CURRENT_DATABASE, null, null, false);
        }
        if (tokens.at("USER", "FUNCTIONS") || tokens.at("CATALOGS") || tokens.at("TABLE", "EXTENDED")) {
            throw Tokens.unsupported("SHOW " + tokens.next().text + (atEnd(tokens) ? "" : " " + tokens.next().text)
                    + " is not supported; there are SHOW DATABASES, TABLES, FUNCTIONS and CREATE TABLE");
        }
        if (tokens.peek().form != Form.WORD) {
            throw tokens.expected("what to show, such as TABLES");
        }
        Lexeme subject = tokens.next();
        return switch (subject.text) {
            case "DATABASES", "SCHEMAS", "NAMESPACES" -> listing(Listing.DATABASES);
            case "TABLES", "VIEWS", "FUNCTIONS", "PROCEDURES", "SETTINGS" -> listing(Listing.valueOf(subject.text));
            case "COLUMNS" -> {
                tokens.acceptAny("FROM", "IN");
                yield new Statement.ShowTable(Aspect.COLUMNS, tokens.qualifiedName());
            }
            case "PARTITIONS" ->
                new Statement.ShowTable(
                        Aspect.PARTITIONS,
                        tokens.qualifiedName(),
                        tokens.accept("PARTITION") ? RowChangeReader.partition(tokens, false) : List.of());
            case "TAGS" -> new Statement.ShowTable(Aspect.TAGS, tokens.qualifiedName());
            case "TBLPROPERTIES" -> new Statement.ShowTable(Aspect.OPTIONS, tokens.qualifiedName());
            default ->
                throw tokens.syntaxError(
                        subject,
                        "expected DATABASES, TABLES, VIEWS, COLUMNS, PARTITIONS, TAGS, TBLPROPERTIES, CREATE TABLE,"
                                + " FUNCTIONS, PROCEDURES or SETTINGS");
        };
    }

    private Statement listing(Listing listing) {
        boolean inDatabase = listing != Listing.DATABASES && listing != Listing.SETTINGS;
        String database = inDatabase && tokens.acceptAny("FROM", "IN") ? tokens.name() : null;
        boolean negated = tokens.accept("NOT");
        boolean filtered = tokens.acceptAny("LIKE", "ILIKE") || negated || tokens.peek().form == Form.STRING;
        return new Statement.Show(listing, database, filtered ? tokens.string() : null, negated);
    }

    private Statement describe() {
        if (tokens.peek().isAny("FUNCTION", "DATABASE", "SCHEMA", "NAMESPACE", "CATALOG")
                && tokens.peek(1).isName()) {
            throw Tokens.unsupported(
                    "DESCRIBE " + tokens.peek().text + " is not supported; it takes a table, a view or a query");
        }
        if (!tokens.accept("TABLE") && (tokens.atQuery() || acceptBeforeMore(tokens, "QUERY"))) {
            return new Statement.DescribeQuery(queries.select().query());
        }
        acceptBeforeMore(tokens, "EXTENDED");
        return new Statement.ShowTable(Aspect.COLUMNS, tokens.qualifiedName());
    }

    /** Consumes a word unless it is the name that the statement ends with. */
    static boolean acceptBeforeMore(Tokens tokens, String word) {
        Lexeme after = tokens.peek(1);
        return after.form != Form.END && !after.isAny(";", ".") && tokens.accept(word);
    }

    static boolean atEnd(Tokens tokens) {
        return tokens.peek().form == Form.END || tokens.at(";");
    }
}
