package dev.skiff.sql.parser.query;

import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.time.DateUnit;
import dev.skiff.sql.function.time.MixedInterval;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.vector.Vector;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Reads intervals, each as a cast of PostgreSQL's text for it, such as {@code 1 day 2 hour}. */
public final class IntervalReader {
    private static final List<String> MONTH_UNITS = List.of("YEAR", "QUARTER", "MONTH");
    private static final List<String> TIME_UNITS =
            List.of("WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND");

    private static final String AGO = " ago";

    private final Tokens tokens;

    IntervalReader(Tokens tokens) {
        this.tokens = tokens;
    }

    public static boolean isUnit(Lexeme token) {
        return token.form == Form.WORD
                && (MONTH_UNITS.contains(singular(token)) || TIME_UNITS.contains(singular(token)));
    }

    private static String singular(Lexeme unit) {
        return unit.text.endsWith("S") ? unit.text.substring(0, unit.text.length() - 1) : unit.text;
    }

    /** Reads what follows the word INTERVAL in a literal. */
    SqlNode readRest(Lexeme first) {
        boolean negated = !tokens.accept("+") && tokens.accept("-");
        Form form = tokens.peek().form;
        SqlNode interval;
        if (form == Form.STRING || form == Form.NUMBER) {
            String text = tokens.next().text;
            if (isUnit(tokens.peek())) {
                text = withUnits(text.strip(), first);
                // Spark's form: INTERVAL 1 DAY 2 HOURS.
                while (tokens.peek().form == Form.NUMBER && isUnit(tokens.peek(1))) {
                    text = text + " " + withUnits(tokens.next().text, first);
                }
            }
            interval = ofText(text, first);
        } else {
            SqlNode amount = amount();
            interval = SqlStdOperatorTable.MULTIPLY.createCall(first.position(), amount, ofText("1 " + unit(), first));
        }
        return negated ? SqlStdOperatorTable.UNARY_MINUS.createCall(first.position(), interval) : interval;
    }

    /** Reads what follows the word INTERVAL as the type of a cast. */
    SqlCall readCast(SqlNode value, Lexeme first) {
        if (!isUnit(tokens.peek())) {
            return value instanceof SqlCharStringLiteral text
                    ? ofText(text.getValueAs(String.class), first)
                    : Nodes.cast(value, spelledType(value), first.position());
        }
        if (value instanceof SqlCharStringLiteral text) {
            return ofText(withUnits(text.getValueAs(String.class).strip(), first), first);
        }
        List<String> units = units();
        SqlParserPos at = first.position();
        DataType type = MixedInterval.typeOf("1 " + units.get(0));
        SqlCall interval = Nodes.cast(value, type, at);
        String last = units.get(units.size() - 1);
        if (last.equals("MONTH") || last.equals("SECOND")) {
            return interval;
        }
        // What is finer than the last unit is cut off.
        SqlCall unit = plain("1 " + last, type, first);
        SqlCall count = Nodes.call("trunc", at, Nodes.call("/", at, interval, unit));
        return Nodes.call("*", at, unit, Nodes.cast(count, SimpleType.BIGINT, at));
    }

    /** The type for a text such as {@code n || ' months'}; a cast's type must be known before its values are. */
    private static DataType spelledType(SqlNode value) {
        if (!(value instanceof SqlCall call
                && call.operandCount() > 0
                && call.getOperandList().get(call.operandCount() - 1) instanceof SqlCharStringLiteral unit
                && DateUnit.find(unit.getValueAs(String.class).strip()) != null)) {
            return SimpleType.INTERVAL_MICROS;
        }
        boolean hasDays = Nodes.any(
                value,
                part -> part instanceof SqlCharStringLiteral text
                        && !MixedInterval.split("1" + text.getValueAs(String.class))
                                .get(1)
                                .isEmpty());
        DataType type = MixedInterval.typeOf("1" + unit.getValueAs(String.class));
        return hasDays && type == SimpleType.INTERVAL_HOURS ? SimpleType.INTERVAL_MICROS : type;
    }

