package dev.skiff.sql.transfer.convert;

import dev.skiff.storage.type.DataType;
import dev.skiff.storage.type.DecimalType;
import dev.skiff.storage.type.SimpleType;
import dev.skiff.storage.type.StringType;

/** Finds the type that keeps every number of a column as it is spelled: BIGINT, DECIMAL, DOUBLE or else STRING. */
public final class NumberGuess {
    private int wholeDigits;
    private int scale;
    private boolean fitsLong = true;
    private boolean fitsDouble = true;
    private boolean approximate;

    /** A number with so many digits before and after its point. */
    public void addDigits(int whole, int fraction) {
        wholeDigits = Math.max(wholeDigits, whole);
        scale = Math.max(scale, fraction);
    }

    /** A number with an exponent, NaN or an infinity. */
    public void addApproximate() {
        approximate = true;
    }

    public void ruleOutLong() {
        fitsLong = false;
    }

    public void ruleOutDouble() {
        fitsDouble = false;
    }

    public boolean fitsDouble() {
        return fitsDouble;
    }

    public void add(NumberGuess other) {
        addDigits(other.wholeDigits, other.scale);
        fitsLong &= other.fitsLong;
        fitsDouble &= other.fitsDouble;
        approximate |= other.approximate;
    }

    public DataType type() {
        if (approximate) {
            return fitsDouble ? SimpleType.DOUBLE : StringType.STRING;
        } else if (scale == 0 && fitsLong) {
            return SimpleType.BIGINT;
        }
        int digits = wholeDigits + scale;
        return digits > DecimalType.MAX_PRECISION
                ? StringType.STRING
                : new DecimalType(
                        digits <= DecimalType.MAX_LONG_PRECISION
                                ? DecimalType.MAX_LONG_PRECISION
                                : DecimalType.MAX_PRECISION,
                        scale);
    }
}
