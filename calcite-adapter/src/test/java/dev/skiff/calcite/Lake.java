package dev.skiff.calcite;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skiff.sql.command.Batches;
import dev.skiff.sql.command.Outcome;
import dev.skiff.sql.session.Session;
import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.fs.Storage;
import dev.skiff.storage.task.Cancellation;
import dev.skiff.storage.task.TaskContext;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.calcite.DataContext;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;

/** A warehouse that a test reaches both through Calcite and through the driver's own engine. */
final class Lake implements AutoCloseable {
    private final Path folder;
    private final List<Connection> connections = new ArrayList<>();

    Lake(Path folder) {
        this.folder = folder;
    }

    /** Runs statements as the driver does, and returns the rows of the last. */
    List<String> driver(String... statements) {
        Storage storage = Storage.of(folder.toString());
        List<String> rows = new ArrayList<>();
        try (Session session =
                Session.open(storage.io(), storage.location(), SessionSettings.of(Map.of("timeZone", "UTC")))) {
            for (String sql : statements) {
                rows.clear();
                TaskContext context = session.newContext(new Cancellation(), warning -> {});
                if (session.prepare(sql, context).execute(List.of(), 0, context) instanceof Outcome.Rows result) {
                    Batches.forEach(result.batches(), batch -> batch.rows().forEach(row -> rows.add(line(row))));
                }
            }
        }
        return rows;
    }

    /** A connection with Calcite's defaults, but that names keep their case. */
    Connection connect(String properties, Map<String, Object> operands) throws SQLException {
        Map<String, Object> all = new HashMap<>(Map.of("warehouse", folder.toString()));
        all.putAll(operands);
        Map<String, Object> schema =
                Map.of("name", "lake", "type", "custom", "factory", SkiffSchemaFactory.class.getName(), "operand", all);
        Properties info = new Properties();
        info.put(
                "model",
                "inline:"
                        + new ObjectMapper()
                                .valueToTree(
                                        Map.of("version", "1.0", "defaultSchema", "lake", "schemas", List.of(schema))));
        Connection connection =
                DriverManager.getConnection("jdbc:calcite:unquotedCasing=UNCHANGED;timeZone=UTC;" + properties, info);
        connections.add(connection);
        return connection;
    }

    Connection connect() throws SQLException {
        return connect("", Map.of());
    }

    /** Something that happens in the middle of a statement. */
    interface Event {
        void happen() throws SQLException;
    }

    /** Adds the table {@code other.name}, whose one row has the {@code x} 1, and whose reading sets off the event. */
    static void addSource(Connection connection, String name, Event event) throws SQLException {
        class Source extends AbstractTable implements ScannableTable {
            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
                return types.builder().add("x", SqlTypeName.INTEGER).build();
            }

            @Override
            public Enumerable<Object[]> scan(DataContext run) {
                return Linq4j.singletonEnumerable(1).select(x -> {
                    try {
                        event.happen();
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                    return new Object[] {x};
                });
            }
        }
        connection
                .unwrap(CalciteConnection.class)
                .getRootSchema()
                .add("other", new AbstractSchema())
                .add(name, new Source());
    }

    static List<String> query(Connection connection, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return lines(statement.executeQuery());
        }
    }

    static String explain(Connection connection, String sql) throws SQLException {
        return query(connection, "EXPLAIN PLAN FOR " + sql).get(0);
    }

    static int update(Connection connection, String sql, Object... parameters) throws SQLException {
        if (parameters.length == 0) {
            try (Statement statement = connection.createStatement()) {
                return statement.executeUpdate(sql);
            }
        }
        try (PreparedStatement statement = prepare(connection, sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    static List<String> lines(ResultSet result) throws SQLException {
        List<String> rows = new ArrayList<>();
        while (result.next()) {
            List<Object> row = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                Object value = result.getObject(i);
                row.add(value instanceof java.util.Date ? result.getString(i) : plain(value));
            }
            rows.add(line(row));
        }
        return rows;
    }

    long snapshots(String table) {
        return Long.parseLong(
                driver("SELECT count(*) FROM `" + table + "$snapshots`").get(0));
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : connections) {
            connection.close();
        }
    }

    private static PreparedStatement prepare(Connection connection, String sql, Object... parameters)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    private static Object plain(Object value) throws SQLException {
        Object inner = value instanceof Array array
                ? array.getArray()
                : value instanceof Struct struct ? struct.getAttributes() : value;
        if (inner == null || !inner.getClass().isArray()) {
            return inner;
        }
        List<Object> elements = new ArrayList<>();
        for (int i = 0; i < java.lang.reflect.Array.getLength(inner); i++) {
            elements.add(plain(java.lang.reflect.Array.get(inner, i)));
        }
        return elements;
    }

    private static String line(List<?> row) {
        return row.stream().map(String::valueOf).collect(Collectors.joining("|"));
    }
}
