package dev.skiff.sql.transfer.scan;

import dev.skiff.sql.transfer.UserFile;
import dev.skiff.storage.predicate.Predicate;
import dev.skiff.storage.task.TaskContext;
import dev.skiff.storage.type.RowType;
import dev.skiff.storage.vector.BatchReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What a look at some files has found: the columns that hold all their values, and the parts in which they can be read. */
record Survey(RowType columns, List<Part> parts) {
    /** A file, or some of its rows. */
    record Part(UserFile file, long rowCount, long bytes, Opener opener) {}

    interface Opener {
        /** Gives the columns at those positions. Rows that do not match the predicate may be left out. */
        BatchReader open(List<Integer> wanted, Predicate predicate, TaskContext context);
    }

    /** Makes up the names that are missing, or repeated in any case. */
    static List<String> distinctNames(List<String> given) {
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (String wish : given) {
            String name = wish.isEmpty() ? "column" + (names.size() + 1) : wish;
            while (!taken.add(name)) {
                name += "_" + (names.size() + 1);
            }
            names.add(name);
        }
        return names;
    }

    /** For one of several files that are read at once, each with the threads and the blocks in flight that its size earns. */
    static TaskContext share(TaskContext context, long bytes, long allBytes) {
        int threads = (int) Math.ceil(context.threads() * ((bytes + 1.0) / (allBytes + 1.0)));
        return context.withSettings(context.settings().withThreads(threads));
    }
}
