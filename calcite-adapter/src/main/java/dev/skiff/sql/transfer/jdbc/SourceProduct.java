package dev.skiff.sql.transfer.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** The databases whose types and comparisons are known. Of any other, only what JDBC promises is relied on. */
enum SourceProduct {
    POSTGRESQL,
    /** Also MariaDB. */
    MYSQL,
    SQLITE,
    OTHER;

    static SourceProduct of(DatabaseMetaData metadata) throws SQLException {
        return switch (metadata.getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "SQLite" -> SQLITE;
            default -> OTHER;
        };
    }
}
