package dev.skiff.storage.write.shred;

import dev.skiff.storage.schema.ShreddingOptions;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.VariantType;
import dev.skiff.storage.type.variant.Variant;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts what some variants have at one place in them, to find the shape that is worth shredding: that of most. */
final class ShapeTally {
    private final Map<Variant.Kind, Integer> kinds = new EnumMap<>(Variant.Kind.class);
    private final Map<String, ShapeTally> fields = new TreeMap<>();
    private @Nullable ShapeTally elements;
    private int count;
    private int wholeDigits;
    private int scale;

    /** What the table's options allow the variants of one file together. */
    static final class Limits {
        /** Each level is up to three in Parquet's schema, which readers take only to some depth. */
        private static final int DEEPEST = 50;

        private final int depth;
        private final double share;
        private int columns;

        Limits(ShreddingOptions shredding) {
            TableOptions options = shredding.table();
            depth = Math.min(DEEPEST, options.integer("variant.shredding.maxSchemaDepth", DEEPEST));
            share = shredding.leastShare();
            columns = options.integer("variant.shredding.maxSchemaWidth", 300);
        }
    }

    void add(Variant value, Limits limits) {
        add(value, limits.depth);
    }

    /** VARIANT where nothing is worth a column. Takes its columns from the limits. */
    DataType shape(Limits limits) {
        return shape(Math.max(1, limits.share * count), limits);
    }

    private void add(Variant value, int levels) {
        Variant.Kind kind = value.kind();
        count++;
        if (kind == Variant.Kind.INTEGER || kind == Variant.Kind.DECIMAL) {
            BigDecimal number = value.decimalValue();
            wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
            scale = Math.max(scale, number.scale());
            kinds.merge(Variant.Kind.DECIMAL, 1, Integer::sum);
        } else if (kind != Variant.Kind.NULL) {
            kinds.merge(kind, 1, Integer::sum);
        }
        int members = levels > 0 && (kind == Variant.Kind.OBJECT || kind == Variant.Kind.ARRAY) ? value.size() : 0;
        for (int position = 0; position < members; position++) {
            ShapeTally member = kind == Variant.Kind.ARRAY
                    ? elements()
                    : fields.computeIfAbsent(value.name(position), name -> new ShapeTally());
            member.add(value.member(position), levels - 1);
        }
    }

    private ShapeTally elements() {
        if (elements == null) {
            elements = new ShapeTally();
        }
        return elements;
    }

    private DataType shape(double leastCount, Limits limits) {
        limits.columns--;
        if (kinds.isEmpty() || limits.columns <= 0) {
            return VariantType.VARIANT;
        }
        DataType shape = switch (Collections.max(kinds.entrySet(), Map.Entry.comparingByValue())
                .getKey()) {
            case BOOLEAN -> SimpleType.BOOLEAN;
            case INTEGER, DECIMAL -> number();
            case FLOAT -> SimpleType.FLOAT;
            case DOUBLE -> SimpleType.DOUBLE;
            case STRING -> StringType.STRING;
            case BINARY -> BinaryType.BYTES;
            case ARRAY -> elements == null ? VariantType.VARIANT : new ArrayType(elements.shape(leastCount, limits));
            case OBJECT -> object(leastCount, limits);
            case NULL, DATE, TIMESTAMP, INSTANT, UUID -> VariantType.VARIANT;
        };
        limits.columns -= shape.kind().hasStatistics() ? 1 : 0;
        return shape;
    }

    private DataType number() {
        if (scale == 0 && wholeDigits <= DecimalType.MAX_LONG_PRECISION + 1) {
            return SimpleType.BIGINT;
        }
        boolean fitsLong = wholeDigits + scale <= DecimalType.MAX_LONG_PRECISION;
        return new DecimalType(fitsLong ? DecimalType.MAX_LONG_PRECISION : DecimalType.MAX_PRECISION, scale);
    }

    /** The most frequent fields get columns first. Paimon reads no blank name, and may match names without their case. */
    private DataType object(double leastCount, Limits limits) {
        List<Map.Entry<String, ShapeTally>> candidates = new ArrayList<>(fields.entrySet());
        candidates.sort(Comparator.comparingInt(field -> -field.getValue().count));
        Set<String> taken = new HashSet<>();
        List<Field> chosen = new ArrayList<>();
        for (Map.Entry<String, ShapeTally> field : candidates) {
            String name = field.getKey();
            if (field.getValue().count >= leastCount
                    && limits.columns > 0
                    && !name.isBlank()
                    && taken.add(name.toLowerCase(Locale.ROOT))) {
                chosen.add(new Field(name, field.getValue().shape(leastCount, limits)));
            }
        }
        chosen.sort(Comparator.comparing(Field::name));
        return chosen.isEmpty() ? VariantType.VARIANT : new RowType(chosen);
    }
}
