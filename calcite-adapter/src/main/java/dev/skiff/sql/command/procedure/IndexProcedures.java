package dev.skiff.sql.command.procedure;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.index.global.SortedIndexFile;
import dev.skiff.storage.maintain.Amounts;
import dev.skiff.storage.manifest.IndexEntry;
import dev.skiff.storage.option.Use;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.table.Table;
import dev.skiff.storage.transaction.GlobalIndexJob;
import dev.skiff.storage.transaction.IndexJobs;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The procedures that build and drop indexes. */
final class IndexProcedures {
    static final List<Procedure> ALL = List.of(
            Procedure.onTable(
                            "rewrite_file_index", "Gives old data files the indexes that the table's options ask for.")
                    .optional("partitions")
                    .optional("where")
                    .does(IndexProcedures::rewriteFileIndexes),
            Procedure.onTable(
                            "create_global_index",
                            "Builds a btree or bitmap index of a column, for the rows that have none yet.")
                    .required("index_column")
                    .required("index_type")
                    .optional("partitions")
                    .optional("options")
                    .returns("result", StringType.STRING)
                    .row(call -> List.of(createGlobal(call))),
            Procedure.onTable("drop_global_index", "Drops a global index, in all or some partitions.")
                    .required("index_column")
                    .required("index_type")
                    .optional("partitions")
                    .optional("dry_run", SimpleType.BOOLEAN)
                    .returns("result", StringType.STRING)
                    .row(call -> List.of(dropGlobal(call))));

    private IndexProcedures() {}

    private static void rewriteFileIndexes(ProcedureCall call) {
        Table table = call.table();
        long files = partitions(call, table)
                .map(partitions -> IndexJobs.rewriteFileIndexes(table.store(), partitions, call.context()))
                .orElse(0L);
        call.report("Wrote the indexes of " + Amounts.of(files, "data file") + " of " + table.name());
    }

    /** The results of this and the next have the words of Paimon's, which scripts may look for. */
    private static String createGlobal(ProcedureCall call) {
        Table table = call.table();
        String kind = kind(call);
        List<Field> columns = columns(call, table);
        if (!kind.equals(SortedIndexFile.BTREE) && !kind.equals(SortedIndexFile.BITMAP)) {
            throw new SkiffException(
                    ErrorCode.UNSUPPORTED,
                    "Skiff cannot build a global index of the type '" + kind + "', only btree and bitmap");
        }
        if (columns.size() != 1) {
            throw call.invalid("takes one column for a " + kind + " index");
        }
        List<IndexEntry> files = job(call, table, columns).create(call.options(table, Use.WRITE));
        call.report("Indexed "
                + Amounts.of(files.stream().mapToLong(IndexEntry::rowCount).sum(), "row") + " of " + table.name()
                + " in " + amount(files));
        return (kind.equals(SortedIndexFile.BTREE) ? "BTree" : "Bitmap")
                + " global index created successfully for table: "
                + table.name().table();
    }

    private static String dropGlobal(ProcedureCall call) {
        Table table = call.table();
        List<Field> columns = columns(call, table);
        boolean dryRun = call.arguments().flag("dry_run");
        List<IndexEntry> files = job(call, table, columns).drop(dryRun);
        call.report((dryRun ? "Would drop " : "Dropped ") + amount(files) + " from the index of " + table.name());
        String names = "for columns '" + String.join(",", new RowType(columns).names()) + "'";
        if (files.isEmpty() && !dryRun) {
            return "No " + kind(call) + " global index found " + names;
        }
        return (dryRun ? "Dry run: " : "Dropped ") + files.size() + " " + kind(call) + " global index files "
                + (dryRun ? "would be dropped " : "") + names + " on table '"
                + table.name().table() + "'";
    }

    private static GlobalIndexJob job(ProcedureCall call, Table table, List<Field> columns) {
        return new GlobalIndexJob(
                table.store(), kind(call), columns, PartitionArguments.named(call, "partitions"), call.context());
    }

    private static String kind(ProcedureCall call) {
        return call.text("index_type").strip().toLowerCase(Locale.ROOT);
    }

    private static List<Field> columns(ProcedureCall call, Table table) {
        RowType all = table.schema().rowType();
        return call.arguments().list("index_column").stream()
                .map(name -> Names.match(name, all.names())
                        .orElseThrow(() -> new SkiffException(
                                ErrorCode.UNKNOWN_COLUMN,
                                "The table " + table.name() + " has no column '" + name + "'")))
                .map(name -> all.field(all.indexOf(name)))
                .toList();
    }

    private static String amount(List<IndexEntry> files) {
        return Amounts.files(
                files.size(), files.stream().mapToLong(IndexEntry::fileSize).sum());
    }

    /** Those that {@code partitions} or {@code where} name, and no map for all; none if the condition leaves none. */
    private static Optional<List<Map<String, @Nullable Object>>> partitions(ProcedureCall call, Table table) {
        if (!call.arguments().has("where")) {
            return Optional.of(PartitionArguments.named(call, "partitions"));
        }
        if (call.arguments().has("partitions")) {
            throw call.invalid("takes partitions or where, but not both");
        }
        return Optional.of(PartitionArguments.where(call, table)).filter(found -> !found.isEmpty());
    }
}
