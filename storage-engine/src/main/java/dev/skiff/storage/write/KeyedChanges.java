package dev.skiff.storage.write;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.merge.MergeEngine;
import dev.skiff.storage.merge.Records;
import dev.skiff.storage.merge.Versions;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.RowKind;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.sort.RowSorter;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.BytesVector;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.LongVector;
import dev.skiff.storage.vector.Vector;
import dev.skiff.storage.write.route.KeySpellings;
import dev.skiff.storage.write.route.StoredKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Turns the inserts, updates and deletes of a primary-key table into buffered rows. A change that the table's merge
 * engine would turn into something else than SQL asks for is refused, by the option that is in the way.
 */
public final class KeyedChanges {
    private static final String REMOVING_GROUP = "partial-update.remove-record-on-sequence-group";

    private final TableName table;
    private final TableSchema schema;
    private final MergeEngine engine;
    private final boolean logsInput;
    private final TaskContext context;

    /** The rows of an update, apart by whether they keep their key and partition. */
    public record Update(Batch buffered, Batch movedFrom, Batch movedTo) {}

    public KeyedChanges(TableName table, TableSchema schema, TaskContext context) {
        this.table = table;
        this.schema = schema;
        this.engine = MergeEngine.of(schema);
        this.logsInput = ChangelogProducer.of(schema) == ChangelogProducer.INPUT;
        this.context = context;
    }

    /** Whether a delete must reach a file before its key is written again, since folding the two would lose it. */
    public boolean foldsDeletesAway() {
        return engine.kind() != MergeEngine.Kind.DEDUPLICATE;
    }

    public Batch insert(Batch rows) {
        Optional<String> kindColumn = schema.options().string("rowkind.field");
        if (kindColumn.isEmpty()) {
            return BufferedKinds.attach(rows, Records.INSERT);
        }
        int[] kinds = parseKinds(rows, kindColumn.get());
        boolean dropsBefore = schema.options().flag("ignore-update-before");
        Batch kept = BufferedKinds.attach(rows, BufferedKinds.vector(kinds))
                .where(row -> !(Records.retracts(kinds[row]) && engine.ignoresDeletes())
                        && !(kinds[row] == Records.UPDATE_BEFORE && dropsBefore));
        if (foldsDeletesAway()) {
            // The engine fails on a retraction that it cannot take: better now than in every later read.
            int[] keptKinds = BufferedKinds.of(kept);
            Batch retractions = kept.where(row -> Records.retracts(keptKinds[row]));
            if (retractions.size() > 0) {
                fold(BufferedKinds.values(retractions), retractions);
            }
        }
        return kept;
    }

    /** Refuses a table in which a feed's newest row of a key would not simply replace the others, or its delete remove them. */
    public static void checkTakesFeeds(TableName table, TableSchema schema) {
        String obstacle;
        if (!schema.hasPrimaryKey()) {
            obstacle = "no primary key. To keep the messages as rows, load them with TYPE = JSON";
        } else if (MergeEngine.of(schema).kind() != MergeEngine.Kind.DEDUPLICATE) {
            obstacle = "'merge-engine' = '" + schema.options().string("merge-engine", "")
                    + "', under which a new row does not replace the old one";
        } else if (MergeEngine.of(schema).ignoresDeletes()) {
            obstacle = "the option 'ignore-delete'";
        } else if (schema.options().has("rowkind.field")) {
            obstacle = "the option 'rowkind.field', and a feed tells the kinds of its rows itself";
        } else {
            return;
        }
        throw new SkiffException(
                ErrorCode.UNSUPPORTED, "Cannot apply a change feed to " + table + ": it has " + obstacle);
    }

    /** A feed's rows, with the codes of their kinds. The old image of an update matters only to a log of the input. */
    public Batch feed(Batch rows, int[] kinds) {
        checkTakesFeeds(table, schema);
        int[] flagged = Arrays.stream(kinds)
                .map(kind -> kind == Records.UPDATE_BEFORE ? kind | BufferedKinds.LOG_ONLY : kind)
                .toArray();
        return BufferedKinds.attach(rows, BufferedKinds.vector(flagged))
                .where(row -> logsInput || kinds[row] != Records.UPDATE_BEFORE);
    }

