package dev.skiff.sql.command;

import dev.skiff.sql.expression.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A session's variables, by their names in any case. No transaction undoes a change of one. */
public final class Variables {
    /**
     * @param declared whether DECLARE made it, so that it keeps its type and its bare name finds it
     * @param defaultValue what DEFAULT sets it to; null for NULL
     */
    public record Variable(
            Expression.Literal value,
            boolean declared,
            @Nullable SqlNode defaultValue) {}

    private final Map<String, Variable> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public Optional<Variable> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public List<String> names() {
        return List.copyOf(byName.keySet());
    }

    public void put(String name, Variable variable) {
        byName.put(name, variable);
    }

    public void remove(String name) {
        byName.remove(name);
    }
}
