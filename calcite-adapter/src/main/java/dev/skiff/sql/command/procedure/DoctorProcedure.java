package dev.skiff.sql.command.procedure;

import dev.skiff.sql.command.Execution;
import dev.skiff.sql.command.ListingCommand;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.storage.doctor.Doctor;
import dev.skiff.storage.doctor.Finding;
import dev.skiff.storage.error.Secrets;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.task.Tally;
import dev.skiff.storage.task.Turn;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code sys.doctor}, which lists what the {@link Doctor} finds in one table after another. */
final class DoctorProcedure {
    static final List<Procedure> ALL = List.of(Procedure.onTable(
                    "doctor",
                    "Says why a table ('db.t'), or each of many ('db.*', '*'), is slow or big, and what cures that.")
            .returns("table_name", StringType.STRING)
            .returns("severity", StringType.STRING)
            .returns("finding", StringType.STRING)
            .returnsNullable("files", SimpleType.BIGINT)
            .returnsNullable("bytes", SimpleType.BIGINT)
            .returns("detail", StringType.STRING)
            .returnsNullable("cure", StringType.STRING)
            .onlyReads()
            .rows(DoctorProcedure::run));

    private DoctorProcedure() {}

    private static List<List<@Nullable Object>> run(ProcedureCall call) {
        List<QualifiedName> tables = TablePattern.match(call.text("table"), call.execution());
        Tally progress = call.context().tally();
        progress.add(Tally.Counter.WORK_PLANNED, tables.size());
        call.context().awaitTurn(Turn.Size.LONG);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (QualifiedName table : tables) {
            for (Finding finding : examine(call, table)) {
                Finding.Share share = finding.share();
                rows.add(ListingCommand.row(
                        table.toString(),
                        finding.severity().name().toLowerCase(Locale.ROOT),
                        finding.subject(),
                        share == null ? null : share.files(),
                        share == null ? null : share.bytes(),
                        Secrets.hide(finding.detail()),
                        finding.cure()));
            }
            progress.add(Tally.Counter.WORK_DONE, 1);
        }
        return rows;
    }

    /** What keeps the doctor from a table is a finding too, and hides none of the other tables. */
    private static List<Finding> examine(ProcedureCall call, QualifiedName name) {
        Execution execution = call.execution();
        try {
            return execution
                    .catalog()
                    .findTable(new TableName(execution.databaseOf(name), name.name()))
                    .map(table -> Doctor.examine(table.store(), call.context()))
                    .orElse(List.of());
        } catch (SkiffException e) {
            call.context().checkCancelled();
            return List.of(new Finding("not examined", Finding.Severity.ERROR, String.valueOf(e.getMessage()), null));
        }
    }
}
