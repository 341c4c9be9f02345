package dev.skiff.storage.format.parquet.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.format.variant.StoredVariant;
import dev.skiff.storage.format.variant.VariantShredder;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.ListVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Takes some rows of a column apart into the levels and values of its leaves. */
record Shredder(List<ChunkWriter> leaves, int rows, PagePacker packer) {
    private static final int ENDED = -1;

    /**
     * The entries that some rows have at one node of the schema.
     *
     * @param positions for each entry, its row in the node's vector; or ENDED, if a NULL or an empty list above ends it
     */
    record Entries(int[] repetitions, int[] definitions, int[] positions, int count) {}

    void write(SchemaNode column, Vector vector) {
        if (column instanceof SchemaNode.Leaf leaf && !vector.mayHaveNulls()) {
            leaves.get(leaf.index()).add(vector.flatten(), packer);
            return;
        }
        int[] positions = new int[rows];
        Arrays.setAll(positions, row -> row);
        write(column, vector, new Entries(new int[rows], new int[rows], positions, rows));
    }

    private void write(SchemaNode node, Vector vector, Entries above) {
        Entries entries = withNulls(node, vector, above);
        if (node instanceof SchemaNode.Leaf leaf) {
            int[] present = new int[entries.count()];
            int count = 0;
            for (int i = 0; i < entries.count(); i++) {
                present[count] = entries.positions()[i];
                count += entries.positions()[i] == ENDED ? 0 : 1;
            }
            leaves.get(leaf.index()).add(entries, vector.gather(present, count).flatten(), rows, packer);
        } else if (node instanceof SchemaNode.Group group) {
            FlatVector flat = vector.flatten();
            RowVector fields = flat instanceof BytesVector variants
                    ? VariantShredder.shred(variants, StoredVariant.PLAIN)
                    : (RowVector) flat;
            for (int i = 0; i < group.fields().size(); i++) {
                write(group.fields().get(i), fields.field(i), entries);
            }
        } else {
            ListVector lists = (ListVector) vector.flatten();
            write(((SchemaNode.Sequence) node).entry(), lists.entries(), elements(node.levels(), lists, entries));
        }
    }

    private static Entries withNulls(SchemaNode node, Vector vector, Entries above) {
        int[] definitions = above.definitions().clone();
        int[] positions = above.positions().clone();
        int level = node.levels().definition();
        for (int i = 0; i < above.count(); i++) {
            if (positions[i] == ENDED) {
                continue;
            }
            if (!vector.isNull(positions[i])) {
                definitions[i] = level;
            } else if (node.levels().optional()) {
                positions[i] = ENDED;
            } else {
                throw nullNotAllowed(node);
            }
        }
        return new Entries(above.repetitions(), definitions, positions, above.count());
    }

    private static Entries elements(SchemaNode.Levels levels, ListVector lists, Entries above) {
        int count = 0;
        for (int i = 0; i < above.count(); i++) {
            int list = above.positions()[i];
            count = Math.addExact(count, list == ENDED ? 1 : Math.max(1, lists.length(list)));
        }
        Entries below = new Entries(new int[count], new int[count], new int[count], count);
        for (int i = 0, next = 0; i < above.count(); i++) {
            int list = above.positions()[i];
            int length = list == ENDED ? 0 : lists.length(list);
            below.definitions()[next] = above.definitions()[i];
            below.positions()[next] = ENDED;
            for (int element = 0; element < length; element++) {
                below.repetitions()[next + element] = levels.repetition() + 1;
                below.definitions()[next + element] = levels.definition() + 1;
                below.positions()[next + element] = lists.start(list) + element;
            }
            below.repetitions()[next] = above.repetitions()[i];
            next += Math.max(1, length);
        }
        return below;
    }

    private static SkiffException nullNotAllowed(SchemaNode node) {
        List<String> path = node.firstLeaf().path();
        String column = "column `" + path.get(0) + "`";
        return new SkiffException(
                ErrorCode.NULL_NOT_ALLOWED,
                node.name().equals(path.get(0))
                        ? "The " + column + " cannot be NULL"
                        : "The " + node.name() + " of a value in the " + column + " cannot be NULL");
    }
}
