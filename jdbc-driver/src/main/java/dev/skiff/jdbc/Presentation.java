package dev.skiff.jdbc;

import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.type.DataType;
import java.sql.Types;
import java.util.List;
import java.util.Map;

/** How a connection shows types and values, for tools that cannot work with JDBC's usual forms. */
record Presentation(boolean nestedAsJson, boolean detailedMetadata) {
    private static final String NESTED_AS_JSON = "nestedAsJson";
    private static final String DETAILED_METADATA = "detailedMetadata";

    /** The names and meanings of the properties, which are false unless set. */
    static final List<Map.Entry<String, String>> PROPERTIES = List.of(
            Map.entry(NESTED_AS_JSON, "If true, ARRAY, MAP, MULTISET and ROW are reported as VARCHAR that holds JSON."),
            Map.entry(
                    DETAILED_METADATA,
                    "If true, type names have their precision, and the procedures' schema sys is listed."));

    static Presentation of(Map<String, String> properties) {
        return new Presentation(flag(properties, NESTED_AS_JSON), flag(properties, DETAILED_METADATA));
    }

    boolean showsAsJson(DataType type) {
        return nestedAsJson && type.kind().isNested();
    }

    /** A nested type keeps its name, so that a tool which copies a table's definition makes the same table. */
    JdbcType describe(DataType type) {
        JdbcType usual = JdbcType.of(type);
        if (showsAsJson(type)) {
            return new JdbcType(Types.VARCHAR, usual.name(), String.class, Integer.MAX_VALUE, 0);
        }
        String digits = switch (usual.code()) {
            case Types.TIME, Types.TIMESTAMP -> "(" + usual.scale() + ")";
            case Types.DECIMAL -> "(" + usual.precision() + "," + usual.scale() + ")";
            default -> "";
        };
        return detailedMetadata
                ? new JdbcType(usual.code(), usual.name() + digits, usual.javaClass(), usual.precision(), usual.scale())
                : usual;
    }

    private static boolean flag(Map<String, String> properties, String name) {
        return StorageProperties.parseFlag(name, properties.getOrDefault(name, "false"));
    }
}
