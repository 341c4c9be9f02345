package dev.skiff.storage.format.parquet.meta;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.format.StoredNames;
import dev.skiff.storage.format.parquet.encoding.StoredType;
import dev.skiff.storage.format.parquet.meta.SchemaNode.Group;
import dev.skiff.storage.format.parquet.meta.SchemaNode.Leaf;
import dev.skiff.storage.format.parquet.meta.SchemaNode.Levels;
import dev.skiff.storage.format.parquet.meta.SchemaNode.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** The tree that a footer's flat list of schema elements stands for. */
public final class FileSchema {
    private static final int MAX_DEPTH = 200;

    private final List<SchemaElement> elements;
    private final List<Leaf> leaves = new ArrayList<>();
    private final Map<String, SchemaNode> columns = new HashMap<>();
    private final List<String> path = new ArrayList<>();
    private final Group root;
    private final StoredNames names;
    private int next;

    public FileSchema(List<SchemaElement> elements) {
        this.elements = elements;
        root = group(take(), Levels.ROOT);
        Corruption.check(next == elements.size(), "its schema has elements that belong to no column");
        names = root.names();
        for (SchemaNode column : root.fields()) {
            columns.putIfAbsent(column.name(), column);
        }
    }

    public Group root() {
        return root;
    }

    public StoredNames names() {
        return names;
    }

    public List<Leaf> leaves() {
        return leaves;
    }

    public @Nullable SchemaNode column(String name) {
        return columns.get(name);
    }

    private SchemaElement take() {
        Corruption.check(next < elements.size(), "its schema ends too early");
        return elements.get(next++);
    }

    private SchemaNode field(Levels parent) {
        SchemaElement element = enter();
        SchemaNode node;
        if (element.getRepetition_type() == FieldRepetitionType.REPEATED) {
            Levels levels = parent.ofField(false);
            node = new Sequence(element.getName(), levels, value(element, levels.ofElement()), false);
        } else {
            node = value(element, parent.ofField(element.getRepetition_type() == FieldRepetitionType.OPTIONAL));
        }
        leave();
        return node;
    }

    private SchemaNode value(SchemaElement element, Levels levels) {
        if (element.getNum_children() == 0 && element.isSetType()) {
            Leaf leaf = new Leaf(List.copyOf(path), levels, leaves.size(), StoredType.of(element));
            leaves.add(leaf);
            return leaf;
        }
        boolean wrapsRepeated = element.getNum_children() == 1
                && next < elements.size()
                && elements.get(next).getRepetition_type() == FieldRepetitionType.REPEATED;
        return wrapsRepeated && (isList(element) || isMap(element))
                ? sequence(element, levels)
                : group(element, levels);
    }

    private Sequence sequence(SchemaElement outer, Levels levels) {
        SchemaElement repeated = enter();
        boolean isMap = isMap(outer) && repeated.getNum_children() == 2;
        SchemaNode entry;
        if (isMap) {
            entry = group(repeated, levels.ofElement());
        } else if (isElementItself(repeated, outer)) {
            entry = value(repeated, levels.ofElement());
        } else {
            entry = field(levels.ofElement());
        }
        leave();
        return new Sequence(outer.getName(), levels, entry, isMap);
    }

    /** The format's rules for the lists of old writers, which have no level between the list and its elements. */
    private boolean isElementItself(SchemaElement repeated, SchemaElement outer) {
        return repeated.getNum_children() != 1
                || (next < elements.size() && elements.get(next).getRepetition_type() == FieldRepetitionType.REPEATED)
                || repeated.getName().equals("array")
                || repeated.getName().equals(outer.getName() + "_tuple");
    }

    private Group group(SchemaElement element, Levels levels) {
        Corruption.check(element.getNum_children() > 0, "its schema has a group without fields");
        List<SchemaNode> fields = new ArrayList<>();
        for (int i = 0; i < element.getNum_children(); i++) {
            fields.add(field(levels));
        }
        return new Group(element.getName(), levels, fields);
    }

    private SchemaElement enter() {
        SchemaElement element = take();
        Corruption.check(
                element.isSetRepetition_type(), "its schema has a field that is neither required nor optional");
        Corruption.check(path.size() < MAX_DEPTH, "its schema is nested more than " + MAX_DEPTH + " deep");
        path.add(element.getName());
        return element;
    }

    private void leave() {
        path.remove(path.size() - 1);
    }

    private static boolean isList(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.LIST
                || (element.isSetLogicalType() && element.getLogicalType().isSetLIST());
    }

    private static boolean isMap(SchemaElement element) {
        return element.getConverted_type() == ConvertedType.MAP
                || element.getConverted_type() == ConvertedType.MAP_KEY_VALUE
                || (element.isSetLogicalType() && element.getLogicalType().isSetMAP());
    }
}
