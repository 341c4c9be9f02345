package dev.skiff.tck.model;

import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;

/** A random condition on p, k and n, in the three languages of those who must agree on it. */
record Condition(String sql, Function<Map<String, Object>, Boolean> inModel, Function<RowType, Predicate> inPaimon) {
    static Condition random(Random random) {
        Condition left = comparison(random);
        Condition right = comparison(random);
        return switch (random.nextInt(4)) {
            case 0 ->
                new Condition(
                        left.sql + " AND " + right.sql,
                        row -> left.holds(row) && right.holds(row),
                        type -> PredicateBuilder.and(left.inPaimon.apply(type), right.inPaimon.apply(type)));
            case 1 ->
                new Condition(
                        left.sql + " OR " + right.sql,
                        row -> left.holds(row) || right.holds(row),
                        type -> PredicateBuilder.or(left.inPaimon.apply(type), right.inPaimon.apply(type)));
            default -> left;
        };
    }

    boolean holds(Map<String, Object> row) {
        return inModel.apply(row);
    }

    private static Condition comparison(Random random) {
        String column = String.valueOf("pkknn".charAt(random.nextInt(5)));
        int literal = random.nextInt(column.equals("p") ? History.PARTITIONS : History.VALUES);
        int operator = random.nextInt(column.equals("n") ? 5 : 4);
        if (operator == 4) {
            return new Condition(
                    "n IS NULL",
                    row -> !row.containsKey("n"),
                    type -> new PredicateBuilder(type).isNull(type.getFieldIndex("n")));
        }
        IntPredicate test = value -> switch (operator) {
            case 0 -> value == literal;
            case 1 -> value != literal;
            case 2 -> value < literal;
            default -> value >= literal;
        };
        return new Condition(
                column + new String[] {" = ", " <> ", " < ", " >= "}[operator] + literal,
                row -> row.containsKey(column) && test.test((int) row.get(column)),
                type -> compare(type, type.getFieldIndex(column), operator, literal));
    }

    private static Predicate compare(RowType type, int field, int operator, int literal) {
        PredicateBuilder builder = new PredicateBuilder(type);
        Object value = type.getTypeAt(field).is(DataTypeRoot.BIGINT) ? (Object) (long) literal : (Object) literal;
        return switch (operator) {
            case 0 -> builder.equal(field, value);
            case 1 -> builder.notEqual(field, value);
            case 2 -> builder.lessThan(field, value);
            default -> builder.greaterOrEqual(field, value);
        };
    }
}
