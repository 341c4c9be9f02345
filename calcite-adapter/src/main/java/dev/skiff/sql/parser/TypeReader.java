package dev.skiff.sql.parser;

import dev.skiff.sql.parser.dialect.Trait;
import dev.skiff.sql.parser.lexer.Lexeme;
import dev.skiff.sql.parser.lexer.Lexeme.Form;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.VariantType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a data type in the spelling of Flink, Spark, PostgreSQL or JDBC. */
public final class TypeReader {
    private static final int DEFAULT_DECIMAL_PRECISION = 10;
    private static final int DEFAULT_TIMESTAMP_PRECISION = 6;
    private static final int MAX_FLOAT_BITS = 24;
    /** What {@code CAST(x AS DECIMAL)} gives: nobody who writes that wants to lose the fraction. */
    private static final DecimalType UNCONSTRAINED_DECIMAL = new DecimalType(38, 9);

    private final Tokens tokens;
    private final boolean inCast;

    /** Whether a type without a size is as roomy as can be, and does not have the size that a column would. */
    private final boolean roomy;

    private int depth;

    private TypeReader(Tokens tokens, boolean inCast) {
        this.tokens = tokens;
        this.inCast = inCast;
        roomy = inCast && !tokens.dialect().has(Trait.CASTS_TAKE_COLUMN_DEFAULTS);
    }

    public static DataType columnType(Tokens tokens) {
        return new TypeReader(tokens, false).type();
    }

    public static DataType castType(Tokens tokens) {
        return new TypeReader(tokens, true).type();
    }

    private DataType type() {
        int outerDepth = depth;
        descend();
        DataType type = baseType();
        while (tokens.accept("[", "]") || tokens.acceptAny("ARRAY", "MULTISET")) {
            descend();
            type = tokens.previous().is("MULTISET") ? new MultisetType(type, true) : new ArrayType(type);
        }
        depth = outerDepth;
        return type;
    }

    private void descend() {
        if (++depth > SqlParser.MAX_TYPE_NESTING) {
            throw tokens.limitExceeded(
                    tokens.peek(), "has a type nested more than " + SqlParser.MAX_TYPE_NESTING + " levels deep");
        }
    }

    private DataType baseType() {
        if (tokens.peek().form != Form.WORD) {
            throw tokens.expected("a data type");
        }
        Lexeme word = tokens.next();
        if (word.is("SQL_FLOAT")) {
            return SimpleType.DOUBLE;
        }
        // JDBC's escapes put SQL_ before the name.
        String name = word.text.startsWith("SQL_") ? word.text.substring("SQL_".length()) : word.text;
        DataType type = numberType(name);
        type = type != null ? type : textOrTimeType(name);
        type = type != null ? type : nestedType(name);
        if (type == null) {
            throw tokens.syntaxError(word, word.image + " is not a data type that Skiff has");
        }
        return type instanceof StringType && inCast && tokens.dialect().has(Trait.CASTS_IGNORE_LENGTHS)
                ? StringType.STRING
                : type;
    }

    private @Nullable DataType numberType(String name) {
        return switch (name) {
            case "BOOLEAN", "BOOL" -> SimpleType.BOOLEAN;
            case "BIT" -> {
                if (size(1) != 1) {
                    throw tokens.syntaxError(tokens.previous(), "only BIT(1) is a type; use BYTES for more bits");
                }
                yield SimpleType.BOOLEAN;
            }
            case "TINYINT", "BYTE", "INT1" -> ignoringWidth(SimpleType.TINYINT);
            case "SMALLINT", "SHORT", "INT2" -> ignoringWidth(SimpleType.SMALLINT);
            case "INT", "INTEGER", "INT4" -> ignoringWidth(SimpleType.INT);
            case "BIGINT", "LONG", "INT8" -> ignoringWidth(SimpleType.BIGINT);
            case "REAL", "FLOAT4" -> SimpleType.FLOAT;
            case "FLOAT" -> size(MAX_FLOAT_BITS) <= MAX_FLOAT_BITS ? SimpleType.FLOAT : SimpleType.DOUBLE;
            case "DOUBLE", "FLOAT8" -> {
                tokens.accept("PRECISION");
                yield SimpleType.DOUBLE;
            }
            case "DECIMAL", "DEC", "NUMERIC" -> decimal();
            default -> null;
        };
    }

    /** MySQL's {@code INT(11)} says only how wide to show the number, and tools write {@code STRING(100)} unasked. */
    private DataType ignoringWidth(DataType type) {
        size(0);
        return type;
    }

    private DataType decimal() {
        if (!tokens.accept("(")) {
            return roomy ? UNCONSTRAINED_DECIMAL : new DecimalType(DEFAULT_DECIMAL_PRECISION, 0);
        }
        int precision = tokens.integer();
        int scale = tokens.accept(",") ? tokens.integer() : 0;
        tokens.expect(")");
        return new DecimalType(precision, scale);
    }

