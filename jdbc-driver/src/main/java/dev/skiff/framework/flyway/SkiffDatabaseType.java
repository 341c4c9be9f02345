package dev.skiff.framework.flyway;

import dev.skiff.framework.Recognition;
import java.sql.Connection;
import java.sql.Types;
import java.util.regex.Pattern;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.database.base.BaseDatabaseType;
import org.flywaydb.core.internal.database.base.Database;
import org.flywaydb.core.internal.jdbc.JdbcConnectionFactory;
import org.flywaydb.core.internal.jdbc.StatementInterceptor;
import org.flywaydb.core.internal.parser.Parser;
import org.flywaydb.core.internal.parser.ParsingContext;

/** Tells Flyway which connections are Skiff's. */
public final class SkiffDatabaseType extends BaseDatabaseType {
    @Override
    public String getName() {
        return Recognition.PRODUCT;
    }

    @Override
    public int getNullType() {
        return Types.NULL;
    }

    @Override
    public boolean handlesJDBCUrl(String url) {
        return Recognition.isOurs(url);
    }

    @Override
    public String getDriverClass(String url, ClassLoader loader) {
        return Recognition.DRIVER;
    }

    @Override
    public boolean handlesDatabaseProductNameAndVersion(String product, String version, Connection connection) {
        // Flyway has appended the version.
        return product.startsWith(Recognition.PRODUCT);
    }

    /** What Flyway hides when it shows the URL. */
    @Override
    public Pattern getJDBCCredentialsPattern() {
        return Pattern.compile("(?i)[?&][\\w.-]*(?:password|secret|token|key|header)[\\w.-]*=([^&]*)");
    }

    @Override
    public Database<?> createDatabase(
            Configuration configuration, JdbcConnectionFactory connections, StatementInterceptor interceptor) {
        return new SkiffDatabase(configuration, connections, interceptor);
    }

    @Override
    public Parser createParser(Configuration configuration, ResourceProvider resources, ParsingContext context) {
        return new ScriptParser(configuration, context);
    }
}
