package dev.skiff.framework.spring;

import org.springframework.data.jdbc.core.dialect.JdbcArrayColumns;
import org.springframework.data.jdbc.core.dialect.JdbcDialect;
import org.springframework.data.relational.core.dialect.AnsiDialect;
import org.springframework.data.relational.core.sql.IdentifierProcessing;

/** Standard SQL, with names in the case that they were written in. */
final class SkiffDialect extends AnsiDialect implements JdbcDialect {
    @Override
    public IdentifierProcessing getIdentifierProcessing() {
        return IdentifierProcessing.create(IdentifierProcessing.Quoting.ANSI, IdentifierProcessing.LetterCasing.AS_IS);
    }

    @Override
    public JdbcArrayColumns getArraySupport() {
        return JdbcArrayColumns.defaultSupport();
    }
}
