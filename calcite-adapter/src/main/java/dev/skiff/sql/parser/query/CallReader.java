package dev.skiff.sql.parser.query;

import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.TypeReader;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.lexer.Keywords;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.sql.parser.lexer.QueryForms;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads the arguments of a function. Forms with words between their arguments become plain calls. */
public final class CallReader {
    /** The functions that take a unit of time as a bare word, first or last. */
    private static final Set<String> WITH_UNIT = Set.of(
            "TIMESTAMPADD",
            "TIMESTAMPDIFF",
            "DATEADD",
            "DATE_ADD",
            "DATEDIFF",
            "DATE_DIFF",
            "DATE_TRUNC",
            "DATE_PART",
            "DATEPART");

    private static final String JDBC_UNIT_PREFIX = "SQL_TSI_";

    private final Tokens tokens;

    private final LambdaReader lambdas;

    public CallReader(Tokens tokens) {
        this.tokens = tokens;
        lambdas = new LambdaReader(tokens);
    }

    /** Reads from after the opening parenthesis through the closing one. */
    public SqlCall readRest(SqlIdentifier name) {
        Lexeme first = tokens.peek(-2);
        if (!name.isSimple() && !name.names.get(0).toUpperCase(Locale.ROOT).matches("PG_CATALOG|SYS|SYSTEM")) {
            throw new SkiffException(
                    ErrorCode.UNKNOWN_FUNCTION,
                    "Function '" + name + "' not found: a database has no functions of its own");
        }
        if (name.names.get(name.names.size() - 1).equalsIgnoreCase("max_pt")) {
            throw Tokens.unsupported("The function max_pt is not supported; read the largest partition with"
                    + " t /*+ OPTIONS('scan.partitions' = 'max_pt()') */");
        }
        SqlCall call = switch (name.isSimple() ? name.getSimple().toUpperCase(Locale.ROOT) : "") {
            case "CAST" -> cast(first, false);
            case "TRY_CAST", "SAFE_CAST" -> cast(first, true);
            case "CONVERT" -> convert(first);
            case "EXTRACT" -> extract(first);
            case "POSITION" -> position(first);
            case "SUBSTRING", "SUBSTR" -> substring(first);
            case "OVERLAY" -> call(first, separatedBy("PLACING", "FROM", "FOR"));
            case "TRIM" -> trim(first);
            case "FLOOR" -> rounding(first, "date_floor");
            case "CEIL", "CEILING" -> rounding(first, "date_ceil");
            case "ROW" -> SqlStdOperatorTable.ROW.createCall(first.position(), tokens.list(tokens::expression));
            case "ARRAY" -> atBareQuery() ? arrayOfQuery(first) : ordinary(name, first);
            case "MAP" -> map(name, first);
            case "STRUCT" -> tokens.at(")") ? ordinary(name, first) : call(first, tokens.list(this::namedValue));
            case QueryForms.LIKE_ANY, QueryForms.LIKE_ALL -> patterns(first);
            case "JSON_OBJECT", "JSON_OBJECTAGG" -> new DocumentCalls(tokens).jsonObject(first);
            case "FROM_JSON", "JSON_TRANSFORM", "FROM_CSV" ->
                new DocumentCalls(tokens).withSchema(ordinary(name, first));
            case "ARRAYS_ZIP" -> DocumentCalls.withColumnNames(ordinary(name, first));
            case "JSON_VALUE" -> jsonValue(name, first);
            case "VARIANT_GET", "TRY_VARIANT_GET" -> variantGet(first);
            default -> ordinary(name, first);
        };
        if (!tokens.accept(")")) {
            throw tokens.unexpected(tokens.peek());
        }
        return call;
    }