    private SqlNode amount() {
        if (!tokens.accept("(")) {
            return tokens.read(Grammar::Operand);
        }
        SqlNode amount = tokens.expression();
        tokens.expect(")");
        return amount;
    }

    /** Pairs the numbers of a standard literal such as {@code '-1 02:03'} with the units that follow it. */
    private String withUnits(String numbers, Lexeme first) {
        List<String> units = units();
        String sign = numbers.startsWith("-") ? "-" : "";
        String[] parts = numbers.replaceFirst("^[+-]", "").split("[ :-]", -1);
        if (parts.length != units.size()) {
            throw tokens.syntaxError(first, "'" + numbers + "' does not have one number for each of " + units);
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < parts.length; i++) {
            text.append(i == 0 ? "" : " ")
                    .append(sign)
                    .append(parts[i])
                    .append(' ')
                    .append(units.get(i));
        }
        return text.toString().toLowerCase(Locale.ROOT);
    }

    private List<String> units() {
        String from = unit();
        if (!tokens.at("TO") || !isUnit(tokens.peek(1))) {
            return List.of(from);
        }
        tokens.next();
        String to = unit();
        List<String> order = from.equals("YEAR") ? List.of("YEAR", "MONTH") : TIME_UNITS;
        if (!order.contains(from) || order.indexOf(to) <= order.indexOf(from)) {
            throw tokens.syntaxError(tokens.previous(), from + " TO " + to + " is not a kind of interval");
        }
        return order.subList(order.indexOf(from), order.indexOf(to) + 1);
    }

    private String unit() {
        if (!isUnit(tokens.peek())) {
            throw tokens.expected("a unit of time, such as DAY");
        }
        String unit = singular(tokens.next());
        if (tokens.at("(")) {
            // A precision changes nothing: every interval has room for any value.
            tokens.parenthesized(tokens::integer);
        }
        return unit;
    }

    private SqlCall ofText(String text, Lexeme first) {
        SqlParserPos position = tokens.positionSince(first);
        if (text.toLowerCase(Locale.ROOT).endsWith(AGO)) {
            return Nodes.call("negate", position, withParts(text.substring(0, text.length() - AGO.length()), first));
        }
        return withParts(text, first);
    }

    private SqlCall withParts(String text, Lexeme first) {
        List<String> parts =
                new ArrayList<>(MixedInterval.split(text.replace("- ", "-").replace("+ ", "+")));
        if (parts.get(0).isEmpty() && !parts.get(1).isEmpty() && !addsWithinDay(parts.get(1), parts.get(2))) {
            // Only the type with months keeps such hours apart from the days.
            parts.set(0, "0 months");
        }
        SqlCall sum = null;
        for (int i = 0; i < parts.size(); i++) {
            if (!parts.get(i).isEmpty()) {
                SqlCall part = plain(parts.get(i), MixedInterval.TYPE.field(i).type(), first);
                sum = sum == null ? part : Nodes.call("+", tokens.positionSince(first), sum, part);
            }
        }
        return sum != null ? sum : plain(text, SimpleType.INTERVAL_MICROS, first);
    }

    /** Whether the time is less than 24 hours, and has the sign of the days. */
    private static boolean addsWithinDay(String days, String time) {
        return !(read(days, SimpleType.INTERVAL_MICROS) instanceof Duration whole
                        && read(time, SimpleType.INTERVAL_HOURS) instanceof Duration rest)
                || rest.isZero()
                || (rest.abs().toDays() == 0 && (whole.isZero() || whole.isNegative() == rest.isNegative()));
    }

    private static @Nullable Object read(String text, DataType type) {
        return Casts.tryCast(Vector.of(StringType.STRING, text), type, ZoneOffset.UTC)
                .getObject(0);
    }

    private SqlCall plain(String text, DataType type, Lexeme first) {
        if (read(text, type) == null) {
            throw tokens.syntaxError(
                    first,
                    "'" + text.strip() + "' is not an interval such as '1 month 2 days 03:00', whose months are whole");
        }
        SqlParserPos position = tokens.positionSince(first);
        return Nodes.cast(Nodes.string(text, position), type, position);
    }
}
