package dev.skiff.storage.fs;

import dev.skiff.storage.task.Cache;
import org.jspecify.annotations.Nullable;

/**
 * The key of something that was read from a file.
 *
 * @param holder see {@link FileIo#holderOf}
 * @param content what the value is to the file, such as its footer; it decides the value's type
 * @param version whatever else tells the file from an earlier one of that name
 */
public record FileKey<V>(
        Object holder,
        Location file,
        String content,
        @Nullable Object version) implements Cache.Key<V> {
    /** For a file whose name is never used again. */
    public static <V> FileKey<V> of(FileIo io, Location file, String content) {
        return of(io, file, content, null);
    }

    public static <V> FileKey<V> of(FileIo io, Location file, String content, @Nullable Object version) {
        return new FileKey<>(io.holderOf(file), file, content, version);
    }
}
