package dev.skiff.framework.hibernate;

import dev.skiff.framework.Recognition;
import java.io.Serial;
import org.hibernate.HibernateException;
import org.hibernate.dialect.Dialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;
import org.jspecify.annotations.Nullable;

/** Chooses the dialect for a connection to Skiff. */
public final class SkiffDialectResolver implements DialectResolver {
    @Serial
    private static final long serialVersionUID = 1L;

    @Override
    public @Nullable Dialect resolveDialect(DialectResolutionInfo info) {
        try {
            return Recognition.PRODUCT.equals(info.getDatabaseName()) ? SkiffDialect.of(info) : null;
        } catch (LinkageError e) {
            throw new HibernateException("Skiff's dialect does not fit this Hibernate; it needs 7.1 or a later 7", e);
        }
    }
}
