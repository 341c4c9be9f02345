package dev.skiff.sql.adapter;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.rel.core.TableScan;

/** A table in the logical plan. It brings the {@link Rules} along, which turn it into a {@link PushedScan}. */
final class WholeTable extends TableScan {
    WholeTable(RelOptCluster cluster, RelOptTable table) {
        super(cluster, cluster.traitSetOf(Convention.NONE), List.of(), table);
    }

    @Override
    public void register(RelOptPlanner planner) {
        Rules.addTo(planner);
    }
}
