package dev.skiff.storage.type;

import org.jspecify.annotations.Nullable;

/**
 * A column, or a field of a ROW.
 *
 * @param id what identifies a table's field across renames; {@link #NO_ID} outside tables
 * @param defaultValue the text of a literal, as Paimon stores it
 */
public record Field(
        int id,
        String name,
        DataType type,
        boolean nullable,
        @Nullable String comment,
        @Nullable String defaultValue) {
    public static final int NO_ID = -1;

    public Field(int id, String name, DataType type, boolean nullable) {
        this(id, name, type, nullable, null, null);
    }

    public Field(String name, DataType type, boolean nullable) {
        this(NO_ID, name, type, nullable);
    }

    public Field(String name, DataType type) {
        this(name, type, true);
    }

    public Field withId(int newId) {
        return new Field(newId, name, type, nullable, comment, defaultValue);
    }

    public Field withName(String newName) {
        return new Field(id, newName, type, nullable, comment, defaultValue);
    }

    public Field withType(DataType newType) {
        return new Field(id, name, newType, nullable, comment, defaultValue);
    }

    public Field withNullable(boolean newNullable) {
        return new Field(id, name, type, newNullable, comment, defaultValue);
    }

    public Field withComment(@Nullable String newComment) {
        return new Field(id, name, type, nullable, newComment, defaultValue);
    }

    public Field withDefaultValue(@Nullable String newDefault) {
        return new Field(id, name, type, nullable, comment, newDefault);
    }

    /** The default's value as text, if there is one. Like Paimon, it takes only the outer quotes off the literal. */
    public @Nullable String defaultText() {
        if (defaultValue == null || defaultValue.equalsIgnoreCase("NULL")) {
            return null;
        }
        boolean quoted = defaultValue.length() > 1 && defaultValue.startsWith("'") && defaultValue.endsWith("'");
        return quoted ? defaultValue.substring(1, defaultValue.length() - 1) : defaultValue;
    }

    static String spell(DataType type, boolean nullable) {
        return nullable ? type.toString() : type + " NOT NULL";
    }

    @Override
    public String toString() {
        return "`" + name.replace("`", "``") + "` " + spell(type, nullable);
    }
}
