package dev.skiff.storage.schema;

/** A table's database and name, in their exact case. */
public record TableName(String database, String table) {
    @Override
    public String toString() {
        return database + "." + table;
    }
}
