package dev.skiff.sql.function.core;

/** For how long a function gives the same result for the same arguments. */
public enum Volatility {
    /** For ever, so that the result may become part of a plan. */
    NEVER_CHANGES,
    /** Within one run of a statement: the result depends on the clock or the time zone. */
    PER_STATEMENT,
    /** Not even from one row to the next. */
    PER_ROW
}
