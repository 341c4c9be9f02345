package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.rules.ColumnRules;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.BinaryType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Flink and Spark have no words for BLOB and VECTOR, so Paimon lets a column's comment or an option ask for them. The schema gets
 * the type, the rest of the comment, and the column's name in the option.
 */
public final class ColumnDirectives {
    private enum Directive {
        BLOB_VIEW_FIELD("blob-view-field"),
        BLOB_DESCRIPTOR_FIELD("blob-descriptor-field"),
        BLOB_FIELD("blob-field"),
        VECTOR_FIELD("vector-field");

        private final String option;

        Directive(String option) {
            this.option = option;
        }

        String marker() {
            return "__" + name();
        }

        List<String> columns(Map<String, String> options) {
            return new ArrayList<>(new TableOptions(options).list(option));
        }

        void setColumns(List<String> names, Map<String, String> options) {
            if (this == BLOB_DESCRIPTOR_FIELD) {
                options.remove("blob.stored-descriptor-fields");
            }
            if (names.isEmpty()) {
                options.remove(option);
            } else {
                options.put(option, String.join(",", names));
            }
        }
    }

    private ColumnDirectives() {}

    /** The option without which Flink cannot open a table with a VECTOR. */
    public static String dimensionOption(String column) {
        return "field." + column + ".vector-dim";
    }

    /** A new column as the schema has it. Changes the options to go with it. */
    public static Field apply(Field column, Map<String, String> options) {
        Optional<Directive> written = inComment(column.comment(), column.name());
        Directive directive = written.or(() -> inOptions(column, options))
                .orElse(isVector(column.type()) ? Directive.VECTOR_FIELD : null);
        if (directive == null) {
            return column;
        }
        if (column.name().contains(",") || !column.name().equals(column.name().strip())) {
            throw ColumnRules.invalid("The option '" + directive.option + "' cannot list the column '" + column.name()
                    + "', whose name has a comma, or a space at an end");
        }
        Field declared = written.isPresent() ? column.withComment(afterSemicolon(column.comment())) : column;
        List<String> listed = directive.columns(options);
        listed.replaceAll(name -> name.equalsIgnoreCase(column.name()) ? column.name() : name);
        if (!listed.contains(column.name())) {
            listed.add(column.name());
        }
        directive.setColumns(listed, options);
        return directive == Directive.VECTOR_FIELD
                ? asVector(declared, written.isPresent(), options)
                : declared.withType(asBlob(column, directive));
    }

    /** The column as DDL declares it, so that {@link #apply} makes it again. */
    public static Field asDeclared(Field column, TableSchema schema) {
        if (!isVector(column.type()) && !column.type().contains(TypeKind.BLOB)) {
            return column;
        }
        String directive = column.type() instanceof ArrayType array && array.isVector()
                ? Directive.VECTOR_FIELD.marker() + ";" + array.dimension()
                : inOptions(column, schema.options().asMap())
                        .orElse(Directive.BLOB_FIELD)
                        .marker();
        return column.withType(declaredType(column.type()))
                .withComment(column.comment() == null ? directive : directive + "; " + column.comment());
    }

    /** Removes the options that the directives of {@link #asDeclared} bring back. */
    public static void removeLists(Map<String, String> options) {
        for (Directive directive : Directive.values()) {
            directive.setColumns(List.of(), options);
        }
    }

    /** Whether DDL spells the stored type as the other one. */
    static boolean isDeclaredAs(DataType stored, DataType spelled) {
        return (isVector(stored) || stored.contains(TypeKind.BLOB))
                && (stored.equals(spelled) || declaredType(stored).equals(spelled));
    }

    /** Refuses to change the type of a column that has one of these types, or to give it one. */
    static void checkRetype(DataType old, DataType wanted, String path) {
        if (isVector(old) || isVector(wanted) || old.contains(TypeKind.BLOB)) {
            throw ColumnRules.invalid("The column '" + path + "' cannot change from " + old + " to " + wanted
                    + ": a BLOB or VECTOR keeps its type. Add a new column, and copy the values");
        }
    }

    /** The comment to store for a column that exists. It may repeat the column's directive, but not bring one. */
    static @Nullable String checkedComment(Field column, @Nullable String comment, Map<String, String> options) {
        if (inComment(comment, column.name()).isEmpty()) {
            return comment;
        }
        Map<String, String> after = new HashMap<>(options);
        Field again = apply(column.withComment(comment), after);
        if (!again.type().equals(column.type()) || !after.equals(options)) {
            throw ColumnRules.invalid("The comment of '" + column.name() + "' cannot make it another kind of column:"
                    + " only a new column, outside any ROW, takes a directive");
        }
        return again.comment();
    }

    static void drop(String column, Map<String, String> options) {
        for (Directive directive : Directive.values()) {
            List<String> listed = directive.columns(options);
            if (listed.remove(column)) {
                directive.setColumns(listed, options);
            }
        }
        options.remove(dimensionOption(column));
    }

