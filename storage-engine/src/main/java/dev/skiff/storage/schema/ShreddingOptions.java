package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.slots.SlotAssigner;
import dev.skiff.storage.format.variant.StoredVariant;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** What a table's options say about shredding its VARIANT and MAP columns in new files. */
public record ShreddingOptions(TableOptions table) {
    public static final String SHAPES = "variant.shreddingSchema";

    public boolean shredsAnyOf(RowType columns) {
        for (Field column : columns.fields()) {
            if (hasSlots(column)
                    || (column.type().contains(TypeKind.VARIANT)
                            && (infersShapes() || givenShape(column).isPresent()))) {
                return true;
            }
        }
        return false;
    }

    /** How many of a file's first rows decide its columns. */
    public int sampleRows() {
        return table.integer("variant.shredding.maxInferBufferRow", 4096);
    }

    /** The share of those rows that must have a field for it to be shredded. */
    public double leastShare() {
        return Double.parseDouble(table.string("variant.shredding.minFieldCardinalityRatio", "0.1"));
    }

    public boolean infersShapes() {
        return shapesText().isEmpty() && table.flag("variant.inferShreddingSchema");
    }

    /** The shapes that the options give, as the fields of a ROW that are named after their columns. */
    public Optional<RowType> givenShapes() {
        try {
            Optional<RowType> shapes =
                    shapesText().map(text -> TypeJson.decodeShape(Json.parse(text.getBytes(StandardCharsets.UTF_8))));
            shapes.ifPresent(row -> row.types().forEach(StoredVariant::of));
            return shapes;
        } catch (IllegalArgumentException e) {
            throw new SkiffException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The option '" + SHAPES + "' must be the JSON of a ROW with a field for each VARIANT column: "
                            + e.getMessage(),
                    e);
        }
    }

    public Optional<DataType> givenShape(Field column) {
        return column.type().kind() != TypeKind.VARIANT
                ? Optional.empty()
                : givenShapes()
                        .filter(shapes -> shapes.indexOf(column.name()) >= 0)
                        .map(shapes ->
                                shapes.field(shapes.indexOf(column.name())).type());
    }

    /** Whether the column is a map with the layout {@code shared-shredding}. */
    public boolean hasSlots(Field column) {
        return column.type() instanceof MapType
                && !table.choice(mapKey(column, "storage-layout"), List.of("default", "shared-shredding"))
                        .equals("default");
    }

    public int mostSlots(Field column) {
        return table.integer(mapKey(column, "shared-shredding.max-columns"), 256);
    }

    public SlotAssigner.Placement placement(Field column) {
        return table.choice(mapKey(column, "shared-shredding.column-placement-policy"), SlotAssigner.Placement.LRU);
    }

    private Optional<String> shapesText() {
        return table.string(SHAPES);
    }

    private static String mapKey(Field column, String rest) {
        return "fields." + column.name() + ".map." + rest;
    }
}
