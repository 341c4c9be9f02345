package dev.skiff.sql.adapter;

import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMdUtil;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * A scan with what the rules have pushed into it. It is no {@code TableScan}, since Calcite takes the columns of one for the
 * table's, and would find the key in the wrong ones.
 */
sealed class PushedScan extends AbstractRelNode permits SkiffScan {
    private final RelOptTable table;
    private final Read read;

    PushedScan(RelOptCluster cluster, RelTraitSet traits, RelOptTable table, Read read) {
        super(cluster, traits);
        this.table = table;
        this.read = read;
    }

    static PushedScan of(WholeTable whole) {
        RelOptTable table = whole.getTable();
        return new PushedScan(
                whole.getCluster(), whole.getTraitSet(), table, Read.whole(table.unwrapOrThrow(SkiffTable.class)));
    }

    RelOptTable source() {
        return table;
    }

    Read read() {
        return read;
    }

    PushedScan with(Read changed) {
        return new PushedScan(getCluster(), traitSet, table, changed);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new PushedScan(getCluster(), traits, table, read);
    }

    @Override
    protected RelDataType deriveRowType() {
        RelDataTypeFactory.Builder row = getCluster().getTypeFactory().builder();
        for (int column : read.columns()) {
            if (column == read.oldRowPosition()) {
                row.add("$old", SqlTypeName.ANY);
            } else {
                row.add(table.getRowType().getFieldList().get(column));
            }
        }
        return row.build();
    }

    @Override
    public double estimateRowCount(RelMetadataQuery metadata) {
        RexNode condition = RexUtil.composeConjunction(getCluster().getRexBuilder(), read.filters());
        return Math.max(
                1, Math.min(table.getRowCount() * RelMdUtil.guessSelectivity(condition), (double) read.limit()));
    }

    /** Calcite compares only the first part of a cost, so the columns count there. */
    @Override
    public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery metadata) {
        double values = estimateRowCount(metadata) * (read.columns().size() + 1) / (read.oldRowPosition() + 1);
        return planner.getCostFactory().makeCost(values, values, 0);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return writer.item("table", table.getQualifiedName())
                .item("columns", getRowType().getFieldNames())
                .itemIf("filters", read.filters(), !read.filters().isEmpty())
                .itemIf("offset", read.offset(), read.offset() > 0)
                .itemIf("limit", read.limit(), read.isLimited());
    }
}
