package dev.skiff.storage.catalog.jdbc;

import java.util.Locale;

/** Paimon's tables in the database. Each is made when it first gets a row, and is empty until then. */
enum CatalogTable {
    TABLES("table_name VARCHAR(255) NOT NULL", "table_name"),
    DATABASE_PROPERTIES("property_key VARCHAR(255), property_value VARCHAR(1000)", "property_key"),
    TABLE_PROPERTIES(
            "table_name VARCHAR(255) NOT NULL, property_key VARCHAR(255) NOT NULL, property_value VARCHAR(1000)",
            "table_name, property_key"),
    VIEWS("view_name VARCHAR(255) NOT NULL, view_schema TEXT NOT NULL", "view_name");

    static final int LONGEST_VALUE = 1000;

    private final String columns;
    private final String key;

    CatalogTable(String columns, String key) {
        this.columns = columns;
        this.key = key;
    }

    String definition() {
        return "catalog_key VARCHAR(255) NOT NULL, database_name VARCHAR(255) NOT NULL, " + columns
                + ", PRIMARY KEY (catalog_key, database_name, " + key + ")";
    }

    @Override
    public String toString() {
        return "paimon_" + name().toLowerCase(Locale.ROOT);
    }
}
