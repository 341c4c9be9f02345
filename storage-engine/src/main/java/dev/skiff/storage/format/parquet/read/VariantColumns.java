package dev.skiff.storage.format.parquet.read;

import dev.skiff.storage.format.parquet.meta.Footer;
import dev.skiff.storage.format.parquet.meta.SchemaNode;
import dev.skiff.storage.format.parquet.read.NestedLeafReader.Entries;
import dev.skiff.storage.format.variant.StoredVariant;
import dev.skiff.storage.format.variant.VariantAssembler;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.VariantType;
import dev.skiff.storage.vector.RowVector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.format.ColumnMetaData;
import org.jspecify.annotations.Nullable;

/** Reads a VARIANT from as few of its columns as hold the wanted parts in this file. */
final class VariantColumns {
    private static final List<List<String>> WHOLE = List.of(List.of());

    private final Footer footer;
    private boolean needsMetadata;

    private VariantColumns(Footer footer) {
        this.footer = footer;
    }

    static boolean isVariant(SchemaNode.Group group) {
        return group.find(StoredVariant.METADATA) instanceof SchemaNode.Leaf;
    }

    /** The function opens some of the group's columns as a ROW. */
    static NestedReader open(
            Footer footer, SchemaNode.Group group, VariantType type, Function<RowType, NestedReader> opener) {
        VariantColumns columns = new VariantColumns(footer);
        List<Field> fields = columns.ofPair(group, type.parts().isEmpty() ? WHOLE : type.parts());
        if (columns.needsMetadata) {
            fields.add(new Field(StoredVariant.METADATA, BinaryType.BYTES));
        }
        NestedReader stored = opener.apply(new RowType(fields));
        return (firstRow, offsets, count) -> {
            Entries read = stored.read(firstRow, offsets, count);
            return new Entries(
                    read.repetitions(), read.definitions(), VariantAssembler.assemble((RowVector) read.values()));
        };
    }

    /** Where objects are shredded, a pair's own value has none of their shredded fields. */
    private List<Field> ofPair(SchemaNode.Group pair, List<List<String>> paths) {
        boolean whole = paths.contains(List.<String>of());
        SchemaNode typed = pair.find(StoredVariant.TYPED_VALUE);
        List<Field> fields = new ArrayList<>();
        DataType wanted = typed == null ? null : ofTyped(typed, whole ? WHOLE : paths);
        if (wanted != null) {
            fields.add(new Field(StoredVariant.TYPED_VALUE, wanted));
        }
        boolean allShredded = !whole
                && typed instanceof SchemaNode.Group object
                && paths.stream().allMatch(path -> object.find(path.get(0)) != null);
        // A pair that is wanted whole keeps a column in any case, whose levels tell where its holder is.
        if (!allShredded
                && pair.find(StoredVariant.VALUE) instanceof SchemaNode.Leaf value
                && ((whole && fields.isEmpty()) || hasValues(value))) {
            fields.add(new Field(StoredVariant.VALUE, BinaryType.BYTES));
            needsMetadata |= hasValues(value);
        }
        return fields;
    }

    private @Nullable DataType ofTyped(SchemaNode typed, List<List<String>> paths) {
        boolean whole = paths.equals(WHOLE);
        if (typed instanceof SchemaNode.Group object) {
            List<Field> fields = new ArrayList<>();
            for (SchemaNode field : object.fields()) {
                List<List<String>> inside = whole
                        ? WHOLE
                        : paths.stream()
                                .filter(path -> path.get(0).equals(field.name()))
                                .map(path -> path.subList(1, path.size()))
                                .toList();
                DataType member = inside.isEmpty() ? null : ofMember(field, inside);
                if (member != null) {
                    fields.add(new Field(field.name(), member));
                }
            }
            return fields.isEmpty() ? null : new RowType(fields);
        }
        if (!whole) {
            return null;
        }
        DataType element = typed instanceof SchemaNode.Sequence array ? ofMember(array.entry(), WHOLE) : null;
        return element == null ? typed.naturalType() : new ArrayType(element);
    }

    /** A member that is no pair is read as it is, for the assembler to report. */
    private @Nullable DataType ofMember(SchemaNode member, List<List<String>> paths) {
        if (!(member instanceof SchemaNode.Group pair)) {
            return member.naturalType();
        }
        List<Field> fields = ofPair(pair, paths);
        return fields.isEmpty() ? null : new RowType(fields);
    }

    private boolean hasValues(SchemaNode.Leaf leaf) {
        for (Footer.Group group : footer.groups()) {
            ColumnMetaData chunk = group.chunks().get(leaf.index()).metadata;
            if (!chunk.isSetStatistics()
                    || !chunk.getStatistics().isSetNull_count()
                    || chunk.getStatistics().getNull_count() != chunk.getNum_values()) {
                return true;
            }
        }
        return false;
    }
}
