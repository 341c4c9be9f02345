package dev.skiff.storage.table;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.manifest.ManifestEntry;
import dev.skiff.storage.scan.Section;
import dev.skiff.storage.scan.TableState;
import dev.skiff.storage.schema.DataPaths;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.source.Relation;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.SimpleType;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of the database {@code sys}, which describe all others. A table that fails is left out, with a warning. */
public final class WarehouseTables {
    public static final String DATABASE = "sys";
    public static final List<String> NAMES = List.of("all_table_options", "partitions", "tables");

    private final String name;
    private final Supplier<List<TableName>> names;
    private final Function<TableName, Optional<Table>> opener;

    /** One table's row, or one of its rows. */
    private record Item<T>(Table table, T value) {}

    /** The live files of a table or a partition. Only these numbers are kept of them, since a warehouse has many. */
    private record Totals(
            long records, long bytes, long files, @Nullable Long lastCreationMillis) {
        static Totals of(List<ManifestEntry> files) {
            return new Totals(
                    Section.storedRows(files),
                    files.stream().mapToLong(entry -> entry.file().fileSize()).sum(),
                    files.size(),
                    SnapshotTables.lastCreation(files)
                            .map(time -> time.atZone(ZoneId.systemDefault())
                                    .toInstant()
                                    .toEpochMilli())
                            .orElse(null));
        }
    }

    private record Partition(String name, Totals totals) {}

    private WarehouseTables(String name, Supplier<List<TableName>> names, Function<TableName, Optional<Table>> opener) {
        this.name = DATABASE + "." + name;
        this.names = names;
        this.opener = opener;
    }

    /** One of the {@link #NAMES}. The warehouse is listed when it is first scanned. */
    public static Optional<Relation> find(
            String name, Supplier<List<TableName>> names, Function<TableName, Optional<Table>> opener) {
        WarehouseTables warehouse = new WarehouseTables(name, names, opener);
        return switch (name) {
            case "all_table_options" -> Optional.of(warehouse.options());
            case "partitions" -> Optional.of(warehouse.partitions());
            case "tables" -> Optional.of(warehouse.tables());
            default -> Optional.empty();
        };
    }

    private Relation options() {
        return this.<Map.Entry<String, String>>listing((table, context) -> {
                    Map<String, String> options =
                            new LinkedHashMap<>(table.schema().options().asMap());
                    options.put("path", table.store().paths().root().toUri());
                    return List.copyOf(options.entrySet());
                })
                .text("key", item -> item.value().getKey())
                .text("value", item -> item.value().getValue());
    }

    private Relation tables() {
        ListedRelation<Item<Optional<Totals>>> listing = this.<Optional<Totals>>listing(
                        (table, context) -> List.of(totals(table, context)))
                .text("table_type", item -> item.table().schema().options().string("type", "table"))
                .column(
                        "partitioned",
                        SimpleType.BOOLEAN,
                        item -> !item.table().schema().partitionKeys().isEmpty())
                .column(
                        "primary_key",
                        SimpleType.BOOLEAN,
                        item -> item.table().schema().hasPrimaryKey())
                .text("owner", item -> option(item, "owner"))
                .bigint("created_at", item -> millis(item, "createdAt"))
                .text("created_by", item -> option(item, "createdBy"))
                .bigint("updated_at", item -> millis(item, "updatedAt"))
                .text("updated_by", item -> option(item, "updatedBy"));
        return withTotals(listing, Item::value);
    }

    private Relation partitions() {
        ListedRelation<Item<Partition>> listing = listing(WarehouseTables::partitionsOf)
                .text("partition_name", item -> item.value().name());
        return withTotals(listing, item -> Optional.of(item.value().totals()))
                .column("done", SimpleType.BOOLEAN, item -> false);
    }

    /** As in Paimon, only a catalog that keeps the history has them. Those of a guarded table would count hidden rows. */
    private static Optional<Totals> totals(Table table, TaskContext context) {
        return table.store().history().revisions().isEmpty() || table.guard().isActive()
                ? Optional.empty()
                : Optional.of(Totals.of(TableState.latest(table.store()).liveFiles(context)));
    }

    private static List<Partition> partitionsOf(Table table, TaskContext context) {
        if (table.schema().partitionKeys().isEmpty()) {
            return List.of();
        }
        DataPaths paths = table.store().paths().data(table.schema());
        return table.partitions(context).stream()
                .map(SnapshotTables.Group::files)
                .map(files -> new Partition(
                        paths.partitionSpec(files.get(0).partition()).entrySet().stream()
                                .map(column -> column.getKey() + "=" + column.getValue())
                                .collect(Collectors.joining("/")),
                        Totals.of(files)))
                .toList();
    }

    private static <T> ListedRelation<T> withTotals(ListedRelation<T> listing, Function<T, Optional<Totals>> totals) {
        return listing.bigint(
                        "record_count",
                        item -> totals.apply(item).map(Totals::records).orElse(null))
                .bigint(
                        "file_size_in_bytes",
                        item -> totals.apply(item).map(Totals::bytes).orElse(null))
                .bigint(
                        "file_count",
                        item -> totals.apply(item).map(Totals::files).orElse(null))
                .bigint(
                        "last_file_creation_time",
                        item -> totals.apply(item)
                                .map(Totals::lastCreationMillis)
                                .orElse(null));
    }

    private static @Nullable String option(Item<?> item, String key) {
        return item.table().schema().options().string(key).orElse(null);
    }

    /** Paimon takes these from the options, where a user may have stored anything. */
    private static @Nullable Long millis(Item<?> item, String key) {
        String text = option(item, key);
        return text != null && text.matches("\\d{1,18}") ? Long.valueOf(text) : null;
    }

    private <T> ListedRelation<Item<T>> listing(BiFunction<Table, TaskContext, List<T>> rows) {
        return new ListedRelation<Item<T>>(
                        name,
                        context -> context.map(names.get(), table -> itemsOf(table, rows, context)).stream()
                                .flatMap(List::stream)
                                .toList())
                .text("database_name", item -> item.table().name().database())
                .text("table_name", item -> item.table().name().table());
    }

    private <T> List<Item<T>> itemsOf(
            TableName table, BiFunction<Table, TaskContext, List<T>> rows, TaskContext context) {
        context.checkCancelled();
        try {
            return opener.apply(table).stream()
                    .flatMap(found -> rows.apply(found, context).stream().map(value -> new Item<>(found, value)))
                    .toList();
        } catch (SkiffException e) {
            context.checkCancelled();
            context.warn(name + " leaves out " + table + ": " + e.getMessage());
            return List.of();
        }
    }
}
