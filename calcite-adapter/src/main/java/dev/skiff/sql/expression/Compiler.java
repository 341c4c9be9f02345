package dev.skiff.sql.expression;

import dev.skiff.sql.expression.Expression.And;
import dev.skiff.sql.expression.Expression.Call;
import dev.skiff.sql.expression.Expression.Case;
import dev.skiff.sql.expression.Expression.Cast;
import dev.skiff.sql.expression.Expression.Column;
import dev.skiff.sql.expression.Expression.FieldAccess;
import dev.skiff.sql.expression.Expression.InList;
import dev.skiff.sql.expression.Expression.IsNull;
import dev.skiff.sql.expression.Expression.Literal;
import dev.skiff.sql.expression.Expression.Not;
import dev.skiff.sql.expression.Expression.Or;
import dev.skiff.sql.expression.Expression.Parameter;
import dev.skiff.sql.function.cast.Casts;
import dev.skiff.sql.function.compare.Comparisons;
import dev.skiff.sql.function.compare.ValueSet;
import dev.skiff.sql.function.core.BatchTooLarge;
import dev.skiff.sql.function.core.BoundFunction;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.function.core.Kernel;
import dev.skiff.sql.function.core.TypeRules;
import dev.skiff.sql.function.core.Volatility;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.StringType;
import dev.skiff.storage.type.TypeKind;
import dev.skiff.storage.vector.BlobSizes;
import dev.skiff.storage.vector.Chars;
import dev.skiff.storage.vector.FlatVector;
import dev.skiff.storage.vector.RowVector;
import dev.skiff.storage.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns expressions into the nodes of one evaluator, with one node for all the parts that are equal. */
final class Compiler {
    /** Far beyond what tools write, and well within a thread's stack. */
    static final int MAX_NESTING = 1000;

    private final Environment environment;
    private final Map<List<Object>, Node> nodes = new HashMap<>();

    Compiler(Environment environment) {
        this.environment = environment;
    }