    public Batch delete(Batch oldRows) {
        if (engine.ignoresDeletes()) {
            throw refusal("delete rows of", "it has the option 'ignore-delete'");
        }
        if (engine.kind() == MergeEngine.Kind.DEDUPLICATE) {
            return BufferedKinds.attach(oldRows, Records.DELETE);
        }
        String name = schema.options().string("merge-engine", "");
        if (!engine.deletesRows() && !schema.options().has(REMOVING_GROUP)) {
            throw refusal(
                    "delete rows of",
                    "it has 'merge-engine' = '" + name + "'"
                            + (engine.kind() == MergeEngine.Kind.FIRST_ROW
                                    ? ""
                                    : " without '" + name + ".remove-record-on-delete' = 'true'"));
        }
        Batch markers = blanked(oldRows);
        if (fold(oldRows, BufferedKinds.attach(markers, Records.DELETE))
                        .withoutRetractions()
                        .size()
                > 0) {
            throw refusal("delete a row of", "its sequence is NULL in the group of '" + REMOVING_GROUP + "'");
        }
        return withImages(oldRows, Records.DELETE, markers, Records.DELETE | BufferedKinds.STORE_ONLY);
    }

    public Update update(Batch oldRows, Batch admitted) {
        if (engine.kind() == MergeEngine.Kind.AGGREGATION || engine.kind() == MergeEngine.Kind.FIRST_ROW) {
            throw refusal(
                    "update rows of",
                    "it has 'merge-engine' = '" + schema.options().string("merge-engine", "")
                            + "', under which a new row does not replace the old one");
        }
        List<Integer> place = Stream.concat(schema.partitionPositions().stream(), schema.keyPositions().stream())
                .toList();
        Batch newRows = KeySpellings.keepSpelling(oldRows, admitted, place);
        List<FlatVector> oldPlaces = oldRows.project(place).flatColumns();
        List<FlatVector> newPlaces = newRows.project(place).flatColumns();
        IntPredicate moves = row -> RowSorter.compare(oldPlaces, row, newPlaces, row) != 0;
        Batch before = oldRows.where(moves.negate());
        Batch after = newRows.where(moves.negate());
        for (int row = 0; row < before.size() && !engine.sequenceFields().isEmpty(); row++) {
            if (engine.compareSequence(after, row, before, row) < 0) {
                throw refusal("update a row of", "the new row would lose to the old one by " + sequenceOption());
            }
        }
        if (engine.kind() == MergeEngine.Kind.PARTIAL_UPDATE && before.size() > 0) {
            checkPartialUpdate(fold(before, BufferedKinds.attach(after, Records.UPDATE_AFTER)), after);
        }
        return new Update(
                withImages(before, Records.UPDATE_BEFORE, after, Records.UPDATE_AFTER),
                oldRows.where(moves),
                newRows.where(moves));
    }

    /** The buffered form of rows that an update gave new keys, after checking that no row has one of those. */
    public Batch arrive(Batch movedRows, TableState state) {
        StoredKeys keys = find(movedRows, state);
        for (int position = 0; position < keys.byKey().size(); position++) {
            int row = keys.byKey().order()[position];
            if (!keys.byKey().startsGroup(position) && !keys.isStored(row)) {
                throw new SkiffException(
                        ErrorCode.DUPLICATE_KEY,
                        "The update would give two rows of " + table + " the primary key " + schema.primaryKeys()
                                + " = "
                                + keys.rows()
                                        .project(schema.primaryKeyPositions())
                                        .row(row));
            }
        }
        return BufferedKinds.attach(movedRows, Records.INSERT);
    }

    /** Checks that moved rows show in the state: with sequence fields, a delete of their key may outrank them. */
    public void checkArrived(Batch movedRows, TableState state) {
        if (engine.sequenceFields().isEmpty()) {
            return;
        }
        StoredKeys keys = find(movedRows, state);
        for (int position = 0; position < keys.byKey().size(); position++) {
            if (keys.byKey().startsGroup(position)
                    && !keys.isStored(keys.byKey().order()[position])) {
                throw refusal("update a key of", "the row would lose to a deleted one by " + sequenceOption());
            }
        }
    }

    private StoredKeys find(Batch rows, TableState state) {
        Batch stored = KeySpellings.asStored(state, BufferedKinds.attach(rows, Records.INSERT), context);
        return StoredKeys.find(state, BufferedKinds.values(stored), context);
    }

