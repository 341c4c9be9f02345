package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.operator.GroupFunction;
import dev.skiff.sql.parser.SqlParser;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** One way to call a function or operator of another engine, and its meaning as an expression of Skiff's. */
final class Form {
    /** Before a name in a meaning: the dialect's rule of that name, and not Skiff's function. */
    public static final String OWN_RULE = "$";

    /** In a meaning: Skiff's function of the form's name. Alone, it takes the arguments as they are. */
    static final String SAME = "same";

    private static final String REFUSED = "refused";

    private final String name;
    private final String pattern;
    private final List<Parameter> parameters;
    private final String meaning;
    private volatile @Nullable SqlNode template;

    Form(String name, String pattern, String meaning) {
        this.name = name;
        this.pattern = pattern;
        this.meaning = meaning;
        parameters = pattern.isEmpty()
                ? List.of()
                : Arrays.stream(pattern.split(", ")).map(Parameter::parse).toList();
    }

    /** Any call of a function that means the same in Skiff. */
    static Form unchanged(String name) {
        return new Form(name, "arguments...", SAME);
    }

    String name() {
        return name;
    }

    /** The parameters, as the table has them. */
    public String pattern() {
        return pattern;
    }

    public String meaning() {
        return meaning;
    }

    boolean isUnchanged() {
        return meaning.equals(SAME);
    }

    boolean isRefused() {
        return meaning.startsWith(REFUSED);
    }

    /** What follows a refusal in its message: the text of {@code refused('text')}, if there is one. */
    String remedy() {
        return template() instanceof SqlCall call ? "; " + Nodes.text(call.operand(0)) : "";
    }

    /** Whether the arguments fit, as far as can be told without their types. */
    boolean admits(List<SqlNode> arguments) {
        boolean open = !parameters.isEmpty() && parameterAt(parameters.size()).repeats();
        return (open ? arguments.size() >= parameters.size() - 1 : arguments.size() == parameters.size())
                && IntStream.range(0, arguments.size())
                        .allMatch(i -> parameterAt(i).admits(arguments.get(i)));
    }

    boolean admitsTypes(List<DataType> types) {
        return IntStream.range(0, types.size()).allMatch(i -> parameterAt(i).admits(types.get(i)));
    }

    /** Whether it must wait for the analysis: to know its arguments' types, or to resolve only once one that it repeats. */
    boolean needsAnalysis() {
        return parameters.stream().anyMatch(parameter -> !parameter.types().isEmpty())
                || (IntStream.range(0, parameters.size()).anyMatch(this::repeatsArgument) && !aggregates());
    }

    private boolean repeatsArgument(int position) {
        Pattern use = Pattern.compile("(?<![\\w$'])" + parameterAt(position).name() + "(?![\\w('])");
        return use.matcher(meaning).results().count() > 1;
    }

    boolean aggregates() {
        return !isUnchanged() && !isRefused() && Nodes.any(template(), this::isAggregate);
    }

    boolean isAggregate(SqlNode node) {
        String called = node instanceof SqlCall call ? call.getOperator().getName() : "";
        return GroupFunction.find(called.equals(SAME) ? name : called).isPresent();
    }

    List<Parameter> parameters() {
        return parameters;
    }

    /** The meaning's parse tree, which all threads share and none may change. */
    SqlNode template() {
        SqlNode parsed = template;
        if (parsed == null) {
            parsed = SqlParser.parseExpression(meaning.replace("...", ""), Dialect.SKIFF);
            template = parsed;
        }
        return parsed;
    }

    private Parameter parameterAt(int position) {
        return parameters.get(Math.min(position, parameters.size() - 1));
    }

    @Override
    public String toString() {
        return name + "(" + pattern + ")";
    }
}
