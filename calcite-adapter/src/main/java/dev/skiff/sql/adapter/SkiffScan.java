package dev.skiff.sql.adapter;

import java.util.List;
import java.util.Map;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.adapter.enumerable.RexToLixTranslator;
import org.apache.calcite.adapter.java.JavaTypeFactory;
import org.apache.calcite.linq4j.tree.BlockBuilder;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.externalize.RelJsonWriter;
import org.apache.calcite.rel.externalize.RelWriterImpl;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexProgramBuilder;

/** A scan in the plan that runs. */
final class SkiffScan extends PushedScan implements EnumerableRel {
    SkiffScan(PushedScan scan, RelTraitSet traits) {
        super(scan.getCluster(), traits, scan.source(), scan.read());
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new SkiffScan(this, traits);
    }

    /** Only a plan for people says how the files are read, since that takes reading the manifests. */
    @Override
    public void explain(RelWriter writer) {
        explainTerms(writer);
        if (writer instanceof RelWriterImpl || writer instanceof RelJsonWriter) {
            writer.item("read", read().describe());
        }
        writer.done(this);
    }

    /** Calcite's own code works out the parameters and their casts, so they have the values that it would compare. */
    @Override
    public Result implement(EnumerableRelImplementor implementor, Prefer prefer) {
        JavaTypeFactory types = implementor.getTypeFactory();
        RexProgramBuilder unknowns =
                new RexProgramBuilder(types.builder().build(), getCluster().getRexBuilder());
        read().unknowns().forEach(unknown -> unknowns.addProject(unknown, null));
        BlockBuilder code = new BlockBuilder();
        List<Expression> values = RexToLixTranslator.translateProjects(
                unknowns.getProgram(false),
                types,
                implementor.getConformance(),
                code,
                null,
                null,
                DataContext.ROOT,
                new RexToLixTranslator.InputGetterImpl(Map.of()),
                implementor::getCorrelVariableGetter);
        Read pushed = read();
        RelDataTypeSystem system = types.getTypeSystem();
        code.add(Callback.returning(
                implementor,
                Expressions.newArrayInit(Object.class, values),
                (DataContext run, Object[] given) -> pushed.rows(run, given, system)));
        return implementor.result(PhysTypeImpl.of(types, getRowType(), JavaRowFormat.ARRAY), code.toBlock());
    }
}
