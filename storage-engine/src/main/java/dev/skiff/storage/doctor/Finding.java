package dev.skiff.storage.doctor;

import org.jspecify.annotations.Nullable;

/**
 * One thing that the doctor found.
 *
 * @param subject a few fixed words, such as "sorted runs"
 * @param share null unless it accounts for a part of the table's folder. The shares of a table make up all of it
 * @param cure the SQL that removes the cause, if any does
 */
public record Finding(
        String subject,
        Severity severity,
        @Nullable Share share,
        String detail,
        @Nullable String cure) {
    /** From the worst down. */
    public enum Severity {
        /** Reads or writes fail. */
        ERROR,
        /** It costs much time or room, or hides rows. */
        WARNING,
        INFO
    }

    /** Some files of the table's folder. */
    public record Share(long files, long bytes) {
        Share plus(Share other) {
            return new Share(files + other.files, bytes + other.bytes);
        }
    }

    public Finding(String subject, Severity severity, String detail, @Nullable String cure) {
        this(subject, severity, null, detail, cure);
    }
}
