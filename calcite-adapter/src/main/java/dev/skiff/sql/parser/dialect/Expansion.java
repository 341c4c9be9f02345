package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.parser.query.Construct;
import dev.skiff.sql.parser.query.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a form's meaning, with a call's arguments in the places of the parameters.
 *
 * @param written the name of the function that the user called
 * @param position where the call was written, which is where any error in the copy is reported
 * @param clauses gives an aggregate of the meaning the call's DISTINCT, FILTER, OVER and the like
 */
record Expansion(
        Dialect dialect,
        String written,
        Form form,
        List<SqlNode> arguments,
        SqlParserPos position,
        UnaryOperator<SqlCall> clauses) {
    /** In a meaning, this puts a name before each value, as {@code named_struct} takes them. */
    private static final String WITH_NAMES = "$with_names";

    SqlNode tree() {
        return copies(form.template()).get(0);
    }

    /** One node, but for a parameter that repeats. */
    private List<SqlNode> copies(SqlNode node) {
        if (node instanceof SqlIdentifier id && id.isSimple()) {
            return argumentsFor(id);
        }
        if (node instanceof SqlNodeList list) {
            return List.of(new SqlNodeList(copiesOfAll(list), position));
        }
        if (!(node instanceof SqlCall call)) {
            return List.of(node);
        }
        List<SqlNode> operands = copiesOfAll(call.getOperandList());
        String name = call.getOperator().getName();
        if (name.equals(WITH_NAMES)) {
            return withNames(operands);
        }
        if (name.startsWith(Form.OWN_RULE)) {
            return List.of(byRule(name.substring(Form.OWN_RULE.length()), operands));
        }
        SqlCall copy = name.equals(Form.SAME)
                ? Nodes.call(form.name(), position, operands.toArray(SqlNode[]::new))
                : call.getOperator().createCall(call.getFunctionQuantifier(), position, operands);
        return List.of(form.isAggregate(copy) ? clauses.apply(copy) : copy);
    }

    /** A name that is no parameter's, such as a lambda's, stands for itself. */
    private List<SqlNode> argumentsFor(SqlIdentifier name) {
        for (int i = 0; i < form.parameters().size(); i++) {
            Parameter parameter = form.parameters().get(i);
            if (parameter.name().equals(name.getSimple())) {
                List<String> rules = parameter.rules();
                List<SqlNode> given = arguments.subList(i, parameter.repeats() ? arguments.size() : i + 1);
                return rules.isEmpty()
                        ? given
                        : IntStream.range(0, given.size())
                                .mapToObj(j -> through(rules.get(j % rules.size()), given.get(j)))
                                .toList();
            }
        }
        return List.of(name);
    }

    /** Of the patterns after LIKE ANY, each passes through the rule. */
    private SqlNode through(String rule, SqlNode argument) {
        if (Construct.isPatterns(argument) && argument instanceof SqlCall patterns) {
            List<SqlNode> each = patterns.getOperandList().stream()
                    .map(pattern -> through(rule, pattern))
                    .toList();
            return patterns.getOperator().createCall(position, each);
        }
        return byRule(rule, List.of(argument));
    }

    private SqlNode byRule(String name, List<SqlNode> operands) {
        String rule = dialect.forms(Form.OWN_RULE + name).isEmpty() ? name : Form.OWN_RULE + name;
        return ForeignOperator.translate(
                new ForeignOperator(dialect, rule, operands, written).createCall(position, operands), clauses);
    }

    private List<SqlNode> copiesOfAll(List<? extends @Nullable SqlNode> nodes) {
        List<SqlNode> all = new ArrayList<>();
        for (SqlNode node : nodes) {
            if (node == null) {
                all.add(node);
            } else {
                all.addAll(copies(node));
            }
        }
        return all;
    }

    /** A value has its alias, or else its column's name, or else is named for its place. */
    private List<SqlNode> withNames(List<SqlNode> values) {
        List<SqlNode> pairs = new ArrayList<>();
        for (SqlNode value : values) {
            boolean aliased = value.getKind() == SqlKind.AS;
            SqlNode naming = aliased || value.getKind() == SqlKind.DOT ? ((SqlCall) value).operand(1) : value;
            String name = naming instanceof SqlIdentifier id
                    ? id.names.get(id.names.size() - 1)
                    : "col" + (pairs.size() / 2 + 1);
            pairs.addAll(List.of(Nodes.string(name, position), SqlUtil.stripAs(value)));
        }
        return pairs;
    }
}