    private String sequenceOption() {
        return "'sequence.field' = '" + schema.options().string("sequence.field", "") + "'";
    }

    private int[] parseKinds(Batch rows, String column) {
        int position = schema.rowType().indexOf(column);
        if (position < 0 || !(rows.column(position).flatten() instanceof BytesVector symbols)) {
            throw schema.options().invalid("rowkind.field", "the name of a string column");
        }
        int[] kinds = new int[rows.size()];
        for (int row = 0; row < kinds.length; row++) {
            String symbol = symbols.isNull(row) ? "NULL" : symbols.getString(row);
            kinds[row] = RowKind.ofSymbol(symbol)
                    .orElseThrow(() -> new SkiffException(
                            ErrorCode.INVALID_ARGUMENT,
                            "Column '" + column + "' of " + table
                                    + " is its 'rowkind.field' and must be +I, -U, +U or -D, not " + symbol))
                    .code();
        }
        return kinds;
    }

    /** Later rows of a key are folded onto its delete record, so that must hold no values but those that order it. */
    private Batch blanked(Batch rows) {
        Set<String> kept = new HashSet<>(schema.partitionKeys());
        kept.addAll(schema.options().list("sequence.field"));
        for (String option : schema.options().asMap().keySet()) {
            if (option.matches("fields\\..+\\.sequence-group")) {
                Collections.addAll(
                        kept,
                        option.substring("fields.".length(), option.lastIndexOf('.'))
                                .split("\\s*,\\s*"));
            }
        }
        List<Vector> columns = new ArrayList<>();
        for (Field column : schema.rowType().fields()) {
            columns.add(
                    column.nullable() && !kept.contains(column.name())
                            ? ConstantVector.of(column.type(), null, rows.size())
                            : rows.column(columns.size()));
        }
        return new Batch(columns, rows.size());
    }

    private void checkPartialUpdate(Records folded, Batch wanted) {
        for (int column = 0; column < wanted.columnCount(); column++) {
            FlatVector results = folded.values().column(column).flatten();
            FlatVector values = wanted.column(column).flatten();
            for (int row = 0; row < wanted.size(); row++) {
                if (results.compareNullsLast(row, values, row) != 0) {
                    throw refusal(
                            "set column '" + schema.rowType().field(column).name() + "' to "
                                    + Objects.toString(values.getObject(row), "NULL") + " in",
                            "under 'merge-engine' = 'partial-update' it would become "
                                    + Objects.toString(results.getObject(row), "NULL")
                                    + " (NULL leaves a column alone, and a sequence-group or aggregate-function has the last word)");
                }
            }
        }
    }

    /** What reads would make of each old row once the buffered one beside it has been written. */
    private Records fold(Batch oldRows, Batch buffered) {
        Batch pairs = interleave(BufferedKinds.attach(oldRows, Records.INSERT), buffered);
        LongVector sequences = new LongVector(
                SimpleType.BIGINT, LongStream.range(0, pairs.size()).toArray(), null, pairs.size());
        Versions versions = new Versions(
                IntStream.range(0, pairs.size()).toArray(),
                IntStream.rangeClosed(0, oldRows.size()).map(key -> 2 * key).toArray(),
                oldRows.size());
        return engine.fold(
                new Records(BufferedKinds.values(pairs), sequences, BufferedKinds.vector(BufferedKinds.of(pairs))),
                versions);
    }

    /** The records to store, each after the image of its old row if the input is logged. */
    private Batch withImages(Batch oldRows, int imageKind, Batch records, int kind) {
        Batch stored = BufferedKinds.attach(records, kind);
        return logsInput
                ? interleave(BufferedKinds.attach(oldRows, imageKind | BufferedKinds.LOG_ONLY), stored)
                : stored;
    }

    private SkiffException refusal(String action, String reason) {
        return new SkiffException(ErrorCode.UNSUPPORTED, "Cannot " + action + " " + table + ": " + reason);
    }

    private static Batch interleave(Batch first, Batch second) {
        int[] order = new int[2 * first.size()];
        Arrays.setAll(order, i -> i / 2 + i % 2 * first.size());
        return Batch.concat(first.types(), List.of(first, second)).gather(order, order.length);
    }
}
