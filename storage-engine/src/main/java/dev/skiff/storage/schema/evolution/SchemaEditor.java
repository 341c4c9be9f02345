package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.SchemaChange.Position;
import dev.skiff.storage.schema.rules.ColumnOptions;
import dev.skiff.storage.schema.rules.ColumnRules;
import dev.skiff.storage.schema.rules.NewSchemas;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Applies the steps of one ALTER TABLE, in order, to a copy of a schema. */
public final class SchemaEditor {
    private final TableSchema original;
    private final boolean hasFiles;
    private final FieldIdCounter ids;
    private final List<String> primaryKeys;
    private RowType columns;
    private Map<String, String> options;
    private @Nullable String comment;

    public SchemaEditor(TableSchema original, boolean hasFiles) {
        this.original = original;
        this.hasFiles = hasFiles;
        this.ids = new FieldIdCounter(original.highestFieldId());
        this.primaryKeys = new ArrayList<>(original.primaryKeys());
        this.columns = original.rowType();
        this.options = new LinkedHashMap<>(original.options().asMap());
        this.comment = original.comment();
    }

    public TableSchema draft() {
        return new TableSchema(
                original.id(),
                columns,
                ids.highest(),
                original.partitionKeys(),
                primaryKeys,
                new TableOptions(options),
                comment,
                original.timeMillis());
    }

    public TableSchema result() {
        if (hasFiles
                && original.bucketCount() > 1
                && original.bucketKeyPositions().isEmpty()) {
            throw ColumnRules.invalid(
                    "This table has buckets but no 'bucket-key', which Paimon no longer accepts, and its rows do not lie where a key would put them. Copy it to a new table");
        }
        TableSchema next = draft();
        TypeChanges.checkReadableAs(original.rowType(), columns);
        FlinkColumns.checkChange(original, next);
        if (hasFiles) {
            OptionChanges.checkAlter(ColumnDirectives.withListsOf(next, original), next);
            next = OptionChanges.keepingLevels(original, next);
        }
        return NewSchemas.assemble(
                original.id() + 1,
                columns,
                ids,
                original.partitionKeys(),
                primaryKeys,
                next.options().asMap(),
                comment);
    }

    public void apply(SchemaChange change) {
        if (change instanceof SchemaChange.AddColumn add) {
            add(add);
        } else if (change instanceof SchemaChange.DropColumn drop) {
            drop(drop.path());
        } else if (change instanceof SchemaChange.RenameColumn rename) {
            rename(rename.path(), rename.newName());
        } else if (change instanceof SchemaChange.ChangeType retype) {
            editField(retype.path(), field -> changeType(retype.path(), field, retype.type()));
        } else if (change instanceof SchemaChange.ChangeNullability nullability) {
            editField(
                    nullability.path(), field -> changeNullability(nullability.path(), field, nullability.nullable()));
        } else if (change instanceof SchemaChange.MoveColumn move) {
            editSiblings(parent(move.path()), fields -> {
                String name = move(fields, last(move.path()), move.position());
                placeForFlink(parent(move.path()), fields, name, move.position() instanceof Position.Last);
            });
        } else if (change instanceof SchemaChange.SetColumnComment set) {
            editField(
                    set.path(),
                    field -> field.withComment(ColumnDirectives.checkedComment(field, set.comment(), options)));
        } else if (change instanceof SchemaChange.SetDefault set) {
            editField(set.path(), field -> field.withDefaultValue(set.literal()));
        } else if (change instanceof SchemaChange.SetComment set) {
            comment = set.comment();
        } else if (change instanceof SchemaChange.SetOption set && set.key().equals("primary-key")) {
            addKey(set);
        } else if (change instanceof SchemaChange.SetOption set) {
            if (set.key().equals("partition")) {
                throw ColumnRules.invalid("The option '" + set.key() + "' can only be given when a table is created");
            }
            options.put(set.key(), set.value());
        } else {
            options.remove(((SchemaChange.RemoveOption) change).key());
        }
    }

    /** This is how an empty branch gets a key that its table lacks. */
    private void addKey(SchemaChange.SetOption set) {
        if (hasFiles || !primaryKeys.isEmpty()) {
            throw ColumnRules.invalid(
                    "The option 'primary-key' can only be given to a table that has no key and no data");
        }
        for (String name : new TableOptions(Map.of(set.key(), set.value())).list(set.key())) {
            editField(List.of(name), column -> {
                if (primaryKeys.contains(column.name())) {
                    throw ColumnRules.invalid("The primary key names the column '" + column.name() + "' twice");
                }
                primaryKeys.add(column.name());
                return column.withNullable(false);
            });
        }
    }

    private void add(SchemaChange.AddColumn add) {
        Field column = add.parent().isEmpty()
                ? ColumnDirectives.apply(add.column(), options)
                : add.column()
                        .withComment(ColumnDirectives.checkedComment(
                                add.column(), add.column().comment(), options));
        String parent = String.join(".", add.parent());
        checkAddable(column, parent);
        editSiblings(add.parent(), fields -> {
            checkFree(fields, column.name(), Field.NO_ID);
            int position = position(fields, add.position());
            if (parent.isEmpty()
                    && add.position() instanceof Position.Last
                    && original.options().flag("add-column-before-partition")) {
                position = original.partitionKeys().stream()
                        .mapToInt(key -> find(fields, key))
                        .min()
                        .orElse(position);
            }
            fields.add(position, ids.assign(column));
            placeForFlink(
                    add.parent(),
                    fields,
                    column.name(),
                    add.position() instanceof Position.Last && position == fields.size() - 1);
        });
    }

