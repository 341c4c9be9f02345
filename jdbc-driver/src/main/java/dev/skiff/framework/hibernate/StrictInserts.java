package dev.skiff.framework.hibernate;

import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.sql.ast.Clause;
import org.hibernate.sql.ast.spi.StandardSqlAstTranslator;
import org.hibernate.sql.ast.tree.Statement;
import org.hibernate.sql.ast.tree.from.NamedTableReference;
import org.hibernate.sql.ast.tree.insert.ConflictClause;
import org.hibernate.sql.exec.spi.JdbcOperation;
import org.hibernate.sql.model.internal.TableInsertStandard;
import org.jspecify.annotations.Nullable;

/** Writes Hibernate's statements. Its inserts fail on a key that is there, where Skiff's own would replace the row. */
final class StrictInserts<T extends JdbcOperation> extends StandardSqlAstTranslator<T> {
    private static final String STRICT = " on conflict do fail";

    StrictInserts(SessionFactoryImplementor sessions, Statement statement) {
        super(sessions, statement);
    }

    @Override
    protected void renderInsertInto(TableInsertStandard insert) {
        super.renderInsertInto(insert);
        appendSql(STRICT);
    }

    @Override
    protected void visitConflictClause(@Nullable ConflictClause clause) {
        if (clause == null) {
            appendSql(STRICT);
        } else {
            visitStandardConflictClause(clause);
        }
    }

    /** Hibernate leaves the alias out, though it goes on to use it. */
    @Override
    protected void renderDmlTargetTableExpression(NamedTableReference table) {
        super.renderDmlTargetTableExpression(table);
        if (getClauseStack().getCurrent() == Clause.INSERT) {
            appendSql(table.getIdentificationVariable() == null ? "" : " as");
        }
        renderTableReferenceIdentificationVariable(table);
    }
}
