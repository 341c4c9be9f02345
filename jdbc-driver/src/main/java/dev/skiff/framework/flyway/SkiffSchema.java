package dev.skiff.framework.flyway;

import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.internal.database.base.Schema;
import org.flywaydb.core.internal.jdbc.JdbcTemplate;

/** A database of the warehouse. */
final class SkiffSchema extends Schema<SkiffDatabase, SkiffTable> {
    SkiffSchema(JdbcTemplate jdbc, SkiffDatabase database, String name) {
        super(jdbc, database, name);
    }

    @Override
    protected boolean doExists() throws SQLException {
        return jdbcTemplate.queryForStringList("SHOW DATABASES").stream().anyMatch(name::equalsIgnoreCase);
    }

    @Override
    protected boolean doEmpty() throws SQLException {
        return tablesAndViews().isEmpty();
    }

    @Override
    protected void doCreate() throws SQLException {
        jdbcTemplate.execute("CREATE DATABASE " + this);
    }

    @Override
    protected void doDrop() throws SQLException {
        jdbcTemplate.execute("DROP DATABASE " + this + " CASCADE");
    }

    @Override
    protected void doClean() throws SQLException {
        for (String view : views()) {
            jdbcTemplate.execute("DROP VIEW " + database.quote(name, view));
        }
        for (SkiffTable table : doAllTables()) {
            table.drop();
        }
    }

    @Override
    protected SkiffTable[] doAllTables() throws SQLException {
        List<String> views = views();
        return tablesAndViews().stream()
                .filter(table -> !views.contains(table))
                .map(this::getTable)
                .toArray(SkiffTable[]::new);
    }

    @Override
    public SkiffTable getTable(String table) {
        return new SkiffTable(jdbcTemplate, database, this, table);
    }

    List<String> tablesAndViews() throws SQLException {
        return doExists() ? jdbcTemplate.queryForStringList("SHOW TABLES FROM " + this) : List.of();
    }

    private List<String> views() throws SQLException {
        return jdbcTemplate.queryForStringList("SHOW VIEWS FROM " + this);
    }
}
