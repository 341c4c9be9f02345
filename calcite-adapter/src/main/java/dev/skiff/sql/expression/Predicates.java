package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Coalesce;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.InList;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.text.LikePattern;
import dev.skiff.storage.predicate.CharPredicates;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.predicate.Predicate.Operator;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.Layout;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.Chars;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the part of a condition that storage can judge by statistics. */
public final class Predicates {
    private static final int MAX_DEPTH = 64;
    private static final int MAX_EXCLUDED_VALUES = 64;

    private final RowType rowType;

    /** Whether the predicate may match too many rows. If not, it may match too few. */
    private final boolean generous;

    private Predicates(RowType rowType, boolean generous) {
        this.rowType = rowType;
        this.generous = generous;
    }

    /** A predicate that matches at least the rows for which the condition, its parameters bound, is TRUE. */
    public static Predicate from(Expression condition, RowType rowType, Environment environment) {
        return new Predicates(rowType, true).rowsWhere(Specializer.specialize(condition, environment), true, 0);
    }

    /** A predicate that matches only rows for which the condition is TRUE. */
    static Predicate implying(Expression condition, RowType rowType, Environment environment) {
        return new Predicates(rowType, false).rowsWhere(Specializer.specialize(condition, environment), true, 0);
    }

    /** The rows in which the condition has the wanted value, so is not NULL. */
    private Predicate rowsWhere(Expression condition, boolean wanted, int depth) {
        if (depth > MAX_DEPTH) {
            return unknown();
        }
        if (condition instanceof And || condition instanceof Or) {
            List<Predicate> parts = new ArrayList<>();
            condition.children().forEach(operand -> parts.add(rowsWhere(operand, wanted, depth + 1)));
            return (condition instanceof And) == wanted ? Predicate.and(parts) : Predicate.or(parts);
        }
        if (condition instanceof Not not) {
            return rowsWhere(not.input(), !wanted, depth + 1);
        }
        if (condition instanceof Literal literal) {
            return Boolean.valueOf(wanted).equals(literal.value()) ? Predicate.always() : Predicate.never();
        }
        if (condition instanceof Coalesce choice
                && choice.operands().size() == 2
                && choice.operands().get(1) instanceof Literal last
                && Boolean.valueOf(!wanted).equals(last.value())) {
            return rowsWhere(choice.operands().get(0), wanted, depth + 1);
        }
        Predicate leaf = leaf(condition, wanted);
        return leaf == null ? unknown() : onStored(leaf);
    }

    private Predicate unknown() {

        return generous ? Predicate.always() : Predicate.never();
    }

    private @Nullable Predicate leaf(Expression condition, boolean wanted) {

        Bound bound = Bound.of(condition);
        if (bound != null) {
            return comparison(bound, wanted ? bound.operator() : Comparisons.negate(bound.operator()));
        }
        Field field = field(
                condition.children().isEmpty()
                        ? condition
                        : condition.children().get(0));
        if (field == null) {
            return null;
        }
        if (condition instanceof Column) {
            return new Predicate.Comparison(field, Operator.EQUAL, wanted);
        }
        if (condition instanceof IsNull) {
            return wanted ? new Predicate.IsNull(field) : new Predicate.IsNotNull(field);
        }
        if (condition instanceof InList in) {
            return membership(field, in, wanted);
        }
        return condition instanceof Call call ? function(field, call, wanted) : null;
    }

    /** A CHAR is stored with or without its padding, so storage can only tell the values that may match. */
    private Predicate onStored(Predicate predicate) {
        if (predicate instanceof Predicate.And and) {
            return Predicate.and(and.parts().stream().map(this::onStored).toList());
        }
        if (predicate instanceof Predicate.Or or) {
            return Predicate.or(or.parts().stream().map(this::onStored).toList());
        }
        if (predicate instanceof Predicate.Leaf leaf
                && Chars.isChar(leaf.field().type())
                && !(leaf instanceof Predicate.IsNull || leaf instanceof Predicate.IsNotNull)) {
            return Predicate.and(CharPredicates.onStored(leaf), unknown());
        }
        return predicate;
    }