    Node compile(Expression expression) {
        Node root = Trees.fold(expression, this::intern);
        if (root.nesting > MAX_NESTING) {
            throw new SkiffException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "An expression nests CASE, COALESCE, AND, OR and NOT more than " + MAX_NESTING + " levels deep");
        }
        return use(root);
    }

    private Node intern(Expression expression, List<Node> children) {
        if (expression instanceof Literal literal) {
            return new Node.Constant(literal);
        }
        List<Object> key = new ArrayList<>(children.size() + 2);
        key.add(expression.getClass());
        key.add(operation(expression));
        for (Node child : children) {
            key.add(child instanceof Node.Constant constant ? literalKey(constant.literal()) : child);
        }
        Node node = nodes.get(key);
        if (node == null) {
            children.forEach(this::use);
            node = create(expression, children);
            nodes.put(key, node);
        }
        return node;
    }

    private Node use(Node node) {
        node.shared = node.used && !(node instanceof Node.Constant);
        node.used = true;
        return node;
    }

    private static Object literalKey(Literal literal) {
        return Arrays.asList(literal.type(), literal.value());
    }

    /** What, besides its class and its children, tells one expression from another. */
    private static Object operation(Expression expression) {
        if (expression instanceof Call call) {
            return call.function().volatility() == Volatility.PER_ROW ? new Object() : call.function();
        }
        if (expression instanceof Cast cast) {
            return List.of(cast.type(), cast.lenient());
        }
        if (expression instanceof Expression.Iteration iteration) {
            return iteration.lambda().body().isDeterministic() ? iteration.lambda() : new Object();
        }
        if (expression instanceof FieldAccess access) {
            return access.index();
        }
        return expression instanceof Column column ? column.index() : expression.type();
    }

    private Node create(Expression expression, List<Node> children) {
        if (expression instanceof Column column) {
            return new Node.Input(column.index());
        }
        if (expression instanceof Call call) {
            boolean comparison = Comparisons.operatorOf(call.function()) != null;
            return new CallNode(
                    call.function(), comparison && isFlat(call.arguments().get(0)), children, environment);
        }
        if (expression instanceof Cast cast) {
            return unary(
                    cast,
                    children,
                    TypeRules.isLossless(cast.input().type(), cast.type())
                            && cast.input().type().kind() != TypeKind.DATE,
                    call -> {
                        FlatVector values = call.argument(0);
                        if (Chars.isChar(cast.type()) && !cast.type().equals(TypeRules.UNPADDED_CHAR)) {
                            BatchTooLarge.check((long) ((StringType) cast.type()).length() * call.size(), call.size());
                        }
                        BatchTooLarge.check(BlobSizes.of(values), values.size());
                        return (cast.lenient()
                                        ? Casts.tryCast(values, cast.type(), environment.zone())
                                        : Casts.cast(values, cast.type(), environment.zone()))
                                .flatten();
                    });
        }
        if (expression instanceof FieldAccess access) {
            return unary(access, children, true, call -> ((RowVector) call.argument(0)).extract(access.index()));
        }
        if (expression instanceof InList in) {
            List<@Nullable Object> members = new ArrayList<>();
            in.items().forEach(item -> members.add(((Literal) item).value()));
            return unary(
                    in,
                    children.subList(0, 1),
                    false,
                    new ValueSet(Vector.ofList(in.input().type(), members)));
        }
        if (expression instanceof Expression.Iteration iteration) {
            return new IterationNode(iteration.lambda(), children, environment);
        }
        if (expression instanceof Parameter parameter) {
            throw new SkiffException(
                    ErrorCode.MISSING_PARAMETER, "Parameter " + (parameter.index() + 1) + " has no value");
        }
        return conditional(expression, children);
    }

    private Node conditional(Expression expression, List<Node> children) {
        if (expression instanceof And and) {
            return new ConnectiveNode(false, fuseRanges(and.operands(), children));
        }
        if (expression instanceof Or) {
            return new ConnectiveNode(true, children);
        }
        if (expression instanceof Not) {
            return new LogicNodes.Negation(children.get(0));
        }
        if (expression instanceof Expression.Attempt) {
            return new AttemptNode(expression.type(), children.get(0));
        }
        if (expression instanceof IsNull) {
            return new LogicNodes.NullTest(children.get(0));
        }
        return expression instanceof Case
                ? new ChoiceNodes.FirstTrue(expression.type(), children)
                : new ChoiceNodes.FirstValue(expression.type(), children);
    }

    /** Makes one step of two neighbouring comparisons of the same value with constants, which is what BETWEEN becomes. */
    private List<Node> fuseRanges(List<Expression> operands, List<Node> compiled) {
        List<Node> fused = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            Node node = compiled.get(i);
            Bound first = Bound.of(operands.get(i));
            Bound second = first != null && i + 1 < operands.size() ? Bound.of(operands.get(i + 1)) : null;
            if (first != null && second != null && node.inputs[0] == compiled.get(i + 1).inputs[0]) {
                BoundFunction both = Comparisons.both(
                        first.operator(), second.operator(), first.input().type());
                if (both != null) {
                    List<Node> arguments = List.of(node.inputs[0], node.inputs[1], compiled.get(++i).inputs[1]);
                    node = new CallNode(both, true, arguments, environment);
                }
            }
            fused.add(node);
        }
        return fused;
    }

    private static boolean isFlat(Expression expression) {
        return !expression.type().kind().isNested();
    }

    private Node unary(Expression expression, List<Node> input, boolean cheap, Kernel kernel) {
        List<DataType> types = List.of(expression.children().get(0).type());
        BoundFunction function =
                new BoundFunction("", types, expression.type(), true, Volatility.PER_STATEMENT, kernel);
        return new CallNode(function, cheap, input, environment);
    }
}
