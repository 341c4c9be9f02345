package dev.skiff.sql.parser.dialect;

import org.apache.calcite.sql.SqlSetOperator;

/** Another engine's UNION, INTERSECT or EXCEPT, whose columns pass through a rule before they get their common type. */
public final class ForeignSetOperator extends SqlSetOperator {
    private final ForeignOperator rule;

    ForeignSetOperator(SqlSetOperator plain, ForeignOperator rule) {
        super(plain.getName(), plain.getKind(), plain.getLeftPrec(), plain.isAll());
        this.rule = rule;
    }

    public ForeignOperator rule() {
        return rule;
    }
}
