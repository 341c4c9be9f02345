package dev.skiff.storage.schema.evolution;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.schema.evolution.Demand.Need;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Two schemas of a table, and what it takes for files of the first to be files of the second. */
public record SchemaStep(TableSchema before, TableSchema after) {
    /** What must be true of files that have the first schema; nothing for most changes. */
    public List<Demand> demands() {
        List<Demand> demands = new ArrayList<>(ofFields(
                Need.VALUES_FIT,
                (old, field) -> !TypeChanges.paimonCasts(old.type(), field)
                        || !TypeChanges.keepsEveryValue(old.type(), field.type())));
        demands.addAll(ofFields(Need.NO_NULLS, (old, field) -> old.nullable() && !field.nullable()));
        demands.addAll(MergeChanges.between(before, after));
        return demands;
    }

    /**
     * What must be true of files with still older schemas. A read casts straight from a file's type to the current one,
     * so even a wider type can fail them.
     */
    public List<Demand> retypes() {
        return ofFields(
                Need.VALUES_FIT,
                (old, field) -> !old.type().equals(field.type()) || (old.nullable() && !field.nullable()));
    }

    /** The fields whose old and new types fail a test. */
    public List<Demand> retypesFailing(BiPredicate<DataType, DataType> test) {
        return ofFields(Need.VALUES_FIT, (old, field) -> !test.test(old.type(), field.type()));
    }

    /**
     * Why a write that began under the first schema cannot be committed under the second, whatever its rows. Columns are
     * matched by id, so mostly it can: it is as if the commit had come first.
     */
    public Optional<String> obstacle() {
        return OptionChanges.changedForWriters(before, after)
                .map(key -> "option '" + key + "'")
                .or(() -> demands().stream().map(Demand::subject).findFirst())
                .or(() -> placingColumns(before).equals(placingColumns(after)) ? Optional.empty() : Optional.of("key"))
                .map(subject -> "its " + subject + " was changed");
    }

    private List<Demand> ofFields(Need need, BiPredicate<Field, Field> changed) {
        List<Demand> demands = new ArrayList<>();
        Map<FieldPath, Field> old = FieldPath.all(before.rowType());
        FieldPath.all(after.rowType()).forEach((path, field) -> {
            // A new column is NULL in every file, and the parts of one are not there at all.
            Field was = old.getOrDefault(path, path.isColumn() ? field.withNullable(true) : field);
            if (changed.test(was, field)) {
                demands.add(new Demand(need, "column '" + field.name() + "'", path));
            }
        });
        return demands;
    }

    private static List<List<String>> placingColumns(TableSchema schema) {
        return Stream.of(schema.partitionPositions(), schema.keyPositions(), schema.bucketKeyPositions())
                .map(positions -> schema.rowType().project(positions).fields().stream()
                        .map(column -> column.id() + " " + column.type())
                        .toList())
                .toList();
    }
}
