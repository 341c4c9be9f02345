package dev.skiff.sql.transfer;

/** Takes the rows of a file that cannot be loaded. The reader leaves each out and goes on, unless this throws. */
@FunctionalInterface
public interface BadRows {
    /** Fails at the first. A reader that is given this does not look for others. */
    BadRows REFUSE = row -> {
        throw row.refusal();
    };

    void add(BadRow row);
}