    private @Nullable DataType textOrTimeType(String name) {
        return switch (name) {
            case "STRING",
                    "TEXT",
                    "JSON",
                    "JSONB",
                    "UUID",
                    "CLOB",
                    "NCLOB",
                    "LONGVARCHAR",
                    "LONGNVARCHAR",
                    "LONGTEXT" -> ignoringWidth(StringType.STRING);
            case "VARCHAR", "NVARCHAR" -> varchar();
            case "CHAR", "CHARACTER", "NCHAR", "BPCHAR" ->
                tokens.accept("VARYING") || (roomy && !tokens.at("(")) ? varchar() : new StringType(length(1), true);
            case "BYTES", "BYTEA", "BLOB", "LONGVARBINARY" -> ignoringWidth(BinaryType.BYTES);
            case "VARBINARY" -> varbinary();
            case "BINARY" ->
                tokens.accept("VARYING") || !tokens.at("(") ? varbinary() : new BinaryType(length(1), true);
            case "DATE" -> SimpleType.DATE;
            case "TIME" -> time();
            case "TIMESTAMP", "DATETIME", "TIMESTAMP_NTZ" ->
                isPlainInstant(tokens)
                        ? new TimestampType(DEFAULT_TIMESTAMP_PRECISION, true)
                        : new TimestampType(size(DEFAULT_TIMESTAMP_PRECISION), acceptZone(tokens));
            case "TIMESTAMP_LTZ", "TIMESTAMPTZ" -> new TimestampType(size(DEFAULT_TIMESTAMP_PRECISION), true);
            default -> null;
        };
    }

    private DataType varchar() {
        return new StringType(length(Integer.MAX_VALUE), false);
    }

    private DataType varbinary() {
        return new BinaryType(length(Integer.MAX_VALUE), false);
    }

    private DataType time() {
        int precision = size(roomy ? DEFAULT_TIMESTAMP_PRECISION : 0);
        if (precision > TimestampType.MAX_PRECISION) {
            throw tokens.syntaxError(tokens.previous(), "the precision of TIME must be 0 to 9");
        }
        if (acceptZone(tokens)) {
            throw Tokens.unsupported("TIME WITH TIME ZONE is not supported: Paimon has no such type");
        }
        return new TimeType(precision);
    }

    /** Whether the word just read is TIMESTAMP with nothing more said of it, in a dialect where that is an instant. */
    public static boolean isPlainInstant(Tokens tokens) {
        return tokens.previous().is("TIMESTAMP")
                && !tokens.peek().isAny("(", "WITH", "WITHOUT")
                && tokens.dialect().has(Trait.TIMESTAMP_IS_INSTANT);
    }

    /** Reads what follows the word TIMESTAMP, and says whether that makes it an instant. */
    public static boolean acceptZone(Tokens tokens) {
        tokens.accept("WITHOUT", "TIME", "ZONE");
        return tokens.accept("WITH", "LOCAL", "TIME", "ZONE") || tokens.accept("WITH", "TIME", "ZONE");
    }

    private @Nullable DataType nestedType(String name) {
        return switch (name) {
            case "ARRAY", "MULTISET" -> {
                String close = open();
                DataType element = type();
                boolean nullable = nullable();
                tokens.expect(close);
                yield name.equals("ARRAY") ? new ArrayType(element, nullable) : new MultisetType(element, nullable);
            }
            case "VARIANT" -> VariantType.VARIANT;
            case "VECTOR" -> {
                String close = open();
                DataType element = type();
                boolean nullable = nullable();
                tokens.expect(",");
                int length = tokens.integer();
                if (inCast || length < 1) {
                    throw tokens.syntaxError(
                            tokens.previous(),
                            inCast ? "only a column is a VECTOR; cast to an ARRAY" : "a VECTOR needs an element");
                }
                tokens.expect(close);
                yield new ArrayType(element, nullable, length);
            }
            case "MAP" -> {
                String close = open();
                DataType key = type();
                boolean keyNullable = nullable();
                tokens.expect(",");
                DataType map = new MapType(key, keyNullable, type(), nullable());
                tokens.expect(close);
                yield map;
            }
            case "ROW", "STRUCT" -> {
                String close = open();
                List<Field> fields = tokens.list(this::field);
                tokens.expect(close);
                yield new RowType(fields);
            }
            default -> null;
        };
    }

    private Field field() {
        String name = tokens.name();
        tokens.accept(":");
        Field field = new Field(name, type(), nullable());
        return tokens.accept("COMMENT") || tokens.peek().form == Form.STRING
                ? field.withComment(tokens.string())
                : field;
    }

    /** Consumes an opening bracket of either kind, and returns the one that closes it. */
    private String open() {
        if (tokens.accept("(")) {
            return ")";
        }
        tokens.expect("<");
        return ">";
    }

    private boolean nullable() {
        return tokens.accept("NULL") || !tokens.accept("NOT", "NULL");
    }

    private int length(int absent) {
        int length = tokens.accept("(", "MAX", ")") ? Integer.MAX_VALUE : size(absent);
        if (length == 0) {
            throw tokens.syntaxError(tokens.peek(-2), "a length must be at least 1");
        }
        return length;
    }

    private int size(int absent) {
        if (!tokens.accept("(")) {
            return absent;
        }
        int size = tokens.integer();
        tokens.expect(")");
        return size;
    }
}
