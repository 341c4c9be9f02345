package dev.skiff.framework.liquibase;

import java.util.regex.Pattern;
import liquibase.database.Database;
import liquibase.datatype.DataTypeInfo;
import liquibase.datatype.DatabaseDataType;
import liquibase.datatype.core.CurrencyType;
import liquibase.datatype.core.NCharType;
import liquibase.datatype.core.NVarcharType;
import liquibase.datatype.core.NumberType;
import liquibase.datatype.core.TimestampType;
import liquibase.servicelocator.PrioritizedService;

/**
 * The types of a changelog that Liquibase would spell in a way that Skiff lacks, or that would lose a part of their values. Liquibase
 * also picks these where it knows no database yet, so for any other they act as the types that they replace.
 */
public final class SkiffTypes {
    private static final Pattern ZONED = Pattern.compile("(?i)timestamptz|with[ _](local )?time ?zone");

    private SkiffTypes() {}

    /** Liquibase's plain DECIMAL would have no cents. */
    @DataTypeInfo(
            name = "currency",
            aliases = {"money", "smallmoney"},
            minParameters = 0,
            maxParameters = 0,
            priority = PrioritizedService.PRIORITY_DATABASE)
    public static final class Money extends CurrencyType {
        @Override
        public boolean supports(Database database) {
            return database instanceof SkiffDatabase;
        }

        @Override
        public DatabaseDataType toDatabaseDataType(Database database) {
            return supports(database) ? new DatabaseDataType("DECIMAL", 19, 4) : super.toDatabaseDataType(database);
        }
    }

    /** All text is Unicode. */
    @DataTypeInfo(
            name = "nchar",
            aliases = {"java.sql.Types.NCHAR", "nchar2"},
            minParameters = 0,
            maxParameters = 1,
            priority = PrioritizedService.PRIORITY_DATABASE)
    public static final class NationalChar extends NCharType {
        @Override
        public boolean supports(Database database) {
            return database instanceof SkiffDatabase;
        }

        @Override
        public DatabaseDataType toDatabaseDataType(Database database) {
            return supports(database)
                    ? new DatabaseDataType("CHAR", getParameters())
                    : super.toDatabaseDataType(database);
        }
    }

    /** All text is Unicode. */
    @DataTypeInfo(
            name = "nvarchar",
            aliases = {"java.sql.Types.NVARCHAR", "nvarchar2", "national"},
            minParameters = 0,
            maxParameters = 1,
            priority = PrioritizedService.PRIORITY_DATABASE)
    public static final class NationalVarchar extends NVarcharType {
        @Override
        public boolean supports(Database database) {
            return database instanceof SkiffDatabase;
        }

        @Override
        public DatabaseDataType toDatabaseDataType(Database database) {
            return supports(database)
                    ? new DatabaseDataType("VARCHAR", getParameters())
                    : super.toDatabaseDataType(database);
        }
    }

    /** Without a precision it has room for a fraction, as in the databases that know NUMBER. */
    @DataTypeInfo(
            name = "number",
            aliases = {"numeric", "java.sql.Types.NUMERIC"},
            minParameters = 0,
            maxParameters = 2,
            priority = PrioritizedService.PRIORITY_DATABASE)
    public static final class Numeric extends NumberType {
        @Override
        public boolean supports(Database database) {
            return database instanceof SkiffDatabase;
        }

        @Override
        public DatabaseDataType toDatabaseDataType(Database database) {
            Object[] digits = getParameters().length == 0 ? new Object[] {38, 9} : getParameters();
            return supports(database) ? new DatabaseDataType("DECIMAL", digits) : super.toDatabaseDataType(database);
        }
    }

    /** Liquibase would drop the time zone. */
    @DataTypeInfo(
            name = "timestamp",
            aliases = {
                "java.sql.Types.TIMESTAMP",
                "java.sql.Types.TIMESTAMP_WITH_TIMEZONE",
                "java.sql.Timestamp",
                "timestamptz"
            },
            minParameters = 0,
            maxParameters = 1,
            priority = PrioritizedService.PRIORITY_DATABASE)
    public static final class ZonedTimestamp extends TimestampType {
        @Override
        public boolean supports(Database database) {
            return database instanceof SkiffDatabase;
        }

        @Override
        public DatabaseDataType toDatabaseDataType(Database database) {
            return supports(database)
                    ? new DatabaseDataType(
                            ZONED.matcher(getRawDefinition()).find() ? "TIMESTAMP_LTZ" : "TIMESTAMP", getParameters())
                    : super.toDatabaseDataType(database);
        }
    }
}
