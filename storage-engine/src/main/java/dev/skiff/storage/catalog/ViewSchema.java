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
    private static final long VERSION = 1;

    public static ViewSchema of(View view) {
        Json notes = new Json()
                .put("version", VERSION)
                .put("defaultDatabase", view.defaultDatabase())
                .put("columnNames", view.columnNames());
        return new ViewSchema(
                view.columns(), FOR_OTHERS, Map.of(view.dialect(), view.sql()), Map.of(NOTES, Json.compact(notes)));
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
        if (own == null) {
            Map.Entry<String, String> text = dialects.entrySet().stream()
                    .min(Map.Entry.comparingByKey())
                    .orElse(Map.entry("another engine", query));
            return new View(name, text.getValue(), text.getKey(), name.database(), List.of(), fields);
        }
        // Another engine can add our dialect to a view of its own, whose fields then name the columns.
        if (!options.containsKey(NOTES)) {
            return new View(name, own, View.OWN_DIALECT, name.database(), new RowType(fields).names(), fields);
        }
        Json notes = Json.parse(options.get(NOTES).getBytes(StandardCharsets.UTF_8));
        CatalogRules.checkViewVersion(name, notes.get("version", Long.class), VERSION);
        return new View(
                name,
                own,
                View.OWN_DIALECT,
                notes.get("defaultDatabase", String.class),
                notes.list("columnNames", String.class),
                fields);
    }
}