    /** As {@link #readRest}, inside {@code {fn ...}}, where some names have JDBC's meaning. */
    SqlCall readEscaped(Lexeme name) {
        if (!name.isAny("LENGTH", "CHAR_LENGTH", "CHARACTER_LENGTH")) {
            return readRest(new SqlIdentifier(name.is("LOG") ? "ln" : name.image, name.position()));
        }
        SqlNode text = tokens.expression();
        boolean octets = tokens.accept(",", "OCTETS");
        if (!octets) {
            tokens.accept(",", "CHARACTERS");
        }
        tokens.expect(")");
        SqlNode counted = name.is("LENGTH") ? Nodes.call("rtrim", name.position(), text) : text;
        return Nodes.call(octets ? "octet_length" : "length", tokens.positionSince(name), counted);
    }

    /** The NOT of NOT LIKE comes to stand before the whole test, where it turns ANY into ALL and the reverse. */
    private SqlCall patterns(Lexeme first) {
        boolean negated = tokens.peek(-4).is("NOT");
        Construct quantifier =
                first.text.equals(QueryForms.LIKE_ANY) == negated ? Construct.ALL_PATTERNS : Construct.ANY_PATTERN;
        List<SqlNode> patterns = atBareQuery() ? List.of(arrayOfQuery(first)) : tokens.list(tokens::expression);
        return quantifier.call(first.position(), patterns.toArray(SqlNode[]::new));
    }

    private SqlCall ordinary(SqlIdentifier written, Lexeme first) {
        SqlIdentifier name = written;
        SqlLiteral quantifier = !tokens.accept("ALL") && tokens.accept("DISTINCT")
                ? SqlSelectKeyword.DISTINCT.symbol(first.position())
                : null;
        List<SqlNode> arguments = new ArrayList<>();
        if (tokens.accept("*")) {
            arguments.add(SqlIdentifier.star(tokens.previous().position()));
        } else if (!tokens.at(")")) {
            do {
                // Spark's filter counts from 0 and DuckDB's from 1, but only DuckDB has this word.
                if (first.is("FILTER") && tokens.at("LAMBDA")) {
                    name = new SqlIdentifier("list_filter", name.getParserPosition());
                }
                arguments.add(lambdas.atLambda(first.text) ? lambdas.read() : argument());
            } while (tokens.accept(","));
        }
        if (WITH_UNIT.contains(first.text)) {
            spellOutUnit(arguments, first.text.contains("TRUNC") || first.text.contains("PART") ? 2 : 3);
        }
        boolean ignoreNulls = !tokens.accept("RESPECT", "NULLS") && tokens.accept("IGNORE", "NULLS");
        SqlNodeList order = tokens.at("ORDER") ? tokens.read(grammar -> grammar.OrderBy(true)) : null;
        if (first.isAny("GROUP_CONCAT", "STRING_AGG", "LISTAGG") && tokens.accept("SEPARATOR")) {
            arguments.add(tokens.expression());
        }
        if (first.text.startsWith("JSON")) {
            new DocumentCalls(tokens).finishJson(first, arguments);
        }
        SqlParserPos position = tokens.positionSince(first);
        SqlCall call = Nodes.call(name, quantifier, position, arguments);
        if (ignoreNulls) {
            call = SqlStdOperatorTable.IGNORE_NULLS.createCall(position, call);
        }
        return order == null ? call : SqlStdOperatorTable.WITHIN_GROUP.createCall(position, call, order);
    }

    private SqlNode argument() {
        if (tokens.peek().form == Form.WORD && tokens.peek(1).is("=>")) {
            SqlIdentifier name =
                    new SqlIdentifier(tokens.next().image, tokens.previous().position());
            tokens.next();
            return SqlStdOperatorTable.ARGUMENT_ASSIGNMENT.createCall(
                    name.getParserPosition(), tokens.expression(), name);
        }
        return tokens.expression();
    }

    /** Only in a call of the full number of arguments can a bare word be a unit, and then only if no string is one. */
    private static void spellOutUnit(List<SqlNode> arguments, int fullCount) {
        if (arguments.size() != fullCount || arguments.get(0) instanceof SqlCharStringLiteral) {
            return;
        }
        for (int index : new int[] {0, fullCount - 1}) {
            if (arguments.get(index) instanceof SqlIdentifier word && word.isSimple() && isUnit(word.getSimple())) {
                arguments.set(index, unit(word.getSimple(), word.getParserPosition()));
                return;
            }
        }
    }