    private void drop(List<String> path) {
        editSiblings(parent(path), fields -> {
            String name = fields.remove(find(fields, last(path))).name();
            if (fields.isEmpty()) {
                throw ColumnRules.invalid(
                        "The column '" + String.join(".", path) + "' is the last, and cannot be dropped");
            }
            if (path.size() == 1) {
                checkNoKey(name, "be dropped");
                placeForFlink(List.of(), fields, name, false);
                ColumnOptions.ownedBy(name, options).forEach(options::remove);
                ColumnDirectives.drop(name, options);
                ColumnOptions.mapNames(options, (key, named) -> {
                    if (named.equals(name)) {
                        throw ColumnRules.invalid(
                                "The column '" + name + "' cannot be dropped: the option '" + key + "' names it");
                    }
                    return named;
                });
            }
        });
    }

    private void rename(List<String> path, String newName) {
        editSiblings(parent(path), fields -> {
            int position = find(fields, last(path));
            Field field = fields.get(position);
            checkFree(fields, newName, field.id());
            fields.set(position, field.withName(newName));
            if (path.size() == 1) {
                if (original.partitionKeys().contains(field.name())) {
                    throw ColumnRules.invalid("The partition column '" + field.name() + "' cannot be renamed");
                }
                UnaryOperator<String> renamed = name -> name.equals(field.name()) ? newName : name;
                primaryKeys.replaceAll(renamed);
                options = ColumnOptions.mapNames(options, (key, name) -> renamed.apply(name));
                FlinkColumns.rename(options, field.name(), newName);
                ColumnDirectives.rename(field, newName, options);
            }
        });
    }

    /** Called while the columns are still those from before the edit. */
    private void placeForFlink(List<String> parent, List<Field> edited, String name, boolean last) {
        if (parent.isEmpty()) {
            options = FlinkColumns.placed(options, columns, new RowType(edited), name, last);
        }
    }

    private Field changeType(List<String> path, Field field, DataType wanted) {
        ColumnRules.checkNames(RowType.of(field.withType(wanted)), String.join(".", parent(path)));
        DataType type = retype(field.type(), wanted, String.join(".", path));
        if (path.size() == 1 && !type.equals(field.type())) {
            checkNoKey(field.name(), "change its type");
            boolean sameBytes = type.kind() == TypeKind.STRING && TypeChanges.widens(field.type(), type);
            if (hasFiles
                    && !sameBytes
                    && new TableOptions(options).list("bucket-key").contains(field.name())) {
                throw ColumnRules.invalid(
                        "The column '" + field.name()
                                + "' cannot change its type: it is in the 'bucket-key', and its rows would be in the wrong buckets");
            }
        }
        return field.withType(type);
    }

    /** The wanted type with ids: a field of a ROW keeps that of the old field with its name. */
    private DataType retype(DataType old, DataType wanted, String path) {
        if (old instanceof RowType from && wanted instanceof RowType to) {
            return new RowType(to.fields().stream()
                    .map(field -> retypeField(from, field, path))
                    .toList());
        }
        if (ColumnDirectives.isDeclaredAs(old, wanted)) {
            return old;
        }
        ColumnDirectives.checkRetype(old, wanted, path);
        if (old instanceof ArrayType from && wanted instanceof ArrayType to) {
            checkNullability(from.elementNullable(), to.elementNullable(), path + ".element");
            return new ArrayType(retype(from.element(), to.element(), path + ".element"), to.elementNullable());
        }
        if (old instanceof MapType from && wanted instanceof MapType to) {
            if (!from.key().toString().equals(to.key().toString())) {
                throw ColumnRules.invalid("The keys of the map '" + path + "' cannot change their type");
            }
            checkNullability(from.valueNullable(), to.valueNullable(), path + ".value");
            return new MapType(
                    from.key(),
                    from.keyNullable(),
                    retype(from.value(), to.value(), path + ".value"),
                    to.valueNullable());
        }
        if (old.toString().equals(wanted.toString())) {
            return old;
        }
        String refusal = "The column '" + path + "' cannot change from " + old + " to " + wanted;
        if (!TypeChanges.canCast(old, wanted)) {
            throw ColumnRules.invalid(refusal + ": there is no cast between the two");
        }
        if (original.options().flag("disable-explicit-type-casting") && !TypeChanges.widens(old, wanted)) {
            throw ColumnRules.invalid(refusal + ": 'disable-explicit-type-casting' allows only wider types");
        }
        return wanted;
    }

