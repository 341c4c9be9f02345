package dev.skiff.sql.command.dml;

import dev.skiff.sql.parser.Statement;
import dev.skiff.sql.parser.Statement.Assignment;
import dev.skiff.storage.transaction.TableWriter;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.ConstantVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What both kinds of INSERT do with their rows in one run: fill in the columns that the source lacks, and write. */
final class Insertion {
    private final Statement.Insert statement;
    private final TargetTable table;
    /** The part of the PARTITION clause that has values. The source fills its other columns. */
    private final List<Assignment> fixed;

    private final List<Integer> partition;
    private final List<Integer> filled;

    /** The source fills the named columns, or without names all but those of the PARTITION clause. */
    Insertion(Statement.Insert statement, TargetTable table, @Nullable List<String> names) {
        this.statement = statement;
        this.table = table;
        table.partitionPositions(statement.partition());
        fixed = statement.partition().stream()
                .filter(column -> column.value() != null)
                .toList();
        partition = table.partitionPositions(fixed);
        if (names == null) {
            filled = table.allPositions().stream()
                    .filter(position -> !partition.contains(position))
                    .toList();
        } else {
            filled = table.positions(
                            Stream.concat(names.stream(), fixed.stream().map(Assignment::column))
                                    .toList())
                    .subList(0, names.size());
        }
    }

    /** The positions of the columns that the source fills, in its order. */
    List<Integer> filled() {
        return filled;
    }

    List<Field> filledFields() {
        return table.fields(filled);
    }

    /** The positions of all the columns that the statement has values for. */
    List<Integer> given() {
        return Stream.concat(filled.stream(), partition.stream()).toList();
    }

    /** The values of the PARTITION clause, for one row of parameters. */
    Map<String, @Nullable Object> partitionValues(Batch parameters) {
        return table.partitionValues(fixed, parameters);
    }

    /** Starts the statement with one row of parameters, and returns the values of its PARTITION clause. */
    Map<String, @Nullable Object> begin(TableWriter writer, Batch parameters) {
        Map<String, @Nullable Object> values = partitionValues(parameters);
        if (statement.overwrite()) {
            writer.overwrite(values);
        }
        return values;
    }

    /** The source's rows as whole rows of the table. */
    Batch complete(Batch source, Map<String, @Nullable Object> partitionValues) {
        List<Integer> positions = new ArrayList<>(filled);
        List<Vector> values = new ArrayList<>(source.columns());
        for (int position : partition) {
            Field column = table.columns().field(position);
            positions.add(position);
            values.add(ConstantVector.of(column.type(), partitionValues.get(column.name()), source.size()));
        }
        return table.with(table.emptyRows(source.size()), positions, values);
    }

    void inferParameters(DataType[] types) {
        table.inferParameters(fixed, types);
    }

    List<String> explain(List<String> sourceLines) {
        return table.explain(statement.overwrite() ? "Overwrite" : "Insert", sourceLines);
    }
}
