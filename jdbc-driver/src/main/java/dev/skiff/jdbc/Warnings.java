package dev.skiff.jdbc;

import dev.skiff.storage.error.Secrets;
import java.sql.SQLWarning;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The chain of warnings on a JDBC object, which any thread may add to. */
final class Warnings implements Consumer<String> {
    /** A stream that runs for weeks must not fill the heap with warnings that nobody clears. */
    private static final int LIMIT = 1000;

    private final Set<String> messages = new HashSet<>();
    private @Nullable SQLWarning first;

    @Override
    public synchronized void accept(String message) {
        if (messages.size() < LIMIT && messages.add(message)) {
            SQLWarning warning = new SQLWarning(Secrets.hide(message), "01000");
            if (first == null) {
                first = warning;
            } else {
                first.setNextWarning(warning);
            }
        }
    }

    synchronized @Nullable SQLWarning first() {
        return first;
    }

    synchronized void clear() {
        messages.clear();
        first = null;
    }
}
