package dev.skiff.storage.schema;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TimeType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.TypeKind;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.avro.NameValidator;

/** The columns with which Paimon cannot open, write or read a table that has Avro files. */
final class AvroRules {
    private static final int MAX_TIME_PRECISION = 3;

    private AvroRules() {}

    static void check(TableSchema schema) {
        boolean avro = Stream.of("file.format", "file.format.per.level", "changelog-file.format")
                .anyMatch(key -> schema.options()
                        .string(key, "")
                        .toLowerCase(Locale.ROOT)
                        .contains("avro"));
        if (avro) {
            schema.rowType().fields().forEach(column -> check(RowType.of(column), column.name()));
        }
    }

    private static void check(DataType type, String column) {
        if (type instanceof RowType row) {
            for (Field field : row.fields()) {
                refuseIf(
                        !NameValidator.UTF_VALIDATOR.validate(field.name()).isOK(),
                        column,
                        "a name may have only letters, digits and underscores, and no digit first");
                check(field.type(), column);
            }
        } else if (type instanceof ListType list) {
            refuseIf(
                    list instanceof MultisetType multiset && multiset.element().kind() != TypeKind.STRING,
                    column,
                    "a MULTISET may hold only strings");
            check(list.entryType(), column);
        } else if (type instanceof TimestampType timestamp) {
            refuseIf(
                    timestamp.precision() > TimestampType.MAX_LONG_PRECISION,
                    column,
                    "a timestamp may have a precision of at most 6");
        } else if (type instanceof TimeType time) {
            refuseIf(time.precision() > MAX_TIME_PRECISION, column, "a time may have a precision of at most 3");
        }
    }

    private static void refuseIf(boolean wrong, String column, String rule) {
        if (wrong) {
            throw ColumnRules.invalid("The file format avro cannot store the column '" + column + "': " + rule);
        }
    }
}
