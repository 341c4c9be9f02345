package dev.skiff.sql.adapter;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rel.type.RelDataTypeSystemImpl;
import org.apache.calcite.rel.type.StructKind;
import org.apache.calcite.sql.type.BasicSqlType;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Paimon's types as Calcite's. Text has the connection's character set, since Calcite compares no two sets with each other;
 * its runtime holds Java strings whatever the set is called.
 */
final class ColumnTypes {
    static final String MORE_DIGITS = "Give the connection the property typeSystem=dev.skiff.calcite.SkiffTypeSystem";

    /** Calcite's own type systems stop at milliseconds, and its factories would shorten the declared precision. */
    private static final RelDataTypeSystem NANOSECONDS = new RelDataTypeSystemImpl() {
        @Override
        public int getMaxPrecision(SqlTypeName name) {
            return SqlTypeName.DATETIME_TYPES.contains(name) && name.allowsPrec()
                    ? TimestampType.MAX_PRECISION
                    : super.getMaxPrecision(name);
        }
    };

    private ColumnTypes() {}

    static RelDataType ofTable(RowType columns, RelDataTypeFactory factory) {
        return struct(StructKind.FULLY_QUALIFIED, columns, factory);
    }

    /**
     * A DECIMAL with more digits than the connection's type system allows is declared with that many. Were it not, Calcite
     * would drop its fraction before each comparison.
     */
    static DecimalType declared(DecimalType type, RelDataTypeSystem system) {
        int precision = Math.min(type.precision(), system.getMaxPrecision(SqlTypeName.DECIMAL));
        return new DecimalType(
                precision, Math.min(type.scale(), Math.min(precision, system.getMaxScale(SqlTypeName.DECIMAL))));
    }

    private static RelDataType struct(StructKind kind, RowType row, RelDataTypeFactory factory) {
        List<RelDataType> types = row.fields().stream()
                .map(field -> of(field.type(), field.nullable(), factory))
                .toList();
        return factory.createStructType(kind, types, row.names());
    }

    private static RelDataType of(DataType type, boolean nullable, RelDataTypeFactory factory) {
        return factory.enforceTypeWithNullability(of(type, factory), nullable);
    }

    static RelDataType of(DataType type, RelDataTypeFactory factory) {
        return switch (type.kind()) {
            case BOOLEAN -> factory.createSqlType(SqlTypeName.BOOLEAN);
            case TINYINT -> factory.createSqlType(SqlTypeName.TINYINT);
            case SMALLINT -> factory.createSqlType(SqlTypeName.SMALLINT);
            case INT -> factory.createSqlType(SqlTypeName.INTEGER);
            case BIGINT -> factory.createSqlType(SqlTypeName.BIGINT);
            case FLOAT -> factory.createSqlType(SqlTypeName.REAL);
            case DOUBLE -> factory.createSqlType(SqlTypeName.DOUBLE);
            case DATE -> factory.createSqlType(SqlTypeName.DATE);
            case DECIMAL -> {
                DecimalType decimal = declared((DecimalType) type, factory.getTypeSystem());
                yield factory.createSqlType(SqlTypeName.DECIMAL, decimal.precision(), decimal.scale());
            }
            case STRING -> {
                StringType text = (StringType) type;
                yield sized(
                        text.fixed() ? SqlTypeName.CHAR : SqlTypeName.VARCHAR,
                        SqlTypeName.VARCHAR,
                        text.length(),
                        factory);
            }
            case BINARY -> {
                BinaryType bytes = (BinaryType) type;
                yield sized(
                        bytes.fixed() ? SqlTypeName.BINARY : SqlTypeName.VARBINARY,
                        SqlTypeName.VARBINARY,
                        bytes.length(),
                        factory);
            }
            case TIME -> new BasicSqlType(NANOSECONDS, SqlTypeName.TIME, ((TimeType) type).precision());
            case TIMESTAMP -> new BasicSqlType(NANOSECONDS, SqlTypeName.TIMESTAMP, ((TimestampType) type).precision());
            case TIMESTAMP_LTZ ->
                new BasicSqlType(
                        NANOSECONDS, SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE, ((TimestampType) type).precision());
            case ARRAY -> {
                ArrayType array = (ArrayType) type;
                yield factory.createArrayType(of(array.element(), array.elementNullable(), factory), -1);
            }
            case MULTISET -> {
                MultisetType bag = (MultisetType) type;
                yield factory.createMultisetType(of(bag.element(), bag.elementNullable(), factory), -1);
            }
            case MAP -> {
                MapType map = (MapType) type;
                yield factory.createMapType(
                        of(map.key(), map.keyNullable(), factory), of(map.value(), map.valueNullable(), factory));
            }
            case ROW -> struct(StructKind.PEEK_FIELDS_NO_EXPAND, (RowType) type, factory);
            case VARIANT -> of(StringType.STRING, false, factory);
            case BLOB -> of(BinaryType.BYTES, false, factory);
            case OPAQUE, NULL, INTERVAL_MONTHS, INTERVAL_MICROS -> factory.createSqlType(SqlTypeName.ANY);
        };
    }

    /** A length past the type system's limit would be cut to that, so it is left open. */
    private static RelDataType sized(SqlTypeName name, SqlTypeName open, int length, RelDataTypeFactory factory) {
        return length > factory.getTypeSystem().getMaxPrecision(name) || length == Integer.MAX_VALUE
                ? factory.createSqlType(open)
                : factory.createSqlType(name, length);
    }
}
