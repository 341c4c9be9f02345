package dev.skiff.jdbc;

/**
 * How far a statement has come, for a progress bar: {@code statement.unwrap(Progress.class)}. Any thread may ask, also
 * while the statement runs. The units mean nothing by themselves, and the planned work grows as later steps begin.
 */
public interface Progress {
    long workDone();

    long workPlanned();

    /** The stored bytes that have been read of the files that the statement loads. */
    default long bytesRead() {
        return 0;
    }

    /** The bytes that it is to read of them, or 0. A file counts twice if its types have to be found first. */
    default long bytesToRead() {
        return 0;
    }

    /** The parts of the work that failed without failing the statement, such as the tables of {@code sys.maintain}. */
    default long failures() {
        return 0;
    }

    /** Whether the current result has no end, as that of {@code SELECT STREAM}. */
    boolean isEndless();
}