    private @Nullable Predicate comparison(Bound bound, Operator operator) {
        Field field = field(bound.input());
        if (field != null) {
            return holdsSameScalars(field, bound.literalType())
                    ? new Predicate.Comparison(field, operator, bound.value())
                    : null;
        }
        return Periods.range(bound, operator, rowType);
    }

    private static @Nullable Predicate membership(Field field, InList in, boolean wanted) {
        List<Object> values = new ArrayList<>();
        for (Expression item : in.items()) {
            Object value = ((Literal) item).value();
            if (value != null) {
                values.add(value);
            }
        }
        if (wanted) {
            return values.isEmpty() ? Predicate.never() : new Predicate.In(field, values);
        }
        if (values.size() < in.items().size()) {
            return Predicate.never();
        }
        if (values.size() > MAX_EXCLUDED_VALUES) {
            return null;
        }
        List<Predicate> parts = new ArrayList<>();
        values.forEach(value -> parts.add(new Predicate.Comparison(field, Operator.NOT_EQUAL, value)));
        return parts.isEmpty() ? new Predicate.IsNotNull(field) : Predicate.and(parts);
    }

    /** A function of a column and literals. */
    private @Nullable Predicate function(Field field, Call call, boolean wanted) {
        List<Expression> rest = call.arguments().subList(1, call.arguments().size());
        if (rest.isEmpty() || !rest.stream().allMatch(Literal.class::isInstance)) {
            return null;
        }
        Object value = ((Literal) rest.get(0)).value();
        String name = call.function().name();
        if (name.endsWith("_distinct_from")
                && holdsSameScalars(field, rest.get(0).type())) {
            return sameness(field, value, name.startsWith("is_not") == wanted);
        }
        if (value == null) {
            return null;
        }
        if (wanted && name.equals("starts_with")) {
            return new Predicate.StartsWith(field, (String) value);
        }
        Object escape = rest.size() > 1 ? ((Literal) rest.get(1)).value() : "";
        return wanted && name.equals("like") && escape != null
                ? like(field, new LikePattern((String) value, (String) escape))
                : null;
    }

    private static Predicate sameness(Field field, @Nullable Object value, boolean same) {
        if (value == null) {
            return same ? new Predicate.IsNull(field) : new Predicate.IsNotNull(field);
        }
        return same
                ? new Predicate.Comparison(field, Operator.EQUAL, value)
                : Predicate.or(List.of(
                        new Predicate.IsNull(field), new Predicate.Comparison(field, Operator.NOT_EQUAL, value)));
    }

    private Predicate like(Field field, LikePattern pattern) {
        if (pattern.isLiteral()) {
            return new Predicate.Comparison(field, Operator.EQUAL, pattern.prefix());
        }
        Predicate start =
                pattern.prefix().isEmpty() ? Predicate.always() : new Predicate.StartsWith(field, pattern.prefix());
        return Predicate.and(start, pattern.isPrefix() && !pattern.prefix().isEmpty() ? Predicate.always() : unknown());
    }

    private static boolean holdsSameScalars(Field field, DataType type) {
        return field.type().equals(type) || (field.type().kind() == type.kind() && type.layout() == Layout.BYTES);
    }

    /** The field, if the expression is a column that has statistics. */
    private @Nullable Field field(Expression expression) {
        Expression inner = expression.type().layout() == Layout.BYTES ? Bound.unwidened(expression) : expression;
        if (inner instanceof Expression.Cast cast
                && Chars.isChar(cast.input().type())
                && (cast.type().equals(StringType.STRING) || cast.type().equals(TypeRules.UNPADDED_CHAR))) {
            inner = cast.input();
        }
        if (inner instanceof Column column) {
            TypeKind kind = column.type().kind();
            return kind.hasStatistics() ? rowType.field(column.index()) : null;
        }
        return null;
    }
}
