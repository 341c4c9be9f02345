package dev.skiff.storage.catalog.hive;

import dev.skiff.storage.catalog.View;
import dev.skiff.storage.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The views of Spark's own catalog, which it marks. Paimon's Hive catalog notes no dialect, whichever engine uses it. */
final class SparkViews {
    private static final String MARK = "spark.sql.create.version";
    private static final String DATABASE = "view.catalogAndNamespace.part.1";
    private static final String SETTING = "view.sqlConfig.";

    /** Spark keeps with a view the settings that it was made under. These change no value that Skiff gives. */
    private static final Pattern HARMLESS =
            Pattern.compile("spark\\.sql\\.(ansi\\.enabled|(catalog|hive|sources|parquet|orc)\\..*)");

    private SparkViews() {}

    /** Empty if Spark did not make it, or made it under settings that may change its meaning. */
    static Optional<View> read(TableName name, String text, List<String> columns, Map<String, String> parameters) {
        boolean readable = parameters.containsKey(MARK)
                && parameters.keySet().stream()
                        .filter(key -> key.startsWith(SETTING))
                        .allMatch(key -> HARMLESS.matcher(key.substring(SETTING.length()))
                                .matches());
        return Optional.ofNullable(parameters.get(DATABASE))
                .filter(database -> readable)
                .map(database -> new View(name, text, "spark", database, columns, List.of()));
    }
}
