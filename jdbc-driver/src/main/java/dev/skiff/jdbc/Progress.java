package dev.skiff.jdbc;

/**
 * How far a statement has come, for a progress bar: {@code statement.unwrap(Progress.class)}. Any thread may ask, also
 * while the statement runs. The units mean nothing by themselves, and the planned work grows as later steps begin.
 */
public interface Progress {
    long workDone();

    long workPlanned();

    /** The parts of the work that failed without failing the statement, such as the tables of {@code sys.maintain}. */
    default long failures() {
        return 0;
    }

    /** Whether the current result has no end, as that of {@code SELECT STREAM}. */
    boolean isEndless();
}
