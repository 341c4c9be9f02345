package dev.skiff.storage.format.parquet.encoding;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.OpaqueType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a leaf column holds, with the old and the new kind of annotation made one.
 *
 * @param width the bytes of each value, or 0 for booleans and where it varies
 * @param natural the narrowest of our types that holds every value. A time's precision tells its stored unit
 */
public record StoredType(Type physical, int width, DataType natural, Form form) {
    /** How the stored bits stand for a value. */
    public enum Form {
        ORDINARY,
        UNSIGNED,
        UUID,
        FLOAT16,
        /** Ordinary bytes, whose statistics follow an order that we do not know. */
        UNORDERED
    }

    public static StoredType of(SchemaElement element) {
        Type physical = element.getType();
        int width = switch (physical) {
            case BOOLEAN, BYTE_ARRAY -> 0;
            case INT32, FLOAT -> 4;
            case INT64, DOUBLE -> 8;
            case INT96 -> 12;
            case FIXED_LEN_BYTE_ARRAY -> element.getType_length();
        };
        Corruption.check(width > 0 || physical != Type.FIXED_LEN_BYTE_ARRAY, "a fixed-length column has no length");
        StoredType bare = new StoredType(physical, width, bareType(physical, width), Form.ORDINARY);
        StoredType annotated = element.isSetLogicalType() ? bare.annotated(element.getLogicalType()) : null;
        if (annotated != null) {
            return annotated;
        }
        if (element.isSetConverted_type()) {
            return bare.annotated(element.getConverted_type(), element);
        }
        return element.isSetLogicalType() ? bare.as(bare.natural, Form.UNORDERED) : bare;
    }

    public boolean isBytes() {
        return physical == Type.BYTE_ARRAY || physical == Type.FIXED_LEN_BYTE_ARRAY;
    }

    boolean isInteger() {
        return physical == Type.INT32 || physical == Type.INT64;
    }

    public boolean isFloatingPoint() {
        return physical == Type.FLOAT || physical == Type.DOUBLE;
    }

    private static DataType bareType(Type physical, int width) {
        return switch (physical) {
            case BOOLEAN -> SimpleType.BOOLEAN;
            case INT32 -> SimpleType.INT;
            case INT64 -> SimpleType.BIGINT;
            case INT96 -> new TimestampType(9, false);
            case FLOAT -> SimpleType.FLOAT;
            case DOUBLE -> SimpleType.DOUBLE;
            case BYTE_ARRAY -> BinaryType.BYTES;
            case FIXED_LEN_BYTE_ARRAY -> new BinaryType(width, true);
        };
    }

    private @Nullable StoredType annotated(LogicalType logical) {
        if (!logical.isSet()) {
            return null;
        }
        return switch (logical.getSetField()) {
            case STRING, ENUM, JSON -> as(StringType.STRING);
            case DECIMAL ->
                decimal(
                        logical.getDECIMAL().getPrecision(),
                        logical.getDECIMAL().getScale());
            case DATE -> as(SimpleType.DATE);
            case TIME -> as(new TimeType(digits(logical.getTIME().getUnit())));
            case TIMESTAMP ->
                as(new TimestampType(
                        digits(logical.getTIMESTAMP().getUnit()),
                        logical.getTIMESTAMP().isIsAdjustedToUTC()));
            case INTEGER ->
                integer(logical.getINTEGER().getBitWidth(), logical.getINTEGER().isIsSigned());
            case UUID -> width == 16 ? as(StringType.STRING, Form.UUID) : null;
            case FLOAT16 -> width == 2 ? as(SimpleType.FLOAT, Form.FLOAT16) : null;
            default -> null;
        };
    }

    private StoredType annotated(ConvertedType converted, SchemaElement element) {
        return switch (converted) {
            case UTF8, ENUM, JSON -> as(StringType.STRING);
            case DECIMAL -> decimal(element.getPrecision(), element.getScale());
            case DATE -> as(SimpleType.DATE);
            case TIME_MILLIS -> as(new TimeType(3));
            case TIME_MICROS -> as(new TimeType(6));
            case TIMESTAMP_MILLIS -> as(new TimestampType(3, true));
            case TIMESTAMP_MICROS -> as(new TimestampType(6, true));
            case INT_8 -> integer(8, true);
            case INT_16 -> integer(16, true);
            case INT_32, INT_64 -> this;
            case UINT_8 -> integer(8, false);
            case UINT_16 -> integer(16, false);
            case UINT_32 -> integer(32, false);
            case UINT_64 -> integer(64, false);
            default -> as(natural, Form.UNORDERED);
        };
    }

    private StoredType decimal(int precision, int scale) {
        boolean fits = precision >= 1 && precision <= DecimalType.MAX_PRECISION && scale >= 0 && scale <= precision;
        return as(
                fits
                        ? new DecimalType(precision, scale)
                        : new OpaqueType("DECIMAL(" + precision + ", " + scale + ")", ""));
    }

    private StoredType integer(int bits, boolean signed) {
        DataType type = switch (signed ? bits : 2 * bits) {
            case 8 -> SimpleType.TINYINT;
            case 16 -> SimpleType.SMALLINT;
            case 32 -> SimpleType.INT;
            case 64 -> SimpleType.BIGINT;
            case 128 -> new DecimalType(20, 0);
            default -> throw new Corruption("a column has integers of " + bits + " bits");
        };
        return as(type, signed ? Form.ORDINARY : Form.UNSIGNED);
    }

    private static int digits(TimeUnit unit) {
        if (unit.isSetMILLIS()) {
            return 3;
        }
        Corruption.check(unit.isSet(), "a column has an unknown unit of time");
        return unit.isSetMICROS() ? 6 : 9;
    }

    private StoredType as(DataType type) {
        return as(type, Form.ORDINARY);
    }

    private StoredType as(DataType type, Form newForm) {
        return new StoredType(physical, width, type, newForm);
    }
}
