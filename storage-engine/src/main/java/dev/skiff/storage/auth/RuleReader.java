package dev.skiff.storage.auth;

import dev.skiff.storage.schema.TypeJson;
import dev.skiff.storage.schema.evolution.TypeChanges;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decodes Paimon's JSON for predicates and transforms. A rule that it does not fully understand is an {@link
 * IllegalArgumentException}, whose message continues the words "because".
 *
 * @param columns finds a column by its name. As in Paimon, a reference's index and type count for nothing
 */
record RuleReader(Function<String, Term.Column> columns) {
    Condition condition(String json) {
        return condition(RuleNode.parse(json));
    }

    /** The mask, with values of the column's type. */
    Term mask(String json, Field column) {
        Term term = term(RuleNode.parse(json));
        DataType type = column.type();
        if (term instanceof Term.Constant) {
            return new Term.Constant(type, null);
        }
        if (term.type().equals(type)) {
            return term;
        }
        if (term.type() instanceof StringType && type instanceof StringType) {
            return new Term.Text(type, Term.TextFunction.CONCAT, List.of(term));
        }
        if (term.type().kind() == type.kind()
                && !type.kind().isNested()
                && TypeChanges.keepsEveryValue(term.type(), type)) {
            return new Term.Cast(term, type);
        }
        throw new IllegalArgumentException(
                "the mask of the " + type + " column '" + column.name() + "' gives " + term.type());
    }

    private Condition condition(RuleNode node) {
        String kind = node.string("kind");
        String function = node.string("function");
        if (kind.equals("LEAF")) {
            Term term = term(node.get("transform"));
            List<@Nullable Object> literals = new ArrayList<>();
            if (node.members().containsKey("literals") && !node.get("literals").isNull()) {
                node.list("literals").forEach(literal -> literals.add(RuleLiterals.read(literal, term.type())));
            }
            return named(LeafFunction.values(), function, "function").on(term, literals);
        }
        if (!kind.equals("COMPOUND")) {
            throw unknown("kind of predicate", kind);
        }
        List<Condition> parts =
                node.list("children").stream().map(this::condition).toList();
        return switch (function) {
            case "AND" -> new Condition.All(parts);
            case "OR" -> new Condition.Any(parts);
            default -> throw unknown("function", function);
        };
    }

    private Term term(RuleNode node) {
        String name = node.string("name");
        return switch (name) {
            case "NULL" -> new Term.Constant(SimpleType.BOOLEAN, null);
            case "FIELD_REF" -> column(node.get("fieldRef"));
            case "CAST" -> cast(column(node.get("fieldRef")), TypeJson.decode(node.string("type")));
            default -> text(named(Term.TextFunction.values(), name, "transform"), node.list("inputs"));
        };
    }

    private Term column(RuleNode reference) {
        return columns.apply(reference.string("name"));
    }

    private static Term cast(Term input, DataType type) {
        if (!TypeChanges.canCast(input.type(), type)) {
            throw new IllegalArgumentException("there is no cast from " + input.type() + " to " + type);
        }
        return new Term.Cast(input, type);
    }

    private Term text(Term.TextFunction function, List<RuleNode> arguments) {
        List<Term> inputs = arguments.stream()
                .map(argument -> argument.isNull() || argument.isString()
                        ? new Term.Constant(StringType.STRING, argument.isNull() ? null : argument.text())
                        : column(argument))
                .toList();
        if (!function.takes(inputs.size()) || !inputs.stream().allMatch(input -> input.type() instanceof StringType)) {
            throw new IllegalArgumentException(function + " is applied to "
                    + inputs.stream().map(Term::type).toList());
        }
        return new Term.Text(StringType.STRING, function, inputs);
    }

    private static <E extends Enum<E>> E named(E[] known, String name, String what) {
        return Arrays.stream(known)
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() -> unknown(what, name));
    }

    private static IllegalArgumentException unknown(String what, String name) {
        return new IllegalArgumentException("it does not know the " + what + " " + name);
    }
}
