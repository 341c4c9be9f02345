package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.schema.Json;
import dev.skiff.storage.snapshot.QueryAuthority;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks the server what the user may see of a table.
 *
 * @param table the path of the table or branch
 */
record RestAuthority(RestClient client, String table) implements QueryAuthority {
    @Override
    public Answer ask(@Nullable List<String> columns) {
        return client.post(
                table + "/auth",
                new Json().put("select", columns),
                answer -> new Answer(answer.list("filter", String.class), answer.strings("columnMasking")));
    }
}
