package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.Iteration;
import dev.skiff.sql.expression.Expression.Parameter;
import dev.skiff.storage.type.DataType;
import java.util.ArrayList;
import java.util.List;

/**
 * What an {@link Iteration} does with the entries of arrays or maps. The body is not a part of the expression around it:
 * its columns are the variables that its use lists, and then the values that it has captured.
 *
 * @param inputs how many of the iteration's arguments come before the captured values
 */
public record Lambda(Use use, int inputs, Expression body, DataType resultType) {
    /** The loops of which all higher-order functions are made. Each gives NULL if a list is NULL. Places count from 0. */
    public enum Use {
        /** The body's values, for an entry of each of some lists, of which the shorter end in NULLs, and their place. */
        TRANSFORM,
        /** The entries for which the body, of an entry and its place, is true. */
        FILTER,
        /** The OR of the body's values, for an entry and its place. */
        ANY,
        /** The last state. The second input is the first, and the body gives the next from an entry, its place and the state. */
        FOLD,
        /** The entries in order. The body, of two entries, tells whether the first may stay before the second. */
        SORT
    }

    /** The loop over the inputs. Whatever else than the variables the body reads is captured. */
    public static Expression loop(
            Use use, List<Expression> inputs, List<Column> variables, Expression body, DataType resultType) {
        List<Expression> read = new ArrayList<>(variables);
        Expression closed = body.rewrite(node -> {
            if (!(node instanceof Column || node instanceof Parameter)) {
                return node;
            }
            if (!read.contains(node)) {
                read.add(node);
            }
            return new Column(read.indexOf(node), node.type());
        });
        List<Expression> arguments = new ArrayList<>(inputs);
        arguments.addAll(read.subList(variables.size(), read.size()));
        return new Iteration(new Lambda(use, inputs.size(), closed, resultType), arguments);
    }

    /** The call as a plan shows it, given the texts of the iteration's arguments. */
    String describe(List<String> arguments) {
        List<String> variables = new ArrayList<>();
        for (int i = 0; i < (use == Use.SORT ? 2 : inputs + 1); i++) {
            variables.add("$" + (i + 1));
        }
        String head =
                use + "(" + String.join(", ", arguments.subList(0, inputs)) + ", (" + String.join(", ", variables);
        variables.addAll(arguments.subList(inputs, arguments.size()));
        return head + ") -> " + body.describe(variables) + ")";
    }
}
