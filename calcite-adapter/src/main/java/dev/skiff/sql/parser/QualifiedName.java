package dev.skiff.sql.parser;

import org.jspecify.annotations.Nullable;

/** The name of a table, view or procedure as it was written. */
public record QualifiedName(@Nullable String database, String name) {
    @Override
    public String toString() {
        return database == null ? name : database + "." + name;
    }
}
