package dev.skiff.sql.command.dml;

import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.Batch;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/** What a statement gives values: columns of its target, and fields inside them. */
final class AssignedParts {
    /**
     * @param route the position of the column, and then of a field in each ROW on the way
     * @param field the part itself, named by its whole path
     */
    private record Part(List<Integer> route, Field field) {
        boolean overlaps(Part other) {
            int shared = Math.min(route.size(), other.route.size());
            return route.subList(0, shared).equals(other.route.subList(0, shared));
        }
    }

    private final TargetTable table;
    private final List<Part> parts;

    private AssignedParts(TargetTable table, List<Part> parts) {
        this.table = table;
        this.parts = parts;
    }

    static AssignedParts columns(TargetTable table, List<Integer> positions) {
        return new AssignedParts(
                table,
                positions.stream()
                        .map(position ->
                                new Part(List.of(position), table.columns().field(position)))
                        .toList());
    }

    /** Each path is as the statement has it, perhaps after the table's name or alias. */
    static AssignedParts named(TargetTable table, List<List<String>> paths) {
        List<Part> parts = new ArrayList<>();
        for (List<String> path : paths) {
            Part part = find(table, table.unqualified(path));
            if (parts.stream().anyMatch(part::overlaps)) {
                throw new SkiffException(
                        ErrorCode.INVALID_STATEMENT,
                        "The " + (part.route.size() == 1 ? "column" : "field") + " '" + part.field.name()
                                + "' is given two values");
            }
            parts.add(part);
        }
        return new AssignedParts(table, parts);
    }

    private static Part find(TargetTable table, List<String> path) {
        List<Integer> route = new ArrayList<>(table.positions(path.subList(0, 1)));
        Field found = table.columns().field(route.get(0));
        for (String name : path.subList(1, path.size())) {
            String outer = found.name();
            if (!(found.type() instanceof RowType row)) {
                throw new SkiffException(
                        ErrorCode.UNKNOWN_COLUMN,
                        "'" + outer + "' is " + found.type() + " and no ROW, so it has no field '" + name + "' to set");
            }
            int position = row.indexOf(Names.match(name, row.names())
                    .orElseThrow(() -> new SkiffException(
                            ErrorCode.UNKNOWN_COLUMN,
                            "'" + outer + "' has no field '" + name + "'" + Spelling.suggestion(name, row.names()))));
            route.add(position);
            found = new Field(
                    outer + "." + row.field(position).name(),
                    row.field(position).type());
        }
        return new Part(route, found);
    }

    List<Field> fields() {
        return parts.stream().map(Part::field).toList();
    }

    /** The position of each part's column. */
    List<Integer> positions() {
        return parts.stream().map(part -> part.route.get(0)).toList();
    }

    /** The table's columns of the rows, with a value in place of each part. */
    Batch setIn(Batch rows, List<Vector> values) {
        List<Vector> columns =
                new ArrayList<>(rows.columns().subList(0, table.columns().size()));
        for (int i = 0; i < parts.size(); i++) {
            List<Integer> route = parts.get(i).route;
            Vector value = table.stored(values.get(i), parts.get(i).field);
            columns.set(route.get(0), replace(columns.get(route.get(0)), route.subList(1, route.size()), value));
        }
        return new Batch(columns, rows.size());
    }

    /** As in Spark, a ROW that was NULL becomes one whose other fields are. */
    private static Vector replace(Vector old, List<Integer> route, Vector value) {
        if (route.isEmpty()) {
            return value;
        }
        RowVector rows = (RowVector) old.flatten();
        List<FlatVector> fields = new ArrayList<>();
        for (int i = 0; i < rows.fields().size(); i++) {
            FlatVector field = rows.extract(i);
            fields.add(
                    i == route.get(0)
                            ? replace(field, route.subList(1, route.size()), value)
                                    .flatten()
                            : field);
        }
        return new RowVector(rows.type(), fields, null, rows.size());
    }
}
