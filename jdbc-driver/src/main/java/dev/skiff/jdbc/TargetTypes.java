package dev.skiff.jdbc;

import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Converts values to the type that a caller names, by a code of {@link Types} or in words. A code, and a name without
 * brackets, say nothing of the size, so the value keeps all its digits and characters.
 */
record TargetTypes(JavaValues values) {
    private static final Set<Integer> CODES =
            Arrays.stream(JDBCType.values()).map(JDBCType::getVendorTypeNumber).collect(Collectors.toUnmodifiableSet());
    private static final DataType ANY_DECIMAL = new DecimalType(DecimalType.MAX_PRECISION, 0);
    private static final DataType ANY_TIME = new TimeType(TimestampType.MAX_PRECISION);

    static void checkCode(int code) throws SQLException {
        if (!CODES.contains(code)) {
            throw SqlErrors.invalidArgument(code + " is not a type of java.sql.Types");
        }
    }

    /** The widest type that a code stands for; NULL where it leaves the type to the value. */
    static DataType ofCode(int code) throws SQLException {
        return switch (code) {
            case Types.BOOLEAN, Types.BIT -> SimpleType.BOOLEAN;
            case Types.TINYINT -> SimpleType.TINYINT;
            case Types.SMALLINT -> SimpleType.SMALLINT;
            case Types.INTEGER -> SimpleType.INT;
            case Types.BIGINT -> SimpleType.BIGINT;
            case Types.REAL -> SimpleType.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> SimpleType.DOUBLE;
            case Types.DECIMAL, Types.NUMERIC -> ANY_DECIMAL;
            case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB, Types.SQLXML, Types.DATALINK ->
                StringType.STRING;
            case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> StringType.STRING;
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BinaryType.BYTES;
            case Types.DATE -> SimpleType.DATE;
            case Types.TIME, Types.TIME_WITH_TIMEZONE -> ANY_TIME;
            case Types.TIMESTAMP -> JavaValues.WALL_CLOCK;
            case Types.TIMESTAMP_WITH_TIMEZONE -> JavaValues.INSTANT;
            case Types.REF, Types.REF_CURSOR, Types.ROWID ->
                throw SqlErrors.unsupported("The type " + JDBCType.valueOf(code));
            default -> {
                checkCode(code);
                yield SimpleType.NULL;
            }
        };
    }

    /**
     * Converts a value to the type of a code.
     *
     * @param expected gives the type that the statement expects, which takes planning
     */
    ParameterValue toCode(ParameterValue given, int code, SqlErrors.Work<DataType> expected) throws SQLException {
        DataType target = ofCode(code);
        TypeKind kind = given.type().kind();
        if (kind == TypeKind.BLOB && target.kind() == TypeKind.BINARY) {
            return given;
        }
        if (code == Types.TIMESTAMP && (kind.isTimestamp() || expected.run().kind() == TypeKind.TIMESTAMP_LTZ)) {
            // Instants are reported under this code too, and a detour through the wall clock could move them.
            return kind.isTimestamp() ? given : toKind(given, JavaValues.INSTANT);
        }
        if ((code == Types.ARRAY || code == Types.STRUCT) && given.value() != null && !kind.isNested()) {
            if (kind != TypeKind.STRING || !expected.run().kind().isNested()) {
                throw cannotConvert(given, JDBCType.valueOf(code).getName());
            }
            return toType(given, expected.run());
        }
        return toKind(given, target);
    }

    /** Rounds a decimal to a number of places. */
    static ParameterValue toScale(ParameterValue given, int scale) {
        return given.value() instanceof BigDecimal number
                ? Arguments.decimal(number.setScale(Math.min(scale, DecimalType.MAX_PRECISION), RoundingMode.HALF_UP))
                : given;
    }

    ParameterValue array(String elementTypeName, List<?> items) throws SQLException {
        Arguments arguments = new Arguments(values.zone());
        if (leavesPartsOpen(elementTypeName)) {
            return arguments.array(items, SimpleType.NULL);
        }
        DataType named = SqlParser.parseType(elementTypeName);
        boolean sized = elementTypeName.contains("(") || named.kind().isNested();
        List<ParameterValue> elements = new ArrayList<>();
        for (Object item : items) {
            ParameterValue given = arguments.of(item, named, null);
            elements.add(sized ? toType(given, named) : toKind(given, widest(named)));
        }
        ParameterValue array = arguments.arrayOf(elements, named);
        return sized ? toType(array, new ArrayType(named)) : array;
    }

    /** There are no named types, so a name that spells out no fields is only a label. */
    ParameterValue struct(String typeName, List<?> attributes) throws SQLException {
        Arguments arguments = new Arguments(values.zone());
        if (!typeName.contains("<") && !typeName.contains("(")) {
            return arguments.row(attributes, SimpleType.NULL);
        }
        DataType named = SqlParser.parseType(typeName);
        ParameterValue row = arguments.row(attributes, named);
        if (named.kind() != TypeKind.ROW) {
            throw cannotConvert(row, typeName);
        }
        return toType(row, named);
    }

    private static boolean leavesPartsOpen(String typeName) {
        return typeName.strip().matches("(?i)ARRAY|MAP|MULTISET|ROW|STRUCT|NULL|OTHER|JAVA_OBJECT");
    }

    private static DataType widest(DataType type) throws SQLException {
        return type.kind() == TypeKind.TIMESTAMP_LTZ
                ? JavaValues.INSTANT
                : ofCode(JdbcType.of(type).code());
    }

    private ParameterValue toKind(ParameterValue given, DataType widest) {
        Object value = given.value();
        if (value == null || widest == SimpleType.NULL || given.type().kind() == widest.kind()) {
            return given;
        }
        return widest.kind() == TypeKind.DECIMAL
                ? Arguments.decimal(values.decimal(value, given.type()))
                : toType(given, widest);
    }

    private ParameterValue toType(ParameterValue given, DataType type) {
        if (!TypeRules.canCast(given.type(), type)) {
            throw cannotConvert(given, JdbcType.of(type).name());
        }
        // As getString gives it, and unlike a cast's text, JSON can be read back.
        @Nullable Object value = given.value();
        return value != null && given.type().kind().isNested() && type.kind() == TypeKind.STRING
                ? new ParameterValue(StringType.STRING, values.text(value, given.type()))
                : new ParameterValue(type, given.as(type, values.zone()));
    }

    private static SkiffException cannotConvert(ParameterValue given, String wanted) {
        return new SkiffException(
                ErrorCode.INVALID_CAST, "A value of type " + given.type() + " cannot be converted to " + wanted);
    }
}
