package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Names;
import dev.skiff.storage.schema.TableOptions;
import dev.skiff.storage.type.ArrayType;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.MapType;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.SimpleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The changes by which a table takes the columns of a write's input, under Paimon's {@code write.merge-schema}. */
public final class SchemaMerge {
    public static final String OPTION = "write.merge-schema";
    public static final String WIDENING = "write.merge-schema.type-widening";
    public static final String EXPLICIT_CAST = "write.merge-schema.explicit-cast";

    private final boolean widens;
    private final boolean casts;
    private final List<SchemaChange> changes = new ArrayList<>();

    private SchemaMerge(TableOptions options) {
        widens = options.flag(WIDENING);
        casts = widens && options.flag(EXPLICIT_CAST);
    }

    /** Columns and fields are matched by name. New ones come last, and may be NULL. */
    public static List<SchemaChange> changes(RowType table, RowType input, TableOptions options) {
        SchemaMerge merge = new SchemaMerge(options);
        merge.merge(List.of(), table, input);
        return merge.changes;
    }

    private void merge(List<String> path, DataType stored, DataType given) {
        if (stored instanceof RowType table && given instanceof RowType input) {
            for (Field field : input.fields()) {
                Optional<String> known = Names.match(field.name(), table.names());
                if (known.isPresent()) {
                    merge(
                            below(path, known.get()),
                            table.field(table.indexOf(known.get())).type(),
                            field.type());
                } else {
                    changes.add(new SchemaChange.AddColumn(
                            path,
                            new Field(field.name(), StorableTypes.of(field.type())),
                            new SchemaChange.Position.Last()));
                }
            }
        } else if (stored instanceof ArrayType table && given instanceof ArrayType input) {
            merge(below(path, "element"), table.element(), input.element());
        } else if (stored instanceof MapType table && given instanceof MapType input) {
            merge(below(path, "value"), table.value(), input.value());
        } else if (widens
                && given != SimpleType.NULL
                && !stored.equals(given)
                && stored.kind().isComparable()) {
            retype(path, stored, given);
        }
    }

    private void retype(List<String> path, DataType stored, DataType given) {
        DataType wanted = stored instanceof DecimalType table && given instanceof DecimalType input
                ? roomFor(table, input)
                : given;
        if (wanted.equals(stored)) {
            return;
        }
        if (casts || isWider(wanted, stored)) {
            changes.add(new SchemaChange.ChangeType(path, wanted));
        } else if (!TypeChanges.widens(given, stored)) {
            throw new SkiffException(
                    ErrorCode.TYPE_MISMATCH,
                    "The column '" + String.join(".", path) + "' is " + stored + " and its input " + given
                            + ", which is no wider type; cast the input, or set '" + EXPLICIT_CAST + "' = 'true'");
        }
    }

    /** A DOUBLE has a wider range than a DECIMAL or a BIGINT, but would round the values that the table has. */
    private static boolean isWider(DataType wanted, DataType stored) {
        return TypeChanges.keepsOrder(stored, wanted);
    }

    private static DataType roomFor(DecimalType table, DecimalType input) {
        int scale = Math.max(table.scale(), input.scale());
        int whole = Math.max(table.precision() - table.scale(), input.precision() - input.scale());
        return whole + scale > DecimalType.MAX_PRECISION ? input : new DecimalType(whole + scale, scale);
    }

    private static List<String> below(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }
}
