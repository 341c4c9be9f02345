package dev.skiff.jdbc;

import dev.skiff.storage.catalog.Catalog;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the tables and views that a listing asks for. Tools ask about each in turn, which must not cost a search each. */
final class TableFinder {
    private static final int MANY_NAMES = 256;
    private static final Duration KEPT_FOR = Duration.ofSeconds(1);

    private final Catalog catalog;
    private final Map<String, Names> recent = new HashMap<>();

    private record Names(List<String> all, long listedAtNanos) {}

    TableFinder(Catalog catalog) {
        this.catalog = catalog;
    }

    /** In the order of their databases and names. */
    List<ListedTable> matching(NamePattern databases, NamePattern names) {
        List<ListedTable> found = new ArrayList<>();
        for (String database : catalog.databases().stream().filter(databases).toList()) {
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
                    .flatMap(name -> catalog.resolve(new TableName(database, name)).stream())
                    .distinct()
                    .map(exact -> new ListedTable(exact, catalog.hasView(exact)))
                    .toList();
        } catch (SkiffException e) {
            // A search also shows a folder that may not be read.
            return search(database, pattern);
        }
    }

    /**
     * Most tools do not escape the underscores of a name. The table that they mean is always looked up afresh; only the
     * others that its name happens to match come from here.
     */
    private List<String> recentNames(String database) {
        Names names = recent.get(database);
        if (names == null
                || names.all().size() < MANY_NAMES
                || System.nanoTime() - names.listedAtNanos() > KEPT_FOR.toNanos()) {
            names = new Names(catalog.candidateNames(database), System.nanoTime());
            recent.put(database, names);
        }
        return names.all();
    }

    private List<ListedTable> search(String database, NamePattern names) {
        return Stream.concat(
                        catalog.tables(database, names).stream()
                                .map(table -> new ListedTable(new TableName(database, table), false)),
                        catalog.views(database).stream()
                                .filter(names)
                                .map(view -> new ListedTable(new TableName(database, view), true)))
                .toList();
    }
}
