package dev.skiff.storage.merge;

/**
 * What one record does to one column of its key's row. An engine works these out once, as an array that runs beside
 * {@link Versions#rows}, and each column's {@link ColumnFold} then follows them.
 */
final class Step {
    static final byte SKIP = 0;
    static final byte APPLY = 1;
    static final byte RETRACT = 2;

    /** Added to APPLY or RETRACT for a record that is behind its sequence group. */
    static final byte LATE = 4;

    /** Added to any step: first, the row takes the record's value as it is. */
    static final byte RESET = 8;

    private Step() {}

    static boolean has(byte step, byte part) {
        return (step & part) != 0;
    }

    static boolean anyRetraction(byte[] steps) {
        int all = 0;
        for (byte step : steps) {
            all |= step;
        }
        return has((byte) all, RETRACT);
    }

    /** Whether no record is skipped, late or a retraction. */
    static boolean allApplyOrReset(byte[] steps) {
        int others = 0;
        for (byte step : steps) {
            others |= (step & (RETRACT | LATE)) | (step - 1) >>> 31;
        }
        return others == 0;
    }

    static byte[] withoutRetractions(byte[] steps) {
        byte[] rest = new byte[steps.length];
        for (int i = 0; i < rest.length; i++) {
            rest[i] = (byte) (steps[i] & ~RETRACT);
        }
        return rest;
    }
}
