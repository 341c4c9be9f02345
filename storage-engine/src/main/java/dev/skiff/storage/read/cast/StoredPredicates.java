package dev.skiff.storage.read.cast;

import dev.skiff.storage.predicate.ColumnBounds;
import dev.skiff.storage.predicate.Match;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.TypeKind;
import java.util.List;

/** Restates a predicate in the names and types of an older schema, and drops the parts where that is not safe. */
public final class StoredPredicates {
    private StoredPredicates() {}

    public static Predicate forFile(Predicate predicate, RowType fileColumns) {
        return predicate.rewrite(leaf -> {
            int position = fileColumns.indexOfId(leaf.field().id());
            if (position < 0) {
                return Match.of(leaf, field -> ColumnBounds.ALL_NULL) == Match.NONE
                        ? Predicate.never()
                        : Predicate.always();
            }
            Field stored = fileColumns.field(position);
            if (stored.name().equals(leaf.field().name())
                    && stored.type().equals(leaf.field().type())) {
                return leaf;
            }
            return keepsOrder(stored.type(), leaf.field().type()) ? restate(leaf, stored) : Predicate.always();
        });
    }

    private static boolean keepsOrder(DataType stored, DataType current) {
        if (stored.kind().isInteger()) {
            return current.kind().isInteger() && stored.kind().compareTo(current.kind()) <= 0;
        }
        return stored.equals(current) || (stored.kind() == TypeKind.STRING && StoredCasts.keepsValues(stored, current));
    }

    private static Predicate restate(Predicate.Leaf leaf, Field stored) {
        TypeKind kind = stored.type().kind();
        if (leaf instanceof Predicate.Comparison comparison) {
            return fits(comparison.literal(), kind)
                    ? new Predicate.Comparison(stored, comparison.operator(), narrow(comparison.literal(), kind))
                    : Predicate.always();
        }
        if (leaf instanceof Predicate.In in) {
            List<Object> literals = in.literals().stream()
                    .filter(literal -> fits(literal, kind))
                    .map(literal -> narrow(literal, kind))
                    .toList();
            return literals.isEmpty() ? Predicate.never() : new Predicate.In(stored, literals);
        }
        return leaf.withField(stored);
    }

    private static boolean fits(Object literal, TypeKind kind) {
        return switch (kind) {
            case TINYINT -> ((Number) literal).byteValue() == ((Number) literal).longValue();
            case SMALLINT -> ((Number) literal).shortValue() == ((Number) literal).longValue();
            case INT -> ((Number) literal).intValue() == ((Number) literal).longValue();
            default -> true;
        };
    }

    private static Object narrow(Object literal, TypeKind kind) {
        return kind.isInteger() && kind != TypeKind.BIGINT ? (Object) ((Number) literal).intValue() : literal;
    }
}
