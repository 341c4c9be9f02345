package dev.skiff.framework.hibernate;

import org.hibernate.boot.Metadata;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.unique.AlterTableUniqueDelegate;
import org.hibernate.mapping.Table;
import org.hibernate.mapping.UniqueKey;

/** Paimon has no unique key but the primary one. The others stay out of the DDL, each with a warning in the application's log. */
final class UnenforcedUniqueKeys extends AlterTableUniqueDelegate {
    UnenforcedUniqueKeys(Dialect dialect) {
        super(dialect);
    }

    static void warn(Table table, String key) {
        System.getLogger(SkiffDialect.class.getName())
                .log(
                        System.Logger.Level.WARNING,
                        "The unique key " + key + " of " + table.getName()
                                + " is not enforced, since a Paimon table has only its primary key");
    }

    @Override
    public String getAlterTableToAddUniqueKeyCommand(
            UniqueKey key, Metadata metadata, SqlStringGenerationContext context) {
        warn(key.getTable(), uniqueConstraintSql(key).replaceFirst("^unique ", ""));
        return "";
    }

    @Override
    public String getAlterTableToDropUniqueKeyCommand(
            UniqueKey key, Metadata metadata, SqlStringGenerationContext context) {
        return "";
    }
}
