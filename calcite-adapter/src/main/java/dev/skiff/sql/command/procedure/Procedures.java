package dev.skiff.sql.command.procedure;

import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import java.util.List;
import java.util.stream.Stream;

/** All procedures. Each theme is a class that declares its own, with their work. */
public final class Procedures {
    private static final List<Procedure> ALL = Stream.of(
                    CompactionProcedures.ALL,
                    BucketProcedures.ALL,
                    IndexProcedures.ALL,
                    RowIdProcedures.ALL,
                    CleaningProcedures.ALL,
                    TagProcedures.ALL,
                    RollbackProcedures.ALL,
                    BranchProcedures.ALL,
                    ChainProcedures.ALL,
                    ConsumerProcedures.ALL,
                    PartitionProcedures.ALL,
                    StatementProcedures.ALL,
                    DoctorProcedure.ALL,
                    MaintainProcedure.ALL,
                    RepairProcedures.ALL)
            .flatMap(List::stream)
            .toList();

    private Procedures() {}

    public static List<Procedure> all() {
        return ALL;
    }

    static Procedure find(QualifiedName name) {
        List<String> names = ALL.stream().map(Procedure::sqlName).toList();
        return Names.match(name.name(), names)
                .filter(found -> name.database() == null || name.database().equalsIgnoreCase(Procedure.DATABASE))
                .map(found -> ALL.get(names.indexOf(found)))
                .orElseThrow(() -> new SkiffException(
                        ErrorCode.UNKNOWN_OBJECT,
                        "There is no procedure '" + name + "'; " + Procedure.DATABASE + " has "
                                + String.join(", ", names)));
    }
}
