package dev.skiff.sql.adapter;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.linq4j.function.Function0;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.BlockStatement;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.ParameterExpression;
import org.apache.calcite.linq4j.tree.Primitive;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.BuiltInMethod;

/** An INSERT, UPDATE or DELETE, whose input has the rows that {@link Write} takes. */
final class SkiffModify extends SingleRel implements EnumerableRel {
    private final RelOptTable table;
    private final Write write;

    SkiffModify(RelTraitSet traits, RelNode input, RelOptTable table, Write write) {
        super(input.getCluster(), traits, input);
        this.table = table;
        this.write = write;
        rowType = RelOptUtil.createDmlRowType(SqlKind.INSERT, getCluster().getTypeFactory());
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new SkiffModify(traits, sole(inputs), table, write);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer)
                .item("table", table.getQualifiedName())
                .item("operation", write.operation())
                .itemIf(
                        "columns",
                        write.table().columns().project(write.columns()).names(),
                        write.operation() == TableModify.Operation.UPDATE);
    }

    /**
     * The input's code becomes a function. Some of it reads tables as soon as it runs, which must be within the write's
     * transaction, and again after a conflict.
     */
    @Override
    public Result implement(EnumerableRelImplementor implementor, Prefer prefer) {
        Result input = implementor.visitChild(this, 0, (EnumerableRel) getInput(), Prefer.ARRAY);
        ParameterExpression row = Expressions.parameter(Primitive.box(input.physType.getJavaRowType()), "row");
        List<Expression> fields = IntStream.range(0, getInput().getRowType().getFieldCount())
                .mapToObj(field -> input.physType.fieldReference(row, field))
                .toList();
        BlockBuilder source = new BlockBuilder();
        source.add(Expressions.return_(
                null,
                Expressions.call(
                        source.append("source", input.block),
                        BuiltInMethod.SELECT.method,
                        Expressions.lambda(Expressions.newArrayInit(Object.class, fields), row))));
        Write change = write;
        BlockStatement code = Expressions.block(Callback.returning(
                implementor,
                Expressions.lambda(source.toBlock()),
                (DataContext run, Function0<Enumerable<Object[]>> rows) ->
                        Linq4j.singletonEnumerable(change.run(run, rows::apply))));
        return implementor.result(
                PhysTypeImpl.of(implementor.getTypeFactory(), getRowType(), JavaRowFormat.ARRAY), code);
    }
}
