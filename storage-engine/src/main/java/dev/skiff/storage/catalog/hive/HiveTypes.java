package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.MultisetType;
import dev.skiff.storage.type.OpaqueType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TimestampType;
import dev.skiff.storage.type.VariantType;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Hive's names for Paimon's types. Only other programs read them: Skiff and Paimon take a table's types from its files. */
final class HiveTypes {
    private static final int LONGEST_CHAR = 255;
    private static final int LONGEST_VARCHAR = 65_535;

    private static final Set<SimpleType> PLAIN = EnumSet.of(
            SimpleType.BOOLEAN,
            SimpleType.TINYINT,
            SimpleType.SMALLINT,
            SimpleType.INT,
            SimpleType.BIGINT,
            SimpleType.FLOAT,
            SimpleType.DOUBLE,
            SimpleType.DATE);

    private HiveTypes() {}

    static String of(DataType type) {
        if (type instanceof StringType text) {
            boolean fits = text.length() <= (text.fixed() ? LONGEST_CHAR : LONGEST_VARCHAR);
            return fits ? (text.fixed() ? "char(" : "varchar(") + text.length() + ")" : "string";
        } else if (type instanceof DecimalType decimal) {
            return "decimal(" + decimal.precision() + "," + decimal.scale() + ")";
        } else if (type instanceof ArrayType array) {
            return "array<" + of(array.element()) + ">";
        } else if (type instanceof MultisetType multiset) {
            return "map<" + of(multiset.element()) + ",int>";
        } else if (type instanceof MapType map) {
            return "map<" + of(map.key()) + "," + of(map.value()) + ">";
        } else if (type instanceof RowType row) {
            return row.fields().stream()
                    .map(field -> field.name() + ":" + of(field.type()))
                    .collect(Collectors.joining(",", "struct<", ">"));
        } else if (type instanceof VariantType) {
            return "struct<value:binary,metadata:binary>";
        } else if (type instanceof OpaqueType || type == SimpleType.BLOB) {
            return "binary";
        } else if (type instanceof SimpleType simple && PLAIN.contains(simple)) {
            return simple.name().toLowerCase(Locale.ROOT);
        }
        // Hive 2 has no type for an instant, and every Hive reads one as a timestamp.
        return type instanceof TimestampType ? "timestamp" : type instanceof BinaryType ? "binary" : "string";
    }
}
