package dev.skiff.framework.spring;

import dev.skiff.framework.Recognition;
import java.util.Optional;
import org.springframework.data.jdbc.core.dialect.DialectResolver;
import org.springframework.data.relational.core.dialect.Dialect;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcOperations;

/** Chooses the dialect for a connection to Skiff. */
public final class SkiffDialectProvider implements DialectResolver.JdbcDialectProvider {
    @Override
    public Optional<Dialect> getDialect(JdbcOperations database) {
        ConnectionCallback<String> product =
                connection -> connection.getMetaData().getDatabaseProductName();
        return Recognition.PRODUCT.equals(database.execute(product))
                ? Optional.of(new SkiffDialect())
                : Optional.empty();
    }
}
