package dev.skiff.sql.parser;

import java.util.Locale;

/** Which commits of others the statements of a transaction see. */
public enum Isolation {
    /** Those before each statement. What a plain query reads may change before the commit. */
    READ_COMMITTED,
    /** Those before the first use of each table. */
    REPEATABLE_READ;

    /** The value of the setting. */
    public String spelling() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