    private Field retypeField(RowType old, Field wanted, String parent) {
        Optional<String> name = Names.match(wanted.name(), old.names());
        if (name.isEmpty()) {
            checkAddable(wanted, parent);
            return ids.assign(wanted);
        }
        Field kept = old.field(old.indexOf(name.get()));
        String path = ColumnRules.join(parent, wanted.name());
        checkNullability(kept.nullable(), wanted.nullable(), path);
        return kept.withName(wanted.name())
                .withType(retype(kept.type(), wanted.type(), path))
                .withNullable(wanted.nullable())
                .withComment(wanted.comment() == null ? kept.comment() : wanted.comment());
    }

    private Field changeNullability(List<String> path, Field field, boolean nullable) {
        if (nullable && path.size() == 1 && primaryKeys.contains(field.name())) {
            throw ColumnRules.invalid("The primary key column '" + field.name() + "' cannot allow NULL");
        }
        checkNullability(field.nullable(), nullable, String.join(".", path));
        return field.withNullable(nullable);
    }

    private void checkNullability(boolean before, boolean after, String path) {
        String option = "alter-column-null-to-not-null.disabled";
        if (before && !after && original.options().flag(option, true)) {
            throw ColumnRules.invalid(
                    "The column '" + path + "' cannot become NOT NULL unless you set '" + option + "' = 'false' first");
        }
    }

    private void checkNoKey(String column, String what) {
        if (primaryKeys.contains(column) || original.partitionKeys().contains(column)) {
            throw ColumnRules.invalid("The " + (primaryKeys.contains(column) ? "primary key" : "partition")
                    + " column '" + column + "' cannot " + what);
        }
    }

    private static void checkAddable(Field column, String parent) {
        ColumnRules.checkNames(RowType.of(column), parent);
        if (!column.nullable()) {
            throw ColumnRules.invalid("The new column '" + ColumnRules.join(parent, column.name())
                    + "' cannot be NOT NULL: the rows that are there have no value for it");
        }
    }

    private static void checkFree(List<Field> siblings, String name, int ownId) {
        if (name.isBlank()) {
            throw Names.illegal("column", name, "it is blank");
        }
        if (siblings.stream()
                .anyMatch(field -> field.id() != ownId && field.name().equalsIgnoreCase(name))) {
            throw new SkiffException(ErrorCode.ALREADY_EXISTS, "The column '" + name + "' already exists");
        }
    }

    private static String move(List<Field> fields, String name, Position position) {
        int from = find(fields, name);
        int to = position(fields, position);
        Field moved = fields.remove(from);
        fields.add(to > from ? to - 1 : to, moved);
        return moved.name();
    }

    private static int position(List<Field> fields, Position position) {
        if (position instanceof Position.After after) {
            return find(fields, after.sibling()) + 1;
        }
        return position instanceof Position.First ? 0 : fields.size();
    }

    private void editField(List<String> path, UnaryOperator<Field> edit) {
        columns = (RowType) edit(columns, path, edit);
    }

    /** Edits the list of the table's columns, or of the fields of the ROW at the path. */
    private void editSiblings(List<String> path, Consumer<List<Field>> edit) {
        UnaryOperator<DataType> ofRow = type -> {
            if (!(type instanceof RowType row)) {
                throw ColumnRules.invalid("The column '" + String.join(".", path) + "' is not a ROW, but " + type);
            }
            List<Field> fields = new ArrayList<>(row.fields());
            edit.accept(fields);
            return new RowType(fields);
        };
        if (path.isEmpty()) {
            columns = (RowType) ofRow.apply(columns);
        } else {
            editField(path, field -> field.withType(ofRow.apply(field.type())));
        }
    }

    /** An array's element and a map's value are edited as if they were the only field of a ROW. */
    private static DataType edit(DataType container, List<String> path, UnaryOperator<Field> edit) {
        if (container instanceof ArrayType array) {
            Field element = editOnly(new Field("element", array.element(), array.elementNullable()), path, edit);
            ArrayType edited = new ArrayType(element.type(), element.nullable());
            if (array.isVector()) {
                ColumnDirectives.checkRetype(array, edited, String.join(".", path));
            }
            return edited;
        }
        if (container instanceof MapType map) {
            Field value = editOnly(new Field("value", map.value(), map.valueNullable()), path, edit);
            return new MapType(map.key(), map.keyNullable(), value.type(), value.nullable());
        }
        List<Field> fields = new ArrayList<>(container instanceof RowType row ? row.fields() : List.of());
        int position = find(fields, path.get(0));
        Field field = fields.get(position);
        fields.set(
                position,
                path.size() == 1
                        ? edit.apply(field)
                        : field.withType(edit(field.type(), path.subList(1, path.size()), edit)));
        return new RowType(fields);
    }

    private static Field editOnly(Field only, List<String> path, UnaryOperator<Field> edit) {
        return ((RowType) edit(RowType.of(only), path, edit)).field(0);
    }

    private static int find(List<Field> fields, String name) {
        List<String> names = new RowType(fields).names();
        return names.indexOf(Names.match(name, names)
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_COLUMN, "The column '" + name + "' is not among " + names)));
    }

    private static List<String> parent(List<String> path) {
        return path.subList(0, path.size() - 1);
    }

    private static String last(List<String> path) {
        return path.get(path.size() - 1);
    }
}