    static void rename(Field column, String newName, Map<String, String> options) {
        if (column.type().contains(TypeKind.BLOB)) {
            throw ColumnRules.invalid("The BLOB column '" + column.name() + "' cannot be renamed");
        }
        String dimension = options.remove(dimensionOption(column.name()));
        if (dimension != null) {
            options.put(dimensionOption(newName), dimension);
        }
    }

    /** The old schema with the new one's lists, if these differ only by the columns that were added, dropped or renamed. */
    static TableSchema withListsOf(TableSchema next, TableSchema old) {
        Map<String, String> options = new HashMap<>(old.options().asMap());
        for (Directive directive : Directive.values()) {
            List<String> before = directive.columns(options);
            List<String> after = directive.columns(next.options().asMap());
            boolean sameForKeptColumns = old.rowType().fields().stream().allMatch(column -> {
                int now = next.rowType().indexOfId(column.id());
                return now < 0
                        || before.contains(column.name())
                                == after.contains(next.rowType().field(now).name());
            });
            if (sameForKeptColumns && !before.equals(after)) {
                directive.setColumns(after, options);
            }
        }
        return new TableSchema(
                old.id(),
                old.rowType(),
                old.highestFieldId(),
                old.partitionKeys(),
                old.primaryKeys(),
                new TableOptions(options),
                old.comment(),
                old.timeMillis());
    }

    private static Optional<Directive> inComment(@Nullable String comment, String column) {
        String text = comment == null ? "" : comment.strip();
        if (!text.startsWith("__BLOB") && !text.startsWith("__VECTOR")) {
            return Optional.empty();
        }
        for (Directive directive : Directive.values()) {
            if (text.equals(directive.marker()) || text.startsWith(directive.marker() + ";")) {
                return Optional.of(directive);
            }
        }
        throw ColumnRules.invalid("The comment of the column '" + column + "' starts like a directive, and is none of"
                + " '__BLOB_FIELD; text', '__BLOB_DESCRIPTOR_FIELD; text' and '__VECTOR_FIELD;length; text'");
    }

    private static Optional<Directive> inOptions(Field column, Map<String, String> options) {
        for (Directive directive : Directive.values()) {
            if (!options.isEmpty() && directive.columns(options).stream().anyMatch(column.name()::equalsIgnoreCase)) {
                return Optional.of(directive);
            }
        }
        return Optional.empty();
    }

    private static @Nullable String afterSemicolon(@Nullable String text) {
        int semicolon = text == null ? -1 : text.indexOf(';');
        String rest = text == null || semicolon < 0
                ? ""
                : text.substring(semicolon + 1).strip();
        return rest.isEmpty() ? null : rest;
    }

    /** The comment starts with the length, if it had a directive. */
    private static Field asVector(Field column, boolean lengthInComment, Map<String, String> options) {
        if (!(column.type() instanceof ArrayType array)) {
            throw ColumnRules.invalid(
                    "The vector column '" + column.name() + "' must be declared as an ARRAY, not " + column.type());
        }
        String key = dimensionOption(column.name());
        String comment = column.comment() == null ? "" : column.comment();
        String length = lengthInComment
                ? comment.split(";", -1)[0].strip()
                : array.isVector()
                        ? String.valueOf(array.dimension())
                        : options.getOrDefault(key, "").strip();
        if (!length.matches("0*[1-9]\\d{0,8}")) {
            throw ColumnRules.invalid("The vector column '" + column.name() + "' needs a length of at least 1, as in"
                    + " COMMENT '__VECTOR_FIELD;128' or '" + key + "' = '128'");
        }
        options.putIfAbsent(key, length);
        return column.withType(new ArrayType(array.element(), array.elementNullable(), Integer.parseInt(length)))
                .withComment(lengthInComment ? afterSemicolon(comment) : column.comment());
    }

    private static DataType asBlob(Field column, Directive directive) {
        DataType type = column.type();
        boolean mayNest = directive == Directive.BLOB_FIELD;
        if (type.kind().isBytes()) {
            return SimpleType.BLOB;
        } else if (mayNest
                && type instanceof ArrayType array
                && array.element().kind().isBytes()) {
            return array.withElement(SimpleType.BLOB);
        } else if (mayNest && type instanceof MapType map && map.value().kind().isBytes()) {
            return new MapType(map.key(), map.keyNullable(), SimpleType.BLOB, map.valueNullable());
        }
        throw ColumnRules.invalid("The column '" + column.name() + "' of '" + directive.option + "' must be BYTES"
                + (mayNest ? ", or an ARRAY or MAP of them" : "") + ", not " + type);
    }

    private static DataType declaredType(DataType type) {
        if (type instanceof ArrayType array) {
            return array.ofAnyLength().withElement(declaredType(array.element()));
        } else if (type instanceof MapType map) {
            return new MapType(map.key(), map.keyNullable(), declaredType(map.value()), map.valueNullable());
        }
        return type == SimpleType.BLOB ? BinaryType.BYTES : type;
    }

    private static boolean isVector(DataType type) {
        return type instanceof ArrayType array && array.isVector();
    }
}
