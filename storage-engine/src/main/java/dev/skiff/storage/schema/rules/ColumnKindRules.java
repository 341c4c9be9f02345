package dev.skiff.storage.schema.rules;

import dev.skiff.storage.schema.DedicatedColumns;
import dev.skiff.storage.schema.RowTracking;
import dev.skiff.storage.schema.ShreddingOptions;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.ColumnDirectives;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.ListType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** What Paimon asks of a table with a VARIANT, a BLOB, a VECTOR or a map in slots, or would fail on at its first row. */
final class ColumnKindRules {
    private static final String FORMAT = "file.format";
    private static final String CODEC = "file.compression";

    private ColumnKindRules() {}

    static void check(TableSchema schema) {
        ShreddingOptions shredding = new ShreddingOptions(schema.options());
        for (Field column : schema.rowType().fields()) {
            DataType type = column.type();
            boolean hasVector = type.find(ColumnKindRules::isVector).isPresent();
            if (type.contains(TypeKind.VARIANT)) {
                checkOnly(schema, FORMAT, List.of("parquet"), "The VARIANT in the column '" + column.name() + "'");
            }
            if (hasVector) {
                checkVectors(schema, column);
            }
            if (type.contains(TypeKind.BLOB)) {
                checkBlob(schema, column);
            }
            if (hasVector || type.contains(TypeKind.VARIANT) || type.contains(TypeKind.BLOB)) {
                checkUses(schema, column);
            }
            if (shredding.hasSlots(column)) {
                checkSlots(schema, column);
            }
        }
        if (!schema.options().string(DedicatedColumns.VECTOR_FORMAT, "").isBlank()) {
            schema.options().choice(DedicatedColumns.VECTOR_FORMAT, List.of("parquet", "avro"));
            refuseIf(
                    !RowTracking.spreadsRows(schema)
                            || schema.rowType().fields().stream()
                                    .allMatch(column -> DedicatedColumns.contains(column, schema)),
                    "The option '" + DedicatedColumns.VECTOR_FORMAT + "' needs '" + RowTracking.EVOLUTION
                            + "' = 'true', and a column that is no VECTOR or BLOB");
        }
        checkListed(schema, "vector-field", "VECTOR", ColumnKindRules::isVector);
        checkListed(schema, "blob-field", "BLOB", type -> type.contains(TypeKind.BLOB));
        checkListed(schema, "blob-descriptor-field", "BLOB", type -> type.kind() == TypeKind.BLOB);
        String ratio = "variant.shredding.minFieldCardinalityRatio";
        if (schema.rowType().contains(TypeKind.VARIANT)
                && !(shredding.leastShare() >= 0 && shredding.leastShare() <= 1)) {
            throw schema.options().invalid(ratio, "between 0 and 1");
        }
    }

    /** A shape that a statement gives must be for a column. One that a later ALTER leaves without it does no harm. */
    static void checkGiven(Map<String, String> given, TableSchema schema) {
        new ShreddingOptions(new TableOptions(given)).givenShapes().ifPresent(shapes -> {
            ColumnRules.checkNames(shapes, "");
            for (String name : shapes.names()) {
                int position = schema.rowType().indexOf(name);
                refuseIf(
                        position < 0 || schema.rowType().field(position).type().kind() != TypeKind.VARIANT,
                        "The option '" + ShreddingOptions.SHAPES + "' names '" + name
                                + "', which is no VARIANT column");
            }
        });
    }

    private static void checkVectors(TableSchema schema, Field column) {
        String subject = "The VECTOR in the column '" + column.name() + "'";
        checkOnly(schema, FORMAT, List.of("parquet", "avro"), subject);
        refuseIf(
                column.type()
                        .find(type -> type instanceof ArrayType array && array.isVector() && !isNumberOrFlag(array))
                        .isPresent(),
                subject + " can hold only integers, FLOAT, DOUBLE or BOOLEAN");
        String key = ColumnDirectives.dimensionOption(column.name());
        if (column.type() instanceof ArrayType array
                && array.isVector()
                && schema.options().integer(key, array.dimension()) != array.dimension()) {
            throw schema.options().invalid(key, "the vector's length of " + array.dimension());
        }
    }

