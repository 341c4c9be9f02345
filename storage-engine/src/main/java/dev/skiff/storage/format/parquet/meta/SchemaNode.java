package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.format.parquet.encoding.StoredType;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a file's schema, shaped as our types are: the several ways in which Parquet spells a list are one here. */
public sealed interface SchemaNode {
    String name();

    Levels levels();

    /** The type in which the node is read when nobody asks for another. */
    DataType naturalType();

    default StoredNames names() {
        if (this instanceof Group group) {
            return StoredNames.of(
                    group.fields().stream().map(SchemaNode::name).toList(), group.fields(), SchemaNode::names);
        }
        return this instanceof Sequence list ? StoredNames.listOf(list.entry().names()) : StoredNames.SCALAR;
    }

    /** The first leaf at or below the node. Its levels, like those of any other, tell the node's shape. */
    Leaf firstLeaf();

    /**
     * How a node shows in the levels of a leaf below it.
     *
     * @param repetition the number of lists around the node; an entry with a higher level continues the same value
     * @param slot the definition level from which the innermost of those lists has an element here, perhaps NULL
     * @param definition the level from which the node is not NULL
     */
    record Levels(int repetition, int slot, int definition, boolean optional) {
        static final Levels ROOT = new Levels(0, 0, 0, false);

        Levels ofField(boolean isOptional) {
            return new Levels(repetition, slot, isOptional ? definition + 1 : definition, isOptional);
        }

        Levels ofElement() {
            return new Levels(repetition + 1, definition + 1, definition + 1, false);
        }
    }

    /**
     * A column that has pages.
     *
     * @param index the position of its chunk in each row group
     */
    record Leaf(List<String> path, Levels levels, int index, StoredType type) implements SchemaNode {
        @Override
        public String name() {
            return path.get(path.size() - 1);
        }

        @Override
        public DataType naturalType() {
            return type.natural();
        }

        @Override
        public Leaf firstLeaf() {
            return this;
        }
    }

    /** Named fields, of which there is at least one. */
    record Group(String name, Levels levels, List<SchemaNode> fields) implements SchemaNode {
        public @Nullable SchemaNode find(String fieldName) {
            for (SchemaNode field : fields) {
                if (field.name().equals(fieldName)) {
                    return field;
                }
            }
            return null;
        }

        @Override
        public RowType naturalType() {
            return new RowType(fields.stream()
                    .map(field -> new Field(
                            field.name(), field.naturalType(), field.levels().optional()))
                    .toList());
        }

        @Override
        public Leaf firstLeaf() {
            return fields.get(0).firstLeaf();
        }
    }

    /** A list; or a map, whose entry is a group of key and value. */
    record Sequence(String name, Levels levels, SchemaNode entry, boolean isMap) implements SchemaNode {
        @Override
        public DataType naturalType() {
            DataType entryType = entry.naturalType();
            if (isMap && entryType instanceof RowType pair) {
                return new MapType(
                        pair.field(0).type(),
                        true,
                        pair.field(1).type(),
                        pair.field(1).nullable());
            }
            return new ArrayType(entryType, entry.levels().optional());
        }

        @Override
        public Leaf firstLeaf() {
            return entry.firstLeaf();
        }
    }
}
