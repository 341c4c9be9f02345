package dev.skiff.sql.parser.query;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.parser.Tokens;
import dev.skiff.sql.parser.TypeReader;
import dev.skiff.sql.parser.dialect.Trait;
import dev.skiff.sql.parser.generated.Grammar;
import dev.skiff.sql.parser.lexer.Keywords;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserUtil;

/**
 * Reads strings, typed literals, constructors in brackets and JDBC's escapes. A date or time becomes a cast of its
 * text, so that literals and casts accept the same forms.
 */
public final class LiteralReader {
    private final Tokens tokens;
    private final CallReader calls;

    public LiteralReader(Tokens tokens, CallReader calls) {
        this.tokens = tokens;
        this.calls = calls;
    }

    public SqlNode readRest() {
        Lexeme first = tokens.previous();
        if (first.form == Form.STRING) {
            return string(first);
        }
        if (first.form == Form.BINARY) {
            return binary(first);
        }
        if (first.form == Form.TYPED_NUMBER) {
            return typedNumber(first);
        }
        return switch (first.text) {
            case "{" -> escape();
            case "[" -> elements("array", first);
            case "ARRAY", "MAP" -> {
                tokens.expect("[");
                yield elements(first.image, first);
            }
            case "INTERVAL" -> new IntervalReader(tokens).readRest(first);
            case "~" -> Nodes.call("bitnot", first.position(), tokens.read(Grammar::Operand));
            case "DECIMAL", "NUMERIC" -> decimal(first);
            case "DATE", "TIME", "DATETIME", "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ" ->
                dateTime(first);
            case "ALL" -> SqlSelectKeyword.ALL.symbol(first.position());
            default -> Keywords.NILADIC.contains(first.text) ? Nodes.call(first.image, first.position()) : typed(first);
        };
    }

    /** As in the standard, a string may go on in another on a later line. */
    private SqlNode string(Lexeme first) {
        if (tokens.peek().form != Form.STRING) {
            return Nodes.string(first.text, first.position());
        }
        StringBuilder text = new StringBuilder(first.text);
        boolean anywhere = tokens.dialect().has(Trait.ADJACENT_STRINGS);
        while (tokens.peek().form == Form.STRING && (anywhere || tokens.peek().beginLine > tokens.previous().endLine)) {
            text.append(tokens.next().text);
        }
        return Nodes.string(text.toString(), tokens.positionSince(first));
    }

    private SqlNode typedNumber(Lexeme number) {
        DataType type = number.text.equals("DECIMAL")
                ? TypeRules.literalType(new BigDecimal(number.image))
                : TypeReader.castType(new Tokens(number.text));
        return Nodes.cast(Nodes.string(number.image, number.position()), type, number.position());
    }

    private SqlNode binary(Lexeme literal) {
        try {
            return SqlLiteral.createBinaryString(HexFormat.of().parseHex(literal.text), literal.position());
        } catch (IllegalArgumentException e) {
            throw tokens.syntaxError(literal, "a binary literal needs two hexadecimal digits for each byte");
        }
    }

    /** PostgreSQL's {@code type 'text'}. */
    private SqlNode typed(Lexeme typeName) {
        SqlNode text = Nodes.string(tokens.string(), tokens.previous().position());
        return Nodes.cast(text, TypeReader.castType(new Tokens(typeName.text)), tokens.positionSince(typeName));
    }

    private SqlNode decimal(Lexeme first) {
        String text = tokens.string().strip();
        if (!text.matches("[+-]?\\d*\\.?\\d+")) {
            throw tokens.syntaxError(first, "this is not a decimal number");
        }
        return SqlParserUtil.parseDecimalLiteral(new BigDecimal(text).toPlainString(), tokens.positionSince(first));
    }

    private SqlNode dateTime(Lexeme first) {
        boolean instant = first.isAny("TIMESTAMPTZ", "TIMESTAMP_LTZ")
                || TypeReader.isPlainInstant(tokens)
                || TypeReader.acceptZone(tokens);
        if (instant && first.is("TIME")) {
            throw Tokens.unsupported("TIME WITH TIME ZONE is not supported: Paimon has no such type");
        }
        String text = tokens.string();
        int leastPrecision =
                tokens.dialect().has(Trait.LITERALS_HAVE_THEIR_PRECISION) ? 0 : TimestampType.MAX_LONG_PRECISION;
        DataType type = switch (first.text) {
            case "DATE", "D" -> SimpleType.DATE;
            case "TIME", "T" -> new TimeType(fractionDigits(text));
            default -> new TimestampType(Math.max(leastPrecision, fractionDigits(text)), instant);
        };
        return Nodes.cast(Nodes.string(text, tokens.previous().position()), type, tokens.positionSince(first));
    }

    private static int fractionDigits(String text) {
        int point = text.indexOf('.');
        int end = point + 1;
        while (point >= 0 && end < text.length() && Character.isDigit(text.charAt(end))) {
            end++;
        }
        return Math.min(TimestampType.MAX_PRECISION, end - point - 1);
    }

    private SqlNode escape() {
        SqlNode value;
        if (tokens.acceptAny("D", "T", "TS")) {
            value = dateTime(tokens.previous());
        } else if (tokens.accept("FN")) {
            Lexeme name = tokens.next();
            if (name.form != Form.WORD) {
                throw tokens.syntaxError(name, "expected the name of a function");
            }
            value = tokens.accept("(") ? calls.readEscaped(name) : Nodes.call(name.image, name.position());
        } else {
            throw tokens.expected("one of the JDBC escapes {d ...}, {t ...}, {ts ...} and {fn ...}");
        }
        tokens.expect("}");
        return value;
    }

    private SqlNode elements(String constructor, Lexeme first) {
        List<SqlNode> elements = tokens.at("]") ? new ArrayList<>() : tokens.list(tokens::expression);
        tokens.expect("]");
        return Nodes.call(
                new SqlIdentifier(constructor, first.position()), null, tokens.positionSince(first), elements);
    }
}
