package dev.skiff.jdbc;

import dev.skiff.sql.session.Session;
import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.schema.TableSchema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the tables and views that a listing asks for. Tools ask about each in turn, which must not cost a search each. */
final class TableFinder {
    private static final int MANY_NAMES = 256;
    private static final Duration KEPT_FOR = Duration.ofSeconds(1);

    /** A slow listing is kept for so many times as long as it took. */
    private static final int KEPT_PER_WAIT = 10;

    /** For more tables than this, their schemas are asked for together. */
    private static final int FEW_TABLES = 2;

    private final Session session;
    private final boolean remote;
    private final Map<String, Names> recent = new HashMap<>();

    private record Names(List<String> all, long keptUntilNanos) {}

    TableFinder(Session session, boolean remote) {
        this.session = session;
        this.remote = remote;
    }

    /** In the order of their databases and names. */
    List<ListedTable> matching(NamePattern databases, NamePattern names) {
        List<ListedTable> found = new ArrayList<>();
        for (String database : session.databases().stream().filter(databases).toList()) {
            found.addAll(names.plainName().isPresent() ? lookUp(database, names) : search(database, names));
        }
        found.sort(Comparator.comparing((ListedTable table) -> table.name().database())
                .thenComparing(table -> table.name().table()));
        return found;
    }

    /** Called before a statement, which may create a table. */
    void forget() {
        recent.clear();
    }

    private List<ListedTable> lookUp(String database, NamePattern pattern) {
        Set<String> names = new TreeSet<>(Set.of(pattern.plainName().orElseThrow()));
        if (pattern.hasWildcard()) {
            recentNames(database).stream().filter(pattern).forEach(names::add);
        }
        try {
            return names.stream()
                    .flatMap(name -> find(new TableName(database, name)).stream())
                    .collect(Collectors.toMap(ListedTable::name, table -> table, (first, same) -> first))
                    .values()
                    .stream()
                    .toList();
        } catch (SkiffException e) {
            // A search also shows a folder that may not be read.
            return search(database, pattern);
        }
    }

    private Optional<ListedTable> find(TableName name) {
        Catalog catalog = session.catalog();
        if (catalog.hasTable(name)) {
            return Optional.of(new ListedTable(name, false));
        }
        // A tool that names no database asks each for the table, and finding another spelling takes a listing.
        boolean possible = name.table().contains("$")
                || !remote
                || catalog.hasView(name)
                || recentNames(name.database()).stream().anyMatch(name.table()::equalsIgnoreCase);
        return possible
                ? catalog.resolve(name).map(exact -> new ListedTable(exact, catalog.hasView(exact)))
                : Optional.empty();
    }

    /**
     * Most tools do not escape the underscores of a name. The table that they mean is always looked up afresh; only the
     * others that its name happens to match come from here.
     */
    private List<String> recentNames(String database) {
        Names names = recent.get(database);
        if (names == null
                || (!remote && names.all().size() < MANY_NAMES)
                || System.nanoTime() - names.keptUntilNanos() > 0) {
            long start = System.nanoTime();
            List<String> all = session.catalog().candidateNames(database);
            long end = System.nanoTime();
            names = new Names(all, end + Math.max(KEPT_FOR.toNanos(), KEPT_PER_WAIT * (end - start)));
            recent.put(database, names);
        }
        return names.all();
    }

    private List<ListedTable> search(String database, NamePattern names) {
        Catalog catalog = session.catalog();
        List<String> tables = catalog.tables(database, names);
        Map<String, Map<String, TableSchema>> asked = new HashMap<>();
        Supplier<Map<String, TableSchema>> listed =
                () -> tables.size() > FEW_TABLES ? asked.computeIfAbsent(database, catalog::listedSchemas) : Map.of();
        return Stream.concat(
                        tables.stream().map(table -> new ListedTable(new TableName(database, table), false, listed)),
                        catalog.views(database).stream()
                                .filter(names)
                                .map(view -> new ListedTable(new TableName(database, view), true)))
                .toList();
    }
}