    private static boolean isUnit(String word) {
        return word.toUpperCase(Locale.ROOT)
                .matches("SQL_TSI_\\w+|(YEAR|QUARTER|MONTH|WEEK|DAY|HOUR|MINUTE|(MILLI|MICRO|NANO)?SECOND|DECADE)S?"
                        + "|CENTURY|MILLENNIUM|FRAC_SECOND|EPOCH|DOW|DOY|ISODOW|ISOYEAR");
    }

    private static SqlNode unit(String word, SqlParserPos position) {
        boolean prefixed = word.toUpperCase(Locale.ROOT).startsWith(JDBC_UNIT_PREFIX);
        return Nodes.string(
                word.substring(prefixed ? JDBC_UNIT_PREFIX.length() : 0).toLowerCase(Locale.ROOT), position);
    }

    private SqlNode unit() {
        Lexeme word = tokens.peek();
        return unit(word.form == Form.STRING ? tokens.string() : tokens.name(), word.position());
    }

    private SqlCall cast(Lexeme first, boolean lenient) {
        SqlNode value = tokens.expression();
        tokens.expect("AS");
        if (!lenient) {
            return castToNextType(tokens, value, first);
        }
        DataType type = TypeReader.castType(tokens);
        SqlParserPos position = tokens.positionSince(first);
        return SqlLibraryOperators.TRY_CAST.createCall(position, value, Nodes.type(type, position));
    }

    /** Reads a type, and casts the value to it. */
    static SqlCall castToNextType(Tokens tokens, SqlNode value, Lexeme first) {
        if (tokens.accept("INTERVAL")) {
            return new IntervalReader(tokens).readCast(value, first);
        }
        DataType type = TypeReader.castType(tokens);
        return Nodes.cast(value, type, tokens.positionSince(first));
    }

    /** Spark gives the result's type as a string, which becomes a cast here. */
    private SqlCall variantGet(Lexeme first) {
        List<SqlNode> arguments = tokens.list(tokens::expression);
        if (arguments.size() != 3 || !(arguments.get(2) instanceof SqlCharStringLiteral name)) {
            return call(first, arguments);
        }
        Tokens spelling = new Tokens(name.getValueAs(String.class));
        DataType type;
        try {
            type = TypeReader.castType(spelling);
            if (spelling.peek().form != Form.END) {
                throw spelling.unexpected(spelling.peek());
            }
        } catch (SkiffException e) {
            throw tokens.syntaxError(tokens.previous(), name + " is not a data type that Skiff has");
        }
        SqlCall part = call(first, arguments.subList(0, 2));
        SqlParserPos position = tokens.positionSince(first);
        return first.image.regionMatches(true, 0, "TRY", 0, "TRY".length())
                ? SqlLibraryOperators.TRY_CAST.createCall(position, part, Nodes.type(type, position))
                : Nodes.cast(part, type, position);
    }

    private SqlCall convert(Lexeme first) {
        SqlNode value = tokens.expression();
        tokens.expect(",");
        return castToNextType(tokens, value, first);
    }

    private SqlCall extract(Lexeme first) {
        SqlNode unit = unit();
        tokens.expect("FROM");
        return call(first, List.of(unit, tokens.expression()));
    }

