package dev.skiff.framework.liquibase;

import dev.skiff.framework.Recognition;
import java.util.stream.Stream;
import liquibase.database.AbstractJdbcDatabase;
import liquibase.database.DatabaseConnection;
import liquibase.exception.DatabaseException;
import liquibase.structure.DatabaseObject;
import liquibase.structure.core.Catalog;
import liquibase.structure.core.Sequence;
import liquibase.structure.core.UniqueConstraint;
import org.jspecify.annotations.Nullable;

/** A warehouse as Liquibase sees it. In a changelog's {@code dbms} its name is {@code paimon}. */
public final class SkiffDatabase extends AbstractJdbcDatabase {
    public SkiffDatabase() {
        setCurrentDateTimeFunction("CURRENT_TIMESTAMP");
    }

    @Override
    public int getPriority() {
        return PRIORITY_DEFAULT;
    }

    @Override
    public String getShortName() {
        return "paimon";
    }

    @Override
    protected String getDefaultDatabaseProductName() {
        return Recognition.PRODUCT;
    }

    @Override
    public boolean isCorrectDatabaseImplementation(DatabaseConnection connection) throws DatabaseException {
        return Recognition.PRODUCT.equals(connection.getDatabaseProductName());
    }

    @Override
    public @Nullable String getDefaultDriver(String url) {
        return Recognition.isOurs(url) ? Recognition.DRIVER : null;
    }

    @Override
    public @Nullable Integer getDefaultPort() {
        return null;
    }

    @Override
    public boolean supports(Class<? extends DatabaseObject> kind) {
        return Stream.of(Catalog.class, Sequence.class, UniqueConstraint.class)
                        .noneMatch(lacking -> lacking.isAssignableFrom(kind))
                && super.supports(kind);
    }

    @Override
    public boolean supportsInitiallyDeferrableColumns() {
        return false;
    }

    @Override
    public boolean supportsTablespaces() {
        return false;
    }

    /** Backticks quote a name in every dialect. */
    @Override
    protected String getQuotingStartCharacter() {
        return "`";
    }

    @Override
    protected String getQuotingEndCharacter() {
        return "`";
    }

    @Override
    protected String getQuotingEndReplacement() {
        return "``";
    }
}
