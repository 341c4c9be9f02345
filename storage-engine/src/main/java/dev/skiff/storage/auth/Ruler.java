package dev.skiff.storage.auth;

import dev.skiff.storage.schema.TableSchema;
import dev.skiff.storage.snapshot.QueryAuthority;
import dev.skiff.storage.snapshot.TableHandle;
import dev.skiff.storage.type.Field;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A branch whose rules apply to a scan. They name the columns of its newest schema, and the scan may show an older one.
 *
 * @param own whether the scan is of this branch. Two branches may give one id to different columns
 */
record Ruler(TableHandle store, TableSchema schema, boolean own) {
    /** A ruler's answer for one scan. */
    record Ruling(Ruler ruler, QueryAuthority.Answer answer) {}

    QueryAuthority.Answer ask(@Nullable List<String> columns) {
        return store.history().authority().orElseThrow().ask(columns);
    }

    Ruling rulingOn(List<Field> read) {
        return new Ruling(
                this,
                ask(read.stream()
                        .map(column -> counterpart(column).orElseThrow().name())
                        .toList()));
    }

    /** What a scan's column is in the newest schema, where it may have another name or type. */
    Optional<Field> counterpart(Field scanned) {
        return schema.rowType().fields().stream()
                .filter(column ->
                        column.id() == scanned.id() && (own || column.name().equals(scanned.name())))
                .findFirst();
    }
}
