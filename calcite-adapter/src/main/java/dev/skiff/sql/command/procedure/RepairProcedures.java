package dev.skiff.sql.command.procedure;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.catalog.Catalog;
import java.util.List;

/** The procedures that make metadata agree with the files that are really there. */
final class RepairProcedures {
    static final List<Procedure> ALL = List.of(Procedure.named(
                    "repair",
                    "Makes a JDBC or Hive catalog agree with the files of a table ('db.t'), of a database ('db'), or of all.")
            .optional("table")
            .alias("database_or_table")
            .does(RepairProcedures::repair));

    private RepairProcedures() {}

    /** As in Flink, a name without a dot is a database's. */
    private static void repair(ProcedureCall call) {
        QualifiedName name = call.tableName();
        Catalog catalog = call.execution().catalog();
        if (name.database() != null) {
            catalog.repair(name.database(), name.name(), call.context());
        } else {
            catalog.repair(name.name().isEmpty() ? null : name.name(), null, call.context());
        }
    }
}
