package dev.skiff.storage.manifest;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.row.BinaryRow;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The partitions in which a predicate may hold. Its conditions on other columns are left out. */
public final class PartitionFilter {
    public static final PartitionFilter ALL = new PartitionFilter(new RowType(List.of()), Predicate.always());

    private final RowType type;
    private final Predicate predicate;

    public PartitionFilter(RowType partitionType, Predicate predicate) {
        this.type = partitionType;
        this.predicate = predicate.onlyOn(field -> partitionType.indexOfId(field.id()) >= 0);
    }

    /** These partitions, and perhaps others that combine their values. */
    public static PartitionFilter anyOf(RowType partitionType, Collection<BinaryRow> partitions) {
        List<Predicate> columns = new ArrayList<>();
        for (int position = 0; position < partitionType.size(); position++) {
            Field column = partitionType.field(position);
            List<Object> values = new ArrayList<>();
            Predicate nulls = Predicate.never();
            for (BinaryRow partition : partitions) {
                Object value = partition.value(position, column.type());
                if (value == null) {
                    nulls = new Predicate.IsNull(column);
                } else {
                    values.add(value);
                }
            }
            columns.add(Predicate.or(List.of(new Predicate.In(column, values), nulls)));
        }
        return new PartitionFilter(partitionType, Predicate.and(columns));
    }

    /** How many of the manifest's entries are in these partitions, as far as its list tells. */
    public Match match(ManifestFile manifest) {
        return Match.of(predicate, field -> manifest.partitionBounds(type.indexOfId(field.id()), field.type()));
    }

    boolean mayMatch(BinaryRow partition) {
        return Match.NONE
                != Match.of(
                        predicate,
                        field -> ColumnBounds.exactly(partition.value(type.indexOfId(field.id()), field.type())));
    }

    List<@Nullable Object> valuesOf(BinaryRow partition) {
        return partition.values(type.types());
    }

    /** For the partitions from one to another, in the order of their values with NULL first. */
    Match matchBetween(BinaryRow first, BinaryRow last) {
        return Match.of(predicate, field -> {
            int position = type.indexOfId(field.id());
            for (int earlier = 0; earlier < position; earlier++) {
                if (!Objects.equals(value(first, earlier), value(last, earlier))) {
                    return ColumnBounds.UNKNOWN;
                }
            }
            Object min = value(first, position);
            Object max = value(last, position);
            return new ColumnBounds(min, max, min == null, max != null);
        });
    }

    private @Nullable Object value(BinaryRow partition, int position) {
        return partition.value(position, type.field(position).type());
    }
}
