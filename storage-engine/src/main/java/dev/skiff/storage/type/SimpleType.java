package dev.skiff.storage.type;

/** The types without parameters. Intervals and NULL occur only in expressions; no table stores them. */
public enum SimpleType implements DataType {
    BOOLEAN(TypeKind.BOOLEAN, Layout.BOOLEAN),
    TINYINT(TypeKind.TINYINT, Layout.INT),
    SMALLINT(TypeKind.SMALLINT, Layout.INT),
    INT(TypeKind.INT, Layout.INT),
    BIGINT(TypeKind.BIGINT, Layout.LONG),
    FLOAT(TypeKind.FLOAT, Layout.DOUBLE),
    DOUBLE(TypeKind.DOUBLE, Layout.DOUBLE),
    DATE(TypeKind.DATE, Layout.INT),
    INTERVAL_MONTHS(TypeKind.INTERVAL_MONTHS, Layout.INT),
    /** Days of the calendar, and a time of less than 24 hours. */
    INTERVAL_MICROS(TypeKind.INTERVAL_MICROS, Layout.LONG),
    /** Time that passes, which has no days however long it is. */
    INTERVAL_HOURS(TypeKind.INTERVAL_MICROS, Layout.LONG),
    /** Bytes of any length, which a table keeps in files of their own: see {@link BlobValue}. */
    BLOB(TypeKind.BLOB, Layout.BYTES),
    NULL(TypeKind.NULL, Layout.BOOLEAN);

    private final TypeKind kind;
    private final Layout layout;

    SimpleType(TypeKind kind, Layout layout) {
        this.kind = kind;
        this.layout = layout;
    }

    @Override
    public TypeKind kind() {
        return kind;
    }

    @Override
    public Layout layout() {
        return layout;
    }

    @Override
    public String toString() {
        return switch (this) {
            case INTERVAL_MONTHS -> "INTERVAL YEAR TO MONTH";
            case INTERVAL_MICROS -> "INTERVAL DAY TO SECOND";
            case INTERVAL_HOURS -> "INTERVAL HOUR TO SECOND";
            default -> name();
        };
    }
}
