package dev.skiff.storage.format.arrow;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Maps types in both directions. Going out, each type takes the Arrow type whose memory is most like ours. */
final class ArrowTypes {
    private static final int UNSIGNED_LONG_DIGITS = 20;

    private ArrowTypes() {}

    static Schema toArrow(RowType columns) {
        return new Schema(children(columns));
    }

    static RowType fromArrow(List<Field> fields) {
        return new RowType(fields.stream()
                .map(field -> new dev.skiff.storage.type.Field(String.valueOf(field.getName()), fromArrow(field)))
                .toList());
    }

    static DataType fromArrow(Field field) {
        ArrowType type = field.getType();
        return switch (type.getTypeID()) {
            case Null -> SimpleType.NULL;
            case Bool -> SimpleType.BOOLEAN;
            case Int -> integer((ArrowType.Int) type);
            case FloatingPoint ->
                switch (((ArrowType.FloatingPoint) type).getPrecision()) {
                    case SINGLE -> SimpleType.FLOAT;
                    case DOUBLE -> SimpleType.DOUBLE;
                    case HALF -> throw unsupported(field);
                };
            case Decimal ->
                new DecimalType(((ArrowType.Decimal) type).getPrecision(), ((ArrowType.Decimal) type).getScale());
            case Utf8, LargeUtf8, Utf8View -> StringType.STRING;
            case Binary, LargeBinary, BinaryView, FixedSizeBinary -> BinaryType.BYTES;
            case Date -> SimpleType.DATE;
            case Time -> new TimeType(digits(((ArrowType.Time) type).getUnit()));
            case Timestamp -> timestamp((ArrowType.Timestamp) type);
            case List, LargeList, FixedSizeList ->
                new ArrayType(fromArrow(field.getChildren().get(0)));
            case Map -> map((RowType) fromArrow(field.getChildren().get(0)));
            case Struct -> fromArrow(field.getChildren());
            default -> throw unsupported(field);
        };
    }

    /** The digits that follow the second in a count of this unit. */
    static int digits(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> 0;
            case MILLISECOND -> 3;
            case MICROSECOND -> 6;
            case NANOSECOND -> 9;
        };
    }

    private static List<Field> children(RowType row) {
        return row.fields().stream()
                .map(field -> toArrow(field.name(), field.type(), true))
                .toList();
    }

    private static Field toArrow(String name, DataType type, boolean nullable) {
        List<Field> children = List.of();
        if (type instanceof RowType row) {
            children = children(row);
        } else if (type instanceof ArrayType array) {
            children = List.of(toArrow("item", array.element(), true));
        } else if (type instanceof ListType map) {
            List<DataType> pair = ((RowType) map.entryType()).types();
            children = List.of(new Field(
                    "entries",
                    FieldType.notNullable(ArrowType.Struct.INSTANCE),
                    List.of(toArrow("key", pair.get(0), false), toArrow("value", pair.get(1), true))));
        }
        return new Field(name, new FieldType(nullable, arrowType(name, type), null), children);
    }

    private static ArrowType arrowType(String name, DataType type) {
        return switch (type.kind()) {
            case NULL -> ArrowType.Null.INSTANCE;
            case BOOLEAN -> ArrowType.Bool.INSTANCE;
            case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
            case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
            case INT -> new ArrowType.Int(Integer.SIZE, true);
            case BIGINT -> new ArrowType.Int(Long.SIZE, true);
            case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
            case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
            case DECIMAL ->
                new ArrowType.Decimal(((DecimalType) type).precision(), ((DecimalType) type).scale(), 2 * Long.SIZE);
            case STRING, VARIANT -> ArrowType.Utf8.INSTANCE;
            case BINARY, BLOB -> ArrowType.Binary.INSTANCE;
            case DATE -> new ArrowType.Date(DateUnit.DAY);
            case TIME -> new ArrowType.Time(TimeUnit.NANOSECOND, Long.SIZE);
            case TIMESTAMP, TIMESTAMP_LTZ ->
                new ArrowType.Timestamp(
                        type.layout() == Layout.LONG ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND,
                        ((TimestampType) type).localZone() ? "UTC" : null);
            case INTERVAL_MONTHS -> new ArrowType.Interval(IntervalUnit.YEAR_MONTH);
            case INTERVAL_MICROS -> new ArrowType.Duration(TimeUnit.MICROSECOND);
            case ARRAY -> ArrowType.List.INSTANCE;
            case MAP, MULTISET -> new ArrowType.Map(false);
            case ROW -> ArrowType.Struct.INSTANCE;
            case OPAQUE ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "Column '" + name + "' has the type " + type + ", which cannot be given as Arrow");
        };
    }

    /** An unsigned integer takes the next wider type. */
    private static DataType integer(ArrowType.Int type) {
        return switch (type.getBitWidth() * (type.getIsSigned() ? 1 : 2)) {
            case Byte.SIZE -> SimpleType.TINYINT;
            case Short.SIZE -> SimpleType.SMALLINT;
            case Integer.SIZE -> SimpleType.INT;
            case Long.SIZE -> SimpleType.BIGINT;
            default -> new DecimalType(UNSIGNED_LONG_DIGITS, 0);
        };
    }

    private static DataType timestamp(ArrowType.Timestamp type) {
        return new TimestampType(
                digits(type.getUnit()),
                type.getTimezone() != null && !type.getTimezone().isEmpty());
    }

    private static DataType map(RowType entry) {
        return new MapType(entry.field(0).type(), entry.field(1).type());
    }

    private static SkiffException unsupported(Field field) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "Column '" + field.getName() + "' has the Arrow type " + field.getType()
                        + ", which no table can store");
    }
}
