package dev.skiff.framework.liquibase;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import liquibase.database.Database;
import liquibase.exception.DatabaseException;
import liquibase.executor.jvm.JdbcExecutor;
import liquibase.sql.visitor.SqlVisitor;
import liquibase.statement.ExecutablePreparedStatement;
import liquibase.statement.SqlStatement;

/** Commits before DDL, as MySQL does by itself, since a transaction cannot alter a table whose rows it has changed. */
public final class SkiffExecutor extends JdbcExecutor {
    private static final Pattern DEFINITION =
            Pattern.compile("(?is)(?:\\s|--[^\\n]*+|/\\*.*?\\*/)*+(?:ALTER|CALL|COMMENT|CREATE|DROP)\\b");

    @Override
    public int getPriority() {
        return PRIORITY_SPECIALIZED;
    }

    @Override
    public boolean supports(Database candidate) {
        return candidate instanceof SkiffDatabase;
    }

    @Override
    public void execute(SqlStatement statement, List<SqlVisitor> visitors) throws DatabaseException {
        if (!(statement instanceof ExecutablePreparedStatement)
                && Stream.of(applyVisitors(statement, visitors))
                        .anyMatch(sql -> DEFINITION.matcher(sql).lookingAt())) {
            database.commit();
        }
        super.execute(statement, visitors);
    }
}
