package dev.skiff.sql.planner.analysis;

import dev.skiff.sql.expression.Expression;
import dev.skiff.sql.parser.QualifiedName;
import dev.skiff.sql.parser.query.Nodes;
import dev.skiff.sql.planner.logical.PlannedQuery;
import dev.skiff.sql.schema.Spelling;
import dev.skiff.storage.catalog.TemporaryDatabase;
import dev.skiff.storage.error.ErrorCode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlUtil;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can use. They match ignoring case; where several do, the exact spelling wins.
 *
 * @param database where tables without a database's name are looked up
 * @param ranges the items of FROM, for qualified names
 * @param columns the columns of FROM as a whole, in which USING has merged its pairs
 * @param withQuery a name that WITH has introduced
 * @param from a whole FROM clause as it is written, for explaining why one of its tables is not found
 */
record Scope(
        @Nullable Scope outer,
        String database,
        List<Range> ranges,
        List<Named> columns,
        @Nullable WithQuery withQuery,
        @Nullable SqlNode from) {

    /** A column of FROM. A hidden one is not part of {@code *}. */
    record Named(String name, Expression value, boolean hidden) {}

    /** An item of FROM. Only a table without an alias has a database, and a subquery may have no name. */
    record Range(@Nullable String database, @Nullable String name, List<Named> columns) {}

    /** A query of WITH. Each reference gets columns of its own. */
    record WithQuery(String name, Supplier<PlannedQuery> reference) {}

    /** The column that the first parts of a name refer to, and the names of the fields in it that follow. */
    record Found(Named column, List<String> fields) {}

    static Scope root(String database) {
        return new Scope(null, database, List.of(), List.of(), null, null);
    }

    Scope enter(List<Range> newRanges, List<Named> newColumns) {
        return new Scope(this, database, newRanges, newColumns, null, null);
    }

    Scope with(WithQuery query) {
        return new Scope(this, database, List.of(), List.of(), query, null);
    }

    /** The same names, for the parts of a SELECT that has this FROM clause. */
    Scope around(@Nullable SqlNode clause) {
        return clause == null ? this : new Scope(this, database, List.of(), List.of(), null, clause);
    }

    /** The columns that an expression names, each once and in its order. */
    List<Named> mentionedIn(SqlNode expression) {
        Set<Named> mentioned = new LinkedHashSet<>();
        addMentioned(expression, mentioned);
        return List.copyOf(mentioned);
    }

    private void addMentioned(@Nullable SqlNode node, Set<Named> mentioned) {
        Found found = node instanceof SqlIdentifier id && !id.isStar() ? find(id) : null;
        if (found != null) {
            mentioned.add(found.column());
        } else if (node instanceof SqlNodeList list) {
            list.forEach(item -> addMentioned(item, mentioned));
        } else if (node instanceof SqlCall call && !call.isA(SqlKind.QUERY)) {
            boolean endsInName = call.getKind() == SqlKind.AS || call.getKind() == SqlKind.DOT;
            call.getOperandList()
                    .subList(0, endsInName ? 1 : call.operandCount())
                    .forEach(part -> addMentioned(part, mentioned));
        }
    }

    @Nullable
    WithQuery findWithQuery(String name) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            if (scope.withQuery != null && scope.withQuery.name().equalsIgnoreCase(name)) {
                return scope.withQuery;
            }
        }
        return null;
    }

    /** Looks here, and then outwards. The first part of a name is a column's only if it is no table's at any level. */
    @Nullable
    Found find(SqlIdentifier id) {
        for (int prefix = Math.min(2, id.names.size() - 1); prefix >= 0; prefix--) {
            for (Scope scope = this; scope != null; scope = scope.outer) {
                Found found = scope.findHere(id, prefix);
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }

    /** Takes so many parts of the name for those of a table. */
    private @Nullable Found findHere(SqlIdentifier id, int prefix) {
        List<String> names = id.names;
        List<Named> candidates = columns;
        if (prefix > 0) {
            candidates = new ArrayList<>();
            for (Range range : findRanges(names.subList(0, prefix))) {
                candidates.addAll(range.columns());
            }
        }
        List<Named> matches = matching(candidates, Named::name, names.get(prefix));
        if (matches.size() > 1 && matches.stream().distinct().count() > 1) {
            throw new QueryError(
                    ErrorCode.INVALID_STATEMENT,
                    id,
                    "Column '" + text(id) + "' is ambiguous: more than one column in FROM has that name");
        }
        return matches.isEmpty() ? null : new Found(matches.get(0), names.subList(prefix + 1, names.size()));
    }

    /** The item of FROM that goes by the name, here or further out. */
    @Nullable
    Range findRange(SqlIdentifier name) {
        for (Scope scope = this; scope != null && name.names.size() <= 2; scope = scope.outer) {
            List<Range> found = scope.findRanges(name.names);
            if (found.size() > 1) {
                throw new QueryError(ErrorCode.INVALID_STATEMENT, name, "Table '" + text(name) + "' is ambiguous");
            }
            if (found.size() == 1) {
                return found.get(0);
            }
        }
        return null;
    }

    /** The items of this FROM that go by a name, or by a database and a name. */
    List<Range> findRanges(List<String> qualifier) {
        List<Range> named = matching(ranges, Range::name, qualifier.get(qualifier.size() - 1));
        if (qualifier.size() == 1) {
            return named;
        }
        List<Range> found = matching(named, Range::database, qualifier.get(0));
        return found.isEmpty() && qualifier.get(0).equalsIgnoreCase(QualifiedName.TEMP)
                ? matching(named, Range::database, TemporaryDatabase.NAME)
                : found;
    }

    static <T> List<T> matching(List<T> items, Function<T, @Nullable String> nameOf, String wanted) {
        List<T> matches = new ArrayList<>(1);
        for (T item : items) {
            if (wanted.equalsIgnoreCase(nameOf.apply(item))) {
                matches.add(item);
            }
        }
        if (matches.size() > 1 && matches.stream().anyMatch(item -> wanted.equals(nameOf.apply(item)))) {
            matches.removeIf(item -> !wanted.equals(nameOf.apply(item)));
        }
        return matches;
    }

    /** The error for a name that {@link #find} does not know. */
    QueryError unknown(SqlIdentifier id) {
        String name = id.names.get(id.names.size() - 1);
        List<String> qualifier = id.names.subList(0, Math.min(2, id.names.size() - 1));
        List<String> columnNames = new ArrayList<>();
        List<String> rangeNames = new ArrayList<>();
        for (Scope scope = this; scope != null; scope = scope.outer) {
            for (Range range : qualifier.isEmpty() ? scope.ranges : scope.findRanges(qualifier)) {
                range.columns().forEach(column -> columnNames.add(column.name()));
            }
            for (Range range : scope.ranges) {
                if (range.name() != null) {
                    rangeNames.add(range.name());
                }
            }
        }
        String table = String.join(".", qualifier);
        if (qualifier.isEmpty() || !columnNames.isEmpty()) {
            String place = qualifier.isEmpty() ? "" : " in '" + table + "'";
            return new QueryError(
                    ErrorCode.UNKNOWN_COLUMN,
                    id,
                    "Column '" + name + "' not found" + place + Spelling.suggestion(name, columnNames));
        }
        String reason = null;
        for (Scope scope = this; scope != null && reason == null; scope = scope.outer) {
            reason = scope.from == null ? null : whyUnseen(scope.from, table);
        }
        return new QueryError(
                ErrorCode.UNKNOWN_COLUMN,
                id,
                "'" + text(id) + "' not found: "
                        + (reason == null
                                ? "FROM has no table '" + table + "'" + Spelling.suggestion(table, rangeNames)
                                : reason));
    }

    /** Null unless this part of FROM has the table. */
    private static @Nullable String whyUnseen(SqlNode item, String table) {
        if (item instanceof SqlJoin join) {
            String reason = whyUnseen(join.getLeft(), table);
            return reason == null ? whyUnseen(join.getRight(), table) : reason;
        }
        String name = Nodes.nameInFrom(item);
        if (table.equalsIgnoreCase(name)) {
            return "the table '" + table
                    + "' cannot be seen from here. ON sees the two sides of its join, and a function, or a"
                    + " subquery after LATERAL, the tables before it";
        }
        return table.equalsIgnoreCase(Nodes.nameInFrom(SqlUtil.stripAs(item)))
                ? "the table '" + table + "' goes by its alias '" + name + "'"
                : null;
    }

    static String text(SqlIdentifier id) {
        return String.join(".", SqlIdentifier.toStar(id.names));
    }
}
