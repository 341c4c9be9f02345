package dev.skiff.sql.adapter;

import com.google.common.base.Suppliers;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.SchemaVersion;
import org.apache.calcite.schema.Table;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.lookup.CompatibilityLookup;
import org.apache.calcite.schema.lookup.Lookup;
import org.jspecify.annotations.Nullable;

/** The tables of a mounted database, as they are whenever Calcite asks. */
public final class SkiffSchema extends AbstractSchema {
    private final Mount mount;
    private final SchemaPlus parent;
    private final String name;

    private SkiffSchema(Mount mount, SchemaPlus parent, String name) {
        this.mount = mount;
        this.parent = parent;
        this.name = name;
    }

    /** The schema that Calcite is about to add to the parent under the name. */
    public static Schema mount(SchemaPlus parent, String name, Map<String, Object> operands) {
        ParsedStatement.watchAll();
        return new SkiffSchema(Mount.open(Operands.of(operands)), parent, name);
    }

    @Override
    public Lookup<Table> tables() {
        return new CompatibilityLookup<>(this::find, () -> {
            // Calcite would keep its first listing for good. The switch is on a wrapper that it makes after this
            // schema.
            SchemaPlus wrapper = parent.subSchemas().get(name);
            if (wrapper != null) {
                wrapper.setCacheEnabled(false);
            }
            return listTables().keySet();
        });
    }

    @Override
    protected Map<String, Table> getTableMap() {
        return listTables();
    }

    /** Calcite takes one for each statement, and asks it for every table; one listing serves them all. */
    @Override
    public Schema snapshot(SchemaVersion version) {
        Supplier<Map<String, Table>> tables = Suppliers.memoize(this::listTables);
        return new AbstractSchema() {
            @Override
            protected Map<String, Table> getTableMap() {
                return tables.get();
            }
        };
    }

    private @Nullable Table find(String table) {
        return mount.hasTable(table) ? new SkiffTable(mount, table) : null;
    }

    private Map<String, Table> listTables() {
        Map<String, Table> tables = new LinkedHashMap<>();
        mount.tables().forEach(table -> tables.put(table, new SkiffTable(mount, table)));
        return tables;
    }
}