    private SqlCall position(Lexeme first) {
        // The grammar would read "a IN b" as the start of an IN list, so the word is demoted first.
        int depth = 0;
        for (int i = 0; depth >= 0 && tokens.peek(i).form != Form.END; i++) {
            Lexeme token = tokens.peek(i);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && token.is("IN")) {
                Keywords.demote(token);
                break;
            }
        }
        return call(first, separatedBy("IN", "FROM"));
    }

    private SqlCall substring(Lexeme first) {
        List<SqlNode> arguments = separatedBy("FROM", "FOR");
        if (arguments.size() == 1 && tokens.accept("FOR")) {
            arguments.addAll(List.of(Nodes.number(1), tokens.expression()));
        }
        return call(first, arguments);
    }

    /** Arguments with these words, or commas, between them; the later ones may be missing. */
    private List<SqlNode> separatedBy(String... words) {
        List<SqlNode> arguments = new ArrayList<>(List.of(tokens.expression()));
        for (int i = 0; i < words.length && !atLengthUnit() && tokens.acceptAny(words[i], ","); i++) {
            arguments.add(tokens.expression());
        }
        if (atLengthUnit()) {
            tokens.next();
            if (tokens.next().is("OCTETS")) {
                throw Tokens.unsupported("Positions in a string count CHARACTERS; to count OCTETS, cast it to BYTES");
            }
        }
        return arguments;
    }

    /** The standard's {@code USING CHARACTERS}, or JDBC's form with a comma, in which the word is no column. */
    private boolean atLengthUnit() {
        return (tokens.at("USING") || (tokens.at(",") && tokens.peek(3).is("}")))
                && tokens.peek(1).isAny("CHARACTERS", "OCTETS")
                && tokens.peek(2).is(")");
    }

    private SqlCall trim(Lexeme first) {
        boolean hasSide = !tokens.peek(1).isAny(")", ",") && tokens.acceptAny("BOTH", "LEADING", "TRAILING");
        String function = !hasSide || tokens.previous().is("BOTH")
                ? "trim"
                : tokens.previous().is("LEADING") ? "ltrim" : "rtrim";
        List<SqlNode> arguments = new ArrayList<>();
        if (!tokens.at("FROM")) {
            arguments.addAll(tokens.list(tokens::expression));
        }
        if (tokens.accept("FROM")) {
            arguments.add(0, tokens.expression());
        }
        return Nodes.call(function, tokens.positionSince(first), arguments.toArray(SqlNode[]::new));
    }

    private SqlCall rounding(Lexeme first, String ofTime) {
        List<SqlNode> arguments = tokens.list(tokens::expression);
        return arguments.size() == 1 && tokens.accept("TO")
                ? Nodes.call(ofTime, first.position(), unit(), arguments.get(0))
                : call(first, arguments);
    }

    /** A field of Spark's {@code struct(x AS name)}. */
    private SqlNode namedValue() {
        SqlNode value = tokens.expression();
        return tokens.accept("AS") ? Nodes.alias(value, tokens.name()) : value;
    }

    private boolean atBareQuery() {
        return tokens.atQuery() && !tokens.at("(");
    }

    private SqlCall arrayOfQuery(Lexeme first) {
        return SqlStdOperatorTable.ARRAY_QUERY.createCall(first.position(), tokens.read(Grammar::WholeQuery));
    }

    /** DuckDB's {@code map([keys], values)}. Spark, in which the first array would be one key, has no such brackets. */
    private SqlCall map(SqlIdentifier name, Lexeme first) {
        boolean bracketed = tokens.at("[") || tokens.at("ARRAY", "[");
        SqlCall call = ordinary(name, first);
        boolean ofLists = bracketed
                && call.getFunctionQuantifier() == null
                && call.getKind() == SqlKind.OTHER_FUNCTION
                && call.operandCount() == 2
                && call.operand(0).getKind() == SqlKind.OTHER_FUNCTION
                && !(call.operand(1) instanceof SqlLiteral);
        return ofLists
                ? Nodes.call("map_from_arrays", call.getParserPosition(), call.operand(0), call.operand(1))
                : call;
    }

    private SqlCall jsonValue(SqlIdentifier name, Lexeme first) {
        SqlCall call = ordinary(name, first);
        return tokens.accept("RETURNING") ? castToNextType(tokens, call, first) : call;
    }

    private SqlCall call(Lexeme name, List<SqlNode> arguments) {
        return Nodes.call(name.image, tokens.positionSince(name), arguments.toArray(SqlNode[]::new));
    }
}
