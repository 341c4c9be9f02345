package dev.skiff.shell;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the rows of one result. */
interface Printer {
    void row(List<@Nullable String> values);

    /** Called after the last row, also if the result failed half way. */
    default void finish() {}
}
