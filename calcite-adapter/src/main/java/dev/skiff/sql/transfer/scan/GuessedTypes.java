package dev.skiff.sql.transfer.scan;

import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.FastPath;
import dev.skiff.storage.task.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lets a statement that can start over take the types of large text files from their start, and so read them only once. Nothing
 * that it does may show before it has called {@link #confirm}.
 */
public final class GuessedTypes {
    private final List<TypeSample> samples = new ArrayList<>();

    private GuessedTypes() {}

    /** Runs the statement with guesses and then, if they were wrong, without. A wrong one can cause any error, such as an unknown name. */
    public static <T> T tryFirst(TaskContext context, Function<@Nullable GuessedTypes, T> statement) {
        if (context.allows(FastPath.GUESSED_TYPES)) {
            GuessedTypes guesses = new GuessedTypes();
            try {
                return statement.apply(guesses);
            } catch (SkiffException e) {
                if (guesses.samples.stream().allMatch(sample -> sample.holds(context))) {
                    throw e;
                }
            }
        }
        return statement.apply(null);
    }

    /** Fails unless the whole files have the guessed types, also those that the statement has not read to their end. */
    public void confirm(TaskContext context) {
        samples.forEach(sample -> sample.confirm(context));
    }

    void add(TypeSample sample) {
        samples.add(sample);
    }
}
