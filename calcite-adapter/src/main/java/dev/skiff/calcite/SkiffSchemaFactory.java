package dev.skiff.calcite;

import dev.skiff.sql.adapter.SkiffSchema;
import java.util.Map;
import org.apache.calcite.schema.Schema;
import org.apache.calcite.schema.SchemaFactory;
import org.apache.calcite.schema.SchemaPlus;

/**
 * Mounts one database of a warehouse as a Calcite schema. The operands are {@code warehouse}, {@code database} and the
 * driver's connection properties.
 */
public final class SkiffSchemaFactory implements SchemaFactory {
    @Override
    public Schema create(SchemaPlus parentSchema, String name, Map<String, Object> operand) {
        return SkiffSchema.mount(parentSchema, name, operand);
    }
}
