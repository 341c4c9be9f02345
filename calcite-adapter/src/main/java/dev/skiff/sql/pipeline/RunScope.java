package dev.skiff.sql.pipeline;

import dev.skiff.sql.expression.Evaluator;
import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.expression.Expressions;
import dev.skiff.sql.function.core.Environment;
import dev.skiff.sql.operator.Flow;
import dev.skiff.sql.operator.Morsel;
import dev.skiff.sql.spill.BatchStore;
import dev.skiff.sql.spill.Resource;
import dev.skiff.sql.spill.Workspace;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.vector.ConstantVector;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan, or of a part of it that ends by itself, such as the input of a limit or one round of a loop. Closing
 * it stops its work and frees what it holds.
 */
final class RunScope implements Resource {
    /**
     * The values that a plan's expressions and working tables stand for.
     *
     * @param loop the innermost loop that is being run
     */
    record Variables(
            List<ConstantVector> parameters,
            Map<String, BatchStore.Sequence> workingTables,
            @Nullable Loop loop) {}

    private final Workspace workspace;
    private final Environment environment;
    private final Variables variables;
    private final Profile profile;
    private final SharedResults shared;

    private RunScope(
            Workspace workspace,
            Environment statement,
            Variables variables,
            Profile profile,
            @Nullable SharedResults shared) {
        this.workspace = workspace;
        this.variables = variables;
        this.profile = profile;
        environment = new Environment(workspace.context(), statement.now());
        this.shared = shared == null ? new SharedResults(this) : shared;
    }

    static RunScope of(List<ConstantVector> parameters, Profile profile, TaskContext context) {
        return new RunScope(
                new Workspace(stoppable(context)),
                Environment.of(context),
                new Variables(parameters, Map.of(), null),
                profile,
                null);
    }

    RunScope newPart() {
        return new RunScope(workspace.newPart(stoppable(context())), environment, variables, profile, shared);
    }

    RunScope newRound(Variables roundVariables) {
        return new RunScope(workspace.newPart(stoppable(context())), environment, roundVariables, profile, null);
    }

    private static TaskContext stoppable(TaskContext context) {
        return context.withCancellation(context.cancellation().newChild());
    }

    TaskContext context() {
        return workspace.context();
    }

    Workspace workspace() {
        return workspace;
    }

    Environment environment() {
        return environment;
    }

    Variables variables() {
        return variables;
    }

    Profile profile() {
        return profile;
    }

    SharedResults shared() {
        return shared;
    }

    Flow open(PlanNode node) {
        return open(node, List.of());
    }

    /** The node's rows; those that fail a dynamic filter may be left out. No work is done until they are asked for. */
    Flow open(PlanNode node, List<DynamicFilter> filters) {
        Loop loop = variables.loop();
        return loop != null && loop.isInvariant(node)
                ? loop.openInvariant(node)
                : profile.measure(node, Flow.lazy(() -> new Flows(this, filters).of(node)));
    }

    Flow openWorkingTable(String name) {
        return Flow.of(
                Morsel.ofStored(Objects.requireNonNull(variables.workingTables().get(name), name)));
    }

    /** The rows in order, computed in parallel. */
    ReadAhead read(Flow flow) {
        return ReadAhead.of(flow, workspace);
    }

    Expression bind(Expression expression) {
        return expression.bind(variables.parameters());
    }

    /** The value of a LIMIT or an OFFSET. */
    long rowCount(@Nullable Expression count, long ifAbsent) {
        Object value = count == null
                ? null
                : Evaluator.constant(Expressions.cast(bind(count), SimpleType.BIGINT), environment)
                        .getObject(0);
        if (value instanceof Long rows && rows < 0) {
            throw new SkiffException(ErrorCode.INVALID_ARGUMENT, "LIMIT and OFFSET must not be negative: " + rows);
        }
        return value == null ? ifAbsent : (Long) value;
    }

    @Override
    public void close() {
        context().cancellation().cancel();
        workspace.close();
    }
}
