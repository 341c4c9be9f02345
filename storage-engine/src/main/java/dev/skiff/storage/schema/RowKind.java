package dev.skiff.storage.schema;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Optional;

/** What a stored record says about its key. */
public enum RowKind {
    INSERT(0, "+I"),
    UPDATE_BEFORE(1, "-U"),
    UPDATE_AFTER(2, "+U"),
    DELETE(3, "-D");

    private static final RowKind[] BY_CODE = values();

    private final int code;
    private final String symbol;

    RowKind(int code, String symbol) {
        this.code = code;
        this.symbol = symbol;
    }

    public static RowKind ofCode(int code) {
        if (code < 0 || code >= BY_CODE.length) {
            throw new SkiffException(ErrorCode.CORRUPT_FILE, "A record has the unknown kind " + code);
        }
        return BY_CODE[code];
    }

    public static Optional<RowKind> ofSymbol(String symbol) {
        for (RowKind kind : BY_CODE) {
            if (kind.symbol.equalsIgnoreCase(symbol)) {
                return Optional.of(kind);
            }
        }
        return Optional.empty();
    }

    public static boolean isRetraction(int code) {
        return (code & 1) != 0;
    }

    /** The value in a data file's {@code _VALUE_KIND} column. */
    public int code() {
        return code;
    }

    public String symbol() {
        return symbol;
    }
}
