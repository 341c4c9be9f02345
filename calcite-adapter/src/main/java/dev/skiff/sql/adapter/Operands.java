package dev.skiff.sql.adapter;

import dev.skiff.sql.schema.Spelling;
import dev.skiff.sql.session.SessionSettings;
import dev.skiff.storage.catalog.CatalogKind;
import dev.skiff.storage.catalog.CatalogProperties;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.StorageProperties;
import java.io.File;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.model.ModelHandler.ExtraOperand;

/** The operands of a model's schema as connection properties. Messages leave out their values, since some are secrets. */
record Operands(String warehouse, Map<String, String> properties) {
    /** Calcite adds these to every schema's own. */
    private static final List<String> CALCITES_OWN =
            Arrays.stream(ExtraOperand.values()).map(extra -> extra.camelName).toList();

    private static final Pattern URI_OR_HOME = Pattern.compile("\\p{Alpha}[\\w+.-]+:.*|~([/\\\\].*)?");

    static Operands of(Map<String, Object> operand) {
        Map<String, String> properties = new LinkedHashMap<>();
        operand.forEach((name, value) -> {
            if (!CALCITES_OWN.contains(name)) {
                put(properties, name, value);
            }
        });
        CatalogProperties.check(properties);
        String warehouse = properties.getOrDefault(CatalogProperties.WAREHOUSE, "");
        CatalogKind kind = CatalogKind.of(properties);
        if (warehouse.isBlank() && kind.needsWarehouse()) {
            throw invalid("The schema needs the operand 'warehouse': a path, or a file:, hdfs: or s3: URI");
        }
        // As in Calcite's own adapters, a relative path starts at the model's folder.
        if (kind.needsWarehouse()
                && operand.get(ExtraOperand.BASE_DIRECTORY.camelName) instanceof File base
                && !URI_OR_HOME.matcher(warehouse).matches()
                && !new File(warehouse).isAbsolute()) {
            return new Operands(new File(base.getAbsoluteFile(), warehouse).getPath(), properties);
        }
        return new Operands(warehouse, properties);
    }

    SessionSettings settings(int usualThreads) {
        return SessionSettings.of(properties, usualThreads);
    }

    @Override
    public String toString() {
        return properties.keySet().toString();
    }

    /** A schema has no warnings to give, so an unknown name is an error. */
    private static void put(Map<String, String> properties, String name, Object value) {
        if (!(value instanceof String || value instanceof Number || value instanceof Boolean)) {
            throw invalid("The operand '" + name + "' must be a string, a number or a boolean");
        }
        Optional<SessionSettings.Key> setting = CatalogProperties.DEFAULT_DATABASE.contains(name)
                ? Optional.of(SessionSettings.Key.DATABASE)
                : SessionSettings.Key.find(name);
        if (setting.isEmpty() && !CatalogProperties.isKnown(name) && !StorageProperties.isKnown(name)) {
            List<String> known = Stream.concat(
                            SessionSettings.Key.spellings().stream(), CatalogProperties.spellings(name))
                    .toList();
            throw invalid("The operand '" + name + "' is not known" + Spelling.suggestion(name, known));
        }
        String spelling = setting.map(SessionSettings.Key::spelling).orElseGet(() -> CatalogProperties.spelling(name));
        String earlier = properties.put(spelling, value.toString());
        if (earlier != null && !earlier.equals(value.toString())) {
            throw invalid("The operand '" + spelling + "' is given two different values");
        }
    }

    private static SkiffException invalid(String message) {
        return new SkiffException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
