package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.catalog.CatalogRules;
import dev.skiff.storage.catalog.View;
import dev.skiff.storage.catalog.ViewSchema;
import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.Json;
import dev.skiff.storage.schema.TableName;
import java.util.List;
import java.util.Optional;

/** The server's views. One that has no calls for views has none. */
final class RestViews {
    private final RestClient client;

    RestViews(RestClient client) {
        this.client = client;
    }

    /** Throws if the database does not exist. */
    List<String> names(String database) {
        try {
            return client.list(RestClient.database(database) + "/views", page -> page.list("views", String.class));
        } catch (RestFailure e) {
            if (e.isUnsupported()) {
                return List.of();
            }
            throw e;
        }
    }

    boolean has(TableName name) {
        return stored(name).isPresent();
    }

    Optional<ViewSchema> find(TableName name) {
        return stored(name).map(schema -> decode(name, schema));
    }

    void create(View view) {
        create(view.name(), ViewSchema.of(view).encode());
    }

    /** The protocol cannot change a view's columns, so the old view goes first, and comes back if the new one is refused. */
    void replace(View view) {
        Json old = stored(view.name()).orElseThrow(() -> CatalogRules.unknown("view", view.name()));
        drop(view.name());
        try {
            create(view);
        } catch (SkiffException e) {
            try {
                create(view.name(), old);
            } catch (SkiffException again) {
                throw new SkiffException(
                        ErrorCode.COMMIT_UNKNOWN,
                        "The view " + view.name() + " may be gone. " + e.getMessage() + ". Its text was: "
                                + decode(view.name(), old).toView(view.name()).sql(),
                        e);
            }
            throw e;
        }
    }

    void drop(TableName name) {
        client.delete(path(name));
    }

    private void create(TableName name, Json schema) {
        client.post(
                RestClient.database(name.database()) + "/views",
                new Json().put("identifier", RestClient.identifier(name)).put("schema", schema));
    }

    private Optional<Json> stored(TableName name) {
        if (name.database().isEmpty() || name.table().isEmpty() || name.table().contains("$")) {
            return Optional.empty();
        }
        try {
            return client.find(path(name), answer -> answer.get("schema", Json.class));
        } catch (RestFailure e) {
            if (e.isUnsupported()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static ViewSchema decode(TableName name, Json schema) {
        try {
            return ViewSchema.decode(schema);
        } catch (IllegalArgumentException e) {
            throw new SkiffException(
                    ErrorCode.CORRUPT_FILE, "The catalog's view " + name + " is corrupt: " + e.getMessage(), e);
        }
    }

    private static String path(TableName name) {
        return RestClient.database(name.database()) + "/views/" + Request.encode(name.table());
    }
}
