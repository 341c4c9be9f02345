package dev.skiff.storage.format.parquet.meta;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;

/** Says what a schema element means, in both the new way and the one that old readers know. */
final class Annotations {
    private Annotations() {}

    static SchemaElement string(SchemaElement element) {
        return annotate(element, LogicalType.STRING(new StringType()), ConvertedType.UTF8);
    }

    static SchemaElement integer(SchemaElement element, int bits) {
        return annotate(
                element,
                LogicalType.INTEGER(new IntType((byte) bits, true)),
                bits == Byte.SIZE ? ConvertedType.INT_8 : ConvertedType.INT_16);
    }

    static SchemaElement decimal(SchemaElement element, int precision, int scale) {
        return annotate(element, LogicalType.DECIMAL(new DecimalType(scale, precision)), ConvertedType.DECIMAL)
                .setPrecision(precision)
                .setScale(scale);
    }

    static SchemaElement date(SchemaElement element) {
        return annotate(element, LogicalType.DATE(new DateType()), ConvertedType.DATE);
    }

    static SchemaElement time(SchemaElement element) {
        TimeUnit unit = TimeUnit.MILLIS(new MilliSeconds());
        return annotate(element, LogicalType.TIME(new TimeType(true, unit)), ConvertedType.TIME_MILLIS);
    }

    static SchemaElement timestamp(SchemaElement element, int precision, boolean isInstant) {
        boolean millis = precision <= 3;
        TimeUnit unit = millis ? TimeUnit.MILLIS(new MilliSeconds()) : TimeUnit.MICROS(new MicroSeconds());
        return annotate(
                element,
                LogicalType.TIMESTAMP(new TimestampType(isInstant, unit)),
                millis ? ConvertedType.TIMESTAMP_MILLIS : ConvertedType.TIMESTAMP_MICROS);
    }

    static SchemaElement list(SchemaElement element) {
        return annotate(element, LogicalType.LIST(new ListType()), ConvertedType.LIST);
    }

    static SchemaElement map(SchemaElement element) {
        return annotate(element, LogicalType.MAP(new MapType()), ConvertedType.MAP);
    }

    private static SchemaElement annotate(SchemaElement element, LogicalType logical, ConvertedType converted) {
        return element.setLogicalType(logical).setConverted_type(converted);
    }
}
