package dev.skiff.sql.command;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.schema.TableName;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.transaction.Savepoint;
import dev.skiff.storage.transaction.TableTransaction;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The savepoints of a transaction, oldest first. */
public final class Savepoints {
    /** One savepoint, in all the transaction's tables. */
    public static final class Mark {
        private final @Nullable String name;
        private final IdentityHashMap<TableTransaction, Savepoint> tables = new IdentityHashMap<>();

        /** The tables that have been given uncommitted columns since. */
        private final IdentityHashMap<TableTransaction, TableName> altered = new IdentityHashMap<>();

        private Mark(@Nullable String name) {
            this.name = name;
        }

        public @Nullable String name() {
            return name;
        }
    }

    private final List<Mark> marks = new ArrayList<>();

    Savepoints() {}

    /** The latest savepoint of this name, in any case. */
    public Mark named(String name) {
        for (int i = marks.size() - 1; i >= 0; i--) {
            if (name.equalsIgnoreCase(marks.get(i).name)) {
                return marks.get(i);
            }
        }
        throw unknown(name);
    }

    /** Ends a savepoint and the later ones. The changes stay. */
    public void release(Mark mark) {
        marks.subList(indexOf(mark), marks.size()).clear();
    }

    Mark set(@Nullable String name, List<TableTransaction> tables, TaskContext context) {
        Mark mark = new Mark(name);
        tables.forEach(table -> mark.tables.put(table, table.savepoint(marks.size(), context)));
        marks.add(mark);
        return mark;
    }

    /** Ends the savepoints after this one, and returns what each table is to go back to. */
    Map<TableTransaction, Savepoint> backTo(Mark mark) {
        marks.subList(indexOf(mark) + 1, marks.size()).clear();
        return mark.tables;
    }

    /** A table that is first used now had no changes at any savepoint. */
    void join(TableTransaction table, TaskContext context) {
        marks.forEach(mark -> mark.tables.put(table, table.savepoint(0, context)));
    }

    /** Notes that a table which is first used now has columns that it had at no savepoint. */
    public void noteAltered(TableTransaction table, TableName name) {
        marks.forEach(mark -> mark.altered.put(table, name));
    }

    List<TableName> alteredSince(Mark mark) {
        return List.copyOf(mark.altered.values());
    }

    void forget(TableTransaction table) {
        for (Mark mark : marks) {
            mark.tables.remove(table);
            mark.altered.remove(table);
        }
    }

    boolean haveChangesOf(TableTransaction table) {
        return marks.stream()
                .map(mark -> mark.tables.get(table))
                .anyMatch(point -> point != null && point.hasChanges());
    }

    void clear() {
        marks.clear();
    }

    private int indexOf(Mark mark) {
        int index = marks.lastIndexOf(mark);
        if (index < 0) {
            throw unknown(mark.name);
        }
        return index;
    }

    private static SkiffException unknown(@Nullable String name) {
        return new SkiffException(
                ErrorCode.UNKNOWN_SAVEPOINT,
                "The transaction has no " + (name == null ? "such savepoint" : "savepoint '" + name + "'")
                        + ". One ends with its transaction, when it is released, and when an earlier one is released or rolled"
                        + " back to");
    }
}
