package dev.skiff.sql.operator;

/** Which rows and columns a join returns. Where it has the columns of both sides, the probe side's come first. */
public enum JoinKind {
    INNER,
    /** Also the probe rows without a match. */
    LEFT,
    /** Also the build rows without a match. */
    RIGHT,
    FULL,
    /** The probe rows that have a match. */
    SEMI,
    /** The probe rows that have no match. */
    ANTI,
    /** The build rows that have a match. */
    BUILD_SEMI,
    /** The build rows that have no match. */
    BUILD_ANTI,
    /** Every probe row, followed by a BOOLEAN that tells whether it has a match. */
    MARK,
    /** As {@link #LEFT}, but a second match is an error: a scalar subquery. */
    SINGLE;

    public boolean returnsProbeColumns() {
        return this != BUILD_SEMI && this != BUILD_ANTI;
    }

    public boolean returnsBuildColumns() {
        return this != SEMI && this != ANTI && this != MARK;
    }

    /** Whether a probe row without a match shows in the result. */
    public boolean keepsUnmatchedProbe() {
        return this == LEFT || this == FULL || this == ANTI || this == MARK || this == SINGLE;
    }

    /** Whether a build row without a match shows in the result. */
    public boolean keepsUnmatchedBuild() {
        return this == RIGHT || this == FULL || this == BUILD_ANTI;
    }

    /** Whether some rows can only be returned once the whole probe side has been seen. */
    public boolean endsWithBuildRows() {
        return keepsUnmatchedBuild() || this == BUILD_SEMI;
    }
}
