package dev.skiff.sql.adapter;

import com.google.common.base.Suppliers;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.source.RelationStatistics;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.adapter.java.AbstractQueryableTable;
import org.apache.calcite.linq4j.QueryProvider;
import org.apache.calcite.linq4j.Queryable;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.prepare.Prepare;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableModify;
import org.apache.calcite.rel.logical.LogicalTableModify;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ColumnStrategy;
import org.apache.calcite.schema.ModifiableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.TranslatableTable;
import org.apache.calcite.sql2rel.InitializerExpressionFactory;
import org.apache.calcite.sql2rel.NullInitializerExpressionFactory;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** A table as one statement plans with it. Nothing is read until Calcite asks, since it makes one of these for every name. */
final class SkiffTable extends AbstractQueryableTable implements TranslatableTable, ModifiableTable {
    /** The writer puts a column's default in place of NULL, which is what Calcite gives for a column that is left out. */
    private final class Defaults extends NullInitializerExpressionFactory {
        @Override
        public ColumnStrategy generationStrategy(RelOptTable table, int column) {
            return columns().field(column).defaultValue() == null
                    ? super.generationStrategy(table, column)
                    : ColumnStrategy.DEFAULT;
        }
    }

    private final Mount mount;
    private final String name;
    private final Supplier<RowType> columns;
    private final Supplier<RelationStatistics> statistics;

    SkiffTable(Mount mount, String name) {
        super(Object[].class);
        this.mount = mount;
        this.name = name;
        columns = Suppliers.memoize(() -> mount.columns(name));
        statistics = Suppliers.memoize(() -> mount.inspect(execution ->
                Mount.relation(execution, name, false).statistics(Predicate.always(), execution.context())));
    }

    Mount mount() {
        return mount;
    }

    String name() {
        return name;
    }

    RowType columns() {
        return columns.get();
    }

    /** A prepared statement may run after the table has been altered, and its code is made for the old columns. */
    void checkColumns(RowType now) {
        for (int i = 0; i < columns().size(); i++) {
            Field planned = columns().field(i);
            if (i >= now.size()
                    || !now.field(i).name().equals(planned.name())
                    || !now.field(i).type().equals(planned.type())
                    || (now.field(i).nullable() && !planned.nullable())) {
                throw changed();
            }
        }
    }

    SkiffException changed() {
        return new SkiffException(
                ErrorCode.INVALID_STATEMENT,
                "The columns of the table '" + name
                        + "' have changed since the statement was prepared; prepare it again");
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
        return ColumnTypes.ofTable(columns(), factory);
    }

    @Override
    public Statistic getStatistic() {
        return new Statistic() {
            @Override
            public Double getRowCount() {
                return (double) statistics.get().rowCount();
            }

            @Override
            public List<ImmutableBitSet> getKeys() {
                List<Integer> key = statistics.get().uniqueKey();
                return key.isEmpty() ? List.of() : List.of(ImmutableBitSet.of(key));
            }

            @Override
            public boolean isKey(ImmutableBitSet candidate) {
                return getKeys().stream().anyMatch(candidate::contains);
            }
        };
    }

    @Override
    public <C> @Nullable C unwrap(Class<C> kind) {
        return kind == InitializerExpressionFactory.class ? kind.cast(new Defaults()) : super.unwrap(kind);
    }

    @Override
    public RelNode toRel(RelOptTable.ToRelContext context, RelOptTable table) {
        // A table that cannot be read is refused here, where the planner does not bury the reason in its own.
        Objects.requireNonNull(statistics.get());
        Rules.addTo(context.getCluster().getPlanner());
        return new WholeTable(context.getCluster(), table);
    }

    @Override
    public TableModify toModificationRel(
            RelOptCluster cluster,
            RelOptTable table,
            Prepare.CatalogReader catalog,
            RelNode input,
            TableModify.Operation operation,
            @Nullable List<String> updated,
            @Nullable List<RexNode> values,
            boolean flattened) {
        Rules.addTo(cluster.getPlanner());
        return LogicalTableModify.create(table, catalog, input, operation, updated, values, flattened);
    }

    /** None: the rules write the rows. */
    @Override
    public @Nullable Collection<Object> getModifiableCollection() {
        return null;
    }

    @Override
    public <T> Queryable<T> asQueryable(QueryProvider provider, SchemaPlus schema, String tableName) {
        throw new SkiffException(
                ErrorCode.UNSUPPORTED,
                "The table '" + name + "' is read through Calcite's planner, not as a Queryable");
    }
}
