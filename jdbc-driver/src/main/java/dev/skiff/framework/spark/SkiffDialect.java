package dev.skiff.framework.spark;

import dev.skiff.framework.Recognition;
import java.io.Serial;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCOptions;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcOptionsInWrite;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import scala.Function1;
import scala.Option;

/** Keeps a table that Spark overwrites, and the wall-clock reading of a TIMESTAMP_NTZ. */
public final class SkiffDialect extends JdbcDialect {
    @Serial
    private static final long serialVersionUID = 1L;

    /**
     * Spark overwrites by connecting, dropping and creating, on one thread. It tells the dialect no mode, and its catalog drops tables
     * through the same method, so only this order of calls shows an overwrite.
     */
    private static final ThreadLocal<Step> STEP = new ThreadLocal<>();

    private enum Step {
        CONNECTED_TO_WRITE,
        ASKED_TO_DROP
    }

    @Override
    public boolean canHandle(String url) {
        return Recognition.isOurs(url);
    }

    @Override
    public Function1<Object, Connection> createConnectionFactory(JDBCOptions options) {
        if (options instanceof JdbcOptionsInWrite) {
            STEP.set(Step.CONNECTED_TO_WRITE);
        } else {
            STEP.remove();
        }
        return super.createConnectionFactory(options);
    }

    @Override
    public String dropTable(String table) {
        if (STEP.get() != Step.CONNECTED_TO_WRITE) {
            return super.dropTable(table);
        }
        STEP.set(Step.ASKED_TO_DROP);
        // Spark must be given something to run, and nothing may be lost before the new columns are known to fit.
        return "COMMIT";
    }

    @Override
    public void createTable(Statement statement, String table, String columns, JdbcOptionsInWrite options) {
        boolean overwrites = STEP.get() == Step.ASKED_TO_DROP;
        STEP.remove();
        if (!overwrites) {
            super.createTable(statement, table, columns, options);
            return;
        }
        try {
            new Overwrite(statement, table).prepareFor(columns);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot overwrite " + table + ": " + e.getMessage(), e);
        }
    }

    @Override
    public Option<Object> isCascadingTruncateTable() {
        return Option.apply(false);
    }

    /** The option {@code preferTimestampNTZ} must not make a wall-clock reading of an instant. */
    @Override
    public Option<DataType> getCatalystType(int code, String name, int size, MetadataBuilder metadata) {
        return name.startsWith("TIMESTAMP_LTZ") ? Option.apply(DataTypes.TimestampType) : Option.empty();
    }

    @Override
    public LocalDateTime convertJavaTimestampToTimestampNTZ(Timestamp value) {
        return value.toLocalDateTime();
    }

    /** A plain Timestamp cannot stand for a reading that the JVM's zone skips when its clocks change. */
    @Override
    @SuppressWarnings({"JavaUtilDate", "JavaLocalDateTimeGetNano"})
    public Timestamp convertTimestampNTZToJavaTimestamp(LocalDateTime reading) {
        Timestamp value = new Timestamp(Timestamp.valueOf(reading).getTime()) {
            @Serial
            private static final long serialVersionUID = 1L;

            @Override
            public LocalDateTime toLocalDateTime() {
                return reading;
            }
        };
        value.setNanos(reading.getNano());
        return value;
    }
}
