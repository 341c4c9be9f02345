package dev.skiff.storage.write.shred;

import dev.skiff.storage.format.slots.SlotAssigner;
import dev.skiff.storage.format.variant.VariantShredder;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** The form that a column, or a field of one, has in one file. */
sealed interface StoredColumn {
    DataType type();

    Vector convert(Vector values);

    /** A column that the format takes as it is. */
    record Unchanged(DataType type) implements StoredColumn {
        @Override
        public Vector convert(Vector values) {
            return values;
        }
    }

    /** A VARIANT with typed columns. */
    record Shredded(RowType type) implements StoredColumn {
        @Override
        public Vector convert(Vector values) {
            return VariantShredder.shred((BytesVector) values.flatten(), type);
        }
    }

    /** A MAP in slots. */
    record Slotted(SlotAssigner slots) implements StoredColumn {
        @Override
        public DataType type() {
            return slots.type();
        }

        @Override
        public Vector convert(Vector values) {
            return slots.assign((ListVector) values.flatten());
        }
    }

    /** A ROW with variants in it. */
    record Fields(RowType type, List<StoredColumn> fields) implements StoredColumn {
        @Override
        public Vector convert(Vector values) {
            RowVector rows = (RowVector) values.flatten();
            List<FlatVector> stored = new ArrayList<>();
            for (StoredColumn field : fields) {
                stored.add(field.convert(rows.extract(stored.size())).flatten());
            }
            return new RowVector(type, stored, rows.validity(), rows.size());
        }
    }
}
