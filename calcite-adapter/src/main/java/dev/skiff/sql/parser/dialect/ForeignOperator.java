package dev.skiff.sql.parser.dialect;

import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A function or operator of another engine, with the forms that one call of it may have. The parser replaces the call by its
 * meaning if it can. Otherwise the call stays in the tree, and the analysis asks for the meaning once it knows the types.
 */
public final class ForeignOperator extends SqlUnresolvedFunction {
    private final Dialect dialect;
    private final List<Form> forms;

    /** The name that the user wrote, whose meaning may have led to this rule. */
    private final String written;
    /** Whether it is a rule that is called with one value, and has a second parameter for the type of that value's peers. */
    private final boolean hasPeers;

    ForeignOperator(Dialect dialect, String name, List<SqlNode> arguments) {
        this(dialect, name, arguments, name);
    }

    ForeignOperator(Dialect dialect, String name, List<SqlNode> arguments, String written) {
        super(
                new SqlIdentifier(name, Nodes.NOWHERE),
                null,
                null,
                null,
                null,
                SqlFunctionCategory.USER_DEFINED_FUNCTION);
        this.dialect = dialect;
        this.written = written;
        List<Form> all = dialect.forms(name);
        hasPeers = name.startsWith(Form.OWN_RULE)
                && arguments.size() == 1
                && all.get(0).parameters().size() == 2;
        forms = hasPeers
                ? all
                : all.stream().filter(form -> form.admits(arguments)).toList();
    }

    /** The rule that the node passes a value through, if that rule asks about the value's peers. */
    public static @Nullable ForeignOperator amongPeers(SqlNode node) {
        return node instanceof SqlCall call && call.getOperator() instanceof ForeignOperator rule && rule.hasPeers
                ? rule
                : null;
    }

    /** Whether the call is also right as one of Skiff's function of that name. */
    boolean isUnchanged() {
        return !forms.isEmpty() && forms.get(0).isUnchanged() && !forms.get(0).needsAnalysis();
    }

    /** Whether the table has no form for the call, whatever the types. */
    boolean isRefused() {
        return forms.isEmpty() || (forms.get(0).isRefused() && !forms.get(0).needsAnalysis());
    }

    /** The meaning of a call of such an operator, or the call itself if that has to wait. */
    static SqlNode translate(SqlCall call, UnaryOperator<SqlCall> clauses) {
        ForeignOperator operator = (ForeignOperator) call.getOperator();
        if (operator.isRefused()) {
            throw operator.refusal("these arguments");
        }
        Form first = operator.forms.get(0);
        return operator.hasPeers || first.needsAnalysis()
                ? call
                : operator.expand(first, call.getOperandList(), call.getParserPosition(), clauses);
    }

    /** Whether a call takes clauses such as FILTER and OVER, which go to the aggregates of its meaning. */
    boolean takesClauses() {
        return forms.get(0).aggregates();
    }

    /** The meaning for arguments of these types. */
    public SqlNode meaning(List<SqlNode> arguments, List<DataType> types, SqlParserPos position) {
        Form form = formFor(types);
        if (form == null || form.isRefused()) {
            throw refusal(types.stream().map(Object::toString).collect(Collectors.joining(", ", "(", ")"))
                    + (form == null ? "" : form.remedy()));
        }
        return expand(form, arguments, position, UnaryOperator.identity());
    }

    /** Whether the meaning for arguments of these types is just the first of them. */
    public boolean keepsFirst(List<DataType> types) {
        Form form = formFor(types);
        return form != null && form.meaning().equals(form.parameters().get(0).name());
    }

    private @Nullable Form formFor(List<DataType> types) {
        return forms.stream()
                .filter(each -> each.admitsTypes(types))
                .findFirst()
                .orElse(null);
    }

    private SqlNode expand(Form form, List<SqlNode> arguments, SqlParserPos position, UnaryOperator<SqlCall> clauses) {
        return form.isUnchanged()
                ? Nodes.call(getName(), position, arguments.toArray(SqlNode[]::new))
                : new Expansion(dialect, written, form, arguments, position, clauses).tree();
    }

    /** Equal for the calls that mean the same when their arguments are equal. */
    public Object identity() {
        return forms;
    }

    public SkiffException refusal(String arguments) {
        return new SkiffException(
                ErrorCode.UNSUPPORTED,
                "Under the dialect " + dialect.label() + ", " + written + " is not supported with " + arguments);
    }
}
