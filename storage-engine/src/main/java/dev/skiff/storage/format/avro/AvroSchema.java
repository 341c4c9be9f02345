package dev.skiff.storage.format.avro;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** The Avro schema that Paimon gives to a table's columns. */
final class AvroSchema {
    private int records;

    private AvroSchema() {}

    static Schema of(RowType columns) {
        return new AvroSchema().record(columns);
    }

    private Schema record(RowType row) {
        String name = records++ == 0 ? "record" : "record_" + records;
        List<Schema.Field> fields = new ArrayList<>();
        for (Field field : row.fields()) {
            if (!NameValidator.UTF_VALIDATOR.validate(field.name()).isOK()) {
                throw unsupported(field, "a name may have only letters, digits and underscores, and no digit first");
            }
            fields.add(new Schema.Field(
                    field.name(), nullable(field), null, field.nullable() ? JsonProperties.NULL_VALUE : null));
        }
        return Schema.createRecord(name, null, "org.apache.paimon.avro.generated", false, fields);
    }

    private Schema nullable(Field field) {
        Schema values = describe(field);
        return field.nullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), values) : values;
    }

    private Schema describe(Field field) {
        DataType type = field.type();
        return switch (type.kind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case TINYINT, SMALLINT, INT -> Schema.create(Schema.Type.INT);
            case BIGINT -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case DECIMAL ->
                LogicalTypes.decimal(((DecimalType) type).precision(), ((DecimalType) type).scale())
                        .addToSchema(Schema.create(Schema.Type.BYTES));
            case STRING -> Schema.create(Schema.Type.STRING);
            case BINARY -> Schema.create(Schema.Type.BYTES);
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case TIME -> LogicalTypes.timeMillis().addToSchema(Schema.create(Schema.Type.INT));
            case TIMESTAMP, TIMESTAMP_LTZ ->
                timestamp(field, (TimestampType) type).addToSchema(Schema.create(Schema.Type.LONG));
            case ARRAY ->
                Schema.createArray(nullable(
                        new Field(field.name(), ((ArrayType) type).element(), ((ArrayType) type).elementNullable())));
            case MAP, MULTISET -> map(field, (RowType) ((ListType) type).entryType());
            case ROW -> record((RowType) type);
            case INTERVAL_MONTHS, INTERVAL_MICROS, NULL, VARIANT, BLOB, OPAQUE ->
                throw unsupported(field, "the format has no type " + type);
        };
    }

    private Schema map(Field field, RowType pair) {
        return pair.field(0).type().kind() == TypeKind.STRING
                ? Schema.createMap(nullable(pair.field(1).withName(field.name())))
                : new LogicalType("map").addToSchema(Schema.createArray(record(pair)));
    }

    /** Paimon uses the two families of names the other way round than Avro means them. */
    private static LogicalType timestamp(Field field, TimestampType type) {
        if (type.precision() > TimestampType.MAX_LONG_PRECISION) {
            throw unsupported(field, "a timestamp may have a precision of at most 6");
        }
        if (type.precision() <= 3) {
            return type.localZone() ? LogicalTypes.localTimestampMillis() : LogicalTypes.timestampMillis();
        }
        return type.localZone() ? LogicalTypes.localTimestampMicros() : LogicalTypes.timestampMicros();
    }

    private static SkiffException unsupported(Field field, String reason) {
        return new SkiffException(ErrorCode.UNSUPPORTED, "An Avro file cannot store `" + field.name() + "`: " + reason);
    }
}
