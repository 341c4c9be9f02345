package dev.skiff.storage.catalog;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TypeJson;
import dev.skiff.storage.schema.evolution.FieldIdCounter;
import dev.skiff.storage.type.Field;
import dev.skiff.storage.type.RowType;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A view as Paimon's catalogs keep it. An engine runs the text of its own dialect or else the query, so the query of a view of
 * Skiff's is one that none can parse.
 *
 * @param dialects the text for each engine that has one
 */
public record ViewSchema(List<Field> fields, String query, Map<String, String> dialects, Map<String, String> options) {
    private static final String FOR_OTHERS = "THIS VIEW IS WRITTEN IN THE SQL OF SKIFF, AND RUNS ONLY THERE";
    private static final String NOTES = "skiff.view";

    /** The engines whose SQL Skiff reads. */
    private static final List<String> READABLE = List.of("spark", "flink");

    public static ViewSchema of(View view) {
        return new ViewSchema(
                view.columns(),
                FOR_OTHERS,
                Map.of(View.OWN_DIALECT, view.sql()),
                Map.of(NOTES, Json.compact(ViewNotes.encode(view))));
    }

    /** Throws {@link IllegalArgumentException} if it is no view's. */
    public static ViewSchema decode(Json json) {
        return new ViewSchema(
                TypeJson.decodeFields(json).fields(),
                json.get("query", String.class),
                json.strings("dialects"),
                json.strings("options"));
    }

    /** Reads what a catalog keeps as text. */
    public static ViewSchema parse(TableName name, String text) {
        try {
            return decode(Json.parse(text.getBytes(StandardCharsets.UTF_8)));
        } catch (IllegalArgumentException e) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE,
                    "The catalog's record of the view " + name + " is corrupt: " + e.getMessage(),
                    e);
        }
    }

    public Json encode() {
        FieldIdCounter ids = new FieldIdCounter(-1);
        List<Field> numbered = fields.stream().map(ids::assign).toList();
        return new Json()
                .put("fields", TypeJson.encodeFields(new RowType(numbered)))
                .put("query", query)
                .put("dialects", Json.of(dialects))
                .put("options", Json.of(options));
    }

    public View toView(TableName name) {
        String own = dialects.get(View.OWN_DIALECT);
        if (own != null && options.containsKey(NOTES)) {
            return ViewNotes.decode(
                    name, Json.parse(options.get(NOTES).getBytes(StandardCharsets.UTF_8)), () -> own, fields);
        }
        // Another engine can add our dialect to a view of its own. Otherwise the text that its author wrote is best.
        Map.Entry<String, String> text = dialects.entrySet().stream()
                .min(Comparator.<Map.Entry<String, String>, Boolean>comparing(
                                entry -> !entry.getKey().equals(View.OWN_DIALECT))
                        .thenComparing(entry -> !READABLE.contains(entry.getKey()))
                        .thenComparing(entry -> !entry.getValue().equals(query))
                        .thenComparing(Map.Entry::getKey))
                .orElse(Map.entry("another engine", query));
        return new View(name, text.getValue(), text.getKey(), name.database(), new RowType(fields).names(), fields);
    }
}
