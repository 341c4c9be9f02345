package dev.skiff.storage.write.shred;

import dev.skiff.storage.format.slots.SlotAssigner;
import dev.skiff.storage.format.variant.StoredVariant;
import dev.skiff.storage.schema.ShreddingOptions;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Chooses the forms of one file's columns. */
final class ShreddingPlanner {
    private final ShreddingOptions options;
    private final ShapeTally.Limits limits;

    ShreddingPlanner(ShreddingOptions options) {
        this.options = options;
        limits = new ShapeTally.Limits(options);
    }

    /** The sample has the column's first values. */
    StoredColumn plan(Field column, Supplier<FlatVector> sample) {
        if (column.type() instanceof MapType map && options.hasSlots(column)) {
            ListVector maps = (ListVector) sample.get();
            int widest = 1;
            for (int row = 0; row < maps.size(); row++) {
                widest = Math.max(widest, maps.isNull(row) ? 0 : maps.length(row));
            }
            return new StoredColumn.Slotted(
                    new SlotAssigner(map, Math.min(widest, options.mostSlots(column)), options.placement(column)));
        }
        if (options.infersShapes() && column.type().contains(TypeKind.VARIANT)) {
            return infer(sample.get());
        }
        return options.givenShape(column)
                .<StoredColumn>map(shape -> new StoredColumn.Shredded(StoredVariant.of(shape)))
                .orElse(new StoredColumn.Unchanged(column.type()));
    }

    /** As in Paimon, variants in arrays and maps stay whole. */
    private StoredColumn infer(FlatVector sample) {
        if (sample instanceof RowVector rows) {
            List<StoredColumn> fields = new ArrayList<>();
            List<Field> stored = new ArrayList<>();
            for (Field field : ((RowType) rows.type()).fields()) {
                StoredColumn form = infer(rows.extract(fields.size()));
                fields.add(form);
                stored.add(field.withType(form.type()));
            }
            return new StoredColumn.Fields(new RowType(stored), fields);
        }
        if (sample.type().kind() != TypeKind.VARIANT) {
            return new StoredColumn.Unchanged(sample.type());
        }
        ShapeTally tally = new ShapeTally();
        for (int row = 0; row < sample.size(); row++) {
            if (!sample.isNull(row)) {
                tally.add(((BytesVector) sample).getVariant(row), limits);
            }
        }
        return new StoredColumn.Shredded(StoredVariant.of(tally.shape(limits)));
    }
}
