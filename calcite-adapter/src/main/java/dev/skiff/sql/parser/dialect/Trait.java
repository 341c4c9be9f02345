package dev.skiff.sql.parser.dialect;

/** A difference that is no function or operator. The table says who has it, and what it is. */
public enum Trait {
    DOUBLE_QUOTED_STRINGS,
    BACKSLASH_ESCAPES,
    ADJACENT_STRINGS,
    NUMBER_SUFFIXES,
    NESTED_COMMENTS,
    TIMESTAMP_IS_INSTANT,
    LITERALS_HAVE_THEIR_PRECISION,
    CASTS_TAKE_COLUMN_DEFAULTS,
    CASTS_IGNORE_LENGTHS,
    PRECEDENCE_OF_C,
    CONCATENATION_BINDS_AS_TIMES,
    NULL_IS_LEAST,
    STATIC_OVERWRITE,
    STORING_CUTS_FRACTIONS
}
