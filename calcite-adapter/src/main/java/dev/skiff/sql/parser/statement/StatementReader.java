package dev.skiff.sql.parser.statement;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Aspect;
import dev.skiff.sql.parser.Statement.Listing;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.parser.query.QueryReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
            return queries.select();
        }
        if (tokens.accept("{")) {
            if (tokens.at("?", "=")) {
                throw Tokens.unsupported("A procedure returns a row, and no value for ? =; write {call name(...)}");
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
            case "INSERT", "UPSERT" -> new RowChangeReader(tokens, queries).insert();
            case "UPDATE" -> new RowChangeReader(tokens, queries).update();
            case "DELETE" -> new RowChangeReader(tokens, queries).delete();
            case "MERGE" -> new RowChangeReader(tokens, queries).merge();
            case "TRUNCATE" -> new RowChangeReader(tokens, queries).truncate();
            case "CREATE" -> new DefinitionReader(tokens, queries).create();
            case "DROP" -> new DefinitionReader(tokens, queries).drop();
            case "ALTER" -> new AlterReader(tokens).alter();
            case "COMMENT" -> new AlterReader(tokens).commentOn();
            case "COPY" -> new CopyReader(tokens, queries).read();
            case "CALL" -> call();
            case "ANALYZE" -> analyze();
            case "EXPLAIN" -> explain();
            case "SHOW" -> show();
            case "DESCRIBE", "DESC" -> describe();
            case "USE" -> use();
            case "SET" -> set();
            case "RESET" ->
                atEnd() || tokens.accept("ALL")
                        ? new Statement.ResetSettings()
                        : new Statement.SetSetting(DefinitionReader.key(tokens), null);
            case "BEGIN", "START" -> begin(verb);
            case "COMMIT", "END" -> endOfTransaction(new Statement.Commit());
            case "ROLLBACK", "ABORT" -> endOfTransaction(new Statement.Rollback());
            case "SAVEPOINT", "RELEASE", "GRANT", "REVOKE", "LOCK", "VACUUM", "PREPARE", "EXECUTE" ->
                throw Tokens.unsupported(verb.text + " statements are not supported");
            default -> throw tokens.syntaxError(verb, "no statement starts with " + verb.image);
        };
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
        if (!(change instanceof Statement.Insert insert)) {
            return new Statement.With(definitions, change);
        }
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

    private Statement call() {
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
        boolean spelledOut = acceptBeforeMore("TABLE");
        QualifiedName table = tokens.qualifiedName();
        if (!spelledOut && atEnd()) {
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
            case "PARTITIONS" -> new Statement.ShowTable(Aspect.PARTITIONS, tokens.qualifiedName());
            case "TBLPROPERTIES" -> new Statement.ShowTable(Aspect.OPTIONS, tokens.qualifiedName());
            default ->
                throw tokens.syntaxError(
                        subject,
                        "expected DATABASES, TABLES, VIEWS, COLUMNS, PARTITIONS, TBLPROPERTIES, CREATE TABLE, FUNCTIONS,"
                                + " PROCEDURES or SETTINGS");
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
        if (!tokens.accept("TABLE") && (tokens.atQuery() || acceptBeforeMore("QUERY"))) {
            return new Statement.DescribeQuery(queries.select().query());
        }
        acceptBeforeMore("EXTENDED");
        return new Statement.ShowTable(Aspect.COLUMNS, tokens.qualifiedName());
    }

    private Statement use() {
        if (acceptBeforeMore("CATALOG")) {
            throw Tokens.unsupported(
                    "There is no catalog level: the URL names the warehouse, and USE a database in it");
        }
        if (!acceptBeforeMore("DATABASE")) {
            acceptBeforeMore("SCHEMA");
        }
        return new Statement.Use(tokens.name());
    }

    private Statement set() {
        if (atEnd()) {
            return new Statement.Show(Listing.SETTINGS, null, null, false);
        }
        acceptBeforeMore("SESSION");
        if (tokens.at("TRANSACTION")) {
            throw Tokens.unsupported(
                    "SET TRANSACTION is not supported: a transaction reads one snapshot of each table");
        }
        String key = tokens.accept("TIME", "ZONE") ? "timeZone" : DefinitionReader.key(tokens);
        key = key.toUpperCase(Locale.ROOT).matches("SCHEMA|SEARCH_PATH") ? "database" : key;
        if (!tokens.acceptAny("=", "TO") && atEnd()) {
            return new Statement.Show(Listing.SETTINGS, null, key, false);
        }
        if (!key.equals("database") && tokens.acceptAny("DEFAULT", "LOCAL")) {
            return new Statement.SetSetting(key, null);
        }
        return new Statement.SetSetting(key, String.join(",", tokens.list(() -> DefinitionReader.value(tokens))));
    }

    private Statement begin(Lexeme verb) {
        if (!tokens.acceptAny("TRANSACTION", "WORK") && verb.is("START")) {
            throw tokens.expected("TRANSACTION");
        }
        return new Statement.Begin(!tokens.accept("READ", "WRITE") && tokens.accept("READ", "ONLY"));
    }

    private Statement endOfTransaction(Statement statement) {
        tokens.acceptAny("TRANSACTION", "WORK");
        if (tokens.at("TO")) {
            throw Tokens.unsupported("Savepoints are not supported; a failed statement undoes itself");
        }
        return statement;
    }

    /** Consumes a word unless it is the name that the statement ends with. */
    private boolean acceptBeforeMore(String word) {
        Lexeme after = tokens.peek(1);
        return after.form != Form.END && !after.isAny(";", ".") && tokens.accept(word);
    }

    private boolean atEnd() {
        return tokens.peek().form == Form.END || tokens.at(";");
    }
}
