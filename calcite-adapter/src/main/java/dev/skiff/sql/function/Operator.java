package dev.skiff.sql.function;

import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.core.Binding;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Category;
import dev.skiff.sql.function.core.Declaration;
import dev.skiff.sql.function.core.ScalarFunction;
import dev.skiff.sql.function.nested.ArrayFunction;
import dev.skiff.sql.function.nested.NestedKernels;
import dev.skiff.sql.function.number.Arithmetic;
import dev.skiff.sql.function.number.SignKernels;
import dev.skiff.sql.function.text.StringKernels;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.type.TypeKind;

/** The operators that are written between or before their operands. */
enum Operator implements ScalarFunction {
    PLUS(
            "+(a ANY, b ANY) ANY",
            "Adds numbers, days to a date, a time to a date, or an interval to a date, time, timestamp or interval.",
            "DATE '2024-01-31' + INTERVAL '1' MONTH => 2024-02-29"),
    MINUS(
            "-(a ANY, b ANY) ANY",
            "Subtracts. Two dates differ by a number of days, two timestamps by an interval.",
            "DATE '2024-03-01' - DATE '2024-02-01' => 29"),
    TIMES("*(a ANY, b ANY) ANY", "Multiplies numbers, or an interval by a number.", "1.5 * 1.5 => 2.25"),
    DIVIDE(
            "/(a ANY, b ANY) ANY",
            "Divides numbers, or an interval by a number or another interval. The quotient of integers is an integer, cut towards zero.",
            "-7 / 2 => -3"),
    REMAINDER("%, mod(a ANY, b ANY) ANY", "The remainder, with the sign of `a`.", "-7 % 3 => -1"),
    NEGATE("negate, negative(x NUMBER) NUMBER; (x INTERVAL) INTERVAL", "`-x`.", "negative(2) => -2"),
    EQUAL(
            "=(a ANY, b ANY) BOOLEAN",
            "Equality. NaN equals itself, and -0.0 equals 0.0. Maps are equal in any order. A string beside an array, map or row is read as JSON.",
            "1.50 = 1.5 => true"),
    NOT_EQUAL("<>, !=(a ANY, b ANY) BOOLEAN", "Inequality.", "'a' <> 'a ' => true"),
    LESS(
            "<(a ANY, b ANY) BOOLEAN",
            "Order. Strings compare by code point, and NaN is above every number.",
            "'Z' < 'a' => true"),
    LESS_OR_EQUAL("<=(a ANY, b ANY) BOOLEAN", "Less or equal.", "2 <= 2 => true"),
    GREATER(
            ">(a ANY, b ANY) BOOLEAN",
            "Greater. A string beside a value of another type is read as that type.",
            "DATE '2024-05-01' > '2024-04-30' => true"),
    GREATER_OR_EQUAL(">=(a ANY, b ANY) BOOLEAN", "Greater or equal.", "1 >= 2 => false"),
    IS_DISTINCT_FROM(
            "is_distinct_from(a ANY, b ANY) BOOLEAN",
            "`a IS DISTINCT FROM b`: inequality in which NULL equals NULL.",
            "1 IS DISTINCT FROM NULL => true"),
    IS_NOT_DISTINCT_FROM(
            "is_not_distinct_from, equal_null(a ANY, b ANY) BOOLEAN",
            "`a IS NOT DISTINCT FROM b`: equality in which NULL equals NULL.",
            "equal_null(NULL, NULL) => true"),
    CONCATENATE(
            "||(a STRING, b STRING) STRING; (a BYTES, b BYTES) BYTES; (a ARRAY, b ARRAY) ARRAY",
            "Joins strings, binary values or arrays; NULL if either is.",
            "'row ' || 7 => row 7"),
    ITEM(
            "item(list ARRAY, index INT) ANY; (pairs MAP, key ANY) ANY; (bag MULTISET, element ANY) INT",
            "`list[index]`, counted from 1, or from the end if negative; `pairs[key]`; or the count `bag[element]`. NULL if there is no such element.",
            "ARRAY[5, 6, 7][2] => 6");

    private final Declaration declaration;

    Operator(String spec, String doc, String example) {
        declaration = new Declaration(Category.OPERATOR, spec, doc, example);
    }

    @Override
    public Declaration declaration() {
        return declaration;
    }

    @Override
    public BoundFunction bind(Binding call) {
        return switch (this) {
            case PLUS, MINUS, TIMES, DIVIDE, REMAINDER ->
                Arithmetic.bind(declaration.spec().charAt(0), call);
            case NEGATE -> call.kernel(invocation -> SignKernels.negate(invocation, false));
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                Comparisons.bind(Predicate.Operator.valueOf(name()), call);
            case IS_DISTINCT_FROM -> Comparisons.bindDistinct(true, call);
            case IS_NOT_DISTINCT_FROM -> Comparisons.bindDistinct(false, call);
            case CONCATENATE ->
                call.kind(0) == TypeKind.ARRAY ? ArrayFunction.concatenate(call) : call.kernel(StringKernels::concat);
            case ITEM -> NestedKernels.bindElement(call);
        };
    }
}
