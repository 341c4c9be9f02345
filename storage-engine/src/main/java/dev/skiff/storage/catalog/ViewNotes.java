package dev.skiff.storage.catalog;

import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.function.Supplier;

/** What every catalog keeps of a view of Skiff's besides its text. */
public final class ViewNotes {
    /** It has no dialect. A view in Skiff's own keeps this version, so that every release can open it. */
    private static final long PLAIN = 1;

    private static final long WITH_DIALECT = 2;

    private ViewNotes() {}

    public static Json encode(View view) {
        boolean plain = view.dialect().equals(View.OWN_DIALECT);
        Json notes = new Json()
                .put("version", plain ? PLAIN : WITH_DIALECT)
                .put("defaultDatabase", view.defaultDatabase())
                .put("columnNames", view.columnNames());
        return plain ? notes : notes.put("dialect", view.dialect());
    }

    /** Checks the version before it asks for the text, which a later version may keep elsewhere. */
    public static View decode(TableName name, Json notes, Supplier<String> sql, List<Field> columns) {
        long version = notes.get("version", Long.class);
        CatalogRules.checkViewVersion(name, version, WITH_DIALECT);
        return new View(
                name,
                sql.get(),
                version == WITH_DIALECT ? notes.get("dialect", String.class) : View.OWN_DIALECT,
                notes.get("defaultDatabase", String.class),
                notes.list("columnNames", String.class),
                columns);
    }
}
