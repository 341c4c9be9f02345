package dev.skiff.sql.operator;

/** A probe column that must equal a build column. The two have the same type, but for length and precision. */
public record JoinKey(int probe, int build, Nulls nulls) {
    /** What a NULL in the key does. */
    public enum Nulls {
        /** It matches nothing, as with {@code =}. */
        NEVER_MATCH,
        /** It matches NULL, as with IS NOT DISTINCT FROM. */
        MATCH,
        /**
         * It makes the comparison unknown, as with IN. If no row matches for sure but one might, a MARK join gives NULL
         * and an ANTI join (NOT IN) drops the row. In other joins this is {@link #NEVER_MATCH}.
         */
        UNKNOWN
    }

    public JoinKey(int probe, int build) {
        this(probe, build, Nulls.NEVER_MATCH);
    }
}