    private static void checkBlob(TableSchema schema, Field column) {
        DataType type = column.type();
        DataType held =
                type instanceof ArrayType array ? array.element() : type instanceof MapType map ? map.value() : type;
        String subject = "The BLOB column '" + column.name() + "' ";
        refuseIf(held.kind() != TypeKind.BLOB, subject + "must be a BLOB itself, or an ARRAY or MAP of them");
        refuseIf(
                type instanceof MapType map
                        && !(map.key() instanceof StringType)
                        && !map.key().kind().isInteger(),
                subject + "needs keys that are integers or strings");
        refuseIf(
                schema.rowType().types().stream().allMatch(other -> other.contains(TypeKind.BLOB)),
                subject + "needs a column of another type beside it");
        refuseIf(
                !schema.hasPrimaryKey() && !schema.options().flag("data-evolution.enabled"),
                subject + "needs the options 'data-evolution.enabled' and 'row-tracking.enabled' = 'true'");
    }

    /** Such a value has no order, and cannot be spelled as a default or combined with another. */
    private static void checkUses(TableSchema schema, Field column) {
        TableOptions options = schema.options();
        String subject = "The " + column.type() + " column '" + column.name() + "' cannot ";
        refuseIf(column.defaultText() != null, subject + "have a default");
        refuseIf(
                column.type()
                        .find(type -> type instanceof ListType list
                                && !(list instanceof ArrayType)
                                && ((RowType) list.entryType())
                                        .field(0)
                                        .type()
                                        .find(key -> !key.kind().isComparable())
                                        .isPresent())
                        .isPresent(),
                subject + "have keys that do not compare");
        refuseIf(options.list("sequence.field").contains(column.name()), subject + "be in 'sequence.field'");
        refuseIf(options.has("fields." + column.name() + ".sequence-group"), subject + "order a sequence group");
        String function = options.string("fields." + column.name() + ".aggregate-function", "")
                .toLowerCase(Locale.ROOT);
        refuseIf(
                (isVector(column.type()) || !column.type().kind().isNested())
                        && !function.matches("|(first|last)_\\w*value"),
                subject + "have the aggregate function " + function);
    }

    private static void checkSlots(TableSchema schema, Field column) {
        MapType map = (MapType) column.type();
        String subject = "The shared-shredding map '" + column.name() + "'";
        refuseIf(
                !(map.key() instanceof StringType key) || key.fixed() || map.keyNullable(),
                subject + " must be declared as MAP<STRING NOT NULL, ...>");
        refuseIf(
                schema.rowType().contains(TypeKind.VARIANT) || schema.rowType().contains(TypeKind.MULTISET),
                subject + " cannot be in a table with a VARIANT or a MULTISET");
        refuseIf(
                map.contains(TypeKind.BLOB)
                        || map.find(ColumnKindRules::isVector).isPresent(),
                subject + " cannot hold a BLOB or a VECTOR");
        refuseIf(schema.bucketCount() == -2, subject + " cannot be in a table with postponed buckets");
        checkOnly(schema, FORMAT, List.of("parquet", "orc"), subject);
        checkOnly(schema, CODEC, List.of("zstd", "lz4", "none"), subject);
    }

    /** Checks an option of data files, with its forms for levels and for the changelog. */
    private static void checkOnly(TableSchema schema, String option, List<String> allowed, String subject) {
        for (String key : List.of(option, option + ".per.level", "changelog-" + option)) {
            List<String> values = new ArrayList<>(schema.options().list(key));
            values.replaceAll(
                    value -> value.substring(value.indexOf(':') + 1).strip().toLowerCase(Locale.ROOT));
            refuseIf(
                    !allowed.containsAll(values),
                    subject + " needs '" + key + "' to be " + String.join(" or ", allowed) + ", not '"
                            + schema.options().string(key, "") + "'");
        }
    }

    private static void checkListed(TableSchema schema, String option, String kind, Predicate<DataType> fits) {
        for (String name : schema.options().list(option)) {
            int position = schema.rowType().indexOf(name);
            refuseIf(
                    position < 0 || !fits.test(schema.rowType().field(position).type()),
                    "The option '" + option + "' names '" + name + "', which is no " + kind + " column");
        }
    }

    private static boolean isVector(DataType type) {
        return type instanceof ArrayType array && array.isVector();
    }

    private static boolean isNumberOrFlag(ArrayType vector) {
        TypeKind kind = vector.element().kind();
        return kind.isInteger() || kind.isApproximate() || kind == TypeKind.BOOLEAN;
    }

    private static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw ColumnRules.invalid(message);
        }
    }
}
