package dev.skiff.storage.catalog.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.skiff.storage.catalog.View;
import dev.skiff.storage.catalog.ViewSchema;
import dev.skiff.storage.schema.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SparkViewsTest {
    private static final TableName NAME = new TableName("shop", "half");
    private static final Map<String, String> OF_SPARK = Map.of(
            "spark.sql.create.version", "4.0.2",
            "view.catalogAndNamespace.part.0", "spark_catalog",
            "view.catalogAndNamespace.part.1", "sales",
            "view.sqlConfig.spark.sql.ansi.enabled", "true");

    @Test
    void aMarkedViewIsSparksAndLooksWhereItWasMade() {
        assertThat(read(OF_SPARK).map(view -> ViewSchema.of(view).toView(NAME)))
                .contains(new View(NAME, "SELECT n / 2 FROM t", "spark", "sales", List.of("h"), List.of()));
    }

    @Test
    void anUnmarkedViewOrOneWithOtherSettingsHasNoKnownDialect() {
        Map<String, String> legacy = new HashMap<>(OF_SPARK);
        legacy.put("view.sqlConfig.spark.sql.legacy.sizeOfNull", "true");
        assertThat(read(legacy)).isEmpty();
        assertThat(read(Map.of())).isEmpty();
    }

    private static Optional<View> read(Map<String, String> parameters) {
        return SparkViews.read(NAME, "SELECT n / 2 FROM t", List.of("h"), parameters);
    }
}
